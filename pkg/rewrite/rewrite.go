// Package rewrite gives a local file new content, and changes nothing else
// about it: not its owner, ACL or extended attributes, and not its hard links.
//
// It renames a complete draft over the file when the draft can be made to look
// the same. Otherwise it writes in place, which is not atomic, so callers store
// the old content first.
package rewrite

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
)

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// A File is a regular file that is to be written, or created. Call Prepare,
// make any last check, and call Commit. After an error, remove DraftName.
type File struct {
	Dir             *os.Root
	Name, DraftName string
	Mode            fs.FileMode
	Write           func(io.Writer) error // gives the content, once
	// Unlink leaves the old content to the file's other hard links.
	Unlink bool

	drafted, inPlace bool
}

// InPlace reports, after Prepare, whether Commit will not be atomic.
func (f *File) InPlace() bool { return f.inPlace }

// Prepare does all that can be done without touching the file.
func (f *File) Prepare() error {
	old, err := f.Dir.Lstat(f.Name)
	replacing := err == nil && old.Mode().IsRegular()
	draft, err := f.Dir.OpenFile(f.DraftName, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if replacing && errors.Is(err, fs.ErrPermission) {
		f.inPlace = true
		return nil
	}
	if err != nil {
		return err
	}
	f.drafted = true
	if err = f.Write(draft); err == nil && replacing {
		f.inPlace, err = f.disguise(draft, old)
	}
	if err == nil && !f.inPlace {
		err = cmp.Or(draft.Chmod(f.Mode), draft.Sync())
	}
	return errors.Join(err, draft.Close())
}

// disguise makes the draft look like the file, or says to write in place.
func (f *File) disguise(draft *os.File, info fs.FileInfo) (inPlace bool, err error) {
	old, err := f.open(os.O_RDONLY, info)
	if err != nil {
		return false, err
	}
	defer old.Close()
	linked := links(old) > 1
	if (!linked || f.Unlink) && copyAccess(draft, old) {
		return false, nil
	}
	if linked && f.Unlink {
		return false, errors.New("it is a hard link to a file whose owner or ACL cannot be copied; remove it, and try again")
	}
	return true, draft.Chmod(0o600) // Commit has to read it
}

// Commit puts the content in place.
func (f *File) Commit() error {
	if !f.inPlace {
		return f.Dir.Rename(f.DraftName, f.Name)
	}
	if !f.drafted {
		return f.overwrite(f.Write)
	}
	draft, err := f.Dir.Open(f.DraftName)
	if err != nil {
		return err
	}
	err = f.overwrite(func(to io.Writer) error {
		_, err := io.Copy(to, draft)
		return err
	})
	return errors.Join(err, draft.Close(), f.Dir.Remove(f.DraftName))
}

func (f *File) overwrite(write func(io.Writer) error) (err error) {
	info, err := f.Dir.Lstat(f.Name)
	if err != nil {
		return err
	}
	file, err := f.open(os.O_WRONLY, info)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if f.Unlink && links(file) > 1 {
		return errors.New("it is a hard link to another file, in a folder that is not writable")
	}
	// First, so that the new content is never open to more users than its mode allows.
	if (info.Mode()^f.Mode)&modeBits != 0 {
		if err := file.Chmod(f.Mode); err != nil {
			return err
		}
	}
	// The file is cut last, so that its own blocks are there to be reused on a full disk.
	if err := write(file); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		err = file.Truncate(size)
	}
	if err == nil && f.Mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 {
		_ = file.Chmod(f.Mode) // writing has cleared those, and only the owner may set them
	}
	return cmp.Or(err, file.Sync())
}

// open opens the regular file that info describes. Its owner gets in whatever
// its mode is, being able to replace it by a rename too.
func (f *File) open(flag int, info fs.FileInfo) (*os.File, error) {
	if !info.Mode().IsRegular() {
		return nil, errReplaced
	}
	file, err := f.Dir.OpenFile(f.Name, flag, 0)
	if errors.Is(err, fs.ErrPermission) && f.Dir.Chmod(f.Name, info.Mode()|0o600) == nil {
		file, err = f.Dir.OpenFile(f.Name, flag, 0)
		err = errors.Join(err, f.Dir.Chmod(f.Name, info.Mode()))
	}
	if err == nil {
		if opened, statErr := file.Stat(); statErr != nil || !os.SameFile(info, opened) {
			err = cmp.Or(statErr, errReplaced)
		}
	}
	if err != nil && file != nil {
		_ = file.Close()
	}
	return file, err
}

var errReplaced = errors.New("another program has just replaced it")
