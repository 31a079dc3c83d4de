package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"dsh-safe-workbench/pkg/session"
)

// maxSlashBytes keeps a large diff from swamping the conversation.
const maxSlashBytes = 100 << 10

type slashParams struct {
	Session session.Session `json:"session"`
	Input   string          `json:"input"`
}

type slashReply struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// slashReview is dsh's /review: `dsh-plugin review` for the session in which it is typed.
func (c *cli) slashReview(ctx context.Context, p slashParams) (slashReply, error) {
	var output strings.Builder
	chat := &cli{
		app: c.app, workspace: p.Session.Workspace, chatSession: p.Session.Owner(),
		stdin: strings.NewReader(""), stdout: &output, stderr: &output,
	}
	args := splitWords(p.Input)
	if len(args) == 0 {
		args = []string{"list"}
	}
	reply := slashReply{Kind: "success"}
	if err := chat.execute(ctx, append([]string{"review"}, args...)); err != nil {
		if reply.Kind = "error"; !errors.Is(err, errReported) {
			fmt.Fprintln(&output, err)
		}
	}
	reply.Text = cmp.Or(strings.TrimRight(output.String(), "\n"), "No pending changes.")
	if len(reply.Text) > maxSlashBytes {
		reply.Text = strings.ToValidUTF8(reply.Text[:maxSlashBytes], "") + "\n… (cut short: name a path to see less)"
	}
	return reply, nil
}

// splitWords knows quotes and nothing else, so that Windows paths keep their backslashes.
func splitWords(input string) (words []string) {
	for _, match := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|“([^”]*)”|([^\s\x{3000}]+)`).FindAllStringSubmatch(input, -1) {
		words = append(words, strings.Join(match[1:], ""))
	}
	return words
}
