package remotefs

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	// maxCommands at a time stay well within sshd's usual ten sessions.
	maxCommands = 6
	// maxCommandLength is below Dropbear's 9000, past which it ends the connection.
	maxCommandLength = 8900
	// greeting is the line with which scripts/prelude.sh ends what a login script has printed.
	greeting = "dsh-plugin ready\n"
	// dismissal ends whatever a host starts in our command's place, be it a
	// shell or an SFTP server. Our own scripts ignore it.
	dismissal = "exit\n"
)

//go:embed scripts/*.sh
var scripts embed.FS

// runScript starts one of the scripts in a directory of the host, and returns
// its output. The script is stopped when ctx ends, which callers see to.
//
// Commands are never essential. ok is false if the host runs none, or if they
// see other files than SFTP does, and the caller then makes do with SFTP.
func (c *call) runScript(ctx context.Context, name, dir string, args ...string) (output *bufio.Reader, ok bool) {
	command := commandLine(name, append([]string{dir}, args...))
	if len(command) > maxCommandLength || c.sftpOnly.Load() || onWindows(dir) {
		return nil, false
	}
	select {
	case c.commands <- struct{}{}:
	case <-ctx.Done():
		return nil, false
	}
	running, stop := context.WithCancel(ctx)
	unhook := context.AfterFunc(c.life, stop)
	context.AfterFunc(running, func() { unhook(); <-c.commands })
	defer time.AfterFunc(c.pool.timing.dial, stop).Stop()

	realDir := begin(func() (string, error) { return c.client.RealPath(dir) })
	output = bufio.NewReaderSize(c.stream.Start(running, command, dismissal), 64<<10)
	if skipChatter(output) {
		c.ranCommand.Store(true)
		if want, err := realDir(); err == nil {
			if got, err := readRecord(output, 0); err == nil && string(got) == want {
				return output, true
			}
		}
	} else if ctx.Err() == nil && !c.ranCommand.Load() {
		c.sftpOnly.Store(true)
	}
	stop()
	return nil, false
}

// skipChatter reads up to the greeting, and reports whether there was one.
func skipChatter(output *bufio.Reader) bool {
	const maxChatterLines = 10_000
	for range maxChatterLines {
		if line, err := readRecord(output, '\n'); err != nil || string(line)+"\n" == greeting {
			return err == nil
		}
	}
	return false
}

// commandLine spells a script and its arguments so that every login shell, csh
// and fish too, passes them on unchanged: all punctuation is in octal. They
// could go to standard input, but sshd takes a round trip longer to accept that.
func commandLine(name string, args []string) string {
	var script strings.Builder
	script.WriteString("set --")
	for _, arg := range args {
		script.WriteString(" '" + strings.ReplaceAll(arg, "'", `'\''`) + "'")
	}
	for _, file := range []string{"prelude", name} {
		source, _ := scripts.ReadFile("scripts/" + file + ".sh") // it is embedded
		for line := range strings.Lines(string(source)) {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
				script.WriteString("\n" + line)
			}
		}
	}
	var encoded []byte
	for _, b := range []byte(script.String()) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte(" -./=_", b) >= 0 {
			encoded = append(encoded, b)
		} else {
			encoded = fmt.Appendf(encoded, `\%03o`, b)
		}
	}
	return `exec sh -c 'script=$(printf "` + string(encoded) + `"); eval "$script"'`
}

// maxRecord is how much of one line is looked at.
const maxRecord = 4 << 20

// readRecord returns the bytes before the next delimiter, or the first
// maxRecord of them. They are valid until the next read. A last record with no
// delimiter comes with io.ErrUnexpectedEOF.
func readRecord(r *bufio.Reader, delimiter byte) ([]byte, error) {
	var record []byte
	for {
		piece, err := r.ReadSlice(delimiter)
		if err == nil {
			if piece = piece[:len(piece)-1]; record == nil {
				return piece, nil
			}
		}
		record = append(record, piece[:min(len(piece), maxRecord-len(record))]...)
		if isEOF(err) && len(record) > 0 {
			return record, io.ErrUnexpectedEOF
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return record, err
		}
	}
}
