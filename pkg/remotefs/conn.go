package remotefs

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pkg/sftp"

	"dsh-safe-workbench/pkg/remotefs/transport"
)

// missedBeats is how many keep-alive intervals a host may stay silent for.
const missedBeats = 3

// A conn is one SFTP session, shared by all calls to its host.
type conn struct {
	target transport.Target
	life   context.Context
	hangUp context.CancelFunc

	outdated func() bool // the ssh configuration has changed, so the alias may mean another host

	ready   chan struct{} // closed once client or dialErr is set
	client  *sftp.Client
	stream  *transport.Stream
	wire    *wire
	login   time.Duration // how long it took
	dialErr error

	heard atomic.Bool // bytes arrived since the last beat
	near  atomic.Bool // some round trip was quicker than timing.near

	commands   chan struct{} // holds a token for each that is running
	ranCommand atomic.Bool
	sftpOnly   atomic.Bool // the first command could not be run
	cannotCopy atomic.Bool // the host lacks the tools to copy a file's attributes

	users    int
	lastUsed time.Time
}

// canSync reports whether the server can flush a file to disk.
func (c *conn) canSync() bool {
	_, ok := c.client.HasExtension("fsync@openssh.com")
	return ok
}

// canReplace reports whether the server can rename one file over another.
func (c *conn) canReplace() bool {
	_, ok := c.client.HasExtension("posix-rename@openssh.com")
	return ok
}

// keep runs a connection from its login to its end.
func (p *Pool) keep(c *conn) {
	defer p.forget(c)
	start := time.Now()
	dialing, cancel := context.WithTimeout(c.life, p.timing.dial)
	c.dialErr = transport.Dial(dialing, c.target, func(s *transport.Stream) (err error) {
		c.stream = s
		c.wire = &wire{stream: s, conn: c, waiting: map[uint32]chan reply{}}
		c.client, err = sftp.NewClientPipe(c.wire, c.wire, sftp.UseConcurrentWrites(true))
		return err
	})
	cancel()
	c.login = time.Since(start)
	if c.dialErr != nil {
		c.hangUp() // so that the next call dials again
		close(c.ready)
		return
	}
	defer c.stream.Close()
	defer c.hangUp()
	go func() {
		p.sweep(c)
		close(c.ready)
		_ = c.client.Wait() // calls report the loss
		c.hangUp()
	}()
	p.watch(c)
}

// watch returns when the connection has ended, gone silent or been idle too
// long. Its keep-alive is an SFTP request, which also exposes a server that is
// stuck on a file while ssh itself still answers.
func (p *Pool) watch(c *conn) {
	beat := time.NewTicker(p.timing.beat)
	defer beat.Stop()
	for missed := 0; missed < missedBeats && !p.retire(c); missed++ {
		select {
		case <-c.life.Done():
			return
		case <-beat.C:
		}
		if c.heard.Swap(false) {
			missed = -1
		} else if missed == 0 {
			go func() { _, _ = c.client.Getwd() }() // any answer will do
		}
	}
}

// retire hangs up an idle or replaced connection, before another call can acquire it.
func (p *Pool) retire(c *conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := c.users == 0 && (p.conns[c.target] != c || time.Since(c.lastUsed) > p.timing.idle)
	if idle {
		c.hangUp()
	}
	return idle
}

func (p *Pool) forget(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns[c.target] == c {
		delete(p.conns, c.target)
	}
}
