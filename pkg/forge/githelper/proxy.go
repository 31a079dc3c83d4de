package githelper

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"dsh-safe-workbench/pkg/policy/address"
)

const daemonPort = "9418"

// proxy carries git://. Git's request, which tells the direction, comes
// before it waits for the server, so a denied push makes no connection.
func (h helper) proxy(ctx context.Context, args []string) error {
	if len(args) != 2 {
		return errors.New(h.name + " is started by git, with a host and a port")
	}
	host, port := args[0], args[1]
	input := bufio.NewReader(quietStdin())
	request, err := input.ReadString(0) // four digits of length, the service, a space and the path
	if err != nil {
		return fmt.Errorf("git made no request: %w", err)
	}
	site := host
	if port != daemonPort {
		site = net.JoinHostPort(host, port)
	}
	if service, path, _ := strings.Cut(strings.TrimSuffix(request, "\x00"), " "); strings.HasSuffix(service, "receive-pack") {
		if err := h.checkPush(ctx, question(address.Parse("git://"+site+"/"+path))); err != nil {
			return err
		}
	}
	requests := io.MultiReader(strings.NewReader(request), input)
	if program := cmp.Or(os.Getenv(userPrefix+envProxy), configuredProxy(ctx, site)); program != "" {
		return runFed(exec.CommandContext(ctx, program, args...), func(to io.Writer) error {
			_, _ = io.Copy(to, requests) // a proxy that has ended says why itself
			return nil
		})
	}
	return relayToDaemon(ctx, host, port, requests)
}

// configuredProxy returns the first core.gitProxy that fits, as git would pick it.
func configuredProxy(ctx context.Context, site string) string {
	values, _ := exec.CommandContext(ctx, "git", "config", "--get-all", "core.gitProxy").Output()
	for value := range strings.Lines(string(values)) {
		program, domain, limited := strings.Cut(strings.TrimSpace(value), " for ")
		if limited && !strings.HasSuffix("."+site, "."+domain) {
			continue
		}
		if program == "none" {
			break
		}
		return program
	}
	return ""
}

func relayToDaemon(ctx context.Context, host, port string, requests io.Reader) error {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, port))
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Addr == nil {
		// No address was found. On Linux, git also knows names from mDNS and other modules of the C library.
		answer, _ := exec.CommandContext(ctx, "getent", "ahosts", host).Output()
		if ip, _, found := strings.Cut(string(answer), " "); found {
			conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(ip, port))
		}
	}
	if err != nil {
		return fmt.Errorf("unable to connect to %s: %w", host, err)
	}
	defer conn.Close()
	go func() {
		_, _ = io.Copy(conn, requests) // a broken connection also fails the other direction
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}
