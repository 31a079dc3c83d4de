package review

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/history"
)

// ErrNothingToUndo reports a workspace without decisions.
var ErrNothingToUndo = errors.New("there is no accept or reject to undo in this workspace")

// lastDecision returns the transaction that undoes the workspace's latest decision.
func (w *workspace) lastDecision(ctx context.Context) (*transaction, error) {
	t := &transaction{w: w, undoing: true, bytes: w.blobs.NewBatch()}
	err := w.DB.Lookup(ctx, `SELECT id, verdict FROM decisions WHERE workspace = ?
		AND EXISTS (SELECT 1 FROM decided WHERE decision = id) ORDER BY id DESC LIMIT 1`, []any{w.id}, &t.decision, &t.verdict)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNothingToUndo
	}
	return t, err
}

// withLastDecision runs work on the latest decision of the workspace at or above dir.
func (s *Service) withLastDecision(ctx context.Context, dir string, work func(*transaction, *Outcome) error) (Outcome, error) {
	outcome := Outcome{Done: []string{}, Left: []Left{}}
	w, err := s.findBy(ctx, Query{Dir: dir}, rankByDecision)
	if w == nil || err != nil {
		return outcome, cmp.Or(err, ErrNothingToUndo)
	}
	err = w.locked(ctx, func() error {
		t, err := w.lastDecision(ctx)
		if err != nil {
			return err
		}
		outcome.Verdict = t.verdict
		return work(t, &outcome)
	})
	return outcome, err
}

// Undoable returns the verdict that Undo would lift, or "".
func (s *Service) Undoable(ctx context.Context, dir string) (Verdict, error) {
	w, err := s.findBy(ctx, Query{Dir: dir, AsRecorded: true}, rankByDecision)
	if w == nil {
		return "", err
	}
	t, err := w.lastDecision(ctx)
	if errors.Is(err, ErrNothingToUndo) {
		return "", nil
	}
	return t.verdict, err
}

// Undo lifts the latest decision, keeping the edits made since. A file in which
// they collide is left, and stays the next thing to undo.
func (s *Service) Undo(ctx context.Context, dir string) (Outcome, error) {
	return s.withLastDecision(ctx, dir, func(t *transaction, outcome *Outcome) error { return t.undo(ctx, outcome) })
}

// SkipUndo makes the latest decision final, so that Undo reaches the one before it.
func (s *Service) SkipUndo(ctx context.Context, dir string) (Outcome, error) {
	return s.withLastDecision(ctx, dir, func(t *transaction, _ *Outcome) error {
		defer t.w.announce()
		return s.DB.Write(ctx, store.Exec("DELETE FROM decisions WHERE id = ?", t.decision))
	})
}

func (t *transaction) undo(ctx context.Context, outcome *Outcome) (err error) {
	sc := &scope{workspace: t.w}
	if sc.steps, err = t.w.pendingSteps(ctx); err != nil {
		return err
	}
	pool, err := t.w.DB.SQL(ctx)
	if err != nil {
		return err
	}
	if sc.paths, err = store.All(ctx, pool, func(path *string) []any { return []any{path} },
		"SELECT path FROM decided WHERE decision = ?", t.decision); err != nil {
		return err
	}
	from, err := t.w.newSource(ctx, t.verdict == Reject)
	if err != nil {
		return err
	}
	moves, err := eachGroup(ctx, sc, from, func(group []*timeline) ([]*move, error) {
		m, err := t.undoPath(ctx, group[0])
		return []*move{m}, err
	})
	if err != nil {
		return err
	}
	return t.commit(ctx, moves, outcome)
}

// An overlapError reports the lines at which edits collide with a move.
type overlapError struct{ places string }

func (e overlapError) Error() string {
	return "later edits overlap it at " + e.places + ". Take those back first"
}

func (t *transaction) undoPath(ctx context.Context, h *timeline) (*move, error) {
	refused := &move{path: h.Path, folder: h.OnlyFolder(), before: h.Current, after: h.Current}
	if h.rewoven {
		refused.failure = errors.New("its stored history is damaged; `dsh-plugin review undo --skip` goes past this decision")
		return refused, nil
	}
	overlaps := h.Undo(t.decision)
	if h.Current.Unread && t.verdict == Reject {
		overlaps = []history.Piece{{Hunk: Hunk{Kind: FileHunk}}}
	}
	if len(overlaps) == 0 {
		return t.newMove(ctx, h, nil)
	}
	refused.failure = overlapError{places(overlaps)}
	return refused, nil
}
