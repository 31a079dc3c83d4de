package review

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"slices"
	"time"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// A capture is a call or job to which changes are being attributed.
type capture struct {
	Author
	Agent   string    `json:"agent"`   // the session or subagent that made the call
	Process string    `json:"process"` // that will finish it
	Began   time.Time `json:"began"`

	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	IsJob   bool   `json:"isJob,omitempty"`
	Job     string `json:"job,omitempty"`

	// For a call that names its file:
	path       string
	before     content.Version
	NewFolders int `json:"newFolders,omitempty"` // how many of its parents did not exist

	lastStep int64  // in any workspace, when it began
	root     string // its workspace
	orphaned bool   // its process died, so nobody knows when it ended
	only     string // for a suspect, the one path that it may answer for
	names    func(path string) bool
}

func (c *capture) opaque() bool { return c.path == "" }

func (c *capture) is(agent, call string) bool { return c.Agent == agent && c.Call == call }

func (w *workspace) newCapture(call Call) *capture {
	return &capture{
		Author: authorOf(call), Agent: call.Session.ID, Began: w.now(),
		Command: call.Command, Dir: call.Dir, root: w.root,
	}
}

// newSuspect returns a capture for a call that is no longer open, but may be the author of what is found now.
func (w *workspace) newSuspect(call Call) *capture {
	c := w.newCapture(call)
	c.orphaned, c.lastStep = true, math.MaxInt64
	c.Began = time.Time{}
	if call.Path != "" {
		c.only = disk.RealPath(call.Path)
	}
	return c
}

// openCaptures returns the captures of this workspace, and those of others.
func (w *workspace) openCaptures(ctx context.Context) (own, foreign []*capture, err error) {
	err = w.DB.Each(ctx, "SELECT root, details, path, before, last_step FROM captures JOIN workspaces ON id = workspace", nil, func(rows *sql.Rows) error {
		c := &capture{}
		var details []byte
		if err := rows.Scan(&c.root, &details, &c.path, &c.before, &c.lastStep); err != nil {
			return err
		}
		if err := json.Unmarshal(details, c); err != nil {
			return err
		}
		c.orphaned = !w.processes.Alive(c.Process)
		if c.root == w.root {
			own = append(own, c)
		} else if !c.orphaned {
			foreign = append(foreign, c)
		}
		return nil
	})
	return own, foreign, err
}

// saveCapture opens or updates a capture, as this process's.
func (w *workspace) saveCapture(c *capture) store.Change {
	return func(tx *sql.Tx) (err error) {
		if c.Process, err = w.processes.Join(); err != nil {
			return err
		}
		_, err = tx.Exec("INSERT OR REPLACE INTO captures VALUES (?, ?, ?, ?, ?, ?, (SELECT coalesce(max(id), 0) FROM steps))",
			w.id, c.Agent, c.Call, toJSON(c), c.path, c.before)
		return err
	}
}

func (w *workspace) deleteCaptures(captures ...*capture) store.Change {
	return store.ExecEach("DELETE FROM captures WHERE workspace = ? AND agent = ? AND call = ?", captures,
		func(c *capture) []any { return []any{w.id, c.Agent, c.Call} })
}

// findCaptures returns the workspace's captures that match.
func (w *workspace) findCaptures(ctx context.Context, match func(*capture) bool) ([]*capture, error) {
	own, _, err := w.openCaptures(ctx)
	return slices.DeleteFunc(own, func(c *capture) bool { return !match(c) }), err
}
