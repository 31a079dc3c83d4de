// Package guard works out what a tool call can do, and runs each feature's
// guard around it. It is the one place that knows dsh's own tools.
package guard

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"

	"dsh-safe-workbench/pkg/session"
	"dsh-safe-workbench/pkg/shell"
	"dsh-safe-workbench/pkg/tools"
)

// A Reach says what a call can change.
type Reach int

// The reaches. The zero value assumes the worst.
const (
	Opaque    Reach = iota // anything
	Named                  // the file at Call.Path
	Journaled              // files whose changes the tool records itself
	Elsewhere              // anything on another machine, where no guard can look
	Passive                // nothing: it reads, asks or delegates
)

// A Dialect is the language of a command line.
type Dialect string

// The dialects.
const (
	Bash       Dialect = "bash"
	PowerShell Dialect = "pwsh"
	Terminal   Dialect = "terminal" // keystrokes for a program that we do not know
)

// A Command is a command line that a call will run.
type Command struct {
	Text       string
	Dialect    Dialect
	Dir        string // where it starts, or where a persistent shell once started
	Persistent bool   // earlier calls may have changed the directory and variables
	Background bool   // it outlives the call, as a job
}

// A Call is one use of a tool, the host's or ours.
type Call struct {
	ID        string          `json:"id"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`

	// Parameters names the arguments that the tool takes, if the host says.
	// They tell a persistent shell from the one-shot shell of the same name.
	Parameters []string `json:"parameters"`

	// The rest is filled in by Pipeline.Describe.
	Session session.Session `json:"-"`
	Reach   Reach           `json:"-"`
	Path    string          `json:"-"` // absolute
	Command *Command        `json:"-"` // nil if it carries none
	Patched []string        `json:"-"` // the files that an opaque call's patch names, absolute
}

// passiveHostTools are dsh's tools that only read, ask, delegate or change the
// session's folder. What a delegate does comes back through the guards as calls
// of its own. Any other tool may change files: making a worktree does.
var passiveHostTools = []string{
	"read", "read_image", "glob", "grep", "lsp", "skill", "web_fetch", "web_search", "present",
	"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "plugin_market",
	"working_directory", "exit_worktree",
	"ask_user_question", "exit_plan_mode", "todo_write", "report", "create_goal", "get_goal", "update_goal",
	"schedule_create", "schedule_delete", "schedule_edit", "schedule_list", "schedule_update", "schedule_view",
	"session_event_read", "session_event_search", "session_event_trace", "session_search", "session_trace",
	"list_session", "list_workspace", "session_send_message",
	"im_history", "im_members", "im_read", "im_read_image",
	"cordis_inspect", "cordis_inspect_list", "cordis_inspect_query", "cordis_inspect_self",
	"job_kill", "job_list", "job_output", "terminal_list", "terminal_read", "user_terminal_list", "user_terminal_read",
	"subagent", "subagent_fork", "list_subagent_models", "ralph", "send_message", "interrupt_agent", "list_agents",
	"followup_task", "spawn_teammate", "wait_agent",
	"team_task_create", "team_task_get", "team_task_list", "team_task_update",
}

// A Pattern matches a tool's calls: all, or those with one argument's value.
type Pattern struct {
	Tool     string `json:"tool"`
	Argument string `json:"argument,omitempty"`
	Equals   string `json:"equals,omitempty"`
}

var editorView = Pattern{Tool: "str_replace_editor", Argument: "command", Equals: "view"}

// PassiveCalls lists the calls that may run while the guards cannot answer.
func (p *Pipeline) PassiveCalls() []Pattern {
	patterns := []Pattern{editorView}
	for _, name := range passiveHostTools {
		patterns = append(patterns, Pattern{Tool: name})
	}
	for _, tool := range p.Tools {
		if tool.Effect == tools.Read {
			patterns = append(patterns, Pattern{Tool: tool.Name})
		}
	}
	return patterns
}

// Describe works out what call can do when s makes it.
func (p *Pipeline) Describe(s session.Session, call *Call) {
	call.Session = s
	own := p.Tools.Lookup(call.Tool)
	switch {
	case own != nil && own.Effect == tools.Write:
		call.Reach = Journaled
	case own != nil && own.Effect == tools.Read, slices.Contains(passiveHostTools, call.Tool):
		call.Reach = Passive
	default:
		call.readArguments()
		if s.Remote && call.Reach != Passive {
			call.Reach, call.Path, call.Command = Elsewhere, "", nil
		}
	}
}

func (c *Call) readArguments() {
	// A map, because a struct would also take "Command" for "command", and dsh
	// does not. Arguments that are no object leave the call opaque.
	var args map[string]json.RawMessage
	_ = fastjson.Unmarshal(c.Arguments, &args)
	text := func(name string) (value string) {
		_ = json.Unmarshal(args[name], &value)
		return value
	}
	switch c.Tool {
	case "write", "edit":
		c.name(text("file_path"))
	case editorView.Tool:
		if text(editorView.Argument) == editorView.Equals {
			c.Reach = Passive
		} else {
			c.name(text("path"))
		}
	case "apply_patch":
		for _, header := range patchHeader().FindAllStringSubmatch(text("input"), -1) {
			if path := c.resolve(header[1]); path != "" && !slices.Contains(c.Patched, path) {
				c.Patched = append(c.Patched, path)
			}
		}
	case "bash", "pwsh":
		c.Command = &Command{
			Text:       text("command"),
			Dialect:    Dialect(c.Tool),
			Dir:        shell.ThisMachine().Workdir(c.Session.CurrentDir(), text("workdir")),
			Persistent: len(c.Parameters) > 0 && !slices.Contains(c.Parameters, "workdir"),
			Background: string(args["run_in_background"]) == "true",
		}
	case "terminal_send":
		c.Command = &Command{
			Text:       text("text"),
			Dialect:    Terminal,
			Dir:        c.Session.CurrentDir(),
			Persistent: true,
			Background: string(args["run_in_background"]) == "true",
		}
	}
}

var patchHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.*\S)`)
})

func (c *Call) name(path string) {
	if c.Path = c.resolve(path); c.Path != "" {
		c.Reach = Named
	}
}

// resolve reads path as dsh does, with Node's path.resolve. It returns "" if that cannot be known.
func (c *Call) resolve(path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case path == "", filepath.VolumeName(path) != "": // "D:name" depends on dsh's own folder
		return ""
	case os.IsPathSeparator(path[0]): // on Windows, the root of the current drive
		return filepath.Clean(filepath.VolumeName(c.Session.CurrentDir()) + path)
	}
	return filepath.Join(c.Session.CurrentDir(), path)
}
