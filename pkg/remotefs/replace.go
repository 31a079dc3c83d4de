package remotefs

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/pkg/sftp"
)

var errNotAtomic = errors.New("the host's SFTP server cannot replace a file atomically (it lacks posix-rename), " +
	"so nothing was changed; use a command over ssh")

// replace rewrites the call's file with what revise makes of its content, and
// returns its real path. These requests share round trips:
//
//  1. look at the file and open it (two the first time)
//  2. read it; create the draft
//  3. write the draft; give it the owner
//  4. flush it; open the file again
//  5. give the draft the mode; check that the file has not changed
//  6. rename
func (c *call) replace(ctx context.Context, journal Journal, revise func(*file, Content) (Content, error)) (string, error) {
	if _, ok := c.client.HasExtension("posix-rename@openssh.com"); !ok {
		return "", errNotAtomic
	}
	f, err := c.open()
	if err != nil {
		return "", err
	}
	defer f.close()

	drafting := begin(func() (*draft, error) { return c.newDraft(path.Dir(f.realPath), true) })
	before, err := f.content(ctx)
	d, draftErr := drafting()
	if draftErr == nil {
		defer d.discard()
	}
	if err != nil {
		return "", err
	}
	after, err := revise(f, *before)
	if err = cmp.Or(err, draftErr); err != nil {
		return "", err
	}
	err = together(
		func() error { return d.write(ctx, after.Data) },
		func() error {
			// What counts is the owner that results: some servers refuse even a chown to the same.
			_ = d.handle.Chown(ownerOf(f.info).user, ownerOf(f.info).group)
			return nil
		})
	if err != nil {
		return "", err
	}
	if err := c.revokeDrafts(f.realPath); err != nil {
		return "", err
	}
	change := Change{Path: c.addr.at(f.realPath), Before: before, After: &after}
	return f.realPath, d.commit(ctx, journal, change, func() error { return d.takePlace(ctx, f, change) })
}

// takePlace renames the draft over the old file. SFTP has no conditional
// rename, so everything slow comes before the last check.
func (d *draft) takePlace(ctx context.Context, old *file, change Change) error {
	unlock, err := d.pool.placing.lock(ctx, old.realPath)
	if err != nil {
		return err
	}
	defer unlock()

	// The first handle would not see a file that has been renamed into place since.
	current := &file{info: old.info}
	var made fs.FileInfo
	err = together(
		d.sync,
		func() (err error) { made, err = d.client.Lstat(d.path); return changedIfGone(err) },
		func() (err error) { current.handle, err = d.client.Open(old.realPath); return changedIfGone(err) })
	if current.handle != nil {
		defer current.close()
	}
	if err != nil {
		return err
	}
	if want := ownerOf(old.info); ownerOf(made) != want {
		return fmt.Errorf("cannot keep its owner (uid %d, gid %d), so nothing was changed; log in as that user or as root: %w",
			want.user, want.group, fs.ErrPermission)
	}
	err = together(
		func() error { return d.checkUnchanged(ctx, old.realPath, current, change.Before.Data) },
		func() error { return d.setMode(made, change.After.Mode) })
	if err == nil && (!d.canSync() || onWindows(old.realPath)) {
		err = together(d.close, old.handle.Close, current.handle.Close)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	d.pool.indexes.put(change.Path, lineIndex{})
	err = outcome(d.client.PosixRename(d.path, old.realPath))
	d.placed = err == nil
	return changedIfGone(err)
}

// setMode comes after the write and the chown, as both clear the setuid bit.
func (d *draft) setMode(made fs.FileInfo, mode fs.FileMode) error {
	if made.Mode()&modeBits == mode {
		return nil
	}
	if err := d.handle.Chmod(mode); err != nil {
		return fmt.Errorf("cannot keep its mode, so nothing was changed: %w", err)
	}
	return nil
}

// checkUnchanged confirms that path still is the file that f.info describes,
// and that f holds data. Times alone are too coarse to tell.
func (c *call) checkUnchanged(ctx context.Context, path string, f *file, data []byte) error {
	sameBytes := func() error {
		now, err := f.readAll(ctx)
		if err == nil && !bytes.Equal(now, data) {
			return ErrChanged
		}
		return err
	}
	sameAttributes := func() error {
		now, err := c.client.Lstat(path)
		if err == nil && (stampOf(now) != stampOf(f.info) || now.Mode() != f.info.Mode() || ownerOf(now) != ownerOf(f.info)) {
			return ErrChanged
		}
		return changedIfGone(err)
	}
	if len(data) <= firstBatch {
		return together(sameBytes, sameAttributes)
	}
	// A long read leaves time for a change behind it, so the attributes come last.
	return cmp.Or(sameBytes(), sameAttributes())
}

func changedIfGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	}
	return err
}

type owner struct{ user, group int }

func ownerOf(info fs.FileInfo) owner {
	stat := info.Sys().(*sftp.FileStat)
	return owner{int(stat.UID), int(stat.GID)}
}
