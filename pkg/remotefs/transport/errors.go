package transport

import (
	"errors"
	"fmt"
	"strings"
	"sync"
)

// The causes of an Error.
var (
	ErrUnknownHostKey = errors.New("unknown host key")
	ErrChangedHostKey = errors.New("the host key has changed or was revoked")
	ErrAuthentication = errors.New("authentication failed")
	ErrNoRoute        = errors.New("no route to the host")
	ErrNoAnswer       = errors.New("the host did not answer in time")
	ErrNoSFTP         = errors.New("the host has no SFTP server")
	ErrSSH            = errors.New("ssh failed")
)

var errNoService = errors.New("no SFTP greeting")

// An Error is a failure to connect, with its cure.
type Error struct {
	Cause  error
	Alias  string
	Detail string // in the words of ssh or the system
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	message := e.Cause.Error()
	if e.Detail != "" {
		message += " (" + e.Detail + ")"
	}
	return message + "; " + strings.ReplaceAll(e.cure(), "ALIAS", e.Alias)
}

func (e *Error) cure() string {
	switch {
	case errors.Is(e.Cause, ErrUnknownHostKey):
		return "ask the user to run `ssh ALIAS` once and check the fingerprint, or to add the key to known_hosts"
	case errors.Is(e.Cause, ErrChangedHostKey):
		return "another machine may be posing as ALIAS, so ask the user to verify the new key and correct known_hosts"
	case errors.Is(e.Cause, ErrAuthentication):
		return "nothing can be typed here, so ask the user to set up a key for ALIAS, or to load it with ssh-add"
	case errors.Is(e.Cause, ErrNoSFTP):
		return "ask the user to install sftp-server on ALIAS (package openssh-sftp-server) " +
			"or to add `Subsystem sftp internal-sftp` to its sshd_config"
	default:
		return "check the alias and the network, and that `ssh ALIAS` works"
	}
}

// A tail keeps the end of a program's output, which may go on for as long
// as the connection does.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 4 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text), "?")
}

// summary returns the last few lines, on one.
func (t *tail) summary() string {
	lines := strings.FieldsFunc(t.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-3):], " / ")
}

// noService reports a login that led to no SFTP server, with what the host said.
func (t *tail) noService() error {
	if said := t.summary(); said != "" {
		return fmt.Errorf("%w: %s", errNoService, said)
	}
	return errNoService
}
