// Package realpath gives one name to a path that links can spell in many ways.
package realpath

import "path/filepath"

// Of makes path absolute, and follows the links in as much of it as exists.
func Of(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Of(parent), filepath.Base(path))
	}
	return path
}
