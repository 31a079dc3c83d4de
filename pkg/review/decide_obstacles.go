package review

import (
	"path/filepath"
	"slices"

	"dsh-safe-workbench/pkg/review/history"
)

// admit reports whether the choice can be carried out, and notes why if not.
func (p *planner) admit(c choice) bool {
	for _, v := range c.views() {
		p.noteFound(v.Path)
	}
	cause, why := p.obstacle(c)
	if cause != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.left = append(p.left, p.leave(c.Path, cause, why))
	}
	return cause == ""
}

// noteFound notes that the decision's paths at or above path have led to a change.
func (p *planner) noteFound(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; len(p.named) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if given := p.named[path]; given != "" {
			p.found[given] = true
		}
	}
}

func (w *workspace) leave(path string, cause Cause, why string) Left {
	return Left{Path: w.display(path), Cause: cause, Message: w.display(path) + " is unchanged: " + why, Location: path}
}

func (p *planner) obstacle(c choice) (Cause, string) {
	for _, v := range c.views() {
		if p.busy[v.Path] {
			return CauseFailed, "the agent is writing it now; try again"
		}
		if why := v.unrestorable(); why != "" && p.Verdict == Reject {
			return CauseUnrestorable, why
		}
	}
	if p.Verdict == Accept {
		return "", ""
	}
	if overlaps := slices.DeleteFunc(slices.Clone(c.pieces), func(part history.Piece) bool { return !part.Overlap }); len(overlaps) > 0 && !p.Force {
		return CauseOverlap, "later edits overlap the change at " + places(overlaps) + ", and would be lost. " +
			"Reject its other hunks, edit it by hand, or force the reject, which can be undone"
	}
	if !c.named && !p.Uncertain && slices.ContainsFunc(c.pieces, func(part history.Piece) bool { return part.Uncertain }) {
		return CauseUncertain, "the change may be yours, not the agent's. Name the file, or confirm the uncertain changes"
	}
	return "", ""
}
