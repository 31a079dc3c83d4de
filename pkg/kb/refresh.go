package kb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dsh-workbench/internal/realpath"
	"dsh-workbench/internal/store"
	"dsh-workbench/pkg/kb/scan"
)

const (
	// A file changed this recently may change again without its time showing it: FAT ticks every two seconds.
	settleTime = 2 * time.Second
	// manyFiles is the backlog from which searches say that they may be incomplete.
	manyFiles = 200
)

// A change is a file that has to be read.
type change struct {
	path  string // within its folder
	size  int64
	stamp string
	known record // id 0 if the file is new
}

// A survey compares a folder, or parts of it, with what is stored.
type survey struct {
	*run
	folder  Folder
	others  []Folder
	onEnter func(dir string) // may be nil

	changes []change
	gone    map[string]record // by source
}

func (r *run) refreshFolders(ctx context.Context, chosen func(Folder) bool) error {
	return r.refreshPaths(ctx, chosen, wholeFolder(), nil)
}

func wholeFolder() []string { return []string{"."} }

// refreshPaths brings paths within the chosen folders up to date. No path may lie within another.
func (r *run) refreshPaths(ctx context.Context, chosen func(Folder) bool, paths []string, onEnter func(dir string)) error {
	folders, err := r.folders(ctx)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !chosen(folder) {
			continue
		}
		s := &survey{run: r, folder: folder, others: folders, onEnter: onEnter, gone: map[string]record{}}
		if err := s.refresh(ctx, paths); err != nil && !s.folderWasRemoved(ctx) {
			return err
		}
	}
	return nil
}

func (s *survey) folderWasRemoved(ctx context.Context) bool {
	return errors.Is(s.pool.QueryRowContext(ctx, `SELECT id FROM folders WHERE id = ?`, s.folder.id).Scan(new(int64)), sql.ErrNoRows)
}

func (s *survey) refresh(ctx context.Context, paths []string) error {
	s.progress(Progress{Stage: Scanning})
	root, identity, err := s.folder.open()
	if err != nil {
		return s.unavailable(ctx, err)
	}
	defer root.Close()
	if err := s.compare(ctx, paths); err != nil {
		return err
	}
	// A disk pulled during the walk looks like many deleted files.
	if identity != identityOf(s.folder.Path) {
		return s.unavailable(ctx, errors.New("it went away while it was being read"))
	}
	ready := s.folder.Ready || slices.Equal(paths, wholeFolder())
	if err := s.setState(ctx, identity, s.folder.Ready && len(s.changes) < manyFiles, ""); err != nil {
		return err
	}
	if err = s.removeGone(ctx); err == nil {
		err = s.inParallel(ctx, len(s.changes), func(ctx context.Context, i int, into *batch) error {
			return s.readChange(ctx, root, s.changes[i], into)
		})
	}
	return errors.Join(err, s.setState(context.WithoutCancel(ctx), identity, ready && err == nil, ""))
}

// open fails for a folder that is missing, and for an empty one that has taken its place.
func (f Folder) open() (_ *os.Root, identity string, err error) {
	dir, err := os.Open(f.Path)
	if err != nil {
		return nil, "", err
	}
	defer dir.Close()
	identity = identityOf(f.Path)
	if names, _ := dir.Readdirnames(1); len(names) == 0 && f.identity != "" && f.identity != identity {
		return nil, "", errors.New("it is empty and looks unmounted")
	}
	root, err := os.OpenRoot(f.Path)
	return root, identity, err
}

func identityOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return scan.Identity(info)
}

func (s *survey) unavailable(ctx context.Context, cause error) error {
	problem := fmt.Sprintf("%s; what was indexed is kept until it is back or you run `dsh-plugin kb remove` on it", causeOf(cause))
	s.count(record{source: s.folder.Path, problem: problem}, false)
	return s.setState(ctx, s.folder.identity, s.folder.Ready, problem)
}

// causeOf leaves out the path, which reports give separately.
func causeOf(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "it cannot be read: " + failure.Err.Error()
	}
	return err.Error()
}

func (s *survey) setState(ctx context.Context, identity string, ready bool, problem string) error {
	f := &s.folder
	if f.identity == identity && f.Ready == ready && f.Problem == problem {
		return nil
	}
	f.identity, f.Ready, f.Problem = identity, ready, problem
	return s.DB.Write(ctx, store.Exec(`UPDATE folders SET identity = ?, ready = ?, problem = ? WHERE id = ?`, identity, ready, problem, f.id))
}

func (s *survey) source(path string) string {
	return filepath.Join(s.folder.Path, filepath.FromSlash(path))
}

// compare fills in changes and gone.
func (s *survey) compare(ctx context.Context, paths []string) error {
	walker := scan.Walker{Root: s.folder.Path, Wants: s.settings.wanted(), Enter: s.enter, Unreadable: s.keepBelow}
	for _, start := range paths {
		source := s.source(start)
		from, to := sourcesBelow(source)
		records, err := selectRecords(ctx, s.pool, `(source = ? OR source >= ? AND source < ?) AND folder = ?`, source, from, to, s.folder.id)
		if err != nil {
			return err
		}
		for _, known := range records {
			s.gone[known.source] = known
		}
		// A file reported by name has changed, whatever its size and time say.
		walker.Visit = func(file string, info fs.FileInfo) { s.visit(file, info, file == start) }
		if err := walker.Walk(ctx, start); err != nil {
			return err
		}
	}
	return nil
}

// sourcesBelow returns the range of the paths within dir.
func sourcesBelow(dir string) (from, to string) {
	dir = strings.TrimSuffix(dir, string(filepath.Separator))
	return dir + string(filepath.Separator), dir + string(filepath.Separator+1)
}

// isPrivate takes a real path.
func (b *Base) isPrivate(dir string) bool {
	state, _ := sourcesBelow(realpath.Of(b.dir))
	return strings.HasPrefix(dir+string(filepath.Separator), state) || b.Private != "" && dir == realpath.Of(b.Private)
}

func (s *survey) enter(dir string) bool {
	source := s.source(dir)
	if dir != "." && (s.isPrivate(source) || slices.ContainsFunc(s.others, func(f Folder) bool { return f.Path == source })) {
		return false
	}
	if s.onEnter != nil {
		s.onEnter(dir)
	}
	return true
}

func (s *survey) visit(file string, info fs.FileInfo, suspect bool) {
	source := s.source(file)
	c := change{path: file, size: info.Size(), known: s.gone[source]}
	delete(s.gone, source)
	if time.Since(info.ModTime()).Abs() > settleTime {
		c.stamp = fmt.Sprintf("%d %d %s", info.Size(), info.ModTime().UnixNano(), s.folder.Encoding)
	}
	if suspect || c.stamp == "" || c.stamp != c.known.stamp {
		s.changes = append(s.changes, c)
	} else {
		s.count(c.known, false)
	}
}

// keepBelow leaves alone what is stored of a path that cannot be read at present.
func (s *survey) keepBelow(path string, cause error) {
	source := s.source(path)
	prefix, _ := sourcesBelow(source)
	maps.DeleteFunc(s.gone, func(kept string, _ record) bool { return kept == source || strings.HasPrefix(kept, prefix) })
	s.count(record{source: source, problem: causeOf(cause)}, false)
}

func (s *survey) removeGone(ctx context.Context) error {
	if len(s.gone) == 0 {
		return nil
	}
	s.report.Removed += len(s.gone)
	return s.DB.Write(ctx, func(tx *sql.Tx) error {
		return newDocWriter(ctx, tx).remove(slices.Collect(maps.Values(s.gone))...)
	})
}
