package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"

	"dsh-safe-workbench/bench/measure"
)

type object = map[string]any

// A plugin is the server, with a client that leaves its replies undecoded.
type plugin struct {
	cmd     *exec.Cmd
	input   io.WriteCloser
	replies *bufio.Reader
}

func startPlugin(cmd *exec.Cmd) *plugin {
	p := &plugin{cmd, measure.Must(cmd.StdinPipe()), bufio.NewReaderSize(measure.Must(cmd.StdoutPipe()), 1<<20)}
	measure.Check(cmd.Start())
	return p
}

// call fails unless the reply has all that is wanted.
func (p *plugin) call(tool string, args object, wanted ...string) {
	request := object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": tool, "arguments": args}}
	measure.Check(json.NewEncoder(p.input).Encode(request))
	// Only a call that succeeded has a value.
	reply := measure.Must(p.replies.ReadSlice('\n'))
	for _, text := range append(wanted, `"structuredContent":{`) {
		if !bytes.Contains(reply, []byte(text)) {
			measure.Check(fmt.Errorf("%s gave no %s: %.2000s", tool, text, reply))
		}
	}
}

func (p *plugin) stop() {
	measure.Check(p.input.Close())
	measure.Check(p.cmd.Wait())
}
