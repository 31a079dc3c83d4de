package review

import (
	"context"
	"errors"
	"fmt"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// Save writes the user's own version of a file, if it still has the bytes that
// they saw, and otherwise fails with ErrStale. path is real and absolute. The
// change is theirs even while a command runs, and the bytes that it replaces
// stay in the file's Log.
func (s *Service) Save(ctx context.Context, workspace, path string, seen content.Hash, data []byte) error {
	w, err := s.workspace(ctx, workspace)
	if err == nil {
		err = w.catchUp(ctx)
	}
	if err != nil {
		return err
	}
	if paths.InGitFolder(w.display(path)) {
		return fmt.Errorf("%s is unchanged: nothing inside .git is written", w.display(path))
	}
	return w.locked(ctx, func() error {
		before, err := w.keep(ctx, w.blobs.NewBatch(), path, content.Version{})
		if err != nil {
			return err
		}
		if !before.Version.Stored() || !before.Version.Mode.IsRegular() || before.Version.Hash != seen {
			return fmt.Errorf("%s is unchanged: the version being edited is %w", w.display(path), ErrStale)
		}
		return w.save(ctx, path, before, disk.Snapshot{Version: content.Of(data, before.Version.Mode), Data: data})
	})
}

func (w *workspace) save(ctx context.Context, path string, before, after disk.Snapshot) error {
	id, err := w.saveStepSynced(ctx, step{Author: Author{Tool: "save"}, Path: path}, before, after)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	entry, failure := w.replace(ctx, path, before.Version, after.Version, false)
	if errors.Is(failure, disk.ErrChanged) {
		failure = fmt.Errorf("the version being edited is %w", ErrStale)
	} else if failure != nil {
		failure = errors.New(explain(failure))
	}
	if failure != nil {
		return errors.Join(fmt.Errorf("%s is unchanged: %w", w.display(path), failure), w.concludeStep(ctx, id, false))
	}
	defer w.announce()
	return w.DB.Write(ctx, w.saveSightings(sighting{path, entry}), w.moveCaptures(path, after.Version))
}
