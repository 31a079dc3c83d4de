package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"dsh-workbench/pkg/review/content"
	"dsh-workbench/pkg/review/weave"
	"dsh-workbench/pkg/textdiff"
)

// idBytes of a hash make an id: short enough to type, too long to collide in one review.
const idBytes = 6

// A view is what some of a history's steps still change.
type view struct {
	*history
	selected, buried weave.Filter
	concerns         func(step) bool
	old, now         shape
	pieces           []piece
}

// A piece is a Hunk with the parts of the weaves that it stands for.
type piece struct {
	Hunk
	parts []weave.Hunk
	steps []int64
}

// view shows the pending steps that match. If they change nothing any more, it has no pieces.
func (h *history) view(match func(step) bool) *view {
	v := &view{history: h, concerns: match, selected: h.marksOf(match), buried: func(weave.Mark) bool { return false }}
	if len(h.steps) > 1 {
		v.bury(h.text.Buried(v.selected))
	}
	v.now, _ = shapeOf(h.form.Lines(), h.text.Lines())
	v.split()
	return v
}

// bury leaves marks out of the view. An accept settles them with the rest.
func (v *view) bury(marks weave.Filter) {
	selected, buried := v.selected, v.buried
	v.selected = func(m weave.Mark) bool { return selected(m) && !marks(m) }
	v.buried = func(m weave.Mark) bool { return buried(m) || selected(m) && marks(m) }
}

// split finds the pieces.
func (v *view) split() {
	form, text := v.form.Hunks(v.selected), v.text.Hunks(v.selected)
	if len(form)+len(text) == 0 {
		return
	}
	var separable bool
	v.old, separable = shapeOf(v.form.Without(form), v.text.Without(text))
	entangled := overlapping(text) && len(v.form.Steps(v.selected)) > 0
	switch {
	case !separable || entangled || v.recreated():
		v.takeWhole()
	case v.deletedByAnother():
	case v.old.isText && v.now.isText:
		v.splitText(form, text)
	default:
		v.add(wholeHunk(v.old, v.now), append(form, text...))
	}
}

// takeWhole is for edits so interwoven that only going back to before the first selected one gives a file.
func (v *view) takeWhole() {
	earliest := min(v.form.Earliest(v.selected), v.text.Earliest(v.selected))
	var form, text weave.Hunk
	// Earlier rejects can have left lines in a time at which there was no file.
	for start, isFile := earliest, false; !isFile && start > 0; start-- {
		form, text = v.form.Since(start), v.text.Since(start)
		v.old, isFile = shapeOf(form.Old, text.Old)
	}
	if time := max(form.LastIntrusion(v.selected), text.LastIntrusion(v.selected)); time > earliest && text.Supersedes(time, v.selected) {
		v.bury(func(m weave.Mark) bool { return m.Time < time })
		v.split()
	} else if !v.deletedByAnother() && (!slices.Equal(form.Old, form.New) || !slices.Equal(text.Old, text.New)) {
		v.add(wholeHunk(v.old, v.now), []weave.Hunk{form, text})
	}
}

// deletedByAnother reports a file that is gone by someone else's edit, which leaves nothing to review.
func (v *view) deletedByAnother() bool {
	return !v.now.version.Exists && !v.form.LastEditIs(v.selected)
}

// recreated reports a file that the steps deleted, and someone else has made anew.
func (v *view) recreated() bool {
	return slices.ContainsFunc(v.form.Reverted(v.selected), func(h weave.Hunk) bool {
		return slices.ContainsFunc(h.Steps, func(id int64) bool {
			s, _ := v.step(id)
			return s.before.IsFile() != s.after.IsFile()
		})
	})
}

func overlapping(hunks []weave.Hunk) bool {
	return slices.ContainsFunc(hunks, func(h weave.Hunk) bool { return h.Overlap })
}

func (v *view) splitText(form, text []weave.Hunk) {
	if len(form) > 0 {
		v.add(Hunk{Kind: ModeHunk}, form)
	}
	v.pieces = slices.Grow(v.pieces, len(text))
	growth := 0
	for index, part := range text {
		v.add(Hunk{
			Kind: LinesHunk, OldText: part.Old,
			OldStart: part.Start - growth + 1, OldLines: len(part.Old), NewStart: part.Start + 1, NewLines: len(part.New),
		}, text[index:index+1])
		growth += len(part.New) - len(part.Old)
	}
}

func wholeHunk(old, now shape) Hunk {
	return Hunk{Kind: FileHunk, OldText: old.text, OldStart: 1, OldLines: len(old.text), NewStart: 1, NewLines: len(now.text)}
}

func (v *view) add(hunk Hunk, parts []weave.Hunk) {
	p := piece{Hunk: hunk, parts: parts}
	for _, part := range parts {
		p.Overlap = p.Overlap || part.Overlap
		for _, id := range part.Steps {
			if s, found := v.step(id); found && v.concerns(s) {
				p.steps, p.Uncertain = append(p.steps, id), p.Uncertain || s.uncertain
			}
		}
	}
	v.pieces = append(v.pieces, p)
}

// name gives each piece an id from its content and origin, so that it survives
// changes elsewhere in the file, and no change within it.
func (v *view) name() {
	taken := make(map[string]bool, len(v.pieces))
	var name []byte
	for index := range v.pieces {
		p := &v.pieces[index]
		name = append(name[:0], v.path...)
		for _, part := range p.parts {
			name = fmt.Appendf(name, "\x00%d %d %d", part.Origin.Step, part.Origin.Block, len(part.Old))
			for _, line := range slices.Concat(part.Old, part.New) {
				name = append(name, line...)
			}
		}
		// Later edits can split one change into equal parts.
		for p.ID = shortHash(name); taken[p.ID]; {
			p.ID = shortHash([]byte(p.ID))
		}
		taken[p.ID] = true
	}
}

func shortHash(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:idBytes])
}

// isFolder reports a folder that was made or removed. That is not listed: it goes with its files.
func (v *view) isFolder() bool {
	return !v.old.version.IsFile() && !v.now.version.IsFile() && v.old.version.Exists != v.now.version.Exists
}

func (v *view) listed() bool { return len(v.pieces) > 0 && !v.isFolder() }

func (v *view) status() Status { return statusOf(v.old.version, v.now.version) }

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
	case v.old.version.Unread || v.current.Unread:
		return "it was too large to copy, unreadable, or its copy is damaged (see review.maxFileMiB and review.maxWorkspaceMiB)"
	case v.status() == Added && v.movedIn():
		return "it was moved here from a place that review does not cover, and may be the only copy; move it back yourself"
	case !isRemote(v.path) && inGitFolder(v.path):
		return "review never writes inside .git; `dsh-plugin review log` leads to the earlier bytes"
	}
	return ""
}

func (v *view) movedIn() bool {
	return slices.ContainsFunc(v.pieces[0].steps, func(id int64) bool {
		s, _ := v.step(id)
		return s.movedIn
	})
}

// change describes a listed view, and names its pieces.
func (v *view) change() Change {
	v.name()
	c := Change{
		Path: v.w.display(v.path), Status: v.status(), Restorable: v.unrestorable() == "",
		Binary: v.old.version.IsFile() && !v.old.isText || v.now.version.IsFile() && !v.now.isText,
	}
	var steps []int64
	for _, p := range v.pieces {
		c.Hunks, steps = append(c.Hunks, p.Hunk), append(steps, p.steps...)
		c.Added, c.Removed = c.Added+p.NewLines, c.Removed+p.OldLines
		c.Uncertain, c.Overlap = c.Uncertain || p.Uncertain, c.Overlap || p.Overlap
	}
	slices.Sort(steps)
	for _, id := range slices.Compact(steps) {
		s, _ := v.step(id)
		c.credit(s.Author)
	}
	if v.pieces[0].Kind == FileHunk {
		c.count(v.old.text, v.now.text)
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
	c.ID = shortHash(name)
}
