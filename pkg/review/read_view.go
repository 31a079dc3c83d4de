package review

import (
	"cmp"
	"slices"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/textdiff"
)

// A view is what some of a timeline's steps still change.
type view struct {
	*history.View
	timeline *timeline
}

func (h *timeline) view(match func(step) bool) *view { return &view{h.View(match), h} }

func (v *view) status() Status { return statusOf(v.Old.Version, v.Now.Version) }

func statusOf(before, after content.Version) Status {
	switch {
	case before.Mode.IsDir() && after.Mode.IsDir():
		return Modified
	case !before.IsFile():
		return Added
	case !after.IsFile():
		return Deleted
	}
	return Modified
}

// unrestorable says why the view cannot be taken back, or is empty.
func (v *view) unrestorable() string {
	switch {
	case v.Old.Version.Unread || v.Current.Unread:
		return "it was too large to copy, unreadable, or its copy is damaged (see review.maxFileMiB and review.maxWorkspaceMiB)"
	case v.status() == Added && slices.ContainsFunc(v.Pieces[0].Steps, func(s *step) bool { return s.MovedIn }):
		return "it was moved here from a place that review does not cover, and may be the only copy; move it back yourself"
	case !isRemote(v.Path) && paths.InGitFolder(v.Path):
		return "review never writes inside .git; `dsh-plugin review log` leads to the earlier bytes"
	}
	return ""
}

// change describes a listed view, and names its pieces.
func (v *view) change() Change {
	v.NamePieces()
	c := Change{
		Path: v.timeline.w.display(v.Path), Status: v.status(), Restorable: v.unrestorable() == "",
		Binary: v.Old.Version.IsFile() && !v.Old.IsText || v.Now.Version.IsFile() && !v.Now.IsText,
	}
	var steps []*step
	for _, p := range v.Pieces {
		c.Hunks, steps = append(c.Hunks, p.Hunk), append(steps, p.Steps...)
		c.Added, c.Removed = c.Added+p.NewLines, c.Removed+p.OldLines
		c.Uncertain, c.Overlap = c.Uncertain || p.Uncertain, c.Overlap || p.Overlap
	}
	slices.SortFunc(steps, func(a, b *step) int { return cmp.Compare(a.ID, b.ID) })
	for _, s := range slices.Compact(steps) {
		c.credit(s.Author)
	}
	if v.Pieces[0].Kind == FileHunk {
		c.count(v.Old.Text, v.Now.Text)
	}
	c.seal()
	return c
}

func (c *Change) credit(author Author) {
	c.Session = author.Session
	c.Calls, c.Tools, c.Turns = appendNew(c.Calls, author.Call), appendNew(c.Tools, author.Tool), appendNew(c.Turns, author.Turn)
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (c *Change) count(before, after []string) {
	c.Added, c.Removed = 0, 0
	for _, change := range textdiff.Diff(before, after) {
		c.Added, c.Removed = c.Added+change.New.Len(), c.Removed+change.Old.Len()
	}
}

// seal gives the change an id that differs whenever a hunk's does.
func (c *Change) seal() {
	name := []byte("file")
	for _, hunk := range c.Hunks {
		name = append(name, hunk.ID...)
	}
	c.ID = history.ID(name)
}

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
	hunk := history.WholeHunk(f.from.Old, f.Now)
	hunk.ID, hunk.Uncertain, hunk.Overlap = history.ID([]byte(c.ID+left.ID)), c.Uncertain || left.Uncertain, c.Overlap || left.Overlap
	c.Status, c.From, c.Hunks = Renamed, left.Path, []Hunk{hunk}
	c.Uncertain, c.Overlap, c.Restorable = hunk.Uncertain, hunk.Overlap, c.Restorable && left.Restorable
	for _, call := range left.Calls {
		c.Calls = appendNew(c.Calls, call)
	}
	c.count(f.from.Old.Text, f.Now.Text)
	c.seal()
	return c
}

// files returns what the matching steps change in a group, with renames joined.
func (sc *scope) files(group []*timeline, match func(step) bool) (files []file) {
	views := map[string]*view{}
	for _, h := range group {
		if v := h.view(match); v.Listed() {
			views[h.Path] = v
		}
	}
	sources := map[string]*view{}
	for _, h := range group {
		for _, session := range sc.sessions(h.Path) {
			to, from := views[h.Path], views[sc.renames[rename{session, h.Path}]]
			if to != nil && from != nil && to.status() == Added && from.status() == Deleted && sources[h.Path] == nil {
				sources[h.Path] = from
				delete(views, from.Path)
			}
		}
	}
	for _, h := range group {
		if v := views[h.Path]; v != nil {
			files = append(files, file{v, sources[h.Path]})
		}
	}
	return files
}

// filesBySession returns a group's changes as they are listed: each session's apart.
func (sc *scope) filesBySession(group []*timeline) (files []file) {
	var sessions []string
	for _, h := range group {
		for _, session := range sc.sessions(h.Path) {
			sessions = appendNew(sessions, session)
		}
	}
	for _, session := range sessions {
		files = append(files, sc.files(group, sc.bySession(session))...)
	}
	return files
}
