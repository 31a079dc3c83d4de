package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"
)

func (c *cli) reviewDiff() *cobra.Command {
	q, colour := c.reviewQuery(), "auto"
	cmd := command("diff [PATH…]", "Show the pending changes; piped, as a patch for git apply", cobra.ArbitraryArgs,
		func(ctx context.Context, paths []string) error {
			if colour != "auto" && colour != "always" && colour != "never" {
				return fmt.Errorf("--color takes auto, always or never, not %q", colour)
			}
			q.Dir, q.Paths = c.workspace, paths
			forPeople := isTerminal(c.stdout) || c.chatSession != ""
			patches, err := c.app.Review.Diff(ctx, q, !forPeople)
			if err != nil {
				return err
			}
			return c.print(patches, func(io.Writer) {
				var texts []string
				for _, patch := range patches {
					texts = append(texts, patch.Text)
				}
				c.showPatch(strings.Join(texts, ""), colour == "always" || colour == "auto" && isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "")
			})
		})
	queryFlags(cmd.Flags(), &q)
	cmd.Flags().StringVar(&colour, "color", colour, "auto, always or never")
	return cmd
}

func (c *cli) showPatch(text string, coloured bool) {
	if coloured || isTerminal(c.stdout) {
		text = printable(text)
	}
	if coloured {
		text = colourPatch(text)
	}
	if !isTerminal(c.stdout) || !c.page(text) {
		_, _ = io.WriteString(c.stdout, text) // a closed pipe is no failure
	}
}

// page shows text in the user's pager, and reports whether there is one.
func (c *cli) page(text string) bool {
	words, err := shell.Fields(cmp.Or(os.Getenv("PAGER"), "less"), nil)
	if err != nil || len(words) == 0 {
		return false
	}
	pager := exec.Command(words[0], words[1:]...)
	pager.Stdin, pager.Stdout, pager.Stderr = strings.NewReader(text), c.stdout, c.stderr
	pager.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FX")+" -R")
	if pager.Start() != nil {
		return false
	}
	_ = pager.Wait() // quitting early is no failure
	return true
}

var lineColours = map[byte]string{'+': "32", '-': "31", '@': "36", '#': "33"}

func colourPatch(text string) string {
	var out strings.Builder
	inHeader := false
	for line := range strings.Lines(text) {
		inHeader = strings.HasPrefix(line, "diff ") || inHeader && line[0] != '@' && line[0] != '#'
		colour := lineColours[line[0]]
		if inHeader {
			colour = "1"
		}
		if colour != "" {
			line = "\x1b[" + colour + "m" + strings.TrimSuffix(line, "\n") + "\x1b[m\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// printable keeps what an agent wrote from driving the terminal, or hiding itself there.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
