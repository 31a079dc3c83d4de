package review

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"

	"dsh-safe-workbench/internal/store"
)

func (t *transaction) saveJournal(moves []*move) store.Change {
	return store.ExecEach("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", moves, func(m *move) []any {
		return []any{t.w.id, t.decision, t.undoing, m.path, m.folder, m.before, m.after, m.through, m.weaves, toJSON(m.pending), toJSON(m.notes)}
	})
}

// resumeJournal completes a reject or an undo whose process was killed. A file
// that has been changed again since then is left as it is.
func (w *workspace) resumeJournal(ctx context.Context) error {
	t := &transaction{w: w, bytes: w.blobs.NewBatch()}
	var moves []*move
	err := w.DB.Each(ctx, `SELECT decision, verdict, reason, undoing, path, folder, before, after, through, weaves, pending, notes
		FROM journal CROSS JOIN decisions ON id = decision WHERE journal.workspace = ?`, []any{w.id}, func(rows *sql.Rows) error {
		m := &move{}
		moves = append(moves, m)
		var pending, notes []byte
		err := rows.Scan(&t.decision, &t.verdict, &t.reason, &t.undoing, &m.path, &m.folder, &m.before, &m.after, &m.through, &m.weaves, &pending, &notes)
		return cmp.Or(err, json.Unmarshal(pending, &m.pending), json.Unmarshal(notes, &m.notes))
	})
	if err != nil || len(moves) == 0 {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	t.writeFiles(ctx, moves, true)
	for _, m := range moves {
		if m.failure != nil {
			slog.Warn("an interrupted decision left a file as it is", "path", m.path, "cause", m.failure)
		}
	}
	return t.conclude(ctx, moves)
}

// Recover completes the decisions that a kill interrupted, in every workspace.
func (s *Service) Recover(ctx context.Context) error {
	return s.eachWorkspace(ctx, "id IN (SELECT workspace FROM journal)", func(w *workspace) error {
		return w.locked(ctx, func() error { return nil })
	})
}
