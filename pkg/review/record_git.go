package review

import (
	"context"

	"dsh-safe-workbench/pkg/review/checkouts"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// checkoutTool marks the steps that say what git put in a new working tree.
// They are never pending: they show in the log, and tell whose the tree is.
const checkoutTool = "git checkout"

// discount takes git's part out of a step. It returns nil if nothing is left of it.
func (r *recording) discount(ctx context.Context, s *step, command string, after disk.Snapshot) (*step, error) {
	if !s.After.Exists && !r.movedIn && underAny(s.Path, r.removed) {
		if brought, err := r.checkedOut(); err != nil || brought[checkout{s.Session, s.Path, s.Before}] {
			return nil, err // the session has cleared away a working tree of its own
		}
	}
	if !r.moved.Reach(s.Path) {
		return s, nil
	}
	start := checkouts.File{Version: s.After} // folders come and go with git's files
	if s.Before.IsFile() || s.After.IsFile() {
		if start = (checkouts.File{Version: s.Before}); s.Before.Stored() {
			var err error
			if start.Data, err = r.blobs.Get(ctx, s.Before.Hash); err != nil {
				return nil, err
			}
		}
		start = r.moved.Start(ctx, s.Path, start, checkouts.File{Version: s.After, Data: after.Data})
	}
	switch {
	case start.Version != s.After:
		s.Before = start.Version
		return s, r.bytes.Add(ctx, start.Version, start.Data)
	case r.moved.InNew(s.Path) && !s.Before.Exists:
		displaced, err := r.displaced()
		if !displaced[s.Path] { // or it would pass for the user's edit, and stand in the way of what was there
			s.Tool, s.Pending, s.Uncertain = checkoutTool, false, s.Uncertain && !checkouts.AskedFor(command)
		}
		return s, err
	}
	return nil, nil
}

// A checkout is a version that git put in a working tree which a session made.
type checkout struct {
	session, path string
	version       content.Version
}

// readCheckouts returns those that are surely a session's, and that no call has
// changed since: what it replaced could be the user's work.
func (w *workspace) readCheckouts(ctx context.Context) (map[checkout]bool, error) {
	steps, err := w.readSteps(ctx, "tool = ? AND NOT pending AND NOT uncertain AND "+isLastStep, checkoutTool)
	brought := map[checkout]bool{}
	for _, s := range steps {
		brought[checkout{s.Session, s.Path, s.After}] = true
	}
	return brought, err
}

// readDisplaced returns the paths at which a pending step replaced a file that the step before it did not leave.
func (w *workspace) readDisplaced(ctx context.Context) (map[string]bool, error) {
	steps, err := w.readSteps(ctx, "pending")
	displaced, left := map[string]bool{}, map[string]content.Version{}
	for _, s := range steps {
		displaced[s.Path] = displaced[s.Path] || s.Before.IsFile() && s.Before != left[s.Path]
		left[s.Path] = s.After
	}
	return displaced, err
}
