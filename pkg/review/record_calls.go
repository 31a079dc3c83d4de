package review

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"dsh-safe-workbench/pkg/session"
)

// A Call is a tool call that can change files.
type Call struct {
	Session session.Session
	ID      string
	Tool    string

	// Path is the one file that it changes, absolute. Without one the call is
	// opaque, and the whole workspace is looked at.
	Path string

	// Command is an opaque call's command line or arguments, and Dir is where
	// that starts. The files that it names tell its changes from the user's.
	Command, Dir string
}

// An Ending is how a call ended.
type Ending struct {
	Failed bool
	IsJob  bool   // its work goes on, until EndJob or the end of the session
	Job    string // the job's id, if known
}

// Begin is called just before a tool runs. If it fails, the tool must not run.
func (s *Service) Begin(ctx context.Context, call Call) error {
	w, err := s.workspace(ctx, call.Session.Workspace)
	if err == nil && call.Path != "" {
		err = w.beginNamed(ctx, call)
	} else if err == nil {
		err = w.beginOpaque(ctx, call)
	}
	if err != nil {
		return fmt.Errorf("%s was not run, as its changes could not have been taken back: %w", call.Tool, err)
	}
	return nil
}

func (w *workspace) beginOpaque(ctx context.Context, call Call) error {
	return w.sync(ctx, syncPlan{then: func(tx *sql.Tx) error {
		w.mu.Lock()
		w.agent(call.Session.Owner()).lastOpaque = &call
		w.mu.Unlock()
		return w.saveCapture(w.newCapture(call))(tx)
	}})
}

// Finish is called when a tool has ended. When it returns, the call's record survives a kill.
func (s *Service) Finish(ctx context.Context, call Call, ending Ending) error {
	w, err := s.workspace(ctx, call.Session.Workspace)
	if err != nil {
		return err
	}
	if call.Path != "" {
		if found, err := w.finishNamed(ctx, call.Session.ID, call.ID, ending.Failed); found || err != nil {
			return err
		}
	}
	open, err := w.findCaptures(ctx, func(c *capture) bool { return c.is(call.Session.ID, call.ID) })
	switch {
	case err != nil:
		return err
	case len(open) == 0:
		return w.finishUnseen(ctx, call, ending)
	case open[0].opaque():
		return w.finishOpaque(ctx, open[0], ending, syncPlan{})
	}
	_, err = w.finishNamed(ctx, call.Session.ID, call.ID, ending.Failed)
	return err
}

// finishUnseen ends a call whose capture was closed after a crash while the
// tool ran on. What has changed since then may be its work.
func (w *workspace) finishUnseen(ctx context.Context, call Call, ending Ending) error {
	state, err := w.state(ctx)
	if err != nil || !state.ready {
		return err
	}
	c := w.newSuspect(call)
	return w.finishOpaque(ctx, c, ending, syncPlan{suspect: c})
}

func (w *workspace) finishOpaque(ctx context.Context, c *capture, ending Ending, plan syncPlan) error {
	plan.then = func(tx *sql.Tx) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !ending.IsJob || w.agent(c.Agent).endedJobs[ending.Job] {
			return w.deleteCaptures(c)(tx)
		}
		c.IsJob, c.Job = true, ending.Job
		return w.saveCapture(c)(tx)
	}
	return w.sync(ctx, plan)
}

// closeCaptures attributes what has changed so far, then ends the captures that match.
func (w *workspace) closeCaptures(ctx context.Context, match func(*capture) bool) error {
	open, err := w.findCaptures(ctx, match)
	if err != nil {
		return err
	}
	if err := w.abandonNamed(ctx, open); err != nil || !slices.ContainsFunc(open, (*capture).opaque) {
		return err
	}
	return w.sync(ctx, syncPlan{then: w.deleteCaptures(open...)})
}

// abandonNamed finishes those of the captures that name a file, without word of how their calls ended.
func (w *workspace) abandonNamed(ctx context.Context, captures []*capture) (err error) {
	for _, c := range captures {
		if err == nil && !c.opaque() {
			_, err = w.finishNamed(ctx, c.Agent, c.Call, true)
		}
	}
	return err
}

// closeOwnCaptures leaves named ones open: a successor can still finish them exactly.
func (w *workspace) closeOwnCaptures(ctx context.Context) error {
	w.mu.Lock()
	indexed := w.index != nil
	w.mu.Unlock()
	if !indexed {
		return nil
	}
	return w.closeCaptures(ctx, func(c *capture) bool { return c.opaque() && c.Process == w.processes.Own() })
}

// catchUp brings the record up to date where something may be unrecorded: after
// a kill, or while a command runs. Otherwise it only reads.
func (w *workspace) catchUp(ctx context.Context) error {
	state, err := w.state(ctx)
	if err == nil && state.journaled {
		err = w.locked(ctx, func() error { return nil })
	}
	if err != nil {
		return err
	}
	open, err := w.findCaptures(ctx, func(c *capture) bool { return c.orphaned || c.opaque() })
	if err == nil {
		err = w.abandonNamed(ctx, open)
	}
	if err != nil || !slices.ContainsFunc(open, (*capture).opaque) {
		return err
	}
	return w.sync(ctx, syncPlan{})
}
