// Package review records every change that an agent makes to files, and lets
// the user accept it or take it back without losing anything else.
//
// It has three parts, by the start of their files' names:
//
//   - record: calls open captures, and what changes while one is open becomes a
//     step, with its bytes before and after. It starts at Begin and Finish.
//   - read: a query selects steps, and each path's are woven into the changes
//     to show. It starts at List and Diff.
//   - decide: a planner turns a verdict into moves, which a transaction journals
//     and writes. It starts at Decide and Undo.
//
// What needs no database is in the packages below: history and weave for one
// file's past, tree and coverage for scans, checkouts and mentions for
// attribution, content and disk for bytes, and patch for git's format.
//
// The database is the only shared state, so any number of processes may work on
// one workspace; a lock file gives them turns.
package review

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"dsh-safe-workbench/internal/liveness"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
)

// Settings are the user's choices.
type Settings struct {
	MaxFileMiB      int      `json:"maxFileMiB" default:"64" min:"0" max:"512" help:"A larger file's changes are listed, but cannot be taken back"`
	MaxWorkspaceMiB int      `json:"maxWorkspaceMiB" default:"2048" min:"0" max:"1048576" help:"How much of a workspace is copied, counted before compression; files that git tracks go first"`
	ExcludeFolders  []string `json:"excludeFolders" default:"node_modules,bower_components,.pnpm-store,.venv,__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.tox,.gradle,.cache,.next,.nuxt,.turbo,.parcel-cache,.terraform" help:"Folders, by name or by path from the workspace, in which commands' changes are not looked for, unless git tracks something there"`
	Watch           bool     `json:"watch" default:"true" help:"Use the file watcher where it can be trusted; when off, the workspace is walked around every command"`
}

func (s Settings) maxFileBytes() int64 { return int64(s.MaxFileMiB) << 20 }

// Options are a Service's surroundings.
type Options struct {
	Dir      string   // holds the database and the lock files
	Private  []string // folders that are never copied
	Settings func(context.Context) (Settings, error)
	Remote   Remote // may be nil
}

// A Service is change review for every workspace. Its methods may be called concurrently.
type Service struct {
	DB *store.DB

	options   Options
	blobs     content.Store
	processes liveness.Roll // tells whether a capture will ever be finished

	// Tests replace these.
	now          func() time.Time
	baselineWait time.Duration

	background sync.WaitGroup
	running    context.Context // ends when the service closes
	stop       context.CancelFunc

	mu         sync.Mutex // guards the rest
	workspaces map[string]*workspace
	listeners  []func(workspace string)
}

// New returns a service without touching the disk.
func New(options Options) *Service {
	db := store.New(filepath.Join(options.Dir, "review.db"), migrations...)
	s := &Service{
		DB: db, options: options, blobs: content.Store{DB: db}, processes: liveness.Roll{Dir: filepath.Join(options.Dir, "locks")},
		now: time.Now, baselineWait: 30 * time.Second, workspaces: map[string]*workspace{},
	}
	s.running, s.stop = context.WithCancel(context.Background())
	return s
}

// OnChange registers a quick function to call when this process has recorded or
// decided something in a workspace, named by its real path.
func (s *Service) OnChange(listener func(workspace string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners = append(s.listeners, listener)
}

func (w *workspace) announce() {
	w.Service.mu.Lock()
	listeners := w.listeners
	w.Service.mu.Unlock()
	for _, listener := range listeners {
		listener(w.root)
	}
}

// Close records what this process's open calls have changed, and releases the
// watchers. It leaves DB open.
func (s *Service) Close() (err error) {
	s.mu.Lock()
	workspaces := slices.Collect(maps.Values(s.workspaces))
	s.mu.Unlock()
	for _, w := range workspaces {
		w.chores.Wait()
		err = errors.Join(err, w.closeOwnCaptures(context.Background()))
	}
	s.stop()
	s.background.Wait()
	for _, w := range workspaces {
		w.dropIndex(nil)
	}
	return errors.Join(err, s.processes.Leave())
}
