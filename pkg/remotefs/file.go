package remotefs

import (
	"context"
	"io/fs"
	"sync"
	"time"

	"github.com/pkg/sftp"
)

const (
	// packetSize is the longest read that every server must answer in full.
	packetSize = 32 << 10
	// maxBatch is the most to have in flight: the window of an SSH channel.
	maxBatch = 2 << 20
)

// A file is an open regular file.
type file struct {
	handle   *sftp.File
	info     fs.FileInfo // from just before it was opened
	size     int64       // as expected
	realPath string      // absolute, and free of symbolic links
}

// open opens the call's file for reading. It looks before it opens, because
// opening a FIFO would stall the whole session. A path that has led to a
// regular file before is trusted to do so again, which saves a round trip.
func (c *call) open() (*file, error) {
	path := c.addr.path
	var early func() (*sftp.File, error)
	realPath := begin(func() (string, error) { return c.client.RealPath(path) })
	if known, _ := c.pool.regular.get(c.addr); known != "" {
		early = begin(func() (*sftp.File, error) { return c.client.Open(path) })
	}
	info, err := c.stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = notRegular(info.Mode())
	}
	if err != nil {
		c.pool.regular.put(c.addr, "")
		c.abandon(early, info)
		return nil, err
	}

	f := &file{info: info, size: info.Size()}
	if early != nil {
		f.handle, err = early()
	} else {
		f.handle, err = c.client.Open(path)
	}
	if err != nil {
		return nil, named(err)
	}
	if f.realPath, err = realPath(); err != nil {
		f.close()
		return nil, named(err)
	}
	c.pool.regular.put(c.addr, f.realPath)
	return f, nil
}

// openListed opens what a listing has just shown to be a regular file, only to read it.
func (c *call) openListed(path string, size int64) (*file, error) {
	handle, err := c.client.Open(path)
	return &file{handle: handle, size: size}, err
}

// abandon undoes an early open whose trust was misplaced.
func (c *call) abandon(early func() (*sftp.File, error), found fs.FileInfo) {
	switch {
	case early == nil:
	case found != nil && found.Mode().Type() == fs.ModeNamedPipe:
		c.hangUp()
	default:
		go func() {
			if handle, err := early(); err == nil {
				_ = handle.Close()
			}
		}()
	}
}

// stat also takes the measure of the link.
func (c *call) stat(path string) (fs.FileInfo, error) {
	start := time.Now()
	info, err := c.client.Stat(path)
	if time.Since(start) < c.pool.timing.near {
		c.near.Store(true)
	}
	return info, named(err)
}

// begin sends a request now, and returns a function that waits for its answer.
func begin[T any](request func() (T, error)) func() (T, error) {
	answer := sync.OnceValues(request)
	go func() { _, _ = answer() }()
	return answer
}

// close does not wait: nothing depends on the answer.
func (f *file) close() {
	go func() { _ = f.handle.Close() }()
}

// read returns up to limit bytes from offset, and whether they are the last.
// While the file has the size that it was seen to have, that is one round trip.
func (f *file) read(ctx context.Context, offset int64, limit int) (data []byte, last bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	expected := int(min(max(f.size-offset, 0), int64(limit)))
	if expected > 0 {
		data = make([]byte, expected)
		err = together(
			func() error {
				n, err := f.handle.ReadAt(data, offset)
				data = data[:n]
				return err
			},
			func() error {
				if expected < limit {
					_, err := f.handle.ReadAt(make([]byte, 1), offset+int64(expected))
					last = isEOF(err)
				}
				return nil
			})
		if last = last && err == nil; err != nil && !isEOF(err) {
			return nil, false, err
		}
	}
	// The size was wrong: the file is being written, or lives in /proc.
	for !last && len(data) < limit {
		more := make([]byte, min(packetSize, limit-len(data)))
		n, err := f.handle.ReadAt(more, offset+int64(len(data)))
		if last = isEOF(err); err != nil && !last {
			return nil, false, err
		}
		data = append(data, more[:n]...)
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
	}
	return data, last, nil
}

// readAll returns the whole of a file that is within MaxFileSize.
func (f *file) readAll(ctx context.Context) (data []byte, err error) {
	if f.info.Size() > MaxFileSize {
		return nil, ErrTooLarge
	}
	data = make([]byte, 0, f.info.Size())
	for last := false; !last; {
		var batch []byte
		if batch, last, err = f.read(ctx, int64(len(data)), maxBatch); err != nil {
			return nil, err
		}
		if data = append(data, batch...); len(data) > MaxFileSize {
			return nil, ErrTooLarge
		}
	}
	return data, nil
}
