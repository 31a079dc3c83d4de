package remotefs

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"
)

const (
	// countCommand reads its arguments as data. It prints how many lines and
	// bytes the first n lines of a file have, and then the file's start. As head
	// is slow into a pipe, dd takes the first b blocks, unless that is too far.
	// Each line of input is a comment, as a login script may start a shell that
	// reads it in our place. The first echo ends what such a script has printed.
	countCommand = `sh -c 'echo; read c n b && IFS= read -r f && f=${f#?} && exec <"$f" || exit; ` +
		`set -- $(dd bs=65536 count=$b 2>/dev/null | wc -lc); [ $1 -lt $n ] || { set -- 0 0; exec <"$f"; }; ` +
		`set -- $1 $2 $(head -n $((n - $1)) | wc -lc); echo $(($1 + $3)) $(($2 + $4)); head -c 1024 <"$f"'`
	blockSize  = 65536
	sampleSize = 1024
)

// seek has the host find the line before the given one, which is probably a
// little past the offset guess. SFTP could only fetch all that comes before, so
// a command is used whenever that fetch would take longer than starting one. A
// host that fails is not asked again over this connection.
func (c *call) seek(ctx context.Context, f *file, line int, guess int64, fetch time.Duration) (m mark, found bool) {
	if fetch < min(c.login, c.pool.timing.seek) || c.sftpOnly.Load() || strings.Contains(f.realPath, "\n") || onWindows(f.realPath) {
		return m, false
	}
	patience, cancel := context.WithTimeout(ctx, c.pool.timing.dial+fetch)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	output, err := c.stream.Run(patience, countCommand, fmt.Sprintf("# %d %d\n#%s\n", line-1, guess/blockSize+1, f.realPath))
	if err == nil {
		m, found = f.markOf(output)
	}
	found = found && m.line < line
	c.sftpOnly.Store(!found && ctx.Err() == nil)
	return m, found
}

// markOf reads the output of countCommand. The sample shows that the command
// had the same file: a log may have been rotated, and SFTP may have another root.
func (f *file) markOf(output []byte) (m mark, ok bool) {
	sample, last := make([]byte, sampleSize), make([]byte, 1)
	counts, ok := bytes.CutSuffix(output[:max(len(output)-sampleSize, 0)], newline)
	counts = counts[bytes.LastIndexByte(counts, '\n')+1:] // a login script may have its say first
	if _, err := fmt.Sscan(string(counts), &m.line, &m.offset); err != nil || !ok || m.offset < 1 {
		return m, false
	}
	m.offset--
	err := together(
		func() error { _, err := f.handle.ReadAt(sample, 0); return err },
		func() error { _, err := f.handle.ReadAt(last, m.offset); return err })
	if last[0] != '\n' {
		m.line++ // the file ends in a line that wc has not counted
	}
	return m, err == nil && bytes.HasSuffix(output, sample)
}
