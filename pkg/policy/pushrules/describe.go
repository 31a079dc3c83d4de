package pushrules

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dsh-safe-workbench/pkg/gitrepo"
)

// How much of a held push is spelt out.
const (
	describedRefs    = 20
	describedCommits = 10
	maxTextLength    = 200
)

// describe adds what a person needs to decide on a held push. It stays held without that, so errors end here.
func (p *Push) describe(ctx context.Context, verdict *Verdict) {
	breaksRule := map[string]bool{}
	for i, violation := range verdict.Violations {
		breaksRule[violation.Ref] = true
		verdict.Violations[i].File = p.printable(violation.File)
	}
	// The refs that break a rule come first.
	first := slices.DeleteFunc(slices.Clone(verdict.Changes), func(c Change) bool { return !breaksRule[c.Ref] })
	verdict.Changes = slices.Concat(first, slices.DeleteFunc(verdict.Changes, func(c Change) bool { return breaksRule[c.Ref] }))
	estimates, _ := p.estimates(ctx)
	for i := range min(len(verdict.Changes), describedRefs) {
		change := &verdict.Changes[i]
		if change.Old != "" && strings.HasPrefix(change.Ref, tagPrefix) {
			continue // what is lost is the tag, not its commits
		}
		incoming := newIDs([]Update{change.Update})
		onRemote := append(p.knownTips(), flatten(estimates)...)
		if p.has(change.Old) {
			onRemote = []string{change.Old}
			change.Discards = p.commits(ctx, gitrepo.Range{From: onRemote, Not: incoming})
		}
		change.Adds = p.commits(ctx, gitrepo.Range{From: incoming, Not: onRemote})
	}
}

func (p *Push) commits(ctx context.Context, r gitrepo.Range) *Commits {
	newest, total, err := p.Local.Describe(ctx, r, describedCommits)
	if err != nil {
		return nil
	}
	for i := range newest {
		newest[i].Subject = p.printable(newest[i].Subject)
	}
	return &Commits{append([]gitrepo.Commit{}, newest...), total}
}

// printable makes a subject or a path safe to log and to show in a terminal.
func (p *Push) printable(text string) string {
	if p.scanner.Holds(text) {
		return "(not shown, as it holds a secret)"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.*s", maxTextLength, text))
}

// String gives the ref with both ids in full, so that it can be put back.
func (u Update) String() string {
	switch {
	case u.Old == "":
		return fmt.Sprintf("%s: (new) -> %s", u.Ref, u.New)
	case u.New == "":
		return fmt.Sprintf("%s: %s -> (deleted)", u.Ref, u.Old)
	}
	return fmt.Sprintf("%s: %s -> %s", u.Ref, u.Old, u.New)
}

// Lines describes a change: the update, and then its commits, indented.
func (c Change) Lines() []string {
	lines := []string{c.String()}
	if c.Refused {
		lines[0] += ", refused by the remote"
	}
	if c.Adds != nil && c.Discards == nil && c.Old != "" {
		lines = append(lines, "  discards commits that have not been fetched")
	}
	return slices.Concat(lines, c.Discards.lines("discards"), c.Adds.lines("adds"))
}

func (c *Commits) lines(verb string) (lines []string) {
	if c == nil {
		return nil
	}
	for _, commit := range c.Newest {
		lines = append(lines, fmt.Sprintf("  %s %.12s %s", verb, commit.ID, commit.Subject))
	}
	if more := c.Total - len(c.Newest); more > 0 {
		lines = append(lines, fmt.Sprintf("  %s %d more", verb, more))
	}
	return lines
}

// Reasons says why the push is held, a sentence to a violation.
func (v Verdict) Reasons() (reasons []string) {
	deleted := map[string]bool{}
	for _, change := range v.Changes {
		deleted[change.Ref] = change.New == ""
	}
	for _, violation := range v.Violations {
		reasons = append(reasons, violation.reason(deleted[violation.Ref]))
	}
	if v.MoreSecrets {
		reasons = append(reasons, "The search for secrets stopped there, so there may be more.")
	}
	return reasons
}

func (v Violation) reason(deletes bool) string {
	name := strings.TrimPrefix(strings.TrimPrefix(v.Ref, branchPrefix), tagPrefix)
	verb := func(otherwise string) string {
		if deletes {
			return "delete"
		}
		return otherwise
	}
	switch {
	case v.Rule == ProtectedBranch:
		return fmt.Sprintf("It would %s the protected branch %s.", verb("rewind"), name)
	case v.Rule == DirectPush:
		return fmt.Sprintf("It would push directly to the protected branch %s, and forge.directPush is deny.", name)
	case v.Rule == ExistingTag:
		return fmt.Sprintf("It would %s the existing tag %s.", verb("move"), name)
	case v.Rule == OthersCommits:
		return fmt.Sprintf("It would %s %s, discarding commits that this project's agents did not push.", verb("rewind"), name)
	case v.Rule == Secret && v.File == "":
		return fmt.Sprintf("The commit or tag %.12s itself holds %s.", v.Commit, v.Detail)
	case v.Rule == Secret:
		return fmt.Sprintf("Commit %.12s adds %s at %s:%d.", v.Commit, v.Detail, v.File, v.Line)
	}
	return fmt.Sprintf("It could not be checked: %s.", v.Detail)
}
