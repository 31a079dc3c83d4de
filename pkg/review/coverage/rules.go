// Package coverage says which paths of a workspace review leaves out.
package coverage

import (
	"os"
	"path/filepath"
	"slices"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/disk"
)

// markedFolders have names that people also use for source, so they are left
// out only when they hold the file that their tool puts there.
var markedFolders = map[string]string{"target": "CACHEDIR.TAG", "venv": "pyvenv.cfg", "env": "pyvenv.cfg"}

// systemFolders hold no files to restore, and reading some never ends.
var systemFolders = []string{"/proc", "/sys", "/dev"}

// Rules decide what a scan leaves out.
type Rules struct {
	Root      string
	Private   []string // from the root
	Folders   []string // by name or from the root, unless git tracks something there
	IsTracked func(dir string) bool
}

// PrivateUnder returns those of dirs, and of the system's own folders, that lie under root, from there.
func PrivateUnder(root string, dirs []string) []string {
	private := []string{}
	for _, dir := range slices.Concat(dirs, systemFolders) {
		if relative, inside := paths.Within(root, disk.RealPath(dir)); inside {
			private = append(private, relative)
		}
	}
	return private
}

// Skips reports whether a path, from the root, is left out.
func (r Rules) Skips(path string, isFolder bool) bool {
	name := filepath.Base(path)
	if name == ".git" || slices.Contains(r.Private, path) {
		return true
	}
	if !isFolder {
		return false
	}
	dependency := slices.ContainsFunc(r.Folders, func(excluded string) bool {
		excluded = filepath.Clean(excluded)
		return excluded == name || excluded == path
	})
	if marker, known := markedFolders[name]; known && !dependency {
		_, err := os.Lstat(filepath.Join(r.Root, path, marker))
		dependency = err == nil
	}
	return dependency && !r.IsTracked(filepath.Join(r.Root, path))
}
