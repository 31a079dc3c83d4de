package remotefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/pkg/sftp"
)

// What can go wrong with a file, beside fs.ErrPermission. After any error but
// ErrOutcomeUnknown the file is as it was.
var (
	ErrNotFound       = errors.New("not found")
	ErrNotRegular     = errors.New("not a regular file")
	ErrNotDirectory   = errors.New("a parent is not a directory")
	ErrBinary         = errors.New("binary file")
	ErrNotUTF8        = errors.New("invalid UTF-8 text")
	ErrExists         = errors.New("it already exists")
	ErrChanged        = errors.New("file changed since it was read")
	ErrTooLarge       = fmt.Errorf("over the %d MiB limit for changing a remote file; use a command over ssh", MaxFileSize>>20)
	ErrConnectionLost = errors.New("the connection was lost and nothing was changed; try again")
	ErrOutcomeUnknown = errors.New("the connection was lost during the last step, so the file is either " +
		"wholly changed or not at all; read it before trying again")
)

var (
	errDirectory = fmt.Errorf("%w (it is a directory)", ErrNotRegular)
	// errMayBeEmpty is ErrExists for a file no longer than a byte order mark.
	errMayBeEmpty = fmt.Errorf("%w", ErrExists)
)

// ErrNotEmpty is an edit with no old text, of a file that has some.
var ErrNotEmpty = errors.New("the old text is empty, and the file is not")

// An OffsetError is a page that starts after the last line.
type OffsetError struct{ Offset, TotalLines int }

func (e *OffsetError) Error() string {
	return fmt.Sprintf("there is no line %d among %d", e.Offset, e.TotalLines)
}

// A MatchError is an edit whose old text occurs never, or more than once.
type MatchError struct {
	Count int
	// Lines has the first few matches. With Count 0 it has the lines that
	// resemble the old text, if there are any.
	Lines []int
}

func (e *MatchError) Error() string {
	return fmt.Sprintf("the old text occurs %d times; see lines %v", e.Count, e.Lines)
}

func notRegular(mode fs.FileMode) error {
	kind := "a device"
	switch mode.Type() {
	case fs.ModeDir:
		return errDirectory
	case fs.ModeNamedPipe:
		kind = "a FIFO"
	case fs.ModeSocket:
		kind = "a socket"
	case fs.ModeSymlink:
		kind = "a symbolic link"
	}
	return fmt.Errorf("%w (it is %s)", ErrNotRegular, kind)
}

func isLost(err error) bool { return errors.Is(err, sftp.ErrSSHFxConnectionLost) }

// isEOF tells the end of a file from the end of the connection, which pkg/sftp
// also reports as io.EOF.
func isEOF(err error) bool { return errors.Is(err, io.EOF) && !isLost(err) }

// named words the failure to look up a path.
func named(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	if status, ok := errors.AsType[*sftp.StatusError](err); ok && status.FxCode() == sftp.ErrSSHFxBadMessage {
		return errors.New("the name is too long for the host, or has a character that it does not allow")
	}
	return err
}

// explain adds to SFTP's bare "Failure", which is all it says of a full disk.
func explain(err error) error {
	if status, ok := errors.AsType[*sftp.StatusError](err); ok && status.FxCode() == sftp.ErrSSHFxFailure {
		return fmt.Errorf("%w: the disk or quota may be full, the file system read-only, or the file a mount point", err)
	}
	return err
}

// outcome interprets the result of the one request that changes a file.
func outcome(err error) error {
	if isLost(err) {
		return ErrOutcomeUnknown
	}
	return explain(err)
}
