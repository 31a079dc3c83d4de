package review

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/remotefs"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// A Remote reads and replaces files on other machines, as remotefs.Pool does.
type Remote interface {
	Snapshot(ctx context.Context, path string) (*remotefs.Content, error)
	Swap(ctx context.Context, path string, from, to *remotefs.Content) error
}

func snapshotOf(file *remotefs.Content) disk.Snapshot {
	if file == nil {
		return disk.Snapshot{}
	}
	return disk.Snapshot{Version: content.Of(file.Data, file.Mode), Data: file.Data}
}

// RemoteJournal records the remote writes of one call. Each is stored, as
// uncertain, before it is made: a kill or a cut connection then loses nothing.
func (s *Service) RemoteJournal(call Call) remotefs.Journal {
	return func(ctx context.Context, change remotefs.Change, apply func() error) error {
		w, err := s.workspace(ctx, call.Session.Workspace)
		var id int64
		if err == nil {
			err = w.locked(ctx, func() (err error) {
				id, err = w.saveStepSynced(ctx, step{Author: authorOf(call), Path: change.Path, Pending: true, Uncertain: true},
					snapshotOf(change.Before), snapshotOf(change.After))
				return err
			})
		}
		if err != nil {
			return fmt.Errorf("the change could not have been taken back: %w", err)
		}
		defer w.announce()
		failure := apply()
		if errors.Is(failure, remotefs.ErrOutcomeUnknown) {
			return failure
		}
		return errors.Join(failure, w.concludeStep(context.WithoutCancel(ctx), id, failure == nil))
	}
}

// saveStepSynced stores a step and its bytes ahead of the write that it describes.
func (w *workspace) saveStepSynced(ctx context.Context, s step, before, after disk.Snapshot) (id int64, err error) {
	batch := w.blobs.NewBatch()
	if err := errors.Join(batch.Add(ctx, before.Version, before.Data), batch.Add(ctx, after.Version, after.Data)); err != nil {
		return 0, err
	}
	s.Before, s.After = before.Version, after.Version
	err = w.DB.WriteSynced(ctx, batch.Flush, func(tx *sql.Tx) error {
		return tx.QueryRow(insertStep+" RETURNING id", w.stepColumns(s)...).Scan(&id)
	})
	return id, err
}

// concludeStep confirms such a step, or drops it if the write did not happen.
func (w *workspace) concludeStep(ctx context.Context, id int64, happened bool) error {
	if !happened {
		return w.DB.Write(ctx, store.Exec("DELETE FROM steps WHERE id = ?", id))
	}
	// The lock keeps a decision from weaving in a step that is about to be dropped.
	return w.locked(ctx, func() error {
		return w.DB.Write(ctx, store.Exec("UPDATE steps SET uncertain = 0 WHERE id = ?", id), store.Exec(dropUnmadeSteps, w.id, id),
			store.Exec(repeatOvertakenStep, id))
	})
}

// dropUnmadeSteps drops the path's earlier steps that were cut short before
// their write, as is plain when the next one began from the same bytes. They
// would look like edits that the user had taken back, and block a reject.
const dropUnmadeSteps = `
	WITH file AS (SELECT path FROM steps WHERE id = ?2)
	DELETE FROM steps WHERE id IN (
		SELECT id FROM (
			SELECT id, uncertain, before = lead(before) OVER (ORDER BY id) AS repeated FROM steps
			WHERE workspace = ?1 AND path IN file AND id <= ?2
				AND id > coalesce((SELECT through FROM histories WHERE workspace = ?1 AND path IN file), 0))
		WHERE uncertain AND repeated)`

// repeatOvertakenStep records a write again that a reject took for cut short while it was on its way.
const repeatOvertakenStep = `
	INSERT INTO steps SELECT NULL, workspace, path, session, turn, call, tool, at, 0, 0, 1, before, after
	FROM steps JOIN histories USING (workspace, path) WHERE id = ? AND through >= id AND current = before`

// readRemote takes the mode from last: the host chooses a new file's, and the tools change none.
func (w *workspace) readRemote(ctx context.Context, path string, last content.Version) (disk.Snapshot, error) {
	if w.options.Remote == nil {
		return disk.Snapshot{}, errors.New("remote files are not available here")
	}
	file, err := w.options.Remote.Snapshot(ctx, path)
	seen := snapshotOf(file)
	if file != nil && last.Exists {
		seen.Version.Mode = last.Mode
	}
	return seen, err
}

func (w *workspace) replaceRemote(ctx context.Context, path string, from, to content.Version, resuming bool) error {
	if resuming {
		if seen, err := w.readRemote(ctx, path, to); err != nil || seen.Version == to {
			return err
		}
	}
	var ends [2]*remotefs.Content
	for index, version := range []content.Version{from, to} {
		if version.Exists {
			data, err := w.blobs.Get(ctx, version.Hash)
			if err != nil {
				return err
			}
			ends[index] = &remotefs.Content{Data: data, Mode: version.Mode}
		}
	}
	return w.options.Remote.Swap(ctx, path, ends[0], ends[1])
}

// withoutUnmade drops the last steps if they were cut short before their write, as the host still holds what they began from.
func withoutUnmade(steps []step, now content.Version) []step {
	for len(steps) > 0 && steps[len(steps)-1].Uncertain && steps[len(steps)-1].Before == now {
		steps = steps[:len(steps)-1]
	}
	return steps
}
