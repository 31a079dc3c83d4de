package coverage

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/gitrepo"
)

// Tracked remembers each repository's files until its index changes.
type Tracked struct {
	mu      sync.Mutex // guards the rest
	repos   map[gitrepo.Repo]trackedList
	leftOut map[string]bool // the folders in which nothing was tracked
}

type trackedList struct {
	stamp string
	files []string // sorted
}

// List returns the tracked files of the repository that holds dir. Without git, there are none.
func (t *Tracked) List(ctx context.Context, dir string) []string {
	repo, found := gitrepo.Find(dir)
	if !found {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	last, known := t.repos[repo]
	if stamp := repo.Stamp("index"); !known || last.stamp != stamp {
		files, _ := repo.Tracked(context.WithoutCancel(ctx))
		slices.Sort(files)
		if t.repos == nil {
			t.repos = map[gitrepo.Repo]trackedList{}
		}
		t.repos[repo] = trackedList{stamp, files}
	}
	return t.repos[repo].files
}

// Holds reports whether git tracks anything under dir.
func (t *Tracked) Holds(ctx context.Context, dir string) bool {
	files, prefix := t.List(ctx, dir), dir+string(filepath.Separator)
	index, _ := slices.BinarySearch(files, prefix)
	held := index < len(files) && strings.HasPrefix(files[index], prefix)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.leftOut == nil {
		t.leftOut = map[string]bool{}
	}
	if !held {
		t.leftOut[dir] = true
	}
	return held
}

// Reconsider returns the folders that were left out, from root, if git may have begun to track something since.
func (t *Tracked) Reconsider(root string) (dirs []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	count := len(t.repos)
	maps.DeleteFunc(t.repos, func(repo gitrepo.Repo, list trackedList) bool { return repo.Stamp("index") != list.stamp })
	if len(t.repos) == count {
		return nil
	}
	for dir := range t.leftOut {
		relative, _ := paths.Within(root, dir)
		dirs = append(dirs, relative)
	}
	t.leftOut = nil
	return dirs
}
