package review

import (
	"context"
	"slices"
	"strings"
)

// read gathers what work makes of each group that a query selects.
func read[T any](ctx context.Context, s *Service, q Query, work func(*scope, []*timeline) ([]T, error)) ([]T, error) {
	w, err := s.find(ctx, q)
	if w == nil || err != nil {
		return nil, err
	}
	sc, err := w.scope(ctx, q)
	if err != nil {
		return nil, err
	}
	if !q.AsRecorded {
		sc.checkpoint(ctx)
	}
	from, err := w.newSource(ctx, false)
	if err != nil {
		return nil, err
	}
	return eachGroup(ctx, sc, from, func(group []*timeline) ([]T, error) { return work(sc, group) })
}

// List returns the pending changes by path, and by session within a path. It is never nil.
func (s *Service) List(ctx context.Context, q Query) ([]Change, error) {
	changes, err := read(ctx, s, q, func(sc *scope, group []*timeline) (changes []Change, _ error) {
		for _, f := range sc.filesBySession(group) {
			c := f.change()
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
	return append([]Change{}, changes...), err
}
