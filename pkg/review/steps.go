package review

import (
	"context"
	"database/sql"

	"dsh-workbench/internal/store"
	"dsh-workbench/pkg/review/content"
)

// An Author is the call that made a change.
type Author struct {
	Session string `json:"session"` // for a subagent, its root's
	Turn    int    `json:"turn"`    // 0 if the host did not say
	Call    string `json:"call"`
	Tool    string `json:"tool"`
}

func authorOf(call Call) Author {
	return Author{Session: call.Session.Owner(), Turn: call.Session.Turn, Call: call.ID, Tool: call.Tool}
}

// A step is what one call did to one path.
type step struct {
	Author
	id            int64
	path          string
	at            int64
	uncertain     bool // someone else may have made it
	movedIn       bool // it added a file that existed before, somewhere unknown
	pending       bool
	before, after content.Version
}

const insertStep = `INSERT INTO steps (workspace, path, session, turn, call, tool, at, uncertain, moved_in, pending, before, after)
	VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`

func (w *workspace) stepColumns(s step) []any {
	return []any{w.id, s.path, s.Session, s.Turn, s.Call, s.Tool, w.now().UnixMilli(), s.uncertain, s.movedIn, s.pending, s.before, s.after}
}

// saveSteps adds steps. One that has an id continues that step, in place of adding another.
func (w *workspace) saveSteps(steps []step) store.Change {
	var fresh, continued []step
	for _, s := range steps {
		if s.id == 0 {
			fresh = append(fresh, s)
		} else {
			continued = append(continued, s)
		}
	}
	return store.Together(store.ExecEach(insertStep, fresh, w.stepColumns),
		store.ExecEach("UPDATE steps SET after = ?, at = ?, uncertain = uncertain OR ? WHERE id = ?", continued,
			func(s step) []any { return []any{s.after, w.now().UnixMilli(), s.uncertain, s.id} }))
}

// readSteps returns the workspace's steps that meet an SQL condition, oldest first.
func (w *workspace) readSteps(ctx context.Context, condition string, args ...any) (steps []step, err error) {
	query := `SELECT id, path, session, turn, call, tool, at, uncertain, moved_in, pending, before, after
		FROM steps WHERE workspace = ? AND ` + condition + ` ORDER BY id`
	err = w.DB.Each(ctx, query, append([]any{w.id}, args...), func(rows *sql.Rows) error {
		steps = append(steps, step{})
		s := &steps[len(steps)-1]
		return rows.Scan(&s.id, &s.path, &s.Session, &s.Turn, &s.Call, &s.Tool, &s.at, &s.uncertain, &s.movedIn, &s.pending, &s.before, &s.after)
	})
	return steps, err
}

// pendingSteps returns the undecided steps of each path.
func (w *workspace) pendingSteps(ctx context.Context) (map[string][]step, error) {
	steps, err := w.readSteps(ctx, "pending")
	byPath := map[string][]step{}
	for _, s := range steps {
		byPath[s.path] = append(byPath[s.path], s)
	}
	return byPath, err
}
