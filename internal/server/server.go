// Package server speaks the plugin's protocol: MCP for the tools, and the
// guard and event methods that the bridge adds.
package server

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"maps"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"dsh-safe-workbench/internal/app"
	"dsh-safe-workbench/internal/rpc"
	"dsh-safe-workbench/pkg/session"
)

type server struct {
	app  *app.App
	conn *rpc.Conn

	// fallback stands in for a client that names no session.
	fallback session.Session
	calls    atomic.Int64 // numbers that client's calls
}

// Options are the surroundings of one connection.
type Options struct {
	In        io.Reader
	Out       io.Writer
	Workspace string                 // for calls that name none
	Methods   map[string]rpc.Handler // beyond the features' own
}

// Serve answers requests until the input ends, then stops the features'
// background work. Ending ctx cancels the calls under way.
func Serve(ctx context.Context, a *app.App, options Options) error {
	s := &server{app: a, fallback: session.Session{ID: "mcp-" + rand.Text()[:8], Workspace: options.Workspace}}
	methods := map[string]rpc.Handler{
		"initialize":   rpc.Method(s.initialize),
		"ping":         rpc.Method(ping),
		"tools/list":   rpc.Method(s.listTools),
		"tools/call":   rpc.Method(s.callTool),
		"guard/check":  rpc.Method(s.guardCheck),
		"guard/before": rpc.Method(s.guardBefore),
		"guard/after":  rpc.Method(s.guardAfter),
		"host/event":   rpc.Method(s.hostEvent),
		"host/notice":  rpc.Method(s.hostNotice),
		"host/mask":    rpc.Method(s.hostMask),
		"goroutines":   rpc.Method(goroutines),
	}
	maps.Copy(methods, options.Methods)
	for _, feature := range a.Features {
		maps.Copy(methods, feature.Methods)
	}
	s.conn = rpc.NewConn(options.Out, methods)

	var background sync.WaitGroup
	defer background.Wait()
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	for _, feature := range a.Features {
		if feature.Start != nil {
			background.Go(func() {
				defer logPanic()
				feature.Start(running, s.conn)
			})
		}
		if feature.Work != nil {
			background.Go(func() {
				defer logPanic()
				a.RunWork(running, feature)
			})
		}
	}
	return s.conn.Serve(ctx, options.In)
}

// goroutines lets the soak see a leak that no system tool shows.
func goroutines(context.Context, struct{}) (int, error) { return runtime.NumGoroutine(), nil }

// logPanic keeps one feature's bug from taking the guards down with it.
func logPanic() {
	if cause := recover(); cause != nil {
		slog.Error("panic", "cause", cause, "stack", string(debug.Stack()))
	}
}

// complete fills in what a client left out of a session.
func (s *server) complete(given session.Session) (session.Session, error) {
	if given.ID == "" {
		given.ID = s.fallback.ID
	}
	if !filepath.IsAbs(given.Workspace) {
		given.Workspace = filepath.Join(s.fallback.Workspace, given.Workspace)
	}
	given.Workspace = filepath.Clean(given.Workspace)
	if given.Dir != "" && !filepath.IsAbs(given.Dir) {
		given.Dir = filepath.Join(given.Workspace, given.Dir)
	}
	switch given.Mode {
	case "", session.ReadOnly, session.WorkspaceWrite, session.FullAccess:
		return given, nil
	}
	return given, rpc.Errorf(rpc.CodeInvalidParams, "session.mode is %q: send %s, %s or %s",
		given.Mode, session.ReadOnly, session.WorkspaceWrite, session.FullAccess)
}

func (s *server) hostEvent(ctx context.Context, event app.Event) (_ struct{}, err error) {
	if event.Session, err = s.complete(event.Session); err != nil {
		return struct{}{}, err
	}
	for _, feature := range s.app.Features {
		if feature.OnEvent != nil {
			feature.OnEvent(ctx, event)
		}
	}
	return struct{}{}, nil
}

// hostNotice gathers what the features have to tell a session's model.
func (s *server) hostNotice(ctx context.Context, p struct{ Session string }) (string, error) {
	var texts []string
	for _, feature := range s.app.Features {
		if feature.Notice == nil {
			continue
		}
		// One feature's failure must not drop a notice that another has already given up.
		if text, err := feature.Notice(ctx, p.Session); err != nil {
			slog.Warn("cannot read a notice for the model", "error", err)
		} else if text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n"), nil
}
