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
		d.Dir, d.Paths = c.workspace, paths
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

// decide fails if it leaves anything that was selected. On a terminal, one question covers all the uncertain changes.
func (c *cli) decide(ctx context.Context, d review.Decision) error {
	outcome, err := c.app.Review.Decide(ctx, d)
	if err != nil {
		return err
	}
	failure := c.printOutcome(outcome, strings.ToUpper(string(d.Verdict[:1]))+string(d.Verdict[1:])+"ed")
	uncertain := leftFor(outcome, review.CauseUncertain)
	if len(uncertain) == 0 || c.json {
		return failure
	}
	if !isTerminal(c.stdin) || !isTerminal(c.stdout) {
		fmt.Fprintln(c.stdout, "To reject those too, repeat the command with --uncertain.")
		return failure
	}
	fmt.Fprint(c.stdout, "Reject those too? [y/N] ")
	if answer, _ := bufio.NewReader(c.stdin).ReadString('\n'); !strings.HasPrefix(strings.ToLower(answer), "y") {
		return failure
	}
	d.Paths, d.IDs = nil, nil
	for _, left := range uncertain {
		d.Paths = append(d.Paths, left.Location)
	}
	if err := c.decide(ctx, d); err != nil || len(uncertain) == len(outcome.Left) {
		return err
	}
	return failure
}

func leftFor(outcome review.Outcome, cause review.Cause) []review.Left {
	return slices.DeleteFunc(slices.Clone(outcome.Left), func(l review.Left) bool { return l.Cause != cause })
}

// printOutcome fails if a file was left.
func (c *cli) printOutcome(outcome review.Outcome, verb string) error {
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
		uncertain := leftFor(outcome, review.CauseUncertain)
		for _, left := range uncertain[:min(len(uncertain), maxNamedFiles)] {
			fmt.Fprintf(w, "Left %s: it is uncertain whether the agent or you changed it\n", printable(left.Path))
		}
		if more := len(uncertain) - maxNamedFiles; more > 0 {
			fmt.Fprintf(w, "Left %d more uncertain files, which `review list` names\n", more)
		}
	})
	for _, left := range outcome.Left {
		if err = errReported; left.Cause != review.CauseUncertain {
			fmt.Fprintln(c.stderr, printable(left.Message))
		}
	}
	if len(leftFor(outcome, review.CauseOverlap)) > 0 {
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
