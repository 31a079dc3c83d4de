package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/pkg/notify"
)

func (c *cli) notifyCommands() []*cobra.Command {
	return []*cobra.Command{group("notify", "Check the notifications",
		c.userOnly(command("test", "Try the desktop, the sound and the webhook", cobra.NoArgs, c.notifyTest)),
		command("last", "Show the last webhook delivery", cobra.NoArgs, c.notifyLast),
	)}
}

func (c *cli) notifyTest(ctx context.Context, _ []string) error {
	trials, err := c.app.Notify.Test(ctx)
	if err != nil {
		return err
	}
	err = c.print(trials, func(w io.Writer) {
		for _, trial := range trials {
			fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("%-8s %-12s %s", trial.Channel, trial.Verdict, trial.Detail)))
		}
	})
	some := func(verdict notify.Verdict) bool {
		return slices.ContainsFunc(trials, func(trial notify.Trial) bool { return trial.Verdict == verdict })
	}
	switch {
	case err != nil:
		return err
	case some(notify.Broken):
		return errReported
	case !some(notify.Sent):
		return errors.New("no channel can reach you: switch one on, or set notify.webhookUrl")
	}
	return nil
}

func (c *cli) notifyLast(ctx context.Context, _ []string) error {
	last, err := c.app.Notify.LastDelivery(ctx)
	if err != nil {
		return err
	}
	return c.print(last, func(w io.Writer) {
		if last == nil {
			fmt.Fprintln(w, "No webhook has been sent.")
			return
		}
		fmt.Fprintf(w, "%s  %s: %s\n%s (attempts: %d)\n", last.Created.Format(time.DateTime),
			last.Payload.Title, last.Payload.Message, last.State, last.Attempts)
		if last.Detail != "" {
			fmt.Fprintln(w, last.Detail)
		}
		if last.State == notify.Waiting {
			fmt.Fprintln(w, "next attempt from", last.NextAttempt.Format(time.DateTime), "while dsh runs")
		}
	})
}
