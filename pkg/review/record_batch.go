package review

import (
	"context"
	"path/filepath"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// A recording is one sync's pass over its findings.
type recording struct {
	*index
	suspect *capture
	gitWork
	checkedOut func() (map[checkout]bool, error)
	displaced  func() (map[string]bool, error)
	overBudget map[string]bool
	origins    func() (*origins, error)
	bytes      *content.Batch

	// These last for one batch.
	blame  *blame
	reader *disk.Reader
}

// An observation is what a finding came to. Either part may be nil.
type observation struct {
	entry *tree.Entry
	step  *step
}

func (r *recording) batch(ctx context.Context, found []tree.Finding, finish store.Change) error {
	scanned := r.tree
	current, err := r.refresh(ctx)
	switch {
	case err != nil:
		return err
	case r.tree != scanned:
		return errPurged
	case len(found) == 0:
		return r.DB.Write(ctx, finish)
	}
	if r.blame, err = r.newBlame(ctx, r.suspect, current.ready); err != nil {
		return err
	}
	r.reader = new(disk.Reader)
	observed := make([]observation, len(found))
	err = inParallel(ctx, busyWorkers(), len(found), func(i int) int64 { return found[i].Size }, func(i int) (err error) {
		observed[i], err = r.observe(ctx, found[i])
		return err
	})
	if err != nil {
		return err
	}
	return r.commit(ctx, found, observed, finish)
}

func (r *recording) commit(ctx context.Context, found []tree.Finding, observed []observation, finish store.Change) error {
	var sightings []sighting
	var steps []step
	for i, o := range observed {
		if o.entry != nil {
			sightings = append(sightings, sighting{filepath.Join(r.root, found[i].Path), *o.entry})
		}
		if o.step != nil {
			steps = append(steps, *o.step)
		}
	}
	if err := r.DB.Write(ctx, r.bytes.Flush, r.saveSightings(sightings...), r.saveSteps(steps), finish); err != nil {
		return err
	}
	r.generation++
	for i, o := range observed {
		if o.entry != nil {
			r.tree.Set(found[i].Path, *o.entry)
		}
	}
	if len(steps) > 0 {
		r.announce()
	}
	return nil
}

// observe reads one finding afresh, as it may have changed since the scan.
func (r *recording) observe(ctx context.Context, f tree.Finding) (o observation, err error) {
	path, last := filepath.Join(r.root, f.Path), r.tree.Get(f.Path)
	if r.blame.claimed[path] {
		return o, nil
	}
	if f.Action == tree.Skip || f.Action == tree.Forget {
		return observation{entry: &tree.Entry{Skipped: f.Action == tree.Skip}}, nil
	}
	seen, err := r.look(f, last)
	defer seen.Release()
	if err != nil {
		return o, tree.Tolerate(err)
	}
	if seen.Version.Unread && seen.Stat == last.Stat {
		return o, nil // if it cannot be read now, its Stat has to vouch for it
	}
	if entry := tree.EntryOf(seen); entry != last {
		o.entry = &entry
	}
	if err := r.bytes.Add(ctx, seen.Version, seen.Data); err != nil {
		return o, err
	}
	unchanged := seen.Version == last.Version || last.Version.Unread && seen.Stat == last.Stat
	if !unchanged && f.Action == tree.Compare {
		o.step, err = r.attribute(ctx, path, last.Version, seen)
	}
	return o, err
}

// look opens a locked file only if a call may have locked it, now or earlier. One that the user locks is left alone.
func (r *recording) look(f tree.Finding, last tree.Entry) (disk.Snapshot, error) {
	path := filepath.Join(r.root, f.Path)
	wanted := func(stat disk.Stat) bool { return !r.overBudget[f.Path] && r.settings.allows(stat.Size, last.Version) }
	seen, err := r.reader.Read(path, wanted)
	if seen.Version.Unread && seen.Stat != last.Stat && !last.Version.Unread && (len(r.blame.open) > 0 || last.Version.Locked()) {
		return r.reader.Pry(path, wanted)
	}
	return seen, err
}

// attribute returns the step for a change, or nil if it is the user's, or git's and of no further interest.
func (r *recording) attribute(ctx context.Context, path string, before content.Version, after disk.Snapshot) (*step, error) {
	c, uncertain := r.blame.find(path, after.Version)
	if c == nil {
		return nil, nil
	}
	s, err := r.discount(ctx, &step{Author: c.Author, Path: path, Pending: true, Uncertain: uncertain, Before: before, After: after.Version}, c.Command, after)
	if s == nil || !s.Pending || err != nil {
		return s, err
	}
	if earlier := r.blame.jobSteps[path]; earlier.Author == c.Author && earlier.After == s.Before {
		s.ID = earlier.ID // or a job's log would be kept once for every call beside it
	}
	if s.Before.Exists || !after.Version.IsFile() {
		return s, nil
	}
	origins, err := r.origins()
	origins.judge(s, after.Stat, c.Began)
	return s, err
}
