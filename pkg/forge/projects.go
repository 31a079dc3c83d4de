package forge

import (
	"os"
	"path/filepath"
	"strings"

	"dsh-safe-workbench/internal/paths"
)

// projectAt returns the project whose folder is dir. Asking the file system
// settles letter case, Unicode forms, junctions and short names alike.
func (st *state) projectAt(dir string) *Project {
	info, err := os.Stat(dir)
	for i, project := range st.Projects {
		if project.Path == dir {
			return &st.Projects[i]
		}
	}
	for i := 0; err == nil && i < len(st.Projects); i++ {
		if other, err := os.Stat(st.Projects[i].Path); err == nil && os.SameFile(info, other) {
			return &st.Projects[i]
		}
	}
	return nil
}

// projectOf returns the nearest project around dir, or nil. A linked worktree
// counts as the same place in its main checkout.
func (st *state) projectOf(dir string) *Project {
	if dir == "" || len(st.Projects) == 0 {
		return nil
	}
	return st.nearest(paths.Real(dir), true)
}

func (st *state) nearest(start string, followWorktrees bool) *Project {
	for dir := start; ; dir = filepath.Dir(dir) {
		if project := st.projectAt(dir); project != nil {
			return project
		}
		if main := mainCheckout(dir); main != "" && followWorktrees {
			if project := st.nearest(filepath.Join(main, start[len(dir):]), false); project != nil {
				return project
			}
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// mainCheckout returns the repository of which dir is a linked worktree, or "".
func mainCheckout(dir string) string {
	gitDir := followLink(filepath.Join(dir, ".git"), "gitdir: ")
	if gitDir == "" {
		return ""
	}
	common := followLink(filepath.Join(gitDir, "commondir"), "")
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common
}

// followLink reads one of git's files that hold a path.
func followLink(file, prefix string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	content, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(content)), prefix)
	if err != nil || !ok {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return paths.Real(target)
}
