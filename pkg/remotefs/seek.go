package remotefs

import (
	"context"
	"fmt"
	"io"
	"path"
	"strconv"
)

const (
	// farLines are about as many as one batch holds. For more, a command is
	// started before the file's size is known.
	farLines = 20_000
	// loginBatches take about as long to fetch as a second login does.
	loginBatches = 8
	// landingSize is how much text scripts/seek.sh sends: a page, as a rule.
	landingSize = 64 << 10
)

// A landing is a place just before a wanted line, as the host found it.
type landing struct {
	mark
	size  int64  // of the file
	start []byte // its first bytes
	text  []byte // from the mark on
}

// seek has the host find a line of the call's file, where SFTP could only fetch
// all that comes before. It returns nil if the host cannot.
func (c *call) seek(ctx context.Context, line int) *landing {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	dir, name := path.Split(c.addr.path)
	output, ok := c.runScript(ctx, "seek", dir, name, strconv.Itoa(min(line-1, 1<<36))) // the shell's sums stay in range
	if !ok {
		return nil
	}
	var l landing
	if _, err := fmt.Fscanln(output, &l.size, &l.line, &l.offset); err != nil || l.offset < 1 || l.offset > l.size || l.size < sniffSize {
		return nil
	}
	l.offset--
	data := make([]byte, sniffSize+min(landingSize, l.size-l.offset))
	if _, err := io.ReadFull(output, data); err != nil {
		return nil
	}
	if l.start, l.text = data[:sniffSize], data[sniffSize:]; l.text[0] != '\n' {
		l.line++ // the file ends in a line that wc has not counted
	}
	if l.line < 1 || l.line >= line {
		return nil
	}
	return &l
}
