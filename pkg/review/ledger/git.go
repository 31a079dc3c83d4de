package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/gitrepo"
	"dsh-safe-workbench/pkg/review/checkouts"
)

// A Head is where a repository stood when the baseline was last brought up to date.
type Head struct {
	Root, Stamp string
	Position    checkouts.Position
}

// Head returns the repository's, which is zero for a new one.
func (w *Workspace) Head(ctx context.Context, root string) (h Head, err error) {
	var position []byte
	err = w.db.Lookup(ctx, "SELECT stamp, position FROM heads WHERE workspace = ? AND root = ?", []any{w.ID, root}, &h.Stamp, &position)
	if errors.Is(err, sql.ErrNoRows) {
		return h, nil
	} else if err == nil {
		err = json.Unmarshal(position, &h.Position)
	}
	return h, err
}

// SaveHeads updates some repositories' heads, and drops those of the removed ones.
func (w *Workspace) SaveHeads(heads []Head, removed []string) store.Change {
	return store.Together(
		store.ExecEach("DELETE FROM heads WHERE workspace = ? AND root = ?", removed, func(root string) []any { return []any{w.ID, root} }),
		store.ExecEach("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?)", heads,
			func(h Head) []any { return []any{w.ID, h.Root, h.Stamp, toJSON(h.Position)} }))
}

// SaveCommitBases notes what git had of paths before an agent's commit. The earliest note stands.
func (w *Workspace) SaveCommitBases(bases map[string]gitrepo.File) store.Change {
	return store.ExecEach("INSERT INTO commit_bases VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at", slices.Collect(maps.Keys(bases)),
		func(path string) []any {
			return []any{w.ID, path, bases[path].Blob, uint32(bases[path].Mode), w.Ledger.now()}
		})
}

// DropCommitBases is for paths that the user has committed themselves.
func (w *Workspace) DropCommitBases(bases map[string]gitrepo.File) store.Change {
	return store.ExecEach("DELETE FROM commit_bases WHERE workspace = ? AND path = ?", slices.Collect(maps.Keys(bases)),
		func(path string) []any { return []any{w.ID, path} })
}

// CommitBase returns what SaveCommitBases noted for a path.
func (w *Workspace) CommitBase(ctx context.Context, path string) (base gitrepo.File, found bool, err error) {
	err = w.db.Lookup(ctx, "SELECT blob, mode FROM commit_bases WHERE workspace = ? AND path = ?", []any{w.ID, path}, &base.Blob, &base.Mode)
	if errors.Is(err, sql.ErrNoRows) {
		return base, false, nil
	}
	return base, err == nil, err
}
