package review

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"dsh-safe-workbench/pkg/fswatch"
	"dsh-safe-workbench/pkg/review/coverage"
	"dsh-safe-workbench/pkg/review/tree"
)

// An index is a workspace's baseline in memory, with the means to notice changes.
type index struct {
	*workspace
	built  chan struct{} // closed when the first sync has ended
	cancel context.CancelFunc

	seen, toRead, read atomic.Int64 // the first sync's progress, in paths

	syncing      sync.Mutex // guards the rest
	dropped      bool
	tree         *tree.Tree
	generation   int64     // of the database, that tree matches
	suspects     []string  // paths to look at, besides those that the watcher reports
	settings     Settings  // of the last sync
	scanned      time.Time // when the last scan began
	watcher      *fswatch.Watcher
	repositories map[string]bool // folders that hold one, or lie in one
	tracked      coverage.Tracked
	private      []string // the folders never to copy, from the root
}

// startIndex begins to build the index, unless that has begun. w.mu must be held.
func (w *workspace) startIndex() *index {
	if w.index != nil {
		return w.index
	}
	ctx, cancel := context.WithCancel(w.running)
	x := &index{workspace: w, built: make(chan struct{}), cancel: cancel, tree: tree.New(), repositories: map[string]bool{w.root: true}}
	w.index = x
	w.background.Go(func() {
		defer close(x.built)
		x.syncing.Lock()
		defer x.syncing.Unlock()
		if err := x.sync(ctx, syncPlan{}); err != nil && ctx.Err() == nil {
			slog.Warn("the baseline is incomplete", "workspace", w.root, "error", err)
		}
	})
	return x
}

// sync waits for the index, building it if need be, and carries out plan.
func (w *workspace) sync(ctx context.Context, plan syncPlan) error {
	for {
		w.mu.Lock()
		x := w.startIndex()
		w.mu.Unlock()
		if err := x.await(ctx); err != nil {
			return err
		}
		if done, err := x.syncUnlessDropped(ctx, plan); done {
			return err
		}
	}
}

func (x *index) syncUnlessDropped(ctx context.Context, plan syncPlan) (done bool, err error) {
	x.syncing.Lock()
	defer x.syncing.Unlock()
	if x.dropped {
		return false, nil
	}
	return true, x.sync(ctx, plan)
}

// await returns when the first sync has ended. If that failed, the next one tries again.
func (x *index) await(ctx context.Context) error {
	select {
	case <-x.built:
		return nil
	default:
	}
	select {
	case <-x.built:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(x.baselineWait):
		progress := fmt.Sprintf("%d paths found so far", x.seen.Load())
		if total := x.toRead.Load(); total > 0 {
			progress = fmt.Sprintf("%d of %d paths done", x.read.Load(), total)
		}
		return fmt.Errorf("the first copy of %s is still being made (%s). Try again shortly; reading and editing files "+
			"work meanwhile. If it is too large, the user can open a smaller folder or add to review.excludeFolders", x.root, progress)
	}
}

// dropIndex releases the index, if unwanted is nil or says so. That runs with w.mu held.
func (w *workspace) dropIndex(unwanted func() bool) {
	w.mu.Lock()
	x := w.index
	if x == nil || unwanted != nil && !unwanted() {
		w.mu.Unlock()
		return
	}
	w.index = nil
	w.mu.Unlock()
	x.cancel()
	<-x.built
	x.syncing.Lock()
	defer x.syncing.Unlock()
	x.dropped = true
	x.stopWatching()
}

// A state is what the database says of a workspace.
type state struct {
	generation, reset int64
	ready, journaled  bool
}

func (w *workspace) state(ctx context.Context) (s state, err error) {
	err = w.DB.Lookup(ctx, `SELECT generation, reset, ready, EXISTS (SELECT 1 FROM journal WHERE workspace = id)
		FROM workspaces WHERE id = ?`, []any{w.id}, &s.generation, &s.reset, &s.ready, &s.journaled)
	return s, err
}

// refresh takes in what others have written to the baseline: named calls,
// decisions and other processes.
func (x *index) refresh(ctx context.Context) (state, error) {
	current, err := x.state(ctx)
	if err != nil || current.generation == x.generation {
		return current, err
	}
	if current.reset > x.generation {
		x.tree, x.generation = tree.New(), 0
	}
	if x.generation == 0 {
		x.suspects = []string{"."}
	}
	err = x.DB.Each(ctx, "SELECT path, entry FROM files WHERE workspace = ? AND generation > ?", []any{x.id, x.generation}, func(rows *sql.Rows) error {
		var path string
		var entry tree.Entry
		if err := rows.Scan(&path, &entry); err != nil {
			return err
		}
		if filepath.Base(path) == gitFolder && entry.Skipped {
			x.repositories[filepath.Join(x.root, filepath.Dir(path))] = true
		}
		if x.tree.Set(path, entry); x.generation > 0 {
			x.suspects = append(x.suspects, path)
		}
		return nil
	})
	if err == nil {
		x.generation = current.generation
	}
	return current, err
}

// changedPaths returns where to look for changes: "." when the watcher cannot say.
func (x *index) changedPaths(settings Settings) []string {
	paths := x.suspects
	x.suspects = nil
	if !reflect.DeepEqual(settings, x.settings) {
		x.settings, paths = settings, []string{"."}
		x.stopWatching()
		x.startWatching()
	}
	if x.watcher == nil {
		return []string{"."}
	}
	reported, complete := x.watcher.Drain()
	if !complete {
		return []string{"."}
	}
	return slices.Concat(paths, reported, x.tracked.Reconsider(x.root))
}

func (x *index) startWatching() {
	if !x.settings.Watch {
		return
	}
	var err error
	if x.watcher, err = fswatch.New(x.root); err != nil {
		slog.Info("walking in place of watching", "workspace", x.root, "cause", err)
	}
}

func (x *index) stopWatching() {
	if x.watcher != nil {
		x.watcher.Close()
		x.watcher = nil
	}
}

// scan compares paths with the tree, and watches the folders that it enters.
func (x *index) scan(ctx context.Context, paths []string) ([]tree.Finding, error) {
	x.scanned = time.Now()
	if x.private == nil {
		x.private = coverage.PrivateUnder(x.root, x.options.Private)
	}
	rules := coverage.Rules{
		Root: x.root, Private: x.private, Folders: x.settings.ExcludeFolders,
		IsTracked: func(dir string) bool { return x.tracked.Holds(ctx, dir) },
	}
	var unwatchable atomic.Pointer[error]
	scanner := tree.Scanner{
		Root: x.root, Tree: x.tree, Seen: &x.seen, Skips: rules.Skips,
		Retry: func(e tree.Entry) bool { return x.hasRoomFor(e.Stat) },
		Enter: func(dir string) {
			if x.watcher != nil && unwatchable.Load() == nil {
				if err := x.watcher.Add(dir); err != nil {
					unwatchable.Store(&err)
				}
			}
		},
	}
	found, err := scanner.Scan(ctx, paths)
	if cause := unwatchable.Load(); cause != nil {
		slog.Info("walking in place of watching", "workspace", x.root, "cause", *cause)
		x.stopWatching()
	}
	if _, err := os.Lstat(x.root); err != nil {
		x.suspects = []string{"."} // nothing will report its return
	}
	return found, err
}
