// Package deciding works out what an accept, a reject or an undo does to each
// path, and which paths must be left alone. The transaction package then makes those moves.
package deciding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/ledger/blobs"
	"dsh-safe-workbench/pkg/review/reading"
	"dsh-safe-workbench/pkg/review/transaction"
	"dsh-safe-workbench/pkg/rewrite"
)

// A Decision is a verdict on the changes that its Query selects.
type Decision struct {
	reading.Query
	Verdict ledger.Verdict

	// IDs narrows it to these changes and hunks, as a listing with the same
	// Session and Turn gave them. If one has changed since, nothing is done.
	IDs []string

	Reason    string // for the model
	Uncertain bool   // reject uncertain changes too, though they are not named
	Force     bool   // reject despite overlap, taking the later edits with it
}

// An Outcome is what a decision or an undo did, file by file.
type Outcome struct {
	Verdict ledger.Verdict `json:"verdict"` // that was given, or undone
	Done    []string       `json:"done"`
	Left    []Left         `json:"left"`
}

// NoOutcome is that of a decision that did nothing.
func NoOutcome(verdict ledger.Verdict) Outcome {
	return Outcome{Verdict: verdict, Done: []string{}, Left: []Left{}}
}

// A Left is a file that stays as it was.
type Left struct {
	Path    string `json:"path"`
	Cause   Cause  `json:"cause"`
	Message string `json:"message"`

	// Location names the file to a Query from any folder.
	Location string `json:"-"`
}

// A Cause is why a file was left.
type Cause string

// The causes.
const (
	CauseUncertain    Cause = "uncertain"
	CauseOverlap      Cause = "overlap" // or anything else that Force overrides
	CauseUnrestorable Cause = "unrestorable"
	CauseFailed       Cause = "failed"
)

// A Decider decides in one workspace, for one operation.
type Decider struct {
	Reader reading.Reader
	Writer transaction.Writer
}

// Decide accepts or rejects changes. Each file is either done or left, whole.
func (d Decider) Decide(ctx context.Context, decision Decision) (Outcome, error) {
	remote, err := d.selectedRemote(ctx, decision.Query)
	if err != nil {
		return NoOutcome(decision.Verdict), err
	}
	var p *planner
	outcome, err := d.apply(ctx, decision.Verdict, remote, func(hosts hostFiles, bytes *blobs.Batch) (_ ledger.Decision, _ []*transaction.Move, err error) {
		if p, err = d.newPlanner(ctx, decision, hosts, bytes); err != nil {
			return ledger.Decision{}, nil, err
		}
		moves, err := p.plan(ctx)
		return p.stored, moves, err
	})
	if err == nil {
		outcome.Left = append(outcome.Left, p.left...)
		sortLeft(outcome.Left)
	}
	return outcome, err
}

// WithoutWorkspace is Decide for a folder in which no agent has worked.
func WithoutWorkspace(decision Decision) (Outcome, error) {
	return NoOutcome(decision.Verdict), checkFound(decision, nil, 0)
}

// apply asks the hosts of the remote paths first, so that the workspace is never locked while one is silent.
func (d Decider) apply(ctx context.Context, verdict ledger.Verdict, remote []string,
	plan func(hostFiles, *blobs.Batch) (ledger.Decision, []*transaction.Move, error),
) (Outcome, error) {
	var moves []*transaction.Move
	run := func() error {
		hosts, err := d.askHosts(ctx, remote, verdict == ledger.Reject)
		if err == nil {
			moves, err = d.Writer.Apply(ctx, func(bytes *blobs.Batch) (ledger.Decision, []*transaction.Move, error) { return plan(hosts, bytes) })
		}
		return err
	}
	var err error
	if len(remote) > 0 {
		err = d.Writer.WithHosts(ctx, run)
	} else {
		err = run()
	}
	if err != nil {
		return NoOutcome(verdict), err
	}
	return d.outcome(verdict, moves), nil
}

func (d Decider) outcome(verdict ledger.Verdict, moves []*transaction.Move) Outcome {
	outcome, w := NoOutcome(verdict), d.Reader.Workspace
	for _, m := range moves {
		switch {
		case m.Folder:
		case m.Failure == nil:
			outcome.Done = append(outcome.Done, w.Display(m.Path))
		case errors.As(m.Failure, new(overlapError)):
			outcome.Left = append(outcome.Left, leave(w, m.Path, CauseOverlap, m.Failure.Error()))
		case errors.Is(m.Failure, rewrite.ErrPartial):
			left := leave(w, m.Path, CauseFailed, "")
			left.Message = fmt.Sprintf("%s: %v; `dsh-plugin review log` leads to the earlier bytes", left.Path, m.Failure)
			outcome.Left = append(outcome.Left, left)
		default:
			outcome.Left = append(outcome.Left, leave(w, m.Path, CauseFailed, d.Writer.Explain(m.Failure)))
		}
	}
	slices.Sort(outcome.Done)
	sortLeft(outcome.Left)
	return outcome
}

func sortLeft(left []Left) {
	slices.SortFunc(left, func(a, b Left) int { return cmp.Compare(a.Path, b.Path) })
}

func leave(w *ledger.Workspace, path string, cause Cause, why string) Left {
	return Left{Path: w.Display(path), Cause: cause, Message: w.Display(path) + " is unchanged: " + why, Location: path}
}

// An overlapError reports the lines at which edits collide with a move.
type overlapError struct{ places string }

func (e overlapError) Error() string {
	return fmt.Sprintf("later edits overlap it at %s. Take those back first", e.places)
}

// moveTo returns the move to what h's weaves hold now, and adds the bytes of both ends to batch.
func moveTo(ctx context.Context, h *reading.FileHistory, verdict ledger.Verdict, notes []ledger.Note, batch *blobs.Batch) (*transaction.Move, error) {
	stored, err := h.Stored(ctx, batch)
	m := &transaction.Move{Move: ledger.Move{History: stored, Before: h.Current, Folder: h.OnlyFolder() && notes == nil, Notes: notes}}
	if err != nil || verdict != ledger.Reject {
		return m, err
	}
	result, data, isText, ok := h.Result()
	if !ok {
		m.Failure = overlapError{wholeFile}
		return m, nil
	}
	if m.Current = result; isText {
		err = batch.Add(ctx, result, data)
	}
	return m, err
}
