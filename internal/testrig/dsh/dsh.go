// Package dsh runs the real, pinned DeepSeek Harness.
package dsh

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"dsh-safe-workbench/internal/testrig/checkout"
)

const stopPatience = 10 * time.Second

// Simulated reports whether TEST_DSH_SIMULATE asks for the pinned dsh to take the shapes of 0.2.
func Simulated() bool { return os.Getenv("TEST_DSH_SIMULATE") != "" }

// A Harness is one DSH_HOME, and the way dsh is started in it.
type Harness struct {
	Home string
	Dir  string // the working directory, which headless runs take as workspace
	Env  []string
}

// Command prepares dsh with args. Ending ctx asks it to stop, and then kills it.
func (h Harness) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, checkout.Path(".dev", "bin", "dsh"), args...)
	cmd.Dir = h.Dir
	cmd.Env = slices.Concat(h.Env, []string{"DSH_HOME=" + h.Home, "DSH_TELEMETRY_DISABLED=1"})
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopPatience
	return cmd
}

// Install adds a bundle to a profile.
func (h Harness) Install(ctx context.Context, profile, bundle string) error {
	return checkout.Run(h.Command(ctx, "plugin", "--profile", profile, "add", bundle))
}

// Installed names a file of the plugin as a profile has it.
func (h Harness) Installed(profile string, name ...string) string {
	return filepath.Join(h.Home, "profiles", profile, "node_modules", "dsh-safe-workbench", filepath.Join(name...))
}

// SkipWelcome spares the page its first-run notice.
func (h Harness) SkipWelcome() error {
	return os.WriteFile(filepath.Join(h.Home, "settings.yaml"), []byte("ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n"), 0o600)
}

// A Web is a running `dsh web`.
type Web struct {
	URL     string
	Process *os.Process

	stop  context.CancelFunc
	ended chan struct{}
}

// StartWeb starts `dsh web` on loopback; port 0 is any free one. Its messages go to log.
func (h Harness) StartWeb(ctx context.Context, port int, log io.Writer) (*Web, error) {
	ctx, stop := context.WithCancel(ctx)
	cmd := h.Command(ctx, "web", "--no-open", "--host", "127.0.0.1", "--port", fmt.Sprint(port))
	output, stdout := io.Pipe()
	cmd.Stdout, cmd.Stderr = stdout, log
	if err := cmd.Start(); err != nil {
		stop()
		return nil, err
	}
	web := &Web{Process: cmd.Process, stop: stop, ended: make(chan struct{})}
	go func() {
		stdout.CloseWithError(cmd.Wait())
		close(web.ended)
	}()
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if address, found := strings.CutPrefix(lines.Text(), "dsh web: "); found {
			web.URL = strings.Fields(address)[0]
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return web, nil
		}
	}
	stop()
	return nil, fmt.Errorf("dsh web ended without an address: %w", lines.Err())
}

// Wait returns when dsh has exited.
func (w *Web) Wait() { <-w.ended }

// Stop ends dsh and waits for it.
func (w *Web) Stop() {
	w.stop()
	w.Wait()
}

// Call uses dsh's HTTP API, and decodes the answer into value unless that is nil.
func (w *Web) Call(method string, payload, value any) error {
	body, err := json.Marshal(map[string]any{"type": "client-request", "rpcId": rand.Text(), "method": method, "payload": payload})
	if err != nil {
		return err
	}
	response, err := http.Post(w.URL+"/api/"+method, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct {
		Result struct {
			OK           bool
			Value, Error json.RawMessage
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || !reply.Result.OK {
		return fmt.Errorf("%s: %s %s", method, response.Status, reply.Result.Error)
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// NewSession opens a session in the workspace at dir, and returns its id.
func (w *Web) NewSession(dir string) (string, error) {
	var created struct {
		Workspace struct{ WorkspaceID string }
		SessionID string
	}
	if err := w.Call("workspace.create", map[string]string{"path": dir}, &created); err != nil {
		return "", err
	}
	err := w.Call("session.create", map[string]string{"workspaceId": created.Workspace.WorkspaceID}, &created)
	return created.SessionID, err
}

// Prompt sends the user's message, without waiting for the turn.
func (w *Web) Prompt(sessionID, text string) error {
	content := []map[string]string{{"type": "text", "text": text}}
	return w.Call("session.prompt", map[string]any{"sessionId": sessionID, "mode": "queue", "content": content}, nil)
}
