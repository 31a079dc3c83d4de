package review

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"dsh-safe-workbench/pkg/session"
)

// The functions here follow the host's events. They return at once, and work
// that fails is caught up with by the next call.

// chore runs work for the session's workspace in the background.
func (s *Service) chore(ctx context.Context, sess session.Session, plan func(*workspace) func(context.Context) error) {
	report := func(err error) {
		if err != nil && s.running.Err() == nil {
			slog.Warn("change review fell behind", "workspace", sess.Workspace, "error", err)
		}
	}
	w, err := s.workspace(ctx, sess.Workspace)
	if err != nil {
		report(err)
		return
	}
	if work := plan(w); work != nil {
		w.chores.Go(func() { report(work(s.running)) })
	}
}

// OpenSession starts on the workspace's baseline. runningJobs are the
// session's jobs that outlived an earlier process, which this one takes over.
func (s *Service) OpenSession(ctx context.Context, sess session.Session, runningJobs []string) {
	s.chore(ctx, sess, func(w *workspace) func(context.Context) error {
		if err := w.adoptJobs(ctx, sess, runningJobs); err != nil {
			return func(context.Context) error { return err }
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.agent(sess.ID)
		w.startIndex()
		return nil
	})
}

func (w *workspace) adoptJobs(ctx context.Context, sess session.Session, ids []string) error {
	jobs, err := w.findCaptures(ctx, func(c *capture) bool { return c.Agent == sess.ID && slices.Contains(ids, c.Job) })
	for _, job := range jobs {
		err = errors.Join(err, w.DB.Write(ctx, w.saveCapture(job)))
	}
	return err
}

// CloseSession ends the session's captures. With the last session, the
// workspace's watcher and memory are released.
func (s *Service) CloseSession(ctx context.Context, sess session.Session) {
	s.chore(ctx, sess, func(w *workspace) func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.agents, sess.ID)
		closed, earlier := s.now(), w.turnEnd
		return func(ctx context.Context) error {
			if earlier != nil {
				<-earlier
			}
			err := w.closeCaptures(ctx, func(c *capture) bool { return c.Agent == sess.ID && !c.Began.After(closed) })
			w.dropIndex(func() bool { return len(w.agents) == 0 })
			return err
		}
	})
}

// EndJob ends the capture of a background job.
func (s *Service) EndJob(ctx context.Context, sess session.Session, job string) {
	s.chore(ctx, sess, func(w *workspace) func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if a := w.agents[sess.ID]; a != nil {
			a.endedJobs[job] = true
		}
		return func(ctx context.Context) error {
			// An empty transaction waits for a Finish that has just missed the flag above.
			if err := w.DB.Write(ctx); err != nil {
				return err
			}
			return w.closeCaptures(ctx, func(c *capture) bool { return c.Agent == sess.ID && c.IsJob && c.Job == job })
		}
	})
}

// EndTurn ends calls that were never finished. After a turn that ran opaque
// calls it walks the workspace, for what a watcher cannot see.
func (s *Service) EndTurn(ctx context.Context, sess session.Session) {
	s.chore(ctx, sess, func(w *workspace) func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		a, ended, done := w.agent(sess.ID), s.now(), make(chan struct{})
		last := a.lastOpaque
		a.lastOpaque, w.turnEnd = nil, done
		return func(ctx context.Context) error {
			defer close(done)
			err := w.closeCaptures(ctx, func(c *capture) bool { return c.Agent == sess.ID && !c.IsJob && !c.Began.After(ended) })
			if err != nil || last == nil {
				return err
			}
			return w.sync(ctx, syncPlan{unwatched: w.newSuspect(*last)})
		}
	})
}
