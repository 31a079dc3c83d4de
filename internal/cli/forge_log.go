package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/pkg/forge"
)

func (c *cli) forgeLogCommand() *cobra.Command {
	var limit uint16
	cmd := command("log", "Print the latest pushes, decisions and changes, for all projects", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		entries, err := c.app.Forge.Service.Log(ctx, int(limit))
		if err != nil {
			return err
		}
		return c.print(entries, func(w io.Writer) {
			for _, e := range entries {
				printEntry(w, e)
			}
		})
	})
	cmd.Flags().Uint16Var(&limit, "limit", 100, "how many entries to print")
	return cmd
}

func printEntry(w io.Writer, e forge.Entry) {
	verdict := "deny"
	if e.Allowed {
		verdict = "allow"
	} else if e.Hold != "" {
		verdict = "held"
	}
	fmt.Fprintf(w, "%s  %-5s  %-9s  %-10s  %s  %s\n", e.Time, verdict, e.Layer, e.Action, e.Destination, e.Project)
	if e.Verdict == nil {
		return
	}
	var lines []string
	if e.Hold != "" {
		lines = e.Reasons()
	}
	for _, change := range e.Changes {
		lines = append(lines, change.Lines()...)
	}
	switch {
	case e.Hold == forge.HoldWaiting || e.Hold == forge.HoldDismissed:
		lines = append(lines, fmt.Sprint("To let it through once: dsh-plugin forge allow ", e.ID))
	case e.Hold == forge.HoldAllowed:
		lines = append(lines, fmt.Sprintf("Push %d is allowed, and passes when it is run again.", e.ID))
	case e.Hold == forge.HoldUsed:
		lines = append(lines, fmt.Sprintf("Push %d was allowed, and has been run again.", e.ID))
	case e.Detail != "":
		lines = append(lines, "Sent because "+e.Detail+".")
	}
	fmt.Fprintf(w, "    %s\n", strings.Join(lines, "\n    "))
}

func (c *cli) forgeAllow(ctx context.Context, args []string) error {
	id, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not the id of a held push: `dsh-plugin forge log` shows the ids", args[0])
	}
	held, err := c.app.Forge.Service.AllowPush(ctx, id)
	if err != nil {
		return err
	}
	return c.print(held, func(w io.Writer) { printEntry(w, held) })
}
