package review

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/gitrepo"
	"dsh-safe-workbench/pkg/review/checkouts"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// A head is a row of heads.
type head struct {
	root, stamp string
	position    []byte
}

// gitWork is what has happened to the workspace's repositories since any process last brought the baseline up to date.
type gitWork struct {
	moved   checkouts.Movements
	removed map[string]bool // the roots of those that are gone
	movedIn bool            // one that is not new has appeared, and may be one of those
}

// advanceHeads returns git's work, and the change that notes where each HEAD is
// now. It runs git only for a repository whose HEAD has moved.
func (x *index) advanceHeads(ctx context.Context, found []tree.Finding) (gitWork, store.Change, error) {
	appeared := map[string]bool{}
	for _, f := range found {
		if filepath.Base(f.Path) == gitFolder {
			dir := filepath.Join(x.root, filepath.Dir(f.Path))
			x.repositories[dir], appeared[dir] = true, !x.tree.Get(f.Path).Skipped
		}
	}
	work := gitWork{moved: checkouts.Movements{}, removed: map[string]bool{}}
	stored, err := x.storedHeads(ctx)
	var advanced []head
	for dir := range x.repositories {
		repo, exists := gitrepo.Find(dir)
		if repo.Root != dir && dir != x.root {
			delete(x.repositories, dir)
			work.removed[dir] = true
		} else if stamp := repo.HeadStamp(); exists && stamp != stored[repo.Root].stamp {
			var last checkouts.Position
			_ = json.Unmarshal(stored[repo.Root].position, &last) // there is none for a new repository
			now, isNew := work.moved.Add(ctx, repo, last, x.newSince(ctx, appeared[dir]))
			work.movedIn = work.movedIn || appeared[dir] && !isNew
			// Git writes the index last. Until then a new working tree stays new, as more files are coming.
			if written, filled := repo.Written("index"); !isNew || filled && written.Before(x.scanned) {
				advanced = append(advanced, head{repo.Root, stamp, toJSON(now)})
			}
		}
	}
	return work, store.Together(
		store.ExecEach("DELETE FROM heads WHERE workspace = ? AND root = ?", slices.Collect(maps.Keys(work.removed)),
			func(root string) []any { return []any{x.id, root} }),
		store.ExecEach("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?)", advanced,
			func(h head) []any { return []any{x.id, h.root, h.stamp, h.position} })), err
}

func (w *workspace) storedHeads(ctx context.Context) (map[string]head, error) {
	stored := map[string]head{}
	return stored, w.DB.Each(ctx, "SELECT root, stamp, position FROM heads WHERE workspace = ?", []any{w.id}, func(rows *sql.Rows) error {
		var h head
		err := rows.Scan(&h.root, &h.stamp, &h.position)
		stored[h.root] = h
		return err
	})
}

// newSince returns the earliest time at which a running command can have filled a repository, or zero.
// Each command begins with a scan, so one that has only just appeared is younger than the latest.
func (w *workspace) newSince(ctx context.Context, appeared bool) time.Time {
	open, _ := w.findCaptures(ctx, (*capture).opaque) // without them, a new checkout is listed as edits
	if len(open) == 0 {
		return time.Time{}
	}
	slices.SortFunc(open, func(a, b *capture) int { return a.Began.Compare(b.Began) })
	if appeared {
		slices.Reverse(open)
	}
	return open[0].Began.Add(-disk.FineTick) // git reads a coarser clock
}
