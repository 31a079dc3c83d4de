package review

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/reading"
)

// use runs work in the query's workspace, unless there is none. It first records what
// is unrecorded, if the query allows. All this must be possible on a full disk.
func (s *Service) use(ctx context.Context, q Query, ranking ledger.Ranking, work func(reading.Reader) error) error {
	return s.ledger.WithReserve(func() error {
		w, err := s.find(ctx, q, ranking)
		if w == nil || err != nil {
			return err
		}
		if !q.AsRecorded {
			if err := s.catchUp(ctx, w); err != nil {
				return err
			}
		}
		settings, err := s.options.Settings(ctx)
		if err != nil {
			return err
		}
		return work(reading.Reader{Workspace: w, Settings: settings})
	})
}

// catchUp goes without on a full disk: rejecting what is recorded may be the way to free it.
func (s *Service) catchUp(ctx context.Context, w *ledger.Workspace) error {
	r := s.recorder(w)
	err := s.writer(w).Recover(ctx)
	if err == nil {
		err = errors.Join(r.CatchUp(ctx), r.CopyUnread(ctx))
	}
	if err != nil && s.ledger.DiskIsFull() {
		slog.Warn("the latest changes are not recorded", "workspace", w.Root, "error", err)
		return nil
	}
	return err
}

// List returns the pending changes by path, and by session within a path. It is never nil.
func (s *Service) List(ctx context.Context, q Query) (changes []Change, err error) {
	err = s.use(ctx, q, ledger.ByPending, func(r reading.Reader) (err error) { changes, err = r.List(ctx, q); return err })
	return notNil(changes), err
}

// Diff returns the pending changes as patches that lead to the files as they
// are. withBinary includes what git needs to apply those that are not text.
func (s *Service) Diff(ctx context.Context, q Query, withBinary bool) (patches []Patch, err error) {
	err = s.use(ctx, q, ledger.ByPending, func(r reading.Reader) (err error) { patches, err = r.Diff(ctx, q, withBinary); return err })
	return notNil(patches), err
}

// Log returns every version that review has seen of the query's one path, newest first. It is never nil.
func (s *Service) Log(ctx context.Context, q Query) (entries []LogEntry, err error) {
	err = s.use(ctx, q, ledger.ByPending, func(r reading.Reader) (err error) { entries, err = r.Log(ctx, q); return err })
	return notNil(entries), err
}

func notNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Show returns the bytes that a LogEntry names.
func (s *Service) Show(ctx context.Context, name string) (data []byte, err error) {
	err = s.ledger.WithReserve(func() (err error) { data, err = reading.Show(ctx, s.ledger.Blobs, name); return err })
	return data, err
}

// Poll records what running commands have changed so far, and returns a stamp that
// differs once any process has recorded or decided something in the workspace.
func (s *Service) Poll(ctx context.Context, dir string) (stamp string, err error) {
	w, err := s.find(ctx, Query{Dir: dir}, ledger.ByPending)
	if w == nil || err != nil {
		return "", err
	}
	if err := s.recorder(w).Poll(ctx); err != nil && !s.ledger.DiskIsFull() {
		return "", err
	}
	state, err := w.State(ctx)
	return fmt.Sprint(state.Generation), err
}

// Root returns the workspace at or above dir, from which its changes' paths start, or "".
func (s *Service) Root(ctx context.Context, dir string) (string, error) {
	w, err := s.find(ctx, Query{Dir: dir}, ledger.ByPending)
	if w == nil {
		return "", err
	}
	return w.Root, err
}

// TakeNotice returns what a session's model has not been told yet, or "". It is given out once.
func (s *Service) TakeNotice(ctx context.Context, session string) (string, error) {
	texts, err := s.ledger.TakeNotices(ctx, session)
	if err != nil {
		return "", err
	}
	return strings.Join(texts, "\n\n"), nil
}
