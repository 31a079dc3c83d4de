// Package socket carries the questions of git's helpers to a running server,
// which can write the audit log where a sandboxed helper cannot.
//
// Each server listens on a socket of its own, in a folder that only the user
// can enter. They share their state, so any of them can answer. A connection
// holds one question and one answer, in JSON.
package socket

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"dsh-safe-workbench/pkg/forge"
)

const (
	// patience is how long either side waits for the other.
	patience   = 3 * time.Second
	maxMessage = 1 << 20
	// maxPath is what fits a socket address on every system.
	maxPath = 103
)

type request struct {
	Push       *forge.Question `json:"push,omitempty"`
	Credential *forge.Question `json:"credential,omitempty"`
}

type response struct {
	Decision   forge.Decision   `json:"decision"`
	Credential forge.Credential `json:"credential"`
	Error      string           `json:"error,omitempty"`
}

func answer(ctx context.Context, service *forge.Service, q request) (r response) {
	err := errors.New("the question is not known: restart dsh")
	switch {
	case q.Push != nil:
		r.Decision, err = service.CheckPush(ctx, *q.Push)
	case q.Credential != nil:
		r.Credential, err = service.Credential(ctx, *q.Credential)
	}
	if err != nil {
		r.Error = err.Error()
	}
	return r
}

func folder(service *forge.Service) string { return filepath.Join(service.Dir(), "run") }

func sockets(service *forge.Service) (paths []string) {
	entries, _ := os.ReadDir(folder(service))
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".sock") {
			paths = append(paths, filepath.Join(folder(service), entry.Name()))
		}
	}
	return paths
}

// reach calls use with a name for path that fits a socket address.
func reach[T any](path string, use func(string) (T, error)) (T, error) {
	if len(path) <= maxPath || runtime.GOOS != "linux" {
		return use(path)
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return *new(T), err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)))
}

func dial(ctx context.Context, path string) (net.Conn, error) {
	return reach(path, func(name string) (net.Conn, error) {
		return (&net.Dialer{Timeout: patience}).DialContext(ctx, "unix", name)
	})
}

// A Server answers questions until it is closed.
type Server struct {
	path     string
	listener *net.UnixListener
	running  sync.WaitGroup
}

// Listen starts a server, and removes the sockets of those that were killed.
func Listen(ctx context.Context, service *forge.Service) (*Server, error) {
	if err := os.MkdirAll(folder(service), 0o700); err != nil {
		return nil, err
	}
	removeDead(ctx, service)
	s := &Server{path: filepath.Join(folder(service), rand.Text()[:8]+".sock")}
	// It gets its name once it listens, or another server could take it for dead.
	draft := strings.TrimSuffix(s.path, "sock") + "new"
	listener, err := reach(draft, func(name string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: name})
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	if err := errors.Join(os.Chmod(draft, 0o600), os.Rename(draft, s.path)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.listener = listener
	s.running.Go(func() { s.accept(context.WithoutCancel(ctx), service) })
	return s, nil
}

func removeDead(ctx context.Context, service *forge.Service) {
	const windowsRefused = syscall.Errno(10061)
	for _, path := range sockets(service) {
		conn, err := dial(ctx, path)
		if err == nil {
			conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, windowsRefused) {
			_ = os.Remove(path) // a dead socket that stays only costs a failed dial
		}
	}
}

func (s *Server) accept(ctx context.Context, service *forge.Service) {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
			continue
		}
		s.running.Go(func() {
			defer conn.Close()
			// A helper that gets no answer decides for itself, so errors end here.
			var q request
			if conn.SetDeadline(time.Now().Add(patience)) == nil && json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&q) == nil {
				_ = json.NewEncoder(conn).Encode(answer(ctx, service, q))
			}
		})
	}
}

// Close waits for the answers under way.
func (s *Server) Close() error {
	err := errors.Join(os.Remove(s.path), s.listener.Close())
	s.running.Wait()
	return err
}

// A Client asks a server, or answers from the state folder when none does.
type Client struct{ Offline *forge.Service }

// CheckPush asks whether a push may go ahead.
func (c Client) CheckPush(ctx context.Context, q forge.Question) (forge.Decision, error) {
	r, err := c.ask(ctx, request{Push: &q})
	return r.Decision, err
}

// Credential asks for the project's token.
func (c Client) Credential(ctx context.Context, q forge.Question) (forge.Credential, error) {
	r, err := c.ask(ctx, request{Credential: &q})
	return r.Credential, err
}

func (c Client) ask(ctx context.Context, q request) (r response, err error) {
	answered := false
	for _, path := range sockets(c.Offline) {
		if r, err = exchange(ctx, path, q); err == nil {
			answered = true
			break
		}
	}
	if !answered {
		r = answer(ctx, c.Offline, q)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}

func exchange(ctx context.Context, path string, q request) (r response, err error) {
	conn, err := dial(ctx, path)
	if err != nil {
		return r, err
	}
	defer conn.Close()
	if err := errors.Join(conn.SetDeadline(time.Now().Add(patience)), json.NewEncoder(conn).Encode(q)); err != nil {
		return r, err
	}
	err = json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&r)
	return r, err
}
