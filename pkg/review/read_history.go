package review

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/weave"
)

// A timeline is a path's history as read from the database, with the file as it is now.
type timeline struct {
	history.History
	w        *workspace
	through  int64           // the last step woven in
	recorded content.Version // by the last step or decision
	present  reading
	rewoven  bool // from its pending steps, without the decisions made so far
}

// A reading is what was read from a file. The store may lack its bytes.
type reading struct {
	history.Edition
	data []byte
}

// A source says where a history's last version comes from.
type source struct {
	settings     Settings
	reader       *disk.Reader
	recordedOnly bool // look at no file
	remote       bool // ask the host of a remote file, in place of trusting the last step
}

func (w *workspace) newSource(ctx context.Context, remote bool) (source, error) {
	settings, err := w.options.Settings(ctx)
	return source{settings: settings, reader: new(disk.Reader), remote: remote}, err
}

// loadTimeline weaves a path's pending steps into its stored history, and then
// what is there now. Any gap between them is the user's edit.
func (w *workspace) loadTimeline(ctx context.Context, path string, steps []step, from source) (*timeline, error) {
	h := &timeline{History: history.History{Path: path, Steps: steps}, w: w}
	var packed []byte
	err := w.DB.Lookup(ctx, "SELECT through, current, weaves FROM histories WHERE workspace = ? AND path = ?",
		[]any{w.id, path}, &h.through, &h.Current, &packed)
	if errors.Is(err, sql.ErrNoRows) && len(steps) > 0 {
		h.Current = steps[0].Before
	} else if err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.ID <= h.through })
	if h.recorded = h.Current; len(fresh) > 0 {
		last := fresh[len(fresh)-1]
		h.through, h.recorded = last.ID, last.After
	}
	if err = h.replay(ctx, packed, fresh, from); errors.Is(err, weave.ErrMismatch) && len(steps) > 0 {
		// The steps alone still say what is pending, and one damaged history must not hide every other change.
		h.Current, h.rewoven = steps[0].Before, true
		err = h.replay(ctx, nil, steps, from)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the history of %s: %w", w.display(path), err)
	}
	return h, nil
}

func (h *timeline) replay(ctx context.Context, packed []byte, fresh []step, from source) error {
	first, now, err := h.readEnds(ctx, from)
	if err == nil {
		err = h.Start(first, packed)
	}
	if isRemote(h.Path) {
		fresh = withoutUnmade(fresh, now)
	}
	edit := func(author int64, to content.Version) {
		if err == nil && to != h.Current {
			var next history.Edition
			next, err = h.edition(ctx, to)
			h.Edit(author, next)
		}
	}
	for _, s := range fresh {
		edit(history.User, s.Before)
		edit(s.ID, s.After)
	}
	edit(history.User, now)
	return err
}

// readEnds returns the edition that the history starts from, and what the path holds now.
func (h *timeline) readEnds(ctx context.Context, from source) (first history.Edition, now content.Version, err error) {
	if h.Current == h.recorded { // then the file is likely to supply both
		h.present, now = h.readNow(ctx, from)
		first, err = h.edition(ctx, h.Current)
		return first, now, err
	}
	var present reading
	err = atOnce(ctx,
		func() (err error) { first, err = h.edition(ctx, h.Current); return err },
		func() error { present, now = h.readNow(ctx, from); return nil })
	h.present = present
	return first, now, err
}

// readNow takes a file that cannot be reached to be as last recorded. That is
// safe: every write checks first, and reports the cause for this file alone.
func (h *timeline) readNow(ctx context.Context, from source) (reading, content.Version) {
	var seen disk.Snapshot
	var err error
	last := h.recorded
	switch {
	case from.recordedOnly, isRemote(h.Path) && !from.remote:
		return reading{}, last
	case isRemote(h.Path):
		seen, err = h.w.readRemote(ctx, h.Path, last)
	default:
		seen, err = from.reader.Read(h.Path, from.settings.fits(last))
	}
	// Opening a locked file means changing its mode, which a listing must not do.
	stillLocked := seen.Version.Unread && last.Stored() && last.Locked() && seen.Stat.Mode == last.Mode && seen.Stat.Size == last.Size
	if err != nil || stillLocked {
		return reading{}, last
	}
	return reading{history.EditionOf(seen.Version, seen.Data), seen.Data}, seen.Version
}

// isPresent reports whether the file's own bytes are those of version.
func (h *timeline) isPresent(version content.Version) bool {
	return h.present.Version.Stored() && h.present.Version.Hash == version.Hash
}

// bytes returns a stored version's bytes.
func (h *timeline) bytes(ctx context.Context, version content.Version) ([]byte, error) {
	switch {
	case !version.Stored():
		return nil, nil
	case h.isPresent(version):
		return h.present.data, nil
	}
	return h.w.blobs.Get(ctx, version.Hash)
}

func (h *timeline) edition(ctx context.Context, version content.Version) (history.Edition, error) {
	if version == h.present.Version {
		return h.present.Edition, nil
	}
	if !history.MayBeText(version) {
		return history.EditionOf(version, nil), nil
	}
	data, err := h.bytes(ctx, version)
	if errors.Is(err, content.ErrMissing) {
		return history.Damaged(version), nil // so that one damaged copy does not hide every other change
	}
	return history.EditionOf(version, data), err
}
