package review

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/tree"
)

// fits says whether to read a file that was last seen as last. A change of the
// limit must not look like a change of the file.
func (s Settings) fits(last content.Version) func(disk.Stat) bool {
	return func(stat disk.Stat) bool {
		if last.Unread && last == stat.Unread() {
			return false
		}
		return s.allows(stat.Size, last)
	}
}

// allows applies the limit on a file's size. One that is kept already stays kept unless it grows.
func (s Settings) allows(size int64, last content.Version) bool {
	return size <= s.maxFileBytes() || last.Stored() && size <= last.Size
}

// Below this many new bytes, the disk is not asked how full it is.
const negligibleBytes = 1 << 20

func (x *index) room() int64 { return int64(x.settings.MaxWorkspaceMiB)<<20 - x.tree.StoredBytes }

// reserve is the part of the limit that bulk data may not use, so that new source files always fit.
func (x *index) reserve() int64 { return int64(x.settings.MaxWorkspaceMiB) << 20 / 10 }

func (x *index) hasRoomFor(stat disk.Stat) bool {
	return !stat.Special() && stat.Size <= min(x.settings.maxFileBytes(), x.room()-x.reserve())
}

// overBudget returns the new files that there is no room to copy: within the
// workspace's limit, and within half of what is free on the disk. Tracked files
// go first, and small before large. A file that is kept stays kept.
func (x *index) overBudget(ctx context.Context, found []tree.Finding) map[string]bool {
	isNew := func(f tree.Finding) bool {
		return f.Size > 0 && f.Size <= x.settings.maxFileBytes() && !x.tree.Get(f.Path).Version.Stored()
	}
	room, wanted := x.room(), int64(0)
	for _, f := range found {
		if isNew(f) {
			wanted += f.Size
		} else if last := x.tree.Get(f.Path).Version; last.Stored() {
			room += last.Size - f.Size // as when a folder is moved
		}
	}
	if wanted > negligibleBytes {
		if free, err := disk.FreeBytes(x.options.Dir); err == nil {
			room = min(room, free/2)
		}
	}
	if wanted <= max(room-x.reserve(), min(room, negligibleBytes, x.reserve()), 0) {
		return nil
	}
	left := map[string]bool{}
	tracked, others := x.inOrderOfWorth(ctx, slices.DeleteFunc(slices.Clone(found), func(f tree.Finding) bool { return !isNew(f) }))
	for index, f := range slices.Concat(tracked, others) {
		if index == len(tracked) {
			room -= x.reserve()
		}
		if f.Size <= room {
			room -= f.Size
		} else {
			left[f.Path] = true
		}
	}
	return left
}

func (x *index) inOrderOfWorth(ctx context.Context, files []tree.Finding) (tracked, others []tree.Finding) {
	lists := map[string][]string{}
	for _, f := range files {
		path := filepath.Join(x.root, f.Path)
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
