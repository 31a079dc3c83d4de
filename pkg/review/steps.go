package review

import (
	"context"
	"database/sql"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/history"
)

// An Author is the call that made a change.
type Author = history.Author

type step = history.Step

func authorOf(call Call) Author {
	return Author{Session: call.Session.Owner(), Turn: call.Session.Turn, Call: call.ID, Tool: call.Tool}
}

const insertStep = `INSERT INTO steps (workspace, path, session, turn, call, tool, at, uncertain, moved_in, pending, before, after)
	VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

func (w *workspace) stepColumns(s step) []any {
	return []any{w.id, s.Path, s.Session, s.Turn, s.Call, s.Tool, w.now().UnixMilli(), s.Uncertain, s.MovedIn, s.Pending, s.Before, s.After}
}

// saveSteps adds steps. One that has an id continues that step, in place of adding another.
func (w *workspace) saveSteps(steps []step) store.Change {
	var fresh, continued []step
	for _, s := range steps {
		if s.ID == 0 {
			fresh = append(fresh, s)
		} else {
			continued = append(continued, s)
		}
	}
	return store.Together(store.ExecEach(insertStep, fresh, w.stepColumns),
		store.ExecEach("UPDATE steps SET after = ?, at = ?, uncertain = uncertain OR ? WHERE id = ?", continued,
			func(s step) []any { return []any{s.After, w.now().UnixMilli(), s.Uncertain, s.ID} }))
}

// isLastStep is the condition that a path has no later step.
const isLastStep = "NOT EXISTS (SELECT 1 FROM steps later WHERE (later.workspace, later.path) = (steps.workspace, steps.path) AND later.id > steps.id)"

// readSteps returns the workspace's steps that meet an SQL condition, oldest first.
func (w *workspace) readSteps(ctx context.Context, condition string, args ...any) (steps []step, err error) {
	query := `SELECT id, path, session, turn, call, tool, at, uncertain, moved_in, pending, before, after
		FROM steps WHERE workspace = ? AND ` + condition + ` ORDER BY id`
	err = w.DB.Each(ctx, query, append([]any{w.id}, args...), func(rows *sql.Rows) error {
		steps = append(steps, step{})
		s := &steps[len(steps)-1]
		return rows.Scan(&s.ID, &s.Path, &s.Session, &s.Turn, &s.Call, &s.Tool, &s.At, &s.Uncertain, &s.MovedIn, &s.Pending, &s.Before, &s.After)
	})
	return steps, err
}

// pendingSteps returns the undecided steps of each path.
func (w *workspace) pendingSteps(ctx context.Context) (map[string][]step, error) {
	steps, err := w.readSteps(ctx, "pending")
	byPath := map[string][]step{}
	for _, s := range steps {
		byPath[s.Path] = append(byPath[s.Path], s)
	}
	return byPath, err
}
