package sshconfig

import "os"

// A version is a file's size and time; zero if there is no file.
type version struct{ size, modified int64 }

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	return version{info.Size(), info.ModTime().UnixNano()}
}

// Watch returns a quick test of whether the files that Resolve could read have
// changed since now. It follows every Include, as only ssh can decide some Match lines.
func Watch(file string, to Destination) (changed func() bool) {
	r := newSurvey(to)
	_ = r.readAll(file) // connecting reports a file that is broken
	return func() bool {
		for path, seen := range r.visited {
			if versionOf(path) != seen {
				return true
			}
		}
		return false
	}
}

func (r *resolver) visit(path string) {
	if r.visited != nil {
		r.visited[path] = versionOf(path)
	}
}
