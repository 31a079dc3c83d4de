package history

import (
	"dsh-safe-workbench/pkg/review/weave"
)

func (h *History) accept(selected weave.Filter, decision int64) {
	h.form.Accept(selected, decision)
	h.text.Accept(selected, decision)
}

// SettleRest closes the concerned steps once nothing of them shows. A reject leaves
// what another session's edit hides: rejecting that edit brings it back into view.
func (h *History) SettleRest(concerned func(Step) bool, decision int64, accepting bool) {
	if len(h.View(concerned).Pieces) > 0 {
		return
	}
	if others := h.marksOf(func(s Step) bool { return !concerned(s) }); accepting || len(h.stepsWith(others)) == 0 {
		h.accept(h.marksOf(concerned), decision)
		return
	}
	h.form.SettleCancelled(h.marksOf(concerned), decision)
	h.text.SettleCancelled(h.marksOf(concerned), decision)
}

// Undo lifts a decision. If later edits collide with that it returns where, and
// the history must not be kept.
func (h *History) Undo(decision int64) (overlaps []Piece) {
	if len(h.form.Undo(decision)) > 0 {
		overlaps = append(overlaps, Piece{Hunk: Hunk{Kind: FileHunk}})
	}
	for _, part := range h.text.Undo(decision) {
		overlaps = append(overlaps, Piece{Hunk: Hunk{Kind: LinesHunk, NewStart: part.Start + 1, NewLines: len(part.New)}})
	}
	return overlaps
}

// Shorten forgets the edits from before the first that is still needed: pending
// and in effect, from cutoff on, or part of a decision that can be undone. It
// returns the steps that are left.
func (h *History) Shorten(cutoff int64, undoable map[int64]bool) []int64 {
	if h.cancelsOut() {
		h.accept(h.marksOf(func(s Step) bool { return s.At < cutoff }), weave.Moot)
	}
	needs := func(m weave.Mark) bool { return m.Pending() || undoable[m.Accepted] || undoable[m.Rejected] }
	start := min(h.form.Earliest(needs), h.text.Earliest(needs))
	h.form.Forget(start)
	h.text.Forget(start)
	return h.stepsWith(func(weave.Mark) bool { return true })
}

// cancelsOut reports whether no session's steps change anything, as with a file made and removed again.
func (h *History) cancelsOut() bool {
	sessions := map[string]bool{}
	for _, s := range h.Steps {
		sessions[s.Session] = true
	}
	for session := range sessions {
		isOwn := func(s Step) bool { return s.Session == session }
		if own := h.marksOf(isOwn); len(h.form.Hunks(own))+len(h.text.Hunks(own))+len(h.View(isOwn).Pieces) > 0 {
			return false
		}
	}
	return true
}
