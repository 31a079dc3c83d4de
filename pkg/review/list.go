package review

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"dsh-workbench/pkg/review/patch"
	"dsh-workbench/pkg/textdiff"
)

// A file is one listed change: a view, and for a rename also the view of the path that it left.
type file struct {
	*view
	from *view
}

func (f file) views() []*view {
	if f.from == nil {
		return []*view{f.view}
	}
	return []*view{f.view, f.from}
}

func (f file) status() Status {
	if f.from != nil {
		return Renamed
	}
	return f.view.status()
}

func (f file) change() Change {
	c := f.view.change()
	if f.from == nil {
		return c
	}
	left := f.from.change()
	hunk := wholeHunk(f.from.old, f.now)
	hunk.ID, hunk.Uncertain, hunk.Overlap = shortHash([]byte(c.ID+left.ID)), c.Uncertain || left.Uncertain, c.Overlap || left.Overlap
	c.Status, c.From, c.Hunks = Renamed, left.Path, []Hunk{hunk}
	c.Uncertain, c.Overlap, c.Restorable = hunk.Uncertain, hunk.Overlap, c.Restorable && left.Restorable
	for _, call := range left.Calls {
		c.Calls = appendNew(c.Calls, call)
	}
	c.count(f.from.old.text, f.now.text)
	c.seal()
	return c
}

// files returns what the matching steps change in a group, with renames joined.
func (sc *scope) files(group []*history, match func(step) bool) (files []file) {
	views := map[string]*view{}
	for _, h := range group {
		if v := h.view(match); v.listed() {
			views[h.path] = v
		}
	}
	sources := map[string]*view{}
	for _, h := range group {
		for _, session := range sc.sessions(h.path) {
			to, from := views[h.path], views[sc.renames[rename{session, h.path}]]
			if to != nil && from != nil && to.status() == Added && from.status() == Deleted && sources[h.path] == nil {
				sources[h.path] = from
				delete(views, from.path)
			}
		}
	}
	for _, h := range group {
		if v := views[h.path]; v != nil {
			files = append(files, file{v, sources[h.path]})
		}
	}
	return files
}

// filesBySession returns a group's changes as they are listed: each session's apart.
func (sc *scope) filesBySession(group []*history) (files []file) {
	var sessions []string
	for _, h := range group {
		for _, session := range sc.sessions(h.path) {
			sessions = appendNew(sessions, session)
		}
	}
	for _, session := range sessions {
		files = append(files, sc.files(group, sc.bySession(session))...)
	}
	return files
}

// read gathers what work makes of each group that a query selects.
func read[T any](ctx context.Context, s *Service, q Query, work func(*scope, []*history) ([]T, error)) ([]T, error) {
	w, err := s.find(ctx, q)
	if w == nil || err != nil {
		return nil, err
	}
	sc, err := w.scope(ctx, q)
	if err != nil {
		return nil, err
	}
	from, err := w.newSource(ctx, false)
	if err != nil {
		return nil, err
	}
	return eachGroup(ctx, sc, from, func(group []*history) ([]T, error) { return work(sc, group) })
}

// List returns the pending changes by path, and by session within a path. It is never nil.
func (s *Service) List(ctx context.Context, q Query) ([]Change, error) {
	changes, err := read(ctx, s, q, func(sc *scope, group []*history) (changes []Change, _ error) {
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

// A Patch is the pending changes of one file, of all selected sessions together.
type Patch struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
	Text   string `json:"patch"` // in git's format
}

// Diff returns the pending changes as patches that lead to the files as they
// are. withBinary includes what git needs to apply those that are not text.
func (s *Service) Diff(ctx context.Context, q Query, withBinary bool) ([]Patch, error) {
	patches, err := read(ctx, s, q, func(sc *scope, group []*history) (patches []Patch, err error) {
		for _, f := range sc.files(group, sc.matches) {
			earlier := cmp.Or(f.from, f.view)
			old, err := earlier.side(ctx, earlier.old)
			if err != nil {
				return nil, err
			}
			now, err := f.side(ctx, f.now)
			if err != nil {
				return nil, err
			}
			patches = append(patches, Patch{sc.display(f.path), f.status(), patch.Format(old, now, lineChanges(f.pieces), withBinary)})
		}
		return patches, nil
	})
	slices.SortFunc(patches, func(a, b Patch) int { return strings.Compare(a.Path, b.Path) })
	return append([]Patch{}, patches...), err
}

func (h *history) side(ctx context.Context, s shape) (patch.Side, error) {
	side := patch.Side{Path: h.w.relative(h.path), Version: s.version, Lines: s.text}
	if side.Foreign = side.Path == h.path; s.isText {
		return side, nil
	}
	data, err := h.bytes(ctx, s.version)
	side.Lines, side.Binary = textdiff.Lines(string(data)), bytes.IndexByte(data, 0) >= 0
	return side, err
}

// lineChanges returns the pieces as a diff, or nil if they are not by line.
func lineChanges(pieces []piece) (changes []textdiff.Change) {
	for _, h := range pieces {
		if h.Kind == LinesHunk {
			changes = append(changes, textdiff.Change{
				Old: textdiff.Span{Start: h.OldStart - 1, End: h.OldStart - 1 + h.OldLines},
				New: textdiff.Span{Start: h.NewStart - 1, End: h.NewStart - 1 + h.NewLines},
			})
		}
	}
	return changes
}
