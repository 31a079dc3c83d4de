package review

import (
	"context"
	"path/filepath"
	"slices"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// A call that names its file needs no baseline: the file is read before and after.

func (w *workspace) beginNamed(ctx context.Context, call Call) error {
	if err := w.catchUp(ctx); err != nil {
		return err
	}
	c := w.newCapture(call)
	c.path = disk.RealPath(call.Path)
	for dir := filepath.Dir(c.path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := disk.Lstat(dir); err == nil {
			break
		}
		c.NewFolders++
	}
	return w.locked(ctx, func() error {
		batch := w.blobs.NewBatch()
		seen, err := w.keep(ctx, batch, c.path, content.Version{})
		if err != nil {
			return err
		}
		c.before = seen.Version
		return w.DB.Write(ctx, batch.Flush, w.saveCapture(c))
	})
}

// finishNamed records a call's change, if its capture is still open and names a
// file. If the call failed or vanished, the change is as likely the user's.
func (w *workspace) finishNamed(ctx context.Context, agent, call string, uncertain bool) (found bool, err error) {
	err = w.locked(ctx, func() error {
		open, _, err := w.openCaptures(ctx)
		index := slices.IndexFunc(open, func(c *capture) bool { return c.is(agent, call) && !c.opaque() })
		if found = index >= 0; err != nil || !found {
			return err
		}
		c := open[index]
		contested := slices.ContainsFunc(open, func(rival *capture) bool { return rival.path == c.path && rival.Session != c.Session })
		return w.recordNamed(ctx, c, uncertain || contested)
	})
	return found, err
}

func (w *workspace) recordNamed(ctx context.Context, c *capture, uncertain bool) error {
	batch := w.blobs.NewBatch()
	seen, err := w.keep(ctx, batch, c.path, c.before)
	if err != nil {
		return err
	}
	steps, sightings := newFolders(c)
	sightings = append(sightings, sighting{c.path, tree.EntryOf(seen)})
	if seen.Version != c.before {
		steps = append(steps, step{Author: c.Author, Path: c.path, Pending: true, Uncertain: uncertain, Before: c.before, After: seen.Version})
	}
	defer w.announce()
	return w.DB.Write(ctx, batch.Flush, w.saveSightings(sightings...), w.saveSteps(steps), w.deleteCaptures(c), w.moveCaptures(c.path, seen.Version))
}

// moveCaptures makes other calls on the path start from version, so that no change is recorded twice.
func (w *workspace) moveCaptures(path string, version content.Version) store.Change {
	return store.Exec("UPDATE captures SET before = ? WHERE workspace = ? AND path = ?", version, w.id, path)
}

// newFolders returns the parents that a named call has created.
func newFolders(c *capture) (steps []step, sightings []sighting) {
	dir := c.path
	for range c.NewFolders {
		dir = filepath.Dir(dir)
		if stat, err := disk.Lstat(dir); err == nil && stat.Mode.IsDir() {
			folder := content.Folder(stat.Mode)
			steps = append(steps, step{Author: c.Author, Path: dir, Pending: true, After: folder})
			sightings = append(sightings, sighting{dir, tree.Entry{Version: folder}})
		}
	}
	return steps, sightings
}

// keep reads a file, and adds its bytes to batch.
func (w *workspace) keep(ctx context.Context, batch *content.Batch, path string, last content.Version) (disk.Snapshot, error) {
	settings, err := w.options.Settings(ctx)
	if err != nil {
		return disk.Snapshot{}, err
	}
	seen, err := new(disk.Reader).Pry(path, settings.fits(last))
	if err != nil {
		return seen, err
	}
	return seen, batch.Add(ctx, seen.Version, seen.Data)
}
