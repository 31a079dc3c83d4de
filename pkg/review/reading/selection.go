package reading

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/parallel"
)

// A Selection is a Query resolved against a workspace's pending steps.
type Selection struct {
	Steps map[string][]history.Step // of every path
	Paths []string                  // those selected, in order
	Named map[string]string         // what each of the query's paths may mean, to how it was given

	reader  Reader
	query   Query
	renames map[rename]string // each half to the other's path
}

// SelectPaths selects exactly these paths, each by itself.
func (r Reader) SelectPaths(ctx context.Context, paths []string) (*Selection, error) {
	steps, err := r.Workspace.Pending(ctx)
	return &Selection{Steps: steps, Paths: paths, reader: r}, err
}

// Select finds the paths that a query means.
func (r Reader) Select(ctx context.Context, q Query) (*Selection, error) {
	sel, err := r.SelectPaths(ctx, nil)
	if err != nil {
		return nil, err
	}
	sel.query, sel.Named = q, map[string]string{}
	dir := disk.RealPath(q.Dir)
	for _, given := range q.Paths {
		for _, path := range sel.meanings(dir, given) {
			sel.Named[path] = given
		}
	}
	if len(q.Paths) == 0 && dir != r.Workspace.Root {
		sel.Named[dir] = "."
	}
	sel.findRenames()
	selected := map[string]bool{}
	for path, steps := range sel.Steps {
		if _, covered := sel.covering(path); covered && slices.ContainsFunc(steps, sel.Matches) {
			selected[path] = true
			for _, s := range steps {
				if other := sel.renames[rename{s.Session, path}]; other != "" {
					selected[other] = true
				}
			}
		}
	}
	sel.Paths = slices.Sorted(maps.Keys(selected))
	return sel, nil
}

// meanings narrows the spellings of a path given from dir, by what is pending.
func (sel *Selection) meanings(dir, given string) []string {
	all := spellings(dir, given)
	for _, path := range all[:2] {
		if sel.Steps[path] != nil {
			return []string{path} // and not what a link there, or on the way, leads to now
		}
	}
	if remote := sel.underRemoteHome(given); remote != "" {
		return []string{remote}
	}
	if listed := filepath.Join(sel.reader.Workspace.Root, given); sel.Steps[listed] != nil && dir != sel.reader.Workspace.Root {
		if _, err := disk.Lstat(all[0]); err != nil {
			return []string{listed} // as a listing names it
		}
	}
	if raw := paths.Unescape(given); raw != given {
		return append(all, sel.meanings(dir, raw)...)
	}
	return all
}

// underRemoteHome returns the one pending path that alias:~/name can mean, without asking the host.
func (sel *Selection) underRemoteHome(given string) (meant string) {
	alias, name, found := strings.Cut(given, ":~/")
	if !found {
		return ""
	}
	for path := range sel.Steps {
		if strings.HasPrefix(path, alias+":/") && strings.HasSuffix(path, "/"+name) {
			if meant != "" {
				return ""
			}
			meant = path
		}
	}
	return meant
}

// Matches reports whether a step is of the query's session and turn.
func (sel *Selection) Matches(s history.Step) bool {
	return (sel.query.Session == "" || s.Session == sel.query.Session) && (sel.query.Turn == 0 || s.Turn == sel.query.Turn)
}

// covering returns the query's path, as given, that is path or a folder above it.
func (sel *Selection) covering(path string) (given string, covered bool) {
	for ; len(sel.Named) > 0; path = filepath.Dir(path) {
		if given, covered = sel.Named[path]; covered || path == filepath.Dir(path) {
			return given, covered
		}
	}
	return "", true
}

// Sessions returns those that have selected steps on path, by their first step.
func (sel *Selection) Sessions(path string) (sessions []string) {
	for _, s := range sel.Steps[path] {
		if sel.Matches(s) {
			sessions = AppendNew(sessions, s.Session)
		}
	}
	return sessions
}

func (sel *Selection) bySession(session string) func(history.Step) bool {
	return func(s history.Step) bool { return s.Session == session && sel.Matches(s) }
}

// weight estimates the memory that the histories of paths need.
func (sel *Selection) weight(paths []string) (bytes int64) {
	for _, path := range paths {
		for _, s := range sel.Steps[path] {
			bytes = max(bytes, 2*(s.Before.Size+s.After.Size))
		}
	}
	return bytes
}

// EachGroup loads the selected histories in parallel, and gathers what work makes of each group, in order.
func EachGroup[T any](ctx context.Context, sel *Selection, from Source, work func([]*FileHistory) ([]T, error)) ([]T, error) {
	groups := sel.groups()
	results := make([][]T, len(groups))
	err := parallel.Each(ctx, parallel.BusyWorkers(), len(groups), func(i int) int64 { return sel.weight(groups[i]) }, func(i int) (err error) {
		histories := make([]*FileHistory, len(groups[i]))
		for index, path := range groups[i] {
			if histories[index], err = sel.reader.Load(ctx, path, sel.Steps[path], from); err != nil {
				return err
			}
		}
		results[i], err = work(histories)
		return err
	})
	return slices.Concat(results...), err
}

// spellings returns what a path given from dir may mean: itself, itself in the real
// folder that holds it, where it leads if it is a link, or a remote file.
func spellings(dir, given string) []string {
	path := filepath.Clean(given)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return []string{path, filepath.Join(disk.RealPath(filepath.Dir(path)), filepath.Base(path)), disk.RealPath(path), given}
}
