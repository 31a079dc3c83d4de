package remotefs

import (
	"context"
	"errors"
)

// Read returns a page of a text file or of a directory, and notes that the
// session has seen the file as it is now. Memory use does not depend on a file's size.
func (p *Pool) Read(ctx context.Context, session, path string, window Window) (page Page, err error) {
	err = p.run(ctx, path, func(c *call) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		// Whatever may be needed is asked for before the kind of file is known.
		s, dir := c.newScan(ctx, window), c.directory(c.addr.path)
		defer dir.close()
		if known, _ := p.regular.get(c.addr); known == "" {
			dir.open()
		}
		f, err := c.open()
		if errors.Is(err, errDirectory) {
			page, err = c.list(ctx, dir, window)
			return err
		}
		if err != nil {
			return err
		}
		defer f.close()

		var seen version
		if window.Offset < 0 {
			page, seen, err = c.tail(ctx, f, window)
		} else {
			page, seen, err = s.read(ctx, f)
		}
		if err == nil {
			c.saw(session, f.realPath, seen)
		}
		return err
	})
	return page, err
}
