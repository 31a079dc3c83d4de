package review

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
)

const (
	retention = 30 * 24 * time.Hour

	// Expire works once a day, or sooner when the store has grown by this much,
	// as it does beside a large log file that is copied whenever it changes.
	expiryInterval = 24 * time.Hour
	expiryGrowth   = 512 << 20
)

const usedBytes = "(SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size)"

// DiskUsed returns the size of everything that review stores.
func (s *Service) DiskUsed(ctx context.Context) (bytes int64, err error) {
	err = s.DB.Lookup(ctx, "SELECT "+usedBytes, nil, &bytes)
	return bytes, err
}

// Expire drops the undo history and the unused baselines that are over 30 days old, if that is due.
func (s *Service) Expire(ctx context.Context) error {
	if !s.DB.Exists() {
		return nil
	}
	var due bool
	err := s.DB.Lookup(ctx, "SELECT at < ? OR bytes + ? < "+usedBytes+" FROM cleaned",
		[]any{s.now().Add(-expiryInterval).UnixMilli(), expiryGrowth}, &due)
	if err != nil || !due {
		return err
	}
	return s.dropOlderThan(ctx, s.now().Add(-retention))
}

// Purge drops all undo history, and every baseline that no running call needs. Pending changes stay.
func (s *Service) Purge(ctx context.Context) error {
	return s.dropOlderThan(ctx, s.now().Add(time.Millisecond))
}

func (s *Service) dropOlderThan(ctx context.Context, cutoff time.Time) error {
	err := s.eachWorkspace(ctx, "1", func(w *workspace) error {
		return w.locked(ctx, func() error { return w.dropOlderThan(ctx, cutoff.UnixMilli()) })
	})
	return errors.Join(err, s.sweep(ctx))
}

func (s *Service) eachWorkspace(ctx context.Context, condition string, work func(*workspace) error) error {
	if !s.DB.Exists() {
		return nil
	}
	pool, err := s.DB.SQL(ctx)
	if err != nil {
		return err
	}
	roots, err := store.All(ctx, pool, func(root *string) []any { return []any{root} }, "SELECT root FROM workspaces WHERE "+condition)
	for _, root := range roots {
		w, failure := s.known(ctx, root)
		if failure == nil {
			failure = work(w)
		}
		err = errors.Join(err, failure)
	}
	return err
}

func (w *workspace) dropOlderThan(ctx context.Context, cutoff int64) error {
	defer w.announce()
	err := w.DB.Write(ctx, store.Exec(`
			DELETE FROM decisions WHERE workspace = ?1 AND at < ?2;
			DELETE FROM notices WHERE at < ?2 AND (told OR at < ?3);
			UPDATE workspaces SET ready = 0 WHERE id = ?1 AND used_at < ?2 AND id NOT IN (SELECT workspace FROM captures);
			DELETE FROM heads WHERE workspace = ?1 AND (SELECT NOT ready FROM workspaces WHERE id = ?1);
			DELETE FROM files WHERE workspace = ?1 AND (entry IS NULL OR (SELECT NOT ready AND used_at < ?2 FROM workspaces WHERE id = ?1));
			UPDATE workspaces SET generation = generation + 1, reset = generation + 1 WHERE id = ?1 AND changes() > 0`,
		w.id, cutoff, w.now().Add(-retention).UnixMilli()))
	if err != nil {
		return err
	}
	return w.dropSettledHistory(ctx, cutoff)
}

// dropSettledHistory forgets each path's edits from before the first that is
// still needed: pending and in effect, recent, or part of a decision that can be undone.
func (w *workspace) dropSettledHistory(ctx context.Context, cutoff int64) error {
	var paths []string
	undoable := map[int64]bool{}
	err := errors.Join(
		w.DB.Each(ctx, "SELECT id FROM decisions WHERE workspace = ?", []any{w.id}, func(rows *sql.Rows) error {
			var id int64
			err := rows.Scan(&id)
			undoable[id] = true
			return err
		}),
		w.DB.Write(ctx, func(tx *sql.Tx) (err error) {
			if _, err = tx.Exec(dropFinishedPaths, w.id, cutoff); err == nil {
				paths, err = store.All(ctx, tx, func(path *string) []any { return []any{path} },
					"SELECT DISTINCT path FROM steps WHERE workspace = ? AND at < ? AND session <> ''", w.id, cutoff)
			}
			return err
		}))
	if err != nil {
		return err
	}
	steps, err := w.pendingSteps(ctx)
	if err != nil {
		return err
	}
	for _, path := range paths {
		err = errors.Join(err, w.shorten(ctx, path, steps[path], undoable, cutoff))
	}
	return err
}

// dropFinishedPaths needs no weave: nothing on these paths is pending or can be undone.
const dropFinishedPaths = `
	CREATE TEMP TABLE needed AS
		SELECT path FROM steps WHERE workspace = ?1 AND pending
		UNION SELECT path FROM decisions CROSS JOIN decided ON decision = id WHERE workspace = ?1;
	DELETE FROM histories WHERE workspace = ?1 AND path NOT IN needed;
	DELETE FROM steps WHERE workspace = ?1 AND at < ?2 AND (session = '' OR path NOT IN needed);
	DROP TABLE needed`

func (w *workspace) shorten(ctx context.Context, path string, steps []step, undoable map[int64]bool, cutoff int64) error {
	h, err := w.loadTimeline(ctx, path, steps, source{recordedOnly: true})
	if err != nil {
		return err
	}
	marked := commaList(h.Shorten(cutoff, undoable))
	return h.save(ctx, store.Exec(
		"DELETE FROM steps WHERE workspace = ? AND path = ? AND at < ? AND id <= ? AND instr(?, ',' || id || ',') = 0",
		w.id, path, cutoff, h.through, marked))
}

// sweep deletes the bytes that nothing names, and gives their space back.
func (s *Service) sweep(ctx context.Context) error {
	lock, err := s.lock(sweepLock, (*flock.Flock).Lock)
	if err != nil {
		return err
	}
	defer lock.Close()
	// The pragma frees one page for each row that is read from it.
	shrink := func(tx *sql.Tx) error {
		return store.Each(ctx, tx, func(*sql.Rows) error { return nil }, "PRAGMA incremental_vacuum")
	}
	return s.DB.Write(ctx, content.Sweep(versionsInUse), shrink, store.Exec("UPDATE cleaned SET at = ?, bytes = "+usedBytes, s.now().UnixMilli()))
}
