// Package socket carries the questions of git's helpers to a running server,
// which can write the audit log where a sandboxed helper cannot.
//
// Each server listens on a socket of its own, in a folder that only the user
// can enter. They share their state, so any of them can answer. A connection
// holds one question and one answer, in JSON. No question changes anything but
// audit.db, and none allows a held push.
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
	patience = 10 * time.Second
	// maxMessage has room for a mirror of some 400,000 refs.
	maxMessage = 64 << 20
	// maxPath is what fits a socket address on every system.
	maxPath = 103
)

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
