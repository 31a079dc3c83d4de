package review

import (
	"context"
	"errors"
	"fmt"

	"dsh-safe-workbench/pkg/review/deciding"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/reading"
)

// Decide accepts or rejects changes. Each file is either done or left, whole.
func (s *Service) Decide(ctx context.Context, d Decision) (Outcome, error) {
	if d.Verdict != Accept && d.Verdict != Reject {
		return deciding.NoOutcome(d.Verdict), fmt.Errorf("the verdict is %q: send %s or %s", d.Verdict, Accept, Reject)
	}
	outcome, found, err := s.decide(ctx, d.Query, ledger.ByPending, func(decider deciding.Decider) (Outcome, error) { return decider.Decide(ctx, d) })
	if !found && err == nil {
		return deciding.WithoutWorkspace(d)
	}
	return outcome, err
}

func (s *Service) decide(ctx context.Context, q Query, ranking ledger.Ranking, work func(deciding.Decider) (Outcome, error)) (outcome Outcome, found bool, err error) {
	outcome = deciding.NoOutcome("")
	err = s.use(ctx, q, ranking, func(r reading.Reader) (err error) {
		found = true
		outcome, err = work(deciding.Decider{Reader: r, Writer: s.writer(r.Workspace)})
		return err
	})
	return outcome, found, err
}

// Undo lifts the latest decision of the workspace at or above dir, keeping the edits
// made since. A file in which they collide is left, and stays the next thing to undo.
func (s *Service) Undo(ctx context.Context, dir string) (Outcome, error) {
	return s.withLastDecision(ctx, dir, deciding.Decider.Undo)
}

// SkipUndo makes the latest decision final, so that Undo reaches the one before it.
func (s *Service) SkipUndo(ctx context.Context, dir string) (Outcome, error) {
	return s.withLastDecision(ctx, dir, deciding.Decider.SkipUndo)
}

func (s *Service) withLastDecision(ctx context.Context, dir string, work func(deciding.Decider, context.Context) (Outcome, error)) (Outcome, error) {
	outcome, found, err := s.decide(ctx, Query{Dir: dir}, ledger.ByDecision, func(d deciding.Decider) (Outcome, error) { return work(d, ctx) })
	if !found && err == nil {
		err = ErrNothingToUndo
	}
	return outcome, err
}

// Undoable returns the verdict that Undo would lift, or "".
func (s *Service) Undoable(ctx context.Context, dir string) (Verdict, error) {
	w, err := s.find(ctx, Query{Dir: dir}, ledger.ByDecision)
	if w == nil {
		return "", err
	}
	last, err := w.LastDecision(ctx)
	return last.Verdict, err
}

// Recover completes the decisions that a kill interrupted, in every workspace.
func (s *Service) Recover(ctx context.Context) error {
	interrupted, err := s.ledger.Interrupted(ctx)
	for _, w := range interrupted {
		err = errors.Join(err, s.writer(w).Recover(ctx))
	}
	return err
}
