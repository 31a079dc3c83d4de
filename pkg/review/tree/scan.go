package tree

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sync/errgroup"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// A Finding is a path whose entry may be out of date.
type Finding struct {
	Path   string
	Size   int64
	Action Action
}

// An Action is what to do about a Finding.
type Action uint8

// The actions. Only Compare can give a change: of the others, one side was never seen.
const (
	Compare Action = iota // read it, and compare it with its entry
	Adopt                 // read it: it lay in a skipped folder until now
	Skip                  // mark it as skipped
	Forget                // drop its entry: it lies in a skipped folder now
)

// A Scanner compares a tree with the disk. Its functions are called concurrently.
type Scanner struct {
	Root  string
	Tree  *Tree
	Skips func(path string, isFolder bool) bool
	Enter func(dir string) // is called before a folder is listed
	Retry func(Entry) bool // says whether an unread file is worth another try
	Seen  *atomic.Int64    // counts the entries looked at
}

type scan struct {
	Scanner
	ctx     context.Context
	workers errgroup.Group

	mu    sync.Mutex // guards the rest
	found []Finding
	err   error
}

// Scan looks at paths and all that is under them; "." is everything. A file
// that is itself among paths is reported whatever its Stat says. Findings come
// in reverse order of path, so a folder follows what is in it.
func (s Scanner) Scan(ctx context.Context, paths []string) ([]Finding, error) {
	sc := &scan{Scanner: s, ctx: ctx}
	// More workers than cores, as on a cold or remote disk they mostly wait.
	sc.workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	var reader disk.Reader
	for _, path := range sc.outermost(paths) {
		stat, exists, err := reader.Stat(filepath.Join(s.Root, path))
		switch {
		case err != nil && path != ".":
			sc.fail(Tolerate(err))
		case err != nil:
			sc.fail(err)
		case !exists:
			sc.gone(path)
		case path == ".":
			sc.folder(path, stat, Entry{}, Compare)
		default:
			sc.entry(path, stat, s.Tree.Get(path), Compare, true)
		}
	}
	_ = sc.workers.Wait() // failures are in sc.err
	slices.SortFunc(sc.found, func(a, b Finding) int { return strings.Compare(b.Path, a.Path) })
	return sc.found, sc.err
}

// outermost moves each path up to the first folder that the tree has no
// entries of, and drops those that lie under another.
func (s *scan) outermost(paths []string) (kept []string) {
	chosen := make(map[string]bool, len(paths))
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
			if !s.Tree.Get(dir).Version.Mode.IsDir() {
				path = dir
			}
		}
		chosen[path] = true
	}
	for path := range chosen {
		dir := path
		for dir != "." && !chosen[filepath.Dir(dir)] {
			dir = filepath.Dir(dir)
		}
		if dir == "." {
			kept = append(kept, path)
		}
	}
	return kept
}

// Tolerate passes over a failure to look at one path, such as a lack of rights or
// a dead mount: its entry stands. A lack of resources would hit any path, and is kept.
func Tolerate(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return err
	}
	slog.Debug("cannot look at a path", "error", err)
	return nil
}

func (s *scan) report(finding Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found = append(s.found, finding)
}

func (s *scan) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = cmp.Or(s.err, err)
}

func (s *scan) gone(path string) {
	if s.Tree.Get(path) != (Entry{}) {
		s.report(Finding{Path: path})
	}
	s.under(path, Compare)
}

// under reports every entry that the tree has under dir.
func (s *scan) under(dir string, action Action) {
	for name := range s.Tree.folders[dir] {
		path := filepath.Join(dir, name)
		s.report(Finding{Path: path, Action: action})
		s.under(path, action)
	}
}

func (s *scan) skip(path string, known Entry) {
	if !known.Skipped && path != "." {
		s.report(Finding{Path: path, Action: Skip})
	}
	s.under(path, Forget)
}

func (s *scan) entry(path string, stat disk.Stat, known Entry, action Action, named bool) {
	switch {
	case stat.Mode.IsDir():
		work := func() error { s.folder(path, stat, known, action); return nil }
		if !s.workers.TryGo(work) {
			_ = work()
		}
	case s.Skips(path, false), stat.Special() && !known.Version.Exists:
		s.skip(path, known)
	case named || s.outdated(known, stat):
		s.report(Finding{path, stat.Size, action})
		s.under(path, Compare)
	}
}

func (s *scan) outdated(known Entry, stat disk.Stat) bool {
	return known.Stat != stat || known.Racy || known.Version.Unread && s.Retry(known)
}

func (s *scan) folder(dir string, stat disk.Stat, known Entry, action Action) {
	if err := s.ctx.Err(); err != nil {
		s.fail(err)
		return
	}
	if s.Skips(dir, true) {
		s.skip(dir, known)
		return
	}
	s.Enter(dir)
	entries, err := disk.ReadDir(filepath.Join(s.Root, dir))
	if known.Skipped {
		action = Adopt
	}
	switch {
	case disk.Missing(err):
		s.gone(dir)
		return
	case err != nil && (dir == "." || Tolerate(err) != nil):
		s.fail(err)
		return
	case err != nil && !known.Version.Mode.IsDir():
		s.skip(dir, known)
		return
	case err == nil:
		s.listing(dir, entries, action)
	}
	if dir != "." && known.Version != content.Folder(stat.Mode) {
		s.report(Finding{Path: dir, Action: action})
	}
}

func (s *scan) listing(dir string, entries []disk.Entry, action Action) {
	s.Seen.Add(int64(len(entries)))
	known, matched := s.Tree.folders[dir], 0
	for _, e := range entries {
		var last Entry
		if entry := known[e.Name]; entry != nil {
			last, matched = *entry, matched+1
		}
		if e.Stat.Mode.IsDir() || s.outdated(last, e.Stat) {
			s.entry(filepath.Join(dir, e.Name), e.Stat, last, action, false)
		}
	}
	if matched == len(known) {
		return
	}
	present := make(map[string]bool, len(entries))
	for _, e := range entries {
		present[e.Name] = true
	}
	for name := range known {
		if !present[name] {
			s.gone(filepath.Join(dir, name))
		}
	}
}
