package review

import (
	"cmp"
	"context"
	"sync"
	"time"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// birthSlack allows for coarse clocks, on FAT and on file servers.
const birthSlack = 2 * time.Second

// origins tell where a file that is new at its path came from, if the call did not create it.
type origins struct {
	byHash   map[content.Hash]string
	byInode  map[uint64]string
	hidden   bool            // something that was left out has gone, and may be what has appeared
	doubtful map[string]bool // paths with uncertain steps
}

// originsOf notes what a scan's paths held before it. It must run before the first batch.
func (x *index) originsOf(ctx context.Context, found []tree.Finding) func() (*origins, error) {
	o := &origins{byHash: map[content.Hash]string{}, byInode: map[uint64]string{}, doubtful: map[string]bool{}}
	for _, f := range found {
		last := x.tree.Get(f.Path)
		o.hidden = o.hidden || last.Skipped && f.Action == tree.Compare
		if last.Version.IsFile() {
			o.byHash[last.Version.Hash], o.byInode[last.Stat.Inode] = f.Path, f.Path
		}
	}
	delete(o.byInode, 0)
	return sync.OnceValues(func() (*origins, error) {
		steps, err := x.readSteps(ctx, "pending AND uncertain")
		for _, s := range steps {
			relative, _ := paths.Within(x.root, s.Path)
			o.doubtful[relative] = true
		}
		return o, err
	})
}

// judge marks a step that adds a file which was moved there: from a path whose
// own change is uncertain, or from a place of which there is no copy.
func (o *origins) judge(s *step, stat disk.Stat, began time.Time) {
	if source := cmp.Or(o.byInode[stat.Inode], o.byHash[s.After.Hash]); source != "" {
		s.Uncertain = s.Uncertain || o.doubtful[source]
		return
	}
	slack := birthSlack
	if o.hidden {
		slack = disk.FineTick
	}
	born, known := disk.Born(s.Path)
	s.MovedIn = known && began.Sub(born) > slack
}
