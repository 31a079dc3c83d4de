package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
)

// A History is a path's weaves as last stored. Later steps are woven in on reading.
type History struct {
	Path    string
	Through int64 // the last step in them
	Current content.Version
	Weaves  []byte  // nil if none are stored
	Pending []int64 // for saving: the steps up to Through that are still undecided
}

// History returns what is stored for a path.
func (w *Workspace) History(ctx context.Context, path string) (History, error) {
	h := History{Path: path}
	err := w.db.Lookup(ctx, "SELECT through, current, weaves FROM histories WHERE workspace = ? AND path = ?",
		[]any{w.ID, path}, &h.Through, &h.Current, &h.Weaves)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return h, err
}

// SaveWeaves stores histories, and leaves their steps' labels as they are.
func (w *Workspace) SaveWeaves(histories ...History) store.Change {
	return store.ExecEach("INSERT OR REPLACE INTO histories VALUES (?, ?, ?, ?, ?)", histories,
		func(h History) []any { return []any{w.ID, h.Path, h.Through, h.Current, h.Weaves} })
}

// SaveHistories stores histories, and labels their steps as pending or not.
func (w *Workspace) SaveHistories(histories ...History) store.Change {
	return store.Together(w.touch(), w.SaveWeaves(histories...), store.ExecEach(`UPDATE timeline SET pending = NOT pending
		WHERE workspace = ? AND path = ? AND id <= ? AND pending <> (instr(?, ',' || id || ',') > 0)`, histories,
		func(h History) []any { return []any{w.ID, h.Path, h.Through, commaList(h.Pending)} }))
}

// commaList puts a comma on both sides of every id.
func commaList(ids []int64) string {
	list := []byte(",")
	for _, id := range ids {
		list = fmt.Append(list, id, ",")
	}
	return string(list)
}
