package review

import (
	"path/filepath"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/disk"
)

const gitFolder = ".git"

func isRemote(path string) bool { return !filepath.IsAbs(path) }

// underAny reports whether path, or a folder above it, is in the set.
func underAny(path string, set map[string]bool) bool {
	for ; !set[path]; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// relative returns a path from the workspace, with forward slashes, if it lies there.
func (w *workspace) relative(path string) string {
	if relative, inside := paths.Within(w.root, path); inside {
		return filepath.ToSlash(relative)
	}
	return path
}

// display names a path as users see it, and can give it back.
func (w *workspace) display(path string) string { return paths.Escape(w.relative(path)) }

// spellings returns what a path given from dir may mean: itself, where it leads
// if it is a link, or a remote file.
func spellings(dir, given string) []string {
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return []string{filepath.Join(disk.RealPath(filepath.Dir(path)), filepath.Base(path)), disk.RealPath(path), given}
}
