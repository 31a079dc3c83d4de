package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// sweepLock is shared by all who store bytes, and taken alone to delete any.
const sweepLock = "sweep"

// lock waits for the named lock file, using take to lock it.
func (s *Service) lock(name string, take func(*flock.Flock) error) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(s.processes.Dir, name))
	if err := errors.Join(os.MkdirAll(s.processes.Dir, 0o700), take(lock)); err != nil {
		return nil, fmt.Errorf("cannot lock %s (%w): check that its disk has space and is writable", lock.Path(), err)
	}
	return lock, nil
}

// locked runs work while nobody else records or decides in the workspace, after
// completing a decision that a kill interrupted.
func (w *workspace) locked(ctx context.Context, work func() error) error {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	sweeps, err := w.lock(sweepLock, (*flock.Flock).RLock)
	if err != nil {
		return err
	}
	defer sweeps.Close()
	own, err := w.lock(fmt.Sprint("workspace-", w.id), (*flock.Flock).Lock)
	if err != nil {
		return err
	}
	defer own.Close()
	if err := w.resumeJournal(ctx); err != nil {
		return err
	}
	return work()
}
