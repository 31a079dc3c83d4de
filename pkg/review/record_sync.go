package review

import (
	"context"
	"errors"
	"slices"
	"sync"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/tree"
)

// A sync holds the workspace's lock for this much at a time, so that a long one
// neither holds up named calls nor starts over after a kill.
const (
	batchPaths = 2000
	batchBytes = 64 << 20
)

// A syncPlan is what to do besides recording what has changed.
type syncPlan struct {
	suspect   *capture     // counts as open
	unwatched *capture     // answers for changes that only a walk finds
	then      store.Change // ends the last transaction
}

// sync brings the baseline up to date. A change becomes a step of the capture
// that is open; if none is, it is the user's. x.syncing must be held.
func (x *index) sync(ctx context.Context, plan syncPlan) error {
	for {
		err := x.trySync(ctx, plan)
		if err != nil {
			x.suspects = []string{"."} // what the watcher reported is drained, and not recorded
		}
		if !errors.Is(err, errPurged) {
			return err
		}
	}
}

var errPurged = errors.New("the baseline was purged during the scan")

func (x *index) trySync(ctx context.Context, plan syncPlan) error {
	settings, err := x.options.Settings(ctx)
	if err != nil {
		return err
	}
	if _, err := x.refresh(ctx); err != nil {
		return err
	}
	orphans, err := x.findCaptures(ctx, func(c *capture) bool { return c.orphaned && c.opaque() })
	if err != nil {
		return err
	}
	paths := x.changedPaths(settings)
	found, err := x.scan(ctx, paths)
	if err != nil {
		return err
	}
	last := store.Together(x.deleteCaptures(orphans...), plan.then)
	if slices.Contains(paths, ".") {
		last = store.Together(store.Exec("UPDATE workspaces SET ready = 1 WHERE id = ? AND NOT ready", x.id), last)
	}
	err = x.record(ctx, found, plan.suspect, last)
	if err != nil || plan.unwatched == nil || slices.Contains(paths, ".") {
		return err
	}
	return x.recordUnwatched(ctx, plan.unwatched)
}

// recordUnwatched walks the workspace for changes that raised no event, such as
// a write through a hard link elsewhere. What did raise one waits for the next sync.
func (x *index) recordUnwatched(ctx context.Context, suspect *capture) error {
	found, err := x.scan(ctx, []string{"."})
	if err != nil {
		return err
	}
	x.suspects = x.changedPaths(x.settings)
	reported := map[string]bool{}
	for _, path := range x.suspects {
		reported[path] = true
	}
	found = slices.DeleteFunc(found, func(f tree.Finding) bool { return underAny(f.Path, reported) })
	return x.record(ctx, found, suspect, nil)
}

// record looks at what a scan found, a batch at a time, and ends with last.
func (x *index) record(ctx context.Context, found []tree.Finding, suspect *capture, last store.Change) error {
	work, saveHeads, err := x.advanceHeads(ctx, found)
	if err != nil {
		return err
	}
	last = store.Together(saveHeads, last)
	r := recording{
		index: x, bytes: x.blobs.NewBatch(), suspect: suspect, gitWork: work,
		checkedOut: sync.OnceValues(func() (map[checkout]bool, error) { return x.readCheckouts(ctx) }),
		displaced:  sync.OnceValues(func() (map[string]bool, error) { return x.readDisplaced(ctx) }),
		overBudget: x.overBudget(ctx, found), origins: x.originsOf(ctx, found),
	}
	x.toRead.Store(int64(len(found)))
	for done := 0; ; {
		count, bytes := 0, int64(0)
		for ; done+count < len(found) && count < batchPaths && bytes < batchBytes; count++ {
			bytes += min(found[done+count].Size, x.settings.maxFileBytes())
		}
		batch, finish := found[done:done+count], last
		if done += count; done < len(found) {
			finish = nil
		}
		if err := x.locked(ctx, func() error { return r.batch(ctx, batch, finish) }); err != nil || done == len(found) {
			return err
		}
		x.read.Store(int64(done))
	}
}
