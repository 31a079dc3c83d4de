// Package reading turns the timeline into what users see: the pending changes,
// their patches and a file's log. A query selects steps, each path's steps are
// woven into its history, and a view shows what some of them still change.
// It writes no file, and no label in the ledger.
package reading

import (
	"context"
	"slices"
	"strings"

	"dsh-safe-workbench/pkg/review/coverage"
	"dsh-safe-workbench/pkg/review/ledger"
)

// A Reader reads one workspace, for one operation.
type Reader struct {
	Workspace *ledger.Workspace
	Settings  coverage.Settings
}

// read gathers what work makes of each group that a query selects.
func read[T any](ctx context.Context, r Reader, q Query, work func(*Selection, []*FileHistory) ([]T, error)) ([]T, error) {
	sel, err := r.Select(ctx, q)
	if err != nil {
		return nil, err
	}
	from := r.Files()
	from.checkpoints = !q.AsRecorded
	return EachGroup(ctx, sel, from, func(group []*FileHistory) ([]T, error) { return work(sel, group) })
}

// List returns the pending changes by path, and by session within a path.
func (r Reader) List(ctx context.Context, q Query) ([]Change, error) {
	changes, err := read(ctx, r, q, func(sel *Selection, group []*FileHistory) (changes []Change, _ error) {
		for _, f := range sel.ChangesBySession(group) {
			c := f.Describe()
			for index := range c.Hunks {
				if !q.WithText {
					c.Hunks[index].OldText = nil
				}
			}
			changes = append(changes, c)
		}
		return changes, nil
	})
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}
