package transport

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// sharing is how the ssh that carries SFTP, and the later ones that run
// commands, come to use one login.
type sharing struct {
	possible     bool
	first, later []string // options for ssh
	dir          string   // holds the control socket, if that is ours
}

// planSharing prefers a ControlMaster that the user runs, who may have typed a
// password for it. Otherwise the first ssh becomes the master of a private
// socket, which the user's own ssh never finds and so never comes to depend on.
func planSharing(ctx context.Context, program string, target Target) sharing {
	noMaster := []string{"-oControlMaster=no"}
	plain := sharing{first: noMaster, later: noMaster}
	if runtime.GOOS == "windows" { // its OpenSSH cannot share a connection
		return plain
	}
	if plain.possible = sshCommand(ctx, program, sshArguments(target, []string{"-O", "check"}, "true")).Run() == nil; plain.possible {
		return plain
	}
	for _, parent := range []string{os.TempDir(), "/tmp"} {
		dir, err := os.MkdirTemp(parent, "dsh-ssh-")
		if err != nil {
			continue
		}
		if socket := filepath.Join(dir, "s"); canListen(socket) {
			return sharing{
				possible: true, dir: dir,
				first: []string{"-oControlMaster=yes", "-oControlPersist=no", "-S", socket},
				later: append(noMaster, "-S", socket),
			}
		}
		_ = os.RemoveAll(dir)
	}
	return plain
}

// canListen tries the socket first, because ssh gives up on the login if the
// name is too long, has a token to expand, or is on a file system without sockets.
func canListen(socket string) bool {
	const suffix = ".0123456789abcdef" // ssh binds such a name, and then links it
	listener, err := net.Listen("unix", socket+suffix)
	return err == nil && listener.Close() == nil && filepath.IsAbs(socket) && !strings.ContainsAny(socket, "%$")
}

func (s sharing) end() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}
