// Package history says what agents' steps still change in one file, and what
// the file is once some of that is taken back. It does no I/O.
package history

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"
	"strings"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/weave"
)

// An Author is the call that made a change.
type Author struct {
	Session string `json:"session"` // for a subagent, its root's
	Turn    int    `json:"turn"`    // 0 if the host did not say
	Call    string `json:"call"`
	Tool    string `json:"tool"`
}

// A Step is what one call did to one path.
type Step struct {
	Author
	ID            int64
	Path          string
	At            int64
	Uncertain     bool // someone else may have made it
	MovedIn       bool // it added a file that existed before, somewhere unknown
	Pending       bool
	Before, After content.Version
}

// User stands for the step of an edit that no call made.
const User = weave.User

// A History is one path's past, as two weaves. text has its lines, or one token
// for other content. form has one line, its type and mode, while it exists. So
// creating, deleting and chmod are edits like any other.
type History struct {
	Path    string
	Steps   []Step          // those that are pending in the database, in order
	Current content.Version // after the last Edit

	form, text *weave.Weave
}

// storedWeaves is the JSON that Pack compresses.
type storedWeaves struct {
	Form weave.Stored `json:"form"`
	Text weave.Stored `json:"text"`
}

// Start begins the history at first, with what Pack returned at that point, or nil.
func (h *History) Start(first Edition, packed []byte) error {
	if h.Current = first.Version; packed == nil {
		h.form, h.text = weave.New(first.form), weave.New(first.text)
		return nil
	}
	var stored storedWeaves
	encoded, err := content.Expand(packed)
	if err = cmp.Or(err, json.Unmarshal(encoded, &stored)); err != nil {
		return err
	}
	if h.form, err = stored.Form.Restore(first.form); err == nil {
		h.text, err = stored.Text.Restore(first.text)
	}
	return err
}

// Pack returns the history without what the file itself supplies.
func (h *History) Pack() ([]byte, error) {
	encoded, err := json.Marshal(storedWeaves{h.form.Store(), h.text.Store()})
	return content.Compress(encoded), err
}

// Edit records that a step, or User, made the file into next.
func (h *History) Edit(step int64, next Edition) {
	h.form.Edit(step, next.form)
	h.text.Edit(step, next.text)
	h.Current = next.Version
	if step == User && !next.Version.Exists { // the user has dealt with the changes by deleting the file
		h.accept(weave.Mark.Pending, weave.Moot)
	}
}

// Result returns the file as decisions have left it, with its bytes if it is a
// text. It fails if what they left is not a file.
func (h *History) Result() (_ content.Version, data []byte, isText, ok bool) {
	s, ok := shapeOf(h.form.Lines(), h.text.Lines())
	if !s.IsText {
		return s.Version, nil, false, ok
	}
	data = []byte(strings.Join(s.Text, ""))
	return content.Of(data, s.Version.Mode), data, true, ok
}

// OnlyFolder reports a path that has never been a file.
func (h *History) OnlyFolder() bool {
	return !h.form.Ever(func(form string) bool { return !modeOf(form).IsDir() })
}

// Undecided returns the steps of which something is still pending.
func (h *History) Undecided() []int64 { return h.stepsWith(weave.Mark.Pending) }

// step returns the pending step with that id, or nil.
func (h *History) step(id int64) *Step {
	index, found := sort.Find(len(h.Steps), func(i int) int { return cmp.Compare(id, h.Steps[i].ID) })
	if !found {
		return nil
	}
	return &h.Steps[index]
}

// marksOf selects the pending marks of the steps that match.
func (h *History) marksOf(match func(Step) bool) weave.Filter {
	return func(m weave.Mark) bool {
		if !m.Pending() {
			return false
		}
		s := h.step(m.Step)
		return s != nil && match(*s)
	}
}

// stepsWith returns the steps that have a selected mark in either weave, in order.
func (h *History) stepsWith(selected weave.Filter) []int64 {
	return slices.Compact(slices.Sorted(slices.Values(append(h.form.Steps(selected), h.text.Steps(selected)...))))
}
