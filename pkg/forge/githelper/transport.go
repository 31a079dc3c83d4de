package githelper

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"dsh-safe-workbench/pkg/policy/address"
)

// transport stands before one of git's HTTP transports. That sends nothing
// until git tells it what for, so a denied push makes no request.
func (h helper) transport(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(h.name + " is started by git, with a remote and an address")
	}
	cmd := exec.CommandContext(ctx, filepath.Join(realExecPath(h.dir), h.name), args...)
	// Coming last again, our settings also drop a helper given with "git -c", which would save our token.
	cmd.Env = append(os.Environ(), envParameters+"="+strings.TrimSpace(os.Getenv(envParameters)+" "+include(h.client.Offline)))
	return runFed(cmd, func(to io.Writer) error {
		return relayRequests(to, quietStdin(), func() error {
			return h.checkPush(ctx, question(address.Parse(args[len(args)-1])))
		})
	})
}

// runFed runs a program that answers git itself, and gets git's requests from
// feed. An error from feed is a denial, and counts before the program's own.
func runFed(cmd *exec.Cmd, feed func(io.Writer) error) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	denial := make(chan error, 1)
	go func() {
		defer requests.Close()
		denial <- feed(requests)
	}()
	err = cmd.Wait()
	select {
	case denied := <-denial:
		if denied != nil {
			return denied
		}
	default: // the program has ended while git's side is still open
	}
	return err
}

// relayRequests copies git's requests until one of them tells the direction.
// After a fetch over protocol 2 or an allowed push, the rest is not lines.
func relayRequests(to io.Writer, from io.Reader, checkPush func() error) error {
	lines := bufio.NewReader(from)
	for {
		line, readErr := lines.ReadString('\n')
		pushes := strings.HasPrefix(line, "list for-push") || strings.HasPrefix(line, "push ") || strings.Contains(line, "connect git-receive-pack")
		if pushes {
			if err := checkPush(); err != nil {
				return err
			}
		}
		// A broken pipe means that the transport has ended, and it says why itself.
		_, writeErr := io.WriteString(to, line)
		if readErr == nil && writeErr == nil && !pushes && !strings.HasPrefix(line, "stateless-connect ") {
			continue
		}
		_, _ = lines.WriteTo(to)
		return nil
	}
}
