package deciding

import (
	"context"
	"errors"

	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/ledger/blobs"
	"dsh-safe-workbench/pkg/review/reading"
	"dsh-safe-workbench/pkg/review/transaction"
)

// ErrNothingToUndo reports a workspace without decisions.
var ErrNothingToUndo = errors.New("there is no accept or reject to undo in this workspace")

var (
	errOvertaken = errors.New("another decision came in between, so nothing was undone: try again")
	errDamaged   = errors.New("its stored history is damaged; `dsh-plugin review undo --skip` goes past this decision")
)

func (d Decider) lastDecision(ctx context.Context) (last ledger.Decision, paths []string, err error) {
	if last, err = d.Reader.Workspace.LastDecision(ctx); err == nil && last.ID == 0 {
		err = ErrNothingToUndo
	}
	if last.Undoing = true; err == nil {
		paths, err = d.Reader.Workspace.DecidedPaths(ctx, last.ID)
	}
	return last, paths, err
}

// Undo lifts the latest decision, keeping the edits made since. A file in which
// they collide is left, and stays the next thing to undo.
func (d Decider) Undo(ctx context.Context) (Outcome, error) {
	meant, paths, err := d.lastDecision(ctx)
	if err != nil {
		return NoOutcome(""), err
	}
	return d.apply(ctx, meant.Verdict, onlyRemote(paths), func(hosts hostFiles, bytes *blobs.Batch) (ledger.Decision, []*transaction.Move, error) {
		last, paths, err := d.lastDecision(ctx)
		if err != nil {
			return last, nil, err
		} else if last != meant {
			return last, nil, errOvertaken
		}
		sel, err := d.Reader.SelectPaths(ctx, paths)
		if err != nil {
			return last, nil, err
		}
		from, blocked, err := d.source(ctx, hosts, paths)
		if err != nil {
			return last, nil, err
		}
		moves, err := reading.EachGroup(ctx, sel, from, func(group []*reading.FileHistory) ([]*transaction.Move, error) {
			m, err := undoPath(ctx, last, group[0], blocked[group[0].Path], bytes)
			return []*transaction.Move{m}, err
		})
		return last, moves, err
	})
}

func undoPath(ctx context.Context, d ledger.Decision, h *reading.FileHistory, refusal error, bytes *blobs.Batch) (*transaction.Move, error) {
	switch {
	case refusal != nil:
	case h.Rewoven:
		refusal = errDamaged
	case h.Current.Unread && !h.Current.IsUncovered() && d.Verdict == ledger.Reject:
		refusal = overlapError{wholeFile}
	default:
		overlaps := h.Undo(d.ID)
		if len(overlaps) == 0 {
			return moveTo(ctx, h, d.Verdict, nil, bytes)
		}
		refusal = overlapError{places(overlaps)}
	}
	return &transaction.Move{Move: ledger.Move{History: ledger.History{Path: h.Path}, Folder: h.OnlyFolder()}, Failure: refusal}, nil
}

// SkipUndo makes the latest decision final, so that Undo reaches the one before it.
func (d Decider) SkipUndo(ctx context.Context) (outcome Outcome, err error) {
	w := d.Reader.Workspace
	outcome = NoOutcome("")
	err = d.Writer.Lock(ctx, func(state ledger.State) error {
		last, _, err := d.lastDecision(ctx)
		if err != nil {
			return err
		} else if state.Journaled {
			return errors.New("a decision is still waiting for another machine: try again when it has ended")
		}
		defer w.Announce()
		outcome.Verdict = last.Verdict
		return w.Write(ctx, w.DropDecision(last.ID))
	})
	return outcome, err
}
