package review

import (
	"context"
	"log/slog"

	"dsh-safe-workbench/internal/store"
)

// A listing stores a path's weaves once it would weave in this many steps again.
const maxUnwoven = 16

const saveHistory = "INSERT OR REPLACE INTO histories VALUES (?, ?, ?, ?, ?)"

// checkpoint keeps a listing from costing more with every edit of a file. It
// changes no result, so one that fails, as on a full disk, is done without.
func (sc *scope) checkpoint(ctx context.Context) {
	for _, path := range sc.paths {
		// A remote step can still be dropped, when its write turns out not to have happened.
		if steps := sc.steps[path]; len(steps) >= maxUnwoven && !isRemote(path) {
			if err := sc.weaveThrough(ctx, path, steps[len(steps)-maxUnwoven].ID); err != nil {
				slog.Debug("cannot store a history", "path", path, "error", err)
			}
		}
	}
}

// weaveThrough stores the path's weaves with all its steps, unless they already hold the given one.
func (w *workspace) weaveThrough(ctx context.Context, path string, id int64) error {
	var woven bool
	err := w.DB.Lookup(ctx, "SELECT EXISTS (SELECT 1 FROM histories WHERE workspace = ? AND path = ? AND through >= ?)", []any{w.id, path, id}, &woven)
	if err != nil || woven {
		return err
	}
	return w.locked(ctx, func() error {
		steps, err := w.readSteps(ctx, "path = ? AND pending", path)
		if err != nil {
			return err
		}
		h, err := w.loadTimeline(ctx, path, steps, source{recordedOnly: true})
		if err != nil {
			return err
		}
		packed, err := h.Pack()
		if err != nil {
			return err
		}
		return w.DB.Write(ctx, store.Exec(saveHistory, w.id, path, h.through, h.Current, packed))
	})
}
