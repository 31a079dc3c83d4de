package recording

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"dsh-safe-workbench/pkg/review/coverage"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/ledger/blobs"
	"dsh-safe-workbench/pkg/review/tree"
)

// roomFor returns the store's room, after old history has given way if wanted bytes would not fit.
func roomFor(ctx context.Context, w *ledger.Workspace, options Options, settings coverage.Settings, wanted int64) blobs.Room {
	room := w.Ledger.Room(settings.MaxStoreBytes())
	if wanted > room.Any {
		options.MakeRoom(ctx, wanted)
		room = w.Ledger.Room(settings.MaxStoreBytes())
	}
	return room
}

// An allowance is how many bytes of new files may be copied, counted before compression.
// Bulk data may not use the last tenth of the workspace's limit or of the store's room, so that source files fit.
type allowance struct{ bulk, tracked, small int64 }

func (x *index) allowance(room blobs.Room, freed int64) allowance {
	limit := x.settings.MaxWorkspaceBytes()
	own := limit - x.tree.StoredBytes + freed
	all := min(own, room.Any+room.Small)
	return allowance{bulk: min(own-limit/10, room.Any-room.Any/10), tracked: min(own, room.Any), small: min(all, limit/40)}
}

// retryUnread returns the test for whether a file without a copy would fit now.
func (x *index) retryUnread() func(tree.Entry) bool {
	allowed := sync.OnceValue(func() allowance { return x.allowance(x.workspace.Ledger.Room(x.settings.MaxStoreBytes()), 0) })
	return func(e tree.Entry) bool {
		return !e.Stat.Special() && e.Stat.Size <= min(x.settings.MaxFileBytes(), allowed().bulk)
	}
}

// planRoom returns the store's room, and the new files that do not fit. Tracked
// files go first, and small before large. A file that is kept stays kept.
func (x *index) planRoom(ctx context.Context, found []tree.Finding) (room blobs.Room, overBudget map[string]bool) {
	isNew := func(f tree.Finding) bool {
		return f.Size > 0 && f.Size <= x.settings.MaxFileBytes() && !x.tree.Get(f.Path).Version.Stored()
	}
	var wanted, changed, freed int64
	for _, f := range found {
		if isNew(f) {
			wanted += f.Size
		} else if last := x.tree.Get(f.Path).Version; last.Stored() {
			changed, freed = changed+min(f.Size, x.settings.MaxFileBytes()), freed+last.Size-f.Size // as when a folder is moved
		}
	}
	if len(found) == 0 {
		return room, nil
	}
	room = roomFor(ctx, x.workspace, x.options, x.settings, min(wanted, x.settings.MaxWorkspaceBytes())+changed)
	left := x.allowance(room, freed)
	if wanted <= max(left.bulk, 0) {
		return room, nil
	}
	overBudget = map[string]bool{}
	tracked, others := x.inOrderOfWorth(ctx, slices.DeleteFunc(slices.Clone(found), func(f tree.Finding) bool { return !isNew(f) }))
	for index, f := range slices.Concat(tracked, others) {
		switch {
		case f.Size <= left.bulk || index < len(tracked) && f.Size <= left.tracked:
		case f.Size <= min(left.small, blobs.SmallFile):
			left.small -= f.Size
		default:
			overBudget[f.Path] = true
			continue
		}
		left.bulk, left.tracked = left.bulk-f.Size, left.tracked-f.Size
	}
	return room, overBudget
}

func (x *index) inOrderOfWorth(ctx context.Context, files []tree.Finding) (tracked, others []tree.Finding) {
	lists := map[string][]string{}
	for _, f := range files {
		path := x.absolute(f.Path)
		dir := filepath.Dir(path)
		if _, known := lists[dir]; !known {
			lists[dir] = x.tracked.List(ctx, dir)
		}
		if _, found := slices.BinarySearch(lists[dir], path); found {
			tracked = append(tracked, f)
		} else {
			others = append(others, f)
		}
	}
	bySize := func(a, b tree.Finding) int { return cmp.Compare(a.Size, b.Size) }
	slices.SortStableFunc(tracked, bySize)
	slices.SortStableFunc(others, bySize)
	return tracked, others
}
