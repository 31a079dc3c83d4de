package review

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-workbench/pkg/gitrepo"
	"dsh-workbench/pkg/review/disk"
)

// markedFolders have names that people also use for source, so they are left
// out only when they hold the file that their tool puts there.
var markedFolders = map[string]string{"target": "CACHEDIR.TAG", "venv": "pyvenv.cfg", "env": "pyvenv.cfg"}

// systemFolders hold no files to restore, and reading some never ends.
var systemFolders = []string{"/proc", "/sys", "/dev"}

// exclusions decide what a scan leaves out.
type exclusions struct {
	root      string
	private   []string // from the root
	names     []string
	isTracked func(dir string) bool
}

func (x *index) exclusions(ctx context.Context) exclusions {
	if x.private == nil {
		x.private = []string{}
		for _, dir := range slices.Concat(x.options.Private, systemFolders) {
			if relative, inside := disk.Within(x.root, disk.RealPath(dir)); inside {
				x.private = append(x.private, relative)
			}
		}
	}
	return exclusions{x.root, x.private, x.settings.ExcludeFolders, func(dir string) bool { return x.tracked.holds(ctx, dir) }}
}

func (e exclusions) skips(path string, isFolder bool) bool {
	name := filepath.Base(path)
	if name == gitFolder || slices.Contains(e.private, path) {
		return true
	}
	if !isFolder {
		return false
	}
	dependency := slices.ContainsFunc(e.names, func(excluded string) bool {
		excluded = filepath.Clean(excluded)
		return excluded == name || excluded == path
	})
	if marker, known := markedFolders[name]; known && !dependency {
		_, err := os.Lstat(filepath.Join(e.root, path, marker))
		dependency = err == nil
	}
	return dependency && !e.isTracked(filepath.Join(e.root, path))
}

// trackedFiles remembers each repository's files until its index changes.
type trackedFiles struct {
	mu      sync.Mutex // guards the rest
	repos   map[gitrepo.Repo]trackedList
	leftOut map[string]bool // the folders in which nothing was tracked
}

type trackedList struct {
	stamp string
	paths []string // sorted
}

// list returns the tracked files of the repository that holds dir. Without git, there are none.
func (t *trackedFiles) list(ctx context.Context, dir string) []string {
	repo, found := gitrepo.Find(dir)
	if !found {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	last, known := t.repos[repo]
	if stamp := repo.Stamp("index"); !known || last.stamp != stamp {
		paths, _ := repo.Tracked(context.WithoutCancel(ctx))
		slices.Sort(paths)
		if t.repos == nil {
			t.repos = map[gitrepo.Repo]trackedList{}
		}
		t.repos[repo] = trackedList{stamp, paths}
	}
	return t.repos[repo].paths
}

// holds reports whether git tracks anything under dir.
func (t *trackedFiles) holds(ctx context.Context, dir string) bool {
	paths, prefix := t.list(ctx, dir), dir+string(filepath.Separator)
	index, _ := slices.BinarySearch(paths, prefix)
	held := index < len(paths) && strings.HasPrefix(paths[index], prefix)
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

// reconsider returns the folders that were left out, from root, if git may have begun to track something since.
func (t *trackedFiles) reconsider(root string) (dirs []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	count := len(t.repos)
	maps.DeleteFunc(t.repos, func(repo gitrepo.Repo, list trackedList) bool { return repo.Stamp("index") != list.stamp })
	if len(t.repos) == count {
		return nil
	}
	for dir := range t.leftOut {
		relative, _ := disk.Within(root, dir)
		dirs = append(dirs, relative)
	}
	t.leftOut = nil
	return dirs
}
