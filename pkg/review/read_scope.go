package review

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/disk"
)

// A scope is a Query resolved against a workspace's pending steps.
type scope struct {
	*workspace
	query   Query
	named   map[string]string // what each of the query's paths may mean, to how it was given
	steps   map[string][]step // of every path
	paths   []string          // those selected, in order
	renames map[rename]string // each half to the other's path
}

// find returns the workspace for a query, or nil if no agent has worked there.
func (s *Service) find(ctx context.Context, q Query) (*workspace, error) {
	return s.findBy(ctx, q, rankByPending)
}

func (s *Service) findBy(ctx context.Context, q Query, ranking string) (*workspace, error) {
	w, err := s.enclosing(ctx, disk.RealPath(q.Dir), ranking)
	if w == nil || q.AsRecorded {
		return w, err
	}
	return w, w.catchUp(ctx)
}

func (w *workspace) scope(ctx context.Context, q Query) (sc *scope, err error) {
	sc = &scope{workspace: w, query: q, named: map[string]string{}}
	if sc.steps, err = w.pendingSteps(ctx); err != nil {
		return nil, err
	}
	dir := disk.RealPath(q.Dir)
	for _, given := range q.Paths {
		for _, path := range sc.meanings(dir, given) {
			sc.named[path] = given
		}
	}
	if len(q.Paths) == 0 && dir != w.root {
		sc.named[dir] = "."
	}
	sc.findRenames()
	selected := map[string]bool{}
	for path, steps := range sc.steps {
		if _, covered := sc.covering(path); covered && slices.ContainsFunc(steps, sc.matches) {
			selected[path] = true
			for _, s := range steps {
				if other := sc.renames[rename{s.Session, path}]; other != "" {
					selected[other] = true
				}
			}
		}
	}
	sc.paths = slices.Sorted(maps.Keys(selected))
	return sc, nil
}

// meanings narrows the spellings of a path given from dir, by what is pending.
func (sc *scope) meanings(dir, given string) []string {
	all := spellings(dir, given)
	if sc.steps[all[0]] != nil {
		return all[:1] // a link that was changed is meant itself
	}
	if remote := sc.underRemoteHome(given); remote != "" {
		return []string{remote}
	}
	if listed := filepath.Join(sc.root, given); sc.steps[listed] != nil && dir != sc.root {
		if _, err := disk.Lstat(all[0]); err != nil {
			return []string{listed} // as a listing names it
		}
	}
	if raw := paths.Unescape(given); raw != given {
		return append(all, sc.meanings(dir, raw)...)
	}
	return all
}

// underRemoteHome returns the one pending path that alias:~/name can mean, without asking the host.
func (sc *scope) underRemoteHome(given string) (meant string) {
	alias, name, found := strings.Cut(given, ":~/")
	if !found {
		return ""
	}
	for path := range sc.steps {
		if strings.HasPrefix(path, alias+":/") && strings.HasSuffix(path, "/"+name) {
			if meant != "" {
				return ""
			}
			meant = path
		}
	}
	return meant
}

func (sc *scope) matches(s step) bool {
	return (sc.query.Session == "" || s.Session == sc.query.Session) && (sc.query.Turn == 0 || s.Turn == sc.query.Turn)
}

// covering returns the query's path, as given, that is path or a folder above it.
func (sc *scope) covering(path string) (given string, covered bool) {
	for ; len(sc.named) > 0; path = filepath.Dir(path) {
		if given, covered = sc.named[path]; covered || path == filepath.Dir(path) {
			return given, covered
		}
	}
	return "", true
}

// sessions returns those that have selected steps on path, by their first step.
func (sc *scope) sessions(path string) (sessions []string) {
	for _, s := range sc.steps[path] {
		if sc.matches(s) {
			sessions = appendNew(sessions, s.Session)
		}
	}
	return sessions
}

func (sc *scope) bySession(session string) func(step) bool {
	return func(s step) bool { return s.Session == session && sc.matches(s) }
}

// weight estimates the memory that the histories of paths need.
func (sc *scope) weight(paths []string) (bytes int64) {
	for _, path := range paths {
		for _, s := range sc.steps[path] {
			bytes = max(bytes, 2*(s.Before.Size+s.After.Size))
		}
	}
	return bytes
}

// eachGroup loads the selected histories in parallel, and gathers what work makes of each group, in order.
func eachGroup[T any](ctx context.Context, sc *scope, from source, work func([]*timeline) ([]T, error)) ([]T, error) {
	groups := sc.groups()
	results := make([][]T, len(groups))
	workers := busyWorkers()
	if from.remote && slices.ContainsFunc(sc.paths, isRemote) {
		workers = waitingWorkers
	}
	err := inParallel(ctx, workers, len(groups), func(i int) int64 { return sc.weight(groups[i]) }, func(i int) (err error) {
		histories := make([]*timeline, len(groups[i]))
		for index, path := range groups[i] {
			if histories[index], err = sc.loadTimeline(ctx, path, sc.steps[path], from); err != nil {
				return err
			}
		}
		results[i], err = work(histories)
		return err
	})
	return slices.Concat(results...), err
}
