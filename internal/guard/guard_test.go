package guard

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"testing"

	"dsh-safe-workbench/pkg/session"
	"dsh-safe-workbench/pkg/tools"
)

func TestDescribe(t *testing.T) {
	root := t.TempDir()
	in := func(path string) string { return filepath.Join(root, path) }
	pipeline := Pipeline{Tools: tools.Registry{
		{Spec: tools.Spec{Name: "look", Effect: tools.Read}},
		{Spec: tools.Spec{Name: "put", Effect: tools.Write}},
		{Spec: tools.Spec{Name: "bash", Effect: tools.Execute}},
	}}
	for _, c := range []struct {
		tool, arguments string
		parameters      []string
		want            Call
	}{
		{"read", `{"file_path":"a"}`, nil, Call{Reach: Passive}},
		{"subagent", `{}`, nil, Call{Reach: Passive}},
		{"look", `{}`, nil, Call{Reach: Passive}},
		{"put", `{}`, nil, Call{Reach: Journaled}},
		{"mcp__fs__move", `{"file_path":"a"}`, nil, Call{Reach: Opaque}},
		{"write", `{"file_path":"x/../文 件"}`, nil, Call{Reach: Named, Path: in("文 件")}},
		{"edit", `{"file_path":"/etc/a"}`, nil, Call{Reach: Named, Path: filepath.Clean(filepath.VolumeName(root) + "/etc/a")}},
		{"write", `"{broken"`, nil, Call{Reach: Opaque}},
		{"str_replace_editor", `{"command":"view","path":"a"}`, nil, Call{Reach: Passive}},
		{"str_replace_editor", `{"command":"insert","path":"a"}`, nil, Call{Reach: Named, Path: in("a")}},
		{"bash", `{"command":"make","Command":"ls","workdir":"sub","run_in_background":true}`, nil,
			Call{Command: &Command{Text: "make", Dialect: Bash, Dir: in("sub"), Background: true}}},
		{"pwsh", `{"command":"ls"}`, []string{"command"},
			Call{Command: &Command{Text: "ls", Dialect: PowerShell, Dir: root, Persistent: true}}},
		{"terminal_send", `{"text":"ls"}`, nil,
			Call{Command: &Command{Text: "ls", Dialect: Terminal, Dir: root, Persistent: true}}},
	} {
		call := Call{Tool: c.tool, Arguments: json.RawMessage(c.arguments), Parameters: c.parameters}
		pipeline.Describe(session.Session{Workspace: root}, &call)
		if got := (Call{Reach: call.Reach, Path: call.Path, Command: call.Command}); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %s: got %+v %+v", c.tool, c.arguments, got, got.Command)
		}
	}
}

func TestCallsStartWhereTheSessionNowIs(t *testing.T) {
	root, sub := t.TempDir(), t.TempDir()
	describe := func(s session.Session, tool, arguments string) Call {
		call := Call{Tool: tool, Arguments: json.RawMessage(arguments)}
		s.Workspace = root
		(&Pipeline{}).Describe(s, &call)
		return call
	}
	for dir, want := range map[string]string{"": root, sub: sub, filepath.Join(sub, "deleted"): root} {
		write, command := describe(session.Session{Dir: dir}, "write", `{"file_path":"a"}`), describe(session.Session{Dir: dir}, "bash", `{"workdir":"b"}`)
		if write.Path != filepath.Join(want, "a") || command.Command.Dir != filepath.Join(want, "b") {
			t.Errorf("in %q: got %s and %s", dir, write.Path, command.Command.Dir)
		}
	}
	if call := describe(session.Session{Remote: true}, "write", `{"file_path":"a"}`); call.Reach != Elsewhere || call.Path != "" {
		t.Errorf("a file on another machine is taken for ours: %+v", call)
	}
}

func TestStartedJob(t *testing.T) {
	const promoted = `[still running after 5ms; moved to background job bash-9]`
	for _, c := range []struct {
		background bool
		result, id string
		started    bool
	}{
		{true, `{"content":[{"text":"started background job bash-1"}]}`, "bash-1", true},
		{true, `{"value":{"kind":"background","jobId":"bash-0123456789abcdef"}}`, "bash-0123456789abcdef", true},
		{true, `null`, "", true},
		{true, `{"isError":true,"content":[{"text":"background job limit"}]}`, "", false},
		{false, `{"value":{"kind":"promoted","jobId":"bash-2"}}`, "bash-2", true},
		{false, `{"value":{"data":{"jobId":"bash-3"}}}`, "bash-3", true},
		{false, `{"content":[{"text":"` + promoted + `"}],"value":{"stdout":{"text":"` + promoted + `"}}}`, "", false},
	} {
		call := Call{Command: &Command{Background: c.background}}
		if id, started := call.StartedJob(json.RawMessage(c.result)); id != c.id || started != c.started {
			t.Errorf("%s: got %q, %v", c.result, id, started)
		}
	}
}

func TestResultIsStillReplacedWhenAnotherGuardFails(t *testing.T) {
	diskFull := errors.New("disk full")
	pipeline := Pipeline{Guards: []Guard{
		{Finish: func(context.Context, *Call, json.RawMessage) (json.RawMessage, error) { return nil, diskFull }},
		{Finish: func(ctx context.Context, _ *Call, _ json.RawMessage) (json.RawMessage, error) {
			return json.RawMessage(`"masked"`), ctx.Err()
		}},
	}}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := pipeline.Finish(ctx, &Call{}, json.RawMessage(`"secret"`))
	if string(result) != `"masked"` || !errors.Is(err, diskFull) || errors.Is(err, context.Canceled) {
		t.Errorf("got %s, %v", result, err)
	}
}

func TestDenialFinishesOnlyTheGuardsThatBegan(t *testing.T) {
	var finished []string
	guard := func(name string, verdict error) Guard {
		return Guard{
			Begin: func(context.Context, *Call) error { return verdict },
			Finish: func(context.Context, *Call, json.RawMessage) (json.RawMessage, error) {
				finished = append(finished, name)
				return nil, nil
			},
		}
	}
	denial := errors.New("no")
	pipeline := Pipeline{Guards: []Guard{guard("a", nil), guard("b", denial), guard("c", nil)}}
	if err := pipeline.Begin(t.Context(), &Call{}); !errors.Is(err, denial) || !reflect.DeepEqual(finished, []string{"a"}) {
		t.Errorf("got %v, finished %v", err, finished)
	}
}
