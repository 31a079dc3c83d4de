package review

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/mentions"
)

// longCall is how long a call may run before the user is assumed to have gone back to their editor.
const longCall = 10 * time.Second

// A blame says whose a change is, from the captures that were open while it was made.
type blame struct {
	now     time.Time
	open    []*capture // the likeliest author first
	foreign []*capture // of other workspaces

	claimed   map[string]bool // paths that a named call will record itself
	jobSteps  map[string]step
	elsewhere map[string]content.Version // what other workspaces' calls have recorded meanwhile
}

// newBlame blames nobody until the baseline is ready: before that, an unknown file is not a new one.
func (w *workspace) newBlame(ctx context.Context, suspect *capture, ready bool) (*blame, error) {
	own, foreign, err := w.openCaptures(ctx)
	if suspect != nil {
		own = append(own, suspect)
	}
	b := &blame{now: w.now(), foreign: foreign, claimed: map[string]bool{}, jobSteps: map[string]step{}, elsewhere: map[string]content.Version{}}
	for _, c := range own {
		if !c.opaque() {
			b.claimed[c.path] = true
		} else if ready {
			c.names = mentions.In(c.Command, cmp.Or(c.Dir, w.root))
			b.open = append(b.open, c)
		}
	}
	if err != nil || len(b.open) == 0 {
		return b, err
	}
	// A call is likelier than a job, and one made from within another is likelier than that.
	slices.SortFunc(b.open, func(a, b *capture) int { return cmp.Or(a.remoteness()-b.remoteness(), b.Began.Compare(a.Began)) })
	if err := b.loadJobSteps(ctx, w); err != nil {
		return nil, err
	}
	since := slices.MinFunc(b.open, func(a, b *capture) int { return cmp.Compare(a.lastStep, b.lastStep) }).lastStep
	return b, w.DB.Each(ctx, "SELECT path, after FROM steps WHERE id > ? AND +workspace <> ?", []any{since, w.id}, func(rows *sql.Rows) error {
		var path string
		var after content.Version
		err := rows.Scan(&path, &after)
		b.elsewhere[path] = after
		return err
	})
}

func (c *capture) remoteness() int {
	switch {
	case c.orphaned:
		return 2
	case c.IsJob:
		return 1
	}
	return 0
}

// loadJobSteps finds the steps that running jobs can continue: their path's last, and not yet woven in for good.
func (b *blame) loadJobSteps(ctx context.Context, w *workspace) error {
	for _, c := range b.open {
		if !c.IsJob {
			continue
		}
		steps, err := w.readSteps(ctx, `pending AND session = ? AND call = ? AND `+isLastStep+`
			AND NOT EXISTS (SELECT 1 FROM histories h WHERE (h.workspace, h.path) = (steps.workspace, steps.path) AND through >= steps.id)`,
			c.Session, c.Call)
		if err != nil {
			return err
		}
		for _, s := range steps {
			b.jobSteps[s.Path] = s
		}
	}
	return nil
}

// find returns the capture that answers for path having become after, or nil.
func (b *blame) find(path string, after content.Version) (c *capture, uncertain bool) {
	if recorded, known := b.elsewhere[path]; len(b.open) == 0 || known && recorded == after {
		return nil, false
	}
	naming := slices.DeleteFunc(slices.Clone(b.open), func(c *capture) bool { return !c.names(path) })
	if len(naming) > 0 {
		c = naming[0]
		return c, c.orphaned || slices.ContainsFunc(naming, func(other *capture) bool { return other.Session != c.Session })
	}
	if c = b.open[0]; c.only != "" && c.only != path {
		return nil, false
	}
	// A job that has written a file before, such as its log, is likelier than a call that has not.
	if index := slices.IndexFunc(b.open, func(job *capture) bool { return job.Author == b.jobSteps[path].Author }); index >= 0 {
		c = b.open[index]
	}
	unsure := func(other *capture) bool { return other.orphaned || other.IsJob || other.Session != c.Session }
	reaches := func(other *capture) bool {
		_, inside := paths.Within(other.root, path)
		return other.path == path || other.opaque() && inside
	}
	return c, b.now.Sub(c.Began) > longCall || slices.ContainsFunc(b.open, unsure) || slices.ContainsFunc(b.foreign, reaches)
}
