package review

import (
	"errors"
	"slices"

	"dsh-safe-workbench/pkg/review/content"
)

// A file that the agent added may be all that is left of one that it moved,
// packed or converted. It is removed only once that one is back.

var errLastCopy = errors.New("it may hold the only copy of a file that could not be restored")

func (m *move) removesFile() bool { return m.before.IsFile() && !m.after.Exists }

// holdLastCopies keeps the added files that have the bytes of a file that is
// being left, or whose call deleted a file that cannot be restored.
func (p *planner) holdLastCopies(moves []*move) {
	lostBytes, lostBy := map[content.Hash]bool{}, map[Author]bool{}
	for _, left := range p.left {
		for _, s := range p.steps[left.Location] {
			if s.Before.IsFile() && s.Before.Size > 0 && left.Cause != CauseUncertain {
				lostBytes[s.Before.Hash] = true
				lostBy[s.Author] = lostBy[s.Author] || s.Before.Unread && !s.After.Exists
			}
		}
	}
	for _, m := range moves {
		steps := p.steps[m.path]
		if m.removesFile() && slices.ContainsFunc(steps, func(s step) bool { return lostBytes[s.After.Hash] || lostBy[s.Author] }) {
			m.failure = errLastCopy
		}
	}
}

// holdRemovals keeps the files that were to go, if restoring one that they may stand for has failed.
func holdRemovals(removals, written []*move) {
	lostBytes, lostFile := map[content.Hash]bool{}, false
	for _, m := range written {
		if m.failure != nil {
			lostBytes[m.after.Hash], lostFile = true, lostFile || !m.before.Exists
		}
	}
	for _, m := range removals {
		if m.failure == nil && m.removesFile() && (lostFile || lostBytes[m.before.Hash]) {
			m.failure = errLastCopy
		}
	}
}
