package review

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// A workspace is this process's handle on one folder under review.
type workspace struct {
	*Service
	id   int64
	root string

	turn   chan struct{}  // queues this process's takers of the lock file
	chores sync.WaitGroup // work that a host event started

	mu      sync.Mutex // guards the rest
	index   *index
	agents  map[string]*agent
	turnEnd chan struct{} // closed when the last end-of-turn walk is over
}

// An agent is what is remembered of a session or subagent that is open here.
type agent struct {
	lastOpaque *Call           // of the present turn
	endedJobs  map[string]bool // that ended before their call did
}

// workspace returns the workspace at dir, registering it if it is new.
func (s *Service) workspace(ctx context.Context, dir string) (*workspace, error) {
	root := disk.RealPath(dir)
	if w, err := s.known(ctx, root); w != nil || err != nil {
		return w, err
	}
	err := s.DB.Write(ctx, store.Exec("INSERT OR IGNORE INTO workspaces (root, used_at) VALUES (?, ?)", root, s.now().UnixMilli()))
	if err != nil {
		return nil, err
	}
	return s.known(ctx, root)
}

// known returns the workspace at root, or nil if no agent has worked there.
func (s *Service) known(ctx context.Context, root string) (*workspace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.workspaces[root]; w != nil {
		return w, nil
	}
	w := &workspace{Service: s, root: root, turn: make(chan struct{}, 1), agents: map[string]*agent{}}
	if err := s.DB.Lookup(ctx, "SELECT id FROM workspaces WHERE root = ?", []any{root}, &w.id); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.workspaces[root] = w
	return w, nil
}

// Of several workspaces around a folder, a listing or decision means the one with
// changes in it, and an undo the one whose decision there came last.
const (
	rankByPending  = "SELECT EXISTS (SELECT 1 FROM steps WHERE workspace = ?1 AND pending AND path BETWEEN ?2 AND ?2 || x'ff')"
	rankByDecision = `SELECT coalesce(max(id), 0) FROM decisions WHERE workspace = ?1
		AND EXISTS (SELECT 1 FROM decided WHERE decision = id AND path BETWEEN ?2 AND ?2 || x'ff')`
)

// enclosing returns the known workspace at or above dir that ranks highest, the nearest among equals, or nil.
func (s *Service) enclosing(ctx context.Context, dir, ranking string) (best *workspace, err error) {
	var around []*workspace
	for above, below := dir, ""; above != below; above, below = filepath.Dir(above), above {
		w, err := s.known(ctx, above)
		if err != nil {
			return nil, err
		} else if w != nil {
			around = append(around, w)
		}
	}
	if len(around) == 1 {
		return around[0], nil
	}
	highest := int64(-1)
	for _, w := range around {
		var rank int64
		if err := s.DB.Lookup(ctx, ranking, []any{w.id, dir + string(filepath.Separator)}, &rank); err != nil {
			return nil, err
		} else if rank > highest {
			best, highest = w, rank
		}
	}
	return best, nil
}

// agent must be called with w.mu held.
func (w *workspace) agent(id string) *agent {
	if w.agents[id] == nil {
		w.agents[id] = &agent{endedJobs: map[string]bool{}}
	}
	return w.agents[id]
}

// A sighting is a new entry for the baseline.
type sighting struct {
	path  string // absolute
	entry tree.Entry
}

// saveSightings updates the baseline, as its next generation. Paths outside the workspace have none.
func (w *workspace) saveSightings(sightings ...sighting) store.Change {
	var inside []sighting
	for _, s := range sightings {
		if relative, ok := paths.Within(w.root, s.path); ok && relative != "." {
			inside = append(inside, sighting{relative, s.entry})
		}
	}
	slices.SortFunc(inside, func(a, b sighting) int { return strings.Compare(a.path, b.path) }) // fills the index's pages in order
	var generation int64
	advance := func(tx *sql.Tx) error {
		return tx.QueryRow("UPDATE workspaces SET generation = generation + 1, used_at = ? WHERE id = ? RETURNING generation",
			w.now().UnixMilli(), w.id).Scan(&generation)
	}
	return store.Together(advance, store.ExecEach("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", inside,
		func(s sighting) []any { return []any{w.id, s.path, generation, s.entry} }))
}
