package disk

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
)

// ErrChanged reports a path that no longer holds what was to be replaced.
var ErrChanged = errors.New("it changed in the meantime")

// A Swap replaces one version of a path with another.
type Swap struct {
	Path     string
	From, To content.Version
	Data     []byte // of To
	TempName string // of the file that is prepared beside Path
}

// Apply makes the swap if the path still holds From, and otherwise returns
// ErrChanged. A file is replaced in one step, by a complete and synced copy.
// Nothing outside workspace is reached by way of a path inside it.
func (s Swap) Apply(workspace string) error {
	if dir := filepath.Dir(s.Path); RealPath(dir) != dir {
		return fmt.Errorf("%s now leads to %s", dir, RealPath(dir))
	}
	dir, err := s.openFolder(workspace)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err = s.applyIn(dir); err != nil && s.To.IsFile() {
		_ = dir.Remove(s.TempName) // it may not have been made
	}
	return err
}

// openFolder opens the folder that holds the path, once: a Root walks the whole of each name that it is given.
func (s Swap) openFolder(workspace string) (*os.Root, error) {
	anchor, dir := workspace, filepath.Dir(s.Path)
	name, inside := paths.Within(workspace, dir)
	if !inside {
		anchor = filepath.VolumeName(dir) + string(filepath.Separator)
		name, _ = paths.Within(anchor, dir)
	}
	if err := os.MkdirAll(anchor, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(anchor)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	folder, err := root.OpenRoot(name)
	switch {
	case !Missing(err):
		return folder, err
	case !s.To.Exists:
		return nil, ErrChanged
	}
	if err := root.MkdirAll(name, 0o777); err != nil {
		return nil, err
	}
	return root.OpenRoot(name)
}

func (s Swap) applyIn(dir *os.Root) error {
	name := filepath.Base(s.Path)
	if s.To.IsFile() {
		if err := s.prepare(dir, name); err != nil {
			return err
		}
	}
	// Last, to leave the least time for a save to slip in.
	if holds, err := Holds(s.Path, s.From); err != nil || !holds {
		return cmp.Or(err, ErrChanged)
	}
	return s.commit(dir, name)
}

// Holds reports whether path is in that version now.
func Holds(path string, version content.Version) (bool, error) {
	seen, err := new(Reader).Pry(path, func(stat Stat) bool {
		return !stat.Mode.IsRegular() || stat.Size == version.Size && stat.Mode == version.Mode
	})
	return err == nil && seen.Version == version, err
}

func (s Swap) prepare(dir *os.Root, name string) error {
	if !s.To.Mode.IsRegular() {
		return dir.Symlink(string(s.Data), s.TempName)
	}
	file, err := dir.OpenFile(s.TempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if replaced, err := dir.Lstat(name); err == nil {
		keepOwner(file, replaced)
	}
	_, err = file.Write(s.Data)
	return errors.Join(err, file.Chmod(s.To.Mode), file.Sync(), file.Close())
}

func (s Swap) commit(dir *os.Root, name string) error {
	if s.From.Exists && (!s.To.Exists || s.From.Mode.IsDir() != s.To.Mode.IsDir()) {
		if err := dir.Remove(name); err != nil {
			return err
		}
	}
	switch {
	case s.To.IsFile():
		return dir.Rename(s.TempName, name)
	case s.To.Exists:
		if err := dir.MkdirAll(name, 0o777); err != nil {
			return err
		}
		return dir.Chmod(name, s.To.Mode)
	}
	return nil
}
