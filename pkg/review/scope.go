package review

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-workbench/pkg/review/content"
	"dsh-workbench/pkg/review/disk"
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

// A rename is one session's half of a renamed file.
type rename struct{ session, path string }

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
	if raw := unescapeNames(given); raw != given {
		if _, err := disk.Lstat(all[0]); err != nil {
			return append(all, sc.meanings(dir, raw)...)
		}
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
			bytes = max(bytes, 2*(s.before.Size+s.after.Size))
		}
	}
	return bytes
}

// findRenames pairs each file that a session deleted with one that it created
// with the same bytes, preferring one of the same name.
func (sc *scope) findRenames() {
	type identity struct {
		session, name string
		hash          content.Hash
	}
	var added []identity
	deleted := map[identity][]string{}
	for _, path := range slices.Sorted(maps.Keys(sc.steps)) {
		for _, session := range sc.sessions(path) {
			steps := slices.DeleteFunc(slices.Clone(sc.steps[path]), func(s step) bool { return !sc.bySession(session)(s) })
			first, last := steps[0], steps[len(steps)-1].after
			if first.before.Stored() && first.before.Size > 0 && !last.Exists {
				for _, name := range []string{filepath.Base(path), ""} {
					key := identity{session, name, first.before.Hash}
					deleted[key] = append(deleted[key], path)
				}
			} else if !first.before.Exists && first.after.Stored() && last.Stored() {
				added = append(added, identity{session, path, first.after.Hash})
			}
		}
	}
	sc.renames = map[rename]string{}
	for _, nameOf := range []func(string) string{filepath.Base, func(string) string { return "" }} {
		for _, file := range added {
			key, to := identity{file.session, nameOf(file.name), file.hash}, rename{file.session, file.name}
			for ; len(deleted[key]) > 0 && sc.renames[to] == ""; deleted[key] = deleted[key][1:] {
				if from := (rename{file.session, deleted[key][0]}); sc.renames[from] == "" {
					sc.renames[from], sc.renames[to] = to.path, from.path
				}
			}
		}
	}
}

// groups returns the selected paths in sets that must be looked at together: the halves of renames.
func (sc *scope) groups() (groups [][]string) {
	grouped := map[string]bool{}
	for _, path := range sc.paths {
		if grouped[path] {
			continue
		}
		group := []string{path}
		for index := 0; index < len(group); index++ {
			grouped[group[index]] = true
			for _, session := range sc.sessions(group[index]) {
				if other := sc.renames[rename{session, group[index]}]; other != "" {
					group = appendNew(group, other)
				}
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// eachGroup loads the selected histories in parallel, and gathers what work makes of each group, in order.
func eachGroup[T any](ctx context.Context, sc *scope, from source, work func([]*history) ([]T, error)) ([]T, error) {
	groups := sc.groups()
	results := make([][]T, len(groups))
	err := inParallel(ctx, len(groups), func(i int) int64 { return sc.weight(groups[i]) }, func(i int) (err error) {
		histories := make([]*history, len(groups[i]))
		for index, path := range groups[i] {
			if histories[index], err = sc.loadHistory(ctx, path, sc.steps[path], from); err != nil {
				return err
			}
		}
		results[i], err = work(histories)
		return err
	})
	return slices.Concat(results...), err
}
