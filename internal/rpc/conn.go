package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"
)

// cancelMethod is MCP's. It is handled here, ahead of any queued notification.
const cancelMethod = "notifications/cancelled"

// A Conn is the serving end of one connection.
type Conn struct {
	methods map[string]Handler
	limit   int

	writing sync.Mutex // keeps lines whole
	out     io.Writer

	mu      sync.Mutex // guards cancels
	cancels map[string]context.CancelFunc

	dispatching      sync.Mutex // keeps work from being added once Serve waits for it
	pending          sync.WaitGroup
	lastNotification chan struct{} // closed when it has been handled
}

// NewConn returns a connection that writes to out.
func NewConn(out io.Writer, methods map[string]Handler) *Conn {
	return &Conn{methods: methods, limit: MaxMessageBytes, out: out, cancels: map[string]context.CancelFunc{}}
}

// Serve handles messages until in or ctx ends, and returns when all are answered.
// Ending ctx cancels the calls under way. A read of stdin cannot be interrupted,
// so it is left behind, and nothing that it gives is handled.
func (c *Conn) Serve(ctx context.Context, in io.Reader) error {
	defer c.pending.Wait()
	ended := make(chan error, 1)
	go func() { ended <- c.read(ctx, in) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		c.dispatching.Lock()
		defer c.dispatching.Unlock()
		return nil
	}
}

func (c *Conn) read(ctx context.Context, in io.Reader) error {
	lines := lineReader{bufio.NewReaderSize(in, readBufferBytes), c.limit}
	for {
		line, err := lines.next()
		switch {
		case errors.Is(err, errTooLong):
			c.reply(leadingID(line), nil, Errorf(CodeInvalidRequest,
				"the message is over the limit of %d MiB: send the content in smaller parts", c.limit>>20))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(line) > 0:
			c.dispatch(ctx, line)
		}
	}
}

func (c *Conn) dispatch(ctx context.Context, line []byte) {
	c.dispatching.Lock()
	defer c.dispatching.Unlock()
	m, failure := parse(line)
	switch {
	case ctx.Err() != nil:
	case failure != nil:
		c.reply(m.ID, nil, failure)
	case m.isResponse(): // nothing was asked
	case m.ID != nil:
		c.startRequest(ctx, m)
	case m.Method == cancelMethod:
		c.cancel(m.Params)
	case c.methods[m.Method] != nil:
		c.queueNotification(ctx, m)
	}
}

func (c *Conn) startRequest(ctx context.Context, m message) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	c.cancels[string(m.ID)] = cancel
	c.mu.Unlock()
	c.pending.Go(func() {
		defer cancel()
		result, err := c.handle(ctx, m)
		c.mu.Lock()
		delete(c.cancels, string(m.ID))
		c.mu.Unlock()
		// A cancelled call is answered too: the bridge must know when it has stopped.
		c.reply(m.ID, result, err)
	})
}

func (c *Conn) cancel(params json.RawMessage) {
	var target struct {
		RequestID json.RawMessage `json:"requestId"`
	}
	if fastjson.Unmarshal(params, &target) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[string(target.RequestID)]; cancel != nil {
		cancel()
	}
}

func (c *Conn) queueNotification(ctx context.Context, m message) {
	previous, done := c.lastNotification, make(chan struct{})
	c.lastNotification = done
	c.pending.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		if _, err := c.handle(ctx, m); err != nil {
			slog.Warn("notification failed", "method", m.Method, "error", err)
		}
	})
}

// handle runs the method and encodes its result; a panic fails only this call.
func (c *Conn) handle(ctx context.Context, m message) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic", "method", m.Method, "cause", cause, "stack", string(debug.Stack()))
			err = Errorf(CodeInternal, "%s hit a bug in dsh-safe-workbench (%v); other calls still work, "+
				"and `dsh-plugin doctor` names the log with the details", m.Method, cause)
		}
	}()
	handler := c.methods[m.Method]
	if handler == nil {
		return nil, Errorf(CodeNoSuchMethod, "there is no method %q", m.Method)
	}
	value, err := handler(ctx, m.Params)
	if err != nil {
		return nil, err
	}
	return Encode(value)
}

func (c *Conn) reply(id, result json.RawMessage, err error) {
	failure, known := errors.AsType[*Error](err)
	switch {
	case err == nil || known:
	case errors.Is(err, context.Canceled):
		failure = Errorf(CodeCancelled, "the call was cancelled")
	default:
		failure = Errorf(CodeInternal, "%v", err)
	}
	c.send(message{ID: id, Result: result, Error: failure})
}

// Notify sends a notification. It may be called concurrently, at any time.
func (c *Conn) Notify(method string, params any) {
	encoded, err := Encode(params)
	if err != nil {
		slog.Error("cannot encode a notification", "method", method, "error", err)
		return
	}
	c.send(message{Method: method, Params: encoded})
}

func (c *Conn) send(m message) {
	m.Version = "2.0"
	result := m.Result
	m.Result = nil
	line, err := Encode(m)
	if err == nil && result != nil {
		// Spliced in, as the encoder would scan a large result a second time.
		line = slices.Concat(line[:len(line)-1], []byte(`,"result":`), result, []byte("}"))
	}
	if err == nil {
		c.writing.Lock()
		defer c.writing.Unlock()
		_, err = c.out.Write(append(line, '\n'))
	}
	if err != nil {
		slog.Warn("cannot send a message", "error", err)
	}
}

// Encode returns value as one line of JSON, with <, > and & left as they are.
func Encode(value any) (json.RawMessage, error) {
	var line bytes.Buffer
	encoder := fastjson.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}
