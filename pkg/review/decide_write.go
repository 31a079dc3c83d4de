package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/tree"
)

// writeFiles sets each move's entry or failure. Files are restored before others
// are removed, unless those are in the way. Folders are writable meanwhile.
func (t *transaction) writeFiles(ctx context.Context, moves []*move, resuming bool) {
	var removals, folders, files []*move
	taken := map[string]bool{} // in lower case, as some file systems see names
	for _, m := range slices.SortedFunc(slices.Values(moves), func(a, b *move) int { return cmp.Compare(a.path, b.path) }) {
		switch {
		case !m.writes() || m.failure != nil:
			continue
		case !m.after.Exists:
			removals = append(removals, m)
			continue
		case m.after.Mode.IsDir():
			folders = append(folders, m)
		default:
			files = append(files, m)
		}
		taken[strings.ToLower(m.path)] = !m.before.Mode.IsDir() || !m.after.Mode.IsDir()
	}
	slices.Reverse(removals)
	state := map[*move]content.Version{}
	write := func(m *move, to content.Version) {
		if from, begun := state[m]; m.failure == nil {
			if !begun {
				from = m.before
			}
			m.entry, m.failure = t.w.replace(ctx, m.path, from, to, resuming)
			state[m] = to
		}
	}
	unlocked := func(folder content.Version) content.Version { return content.Folder(folder.Mode | 0o700) }
	for _, m := range slices.Backward(slices.Concat(removals, folders)) {
		if m.before.Mode.IsDir() && unlocked(m.before) != m.before {
			write(m, unlocked(m.before))
		}
	}
	late := slices.DeleteFunc(removals, func(m *move) bool {
		inTheWay := underAny(strings.ToLower(m.path), taken)
		if inTheWay {
			write(m, m.after)
		}
		return inTheWay
	})
	for _, m := range folders {
		write(m, unlocked(m.after))
	}
	t.writeInParallel(ctx, files, resuming)
	holdRemovals(late, files)
	t.writeInParallel(ctx, slices.DeleteFunc(unfailed(late), func(m *move) bool { return !m.removesFile() }), resuming)
	for _, m := range late {
		if !m.removesFile() {
			write(m, m.after)
		}
	}
	for _, m := range slices.Backward(folders) {
		write(m, m.after)
	}
}

func (t *transaction) writeInParallel(ctx context.Context, files []*move, resuming bool) {
	for _, m := range files {
		m.failure = errors.New("a bug kept it from being written") // stays only after a panic
	}
	_ = inParallel(ctx, waitingWorkers, len(files), func(i int) int64 { return max(files[i].before.Size, files[i].after.Size) }, func(i int) error {
		files[i].entry, files[i].failure = t.w.replace(ctx, files[i].path, files[i].before, files[i].after, resuming)
		return nil
	})
}

// replace makes path hold to, if it holds from. When resuming, the work may be done or half done.
func (w *workspace) replace(ctx context.Context, path string, from, to content.Version, resuming bool) (entry tree.Entry, err error) {
	if isRemote(path) {
		return entry, w.replaceRemote(ctx, path, from, to, resuming)
	}
	swap := disk.Swap{Path: path, From: from, To: to, TempName: ".dsh-workbench-" + history.ID([]byte(path)) + ".tmp"}
	_ = os.Remove(filepath.Join(filepath.Dir(path), swap.TempName)) // a kill may have left it
	if to.Stored() {
		if swap.Data, err = w.blobs.Get(ctx, to.Hash); err != nil {
			return entry, err
		}
	}
	if resuming {
		if done, _ := disk.Holds(path, to); done {
			return tree.Entry{Version: to, Racy: to.IsFile()}, nil
		}
		stat, exists, _ := new(disk.Reader).Stat(path)
		if !exists && from.Mode.IsDir() != to.Mode.IsDir() {
			swap.From = content.Version{}
		} else if exists && stat.Mode.IsDir() && (from.Mode.IsDir() || to.Mode.IsDir()) {
			swap.From = content.Folder(stat.Mode)
		}
	}
	// Racy has the next sync read it, and find it unchanged.
	return tree.Entry{Version: to, Racy: to.IsFile()}, swap.Apply(w.root)
}

// explain turns a failed write into a cause and a cure.
func explain(err error) string {
	cause := err
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		cause = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		cause = failure.Err
	}
	switch {
	case errors.Is(err, disk.ErrChanged):
		return "it changed in the meantime; look at it again"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Sprintf("%v; free some space and try again", cause)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Sprintf("%v; make it and its folder writable, close programs that hold it, and try again", cause)
	case errors.Is(err, syscall.ENOTEMPTY):
		return "it is a folder that holds other files now; move them away and try again"
	}
	return err.Error()
}
