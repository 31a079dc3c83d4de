package kb

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	maxWorkers = 4
	// batchBytes is shared by all workers' batches. It sets the memory needed, whatever the number of files.
	batchBytes = 48 << 20
	// keptBatchBytes is for a server, which indexes beside the user's other work.
	keptBatchBytes = 8 << 20
	// batchAge bounds how long slow files, such as PDFs, stay unsearchable and unsaved.
	batchAge = 3 * time.Second
)

// A crew works through numbered jobs. Each worker fills a batch of its own.
type crew struct {
	*run
	prepare func(ctx context.Context, job int, into *batch) error
	room    int // the bytes of one batch
	total   int
	taken   atomic.Int64
	done    int // guarded by the run's mutex
}

// workers returns how many cores indexing may use. A server leaves one to searches and guards.
func (b *Base) workers() int {
	cores := runtime.GOMAXPROCS(0)
	if b.kept.Load() {
		cores = max(cores-1, 1)
	}
	return min(cores, maxWorkers)
}

// inParallel calls prepare for jobs 0 to total-1, and stores the batches that it fills.
func (r *run) inParallel(ctx context.Context, total int, prepare func(context.Context, int, *batch) error) error {
	workers, room := min(r.workers(), max(total, 1)), batchBytes
	if r.kept.Load() {
		room = keptBatchBytes
	}
	c := &crew{run: r, prepare: prepare, room: room / workers, total: total}
	var group errgroup.Group
	for range workers {
		group.Go(func() error { return c.work(ctx) })
	}
	return group.Wait()
}

func (c *crew) work(ctx context.Context) (err error) {
	for err == nil && int(c.taken.Load()) < c.total {
		next := newBatch(c.settings)
		err = c.fill(ctx, next)
		next.builder.Pack()
		ctx := context.WithoutCancel(ctx) // what was read is kept
		err = errors.Join(err, c.DB.Write(ctx, func(tx *sql.Tx) error { return next.write(ctx, tx) }))
	}
	c.taken.Store(int64(c.total)) // after a failure, the others stop too
	return err
}

func (c *crew) fill(ctx context.Context, into *batch) error {
	for started := time.Now(); into.size() < c.room && time.Since(started) < batchAge; {
		job := int(c.taken.Add(1)) - 1
		if job >= c.total {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if c.outOfTime() {
			return errOutOfTime
		}
		if err := c.prepare(ctx, job, into); err != nil {
			return err
		}
		c.mu.Lock()
		c.done++
		c.progress(Progress{Indexing, c.done, c.total})
		c.mu.Unlock()
	}
	return nil
}
