package disk

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dsh-workbench/pkg/review/content"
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
	anchor := workspace
	name, inside := Within(workspace, s.Path)
	if !inside {
		anchor = filepath.VolumeName(s.Path) + string(filepath.Separator)
		name, _ = Within(anchor, s.Path)
	}
	if dir := filepath.Dir(s.Path); RealPath(dir) != dir {
		return fmt.Errorf("%s now leads to %s", dir, RealPath(dir))
	}
	if err := os.MkdirAll(anchor, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(anchor)
	if err != nil {
		return err
	}
	defer root.Close()
	temp := filepath.Join(filepath.Dir(name), s.TempName)
	if s.To.IsFile() {
		defer root.Remove(temp) //nolint:errcheck // after the rename there is nothing to remove
		if err := s.prepare(root, name, temp); err != nil {
			return err
		}
	}
	// Last, to leave the least time for a save to slip in.
	if holds, err := Holds(s.Path, s.From); err != nil || !holds {
		return cmp.Or(err, ErrChanged)
	}
	return s.commit(root, name, temp)
}

// Holds reports whether path is in that version now.
func Holds(path string, version content.Version) (bool, error) {
	seen, err := new(Reader).Pry(path, func(stat Stat) bool {
		return !stat.Mode.IsRegular() || stat.Size == version.Size && stat.Mode == version.Mode
	})
	return err == nil && seen.Version == version, err
}

func (s Swap) prepare(root *os.Root, name, temp string) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if !s.To.Mode.IsRegular() {
		return root.Symlink(string(s.Data), temp)
	}
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if replaced, err := root.Lstat(name); err == nil {
		keepOwner(file, replaced)
	}
	_, err = file.Write(s.Data)
	return errors.Join(err, file.Chmod(s.To.Mode), file.Sync(), file.Close())
}

func (s Swap) commit(root *os.Root, name, temp string) error {
	if s.From.Exists && (!s.To.Exists || s.From.Mode.IsDir() != s.To.Mode.IsDir()) {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	switch {
	case s.To.IsFile():
		return root.Rename(temp, name)
	case s.To.Exists:
		if err := root.MkdirAll(name, 0o777); err != nil {
			return err
		}
		return root.Chmod(name, s.To.Mode)
	}
	return nil
}
