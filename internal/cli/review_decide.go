package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/pkg/review"
)

// An outcome names this many files before it only counts them.
const maxNamedFiles = 20

func (c *cli) reviewDecide(verdict review.Verdict, short string) *cobra.Command {
	d, all := review.Decision{Query: c.reviewQuery(), Verdict: verdict}, false
	cmd := command(string(verdict)+" (PATH… | --all)", short, func(cmd *cobra.Command, paths []string) error {
		// A script's unset variable must not widen the decision.
		if given := cmd.Flags().Changed; given("hunk") && len(d.IDs) == 0 || given("session") && d.Session == "" ||
			given("turn") && d.Turn < 1 || slices.Contains(paths, "") {
			return errors.New("an empty path, hunk, session or turn selects nothing")
		}
		if all && len(paths) > 0 || !all && len(paths)+len(d.IDs) == 0 && d.Turn == 0 {
			return errors.New("give either paths or --all")
		}
		return nil
	}, func(ctx context.Context, paths []string) error {
		d.Paths = paths
		return c.decide(ctx, d)
	})
	flags := cmd.Flags()
	queryFlags(flags, &d.Query)
	flags.BoolVar(&all, "all", false, "every pending change")
	flags.StringSliceVar(&d.IDs, "hunk", nil, "only the hunk or change with this `ID`, if it is still as listed")
	if verdict == review.Reject {
		flags.StringVar(&d.Reason, "reason", "", "tell the model why")
		flags.BoolVar(&d.Uncertain, "uncertain", false, "also the changes that may be your own")
		flags.BoolVar(&d.Force, "force", false, "also where later edits overlap, taking those with it")
	}
	return cmd
}

func (c *cli) decide(ctx context.Context, d review.Decision) error {
	outcome, err := c.app.Review.Decide(ctx, d)
	if err != nil {
		return err
	}
	if err := c.printOutcome(outcome, strings.ToUpper(string(d.Verdict[:1]))+string(d.Verdict[1:])+"ed"); err != nil {
		return err
	}
	if len(outcome.Left) == 0 || c.json {
		return nil
	}
	if !isTerminal(c.stdin) || !isTerminal(c.stdout) {
		fmt.Fprintln(c.stdout, "To reject those too, repeat the command with --uncertain.")
		return nil
	}
	fmt.Fprint(c.stdout, "Reject those too? [y/N] ")
	if answer, _ := bufio.NewReader(c.stdin).ReadString('\n'); !strings.HasPrefix(strings.ToLower(answer), "y") {
		return nil
	}
	d.Paths, d.IDs = nil, nil
	for _, left := range outcome.Left {
		d.Paths = append(d.Paths, left.Location)
	}
	return c.decide(ctx, d)
}

// printOutcome fails if a file was left for any cause but doubt about its author.
func (c *cli) printOutcome(outcome review.Outcome, verb string) error {
	refused := slices.DeleteFunc(slices.Clone(outcome.Left), func(l review.Left) bool { return l.Cause == review.CauseUncertain })
	err := c.print(outcome, func(w io.Writer) {
		if len(outcome.Done)+len(outcome.Left) == 0 {
			fmt.Fprintln(w, "No file was concerned.")
		}
		for _, path := range outcome.Done[:min(len(outcome.Done), maxNamedFiles)] {
			fmt.Fprintln(w, verb, printable(path))
		}
		if more := len(outcome.Done) - maxNamedFiles; more > 0 {
			fmt.Fprintf(w, "%s %d more files\n", verb, more)
		}
		for _, left := range outcome.Left {
			if left.Cause == review.CauseUncertain {
				fmt.Fprintf(w, "Left %s: it is uncertain whether the agent or you changed it\n", printable(left.Path))
			}
		}
	})
	for _, left := range refused {
		fmt.Fprintln(c.stderr, printable(left.Message))
		err = errReported
	}
	if slices.ContainsFunc(refused, func(l review.Left) bool { return l.Cause == review.CauseOverlap }) {
		fmt.Fprintln(c.stderr, "See --hunk and --force of `review reject`, and --skip of `review undo`.")
	}
	return err
}

func (c *cli) reviewUndo() *cobra.Command {
	var skip bool
	cmd := command("undo", "Undo the latest accept or reject; repeat to go further back", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		undo := c.app.Review.Undo
		if skip {
			undo = c.app.Review.SkipUndo
		}
		outcome, err := undo(ctx, c.workspace)
		if err != nil {
			return err
		}
		if skip {
			return c.print(outcome, func(w io.Writer) { fmt.Fprintf(w, "The latest %s is final now.\n", outcome.Verdict) })
		}
		return c.printOutcome(outcome, fmt.Sprintf("Undid the %s of", outcome.Verdict))
	})
	cmd.Flags().BoolVar(&skip, "skip", false, "keep the latest decision for good, to reach the one before it")
	return cmd
}
