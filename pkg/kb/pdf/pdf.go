// Package pdf extracts the text of PDF files with PDFium, compiled to
// WebAssembly. It runs in a child process, so that its memory is given back
// and a file that hangs or crashes it costs only that file.
package pdf

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"dsh-safe-workbench/pkg/kb/chunk"
	"dsh-safe-workbench/pkg/kb/extract"
)

// timeLimit is for one file, and covers compiling PDFium on a slow machine.
const timeLimit = 5 * time.Minute

// ErrUnavailable is wrapped by failures that are not the file's fault, so it is worth trying again.
var ErrUnavailable = errors.New("the PDF reader did not run")

type request struct {
	Data     []byte
	CacheDir string
	Workers  int
}

type response struct{ Title, Text, Problem string }

// A Reader starts its child on first use. Concurrent reads take turns.
type Reader struct {
	Command  func() []string // gives a command line that runs Serve on its standard input and output
	CacheDir string
	Workers  int // the cores that one file may use

	mu    sync.Mutex // guards child
	child *child
}

type child struct {
	process   *exec.Cmd
	requests  *gob.Encoder
	responses *gob.Decoder
}

// Read returns the text of a PDF file, page by page.
func (r *Reader) Read(ctx context.Context, data []byte) (extract.Document, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.child == nil {
		started, err := start(ctx, r.Command())
		if err != nil {
			return extract.Document{}, fmt.Errorf("%w (%w)", ErrUnavailable, err)
		}
		r.child = started
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	answer, err := r.child.ask(limited, request{data, r.CacheDir, r.Workers})
	if err != nil {
		r.stop()
	}
	switch {
	case ctx.Err() != nil:
		return extract.Document{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		return extract.Document{}, fmt.Errorf("reading it took more than %v: split it", timeLimit)
	case err != nil:
		return extract.Document{}, fmt.Errorf("%w to the end (%w)", ErrUnavailable, err)
	case answer.Problem != "":
		return extract.Document{}, errors.New(answer.Problem)
	}
	return extract.NewDocument(answer.Title, answer.Text, chunk.Paged)
}

// Close ends the child, if there is one.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *Reader) stop() {
	if r.child != nil {
		// It keeps no state, and may have ended already.
		_ = r.child.process.Process.Kill()
		_ = r.child.process.Wait()
		r.child = nil
	}
}

func start(ctx context.Context, command []string) (*child, error) {
	if len(command) == 0 {
		return nil, errors.New("its executable is unknown")
	}
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &child{process, gob.NewEncoder(in), gob.NewDecoder(out)}, process.Start()
}

func (c *child) ask(ctx context.Context, question request) (answer response, err error) {
	defer context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })()
	if err = c.requests.Encode(question); err == nil {
		err = c.responses.Decode(&answer)
	}
	return answer, err
}
