package reading

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/patch"
	"dsh-safe-workbench/pkg/textdiff"
)

// A Patch is the pending changes of one file, of all selected sessions together.
type Patch struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
	Text   string `json:"patch"` // in git's format
}

// Diff returns the pending changes as patches that lead to the files as they
// are. withBinary includes what git needs to apply those that are not text.
func (r Reader) Diff(ctx context.Context, q Query, withBinary bool) ([]Patch, error) {
	patches, err := read(ctx, r, q, func(sel *Selection, group []*FileHistory) (patches []Patch, err error) {
		for _, f := range sel.Changes(group, sel.Matches) {
			earlier := cmp.Or(f.From, f.View)
			old, err := earlier.File.side(ctx, earlier.Old)
			if err != nil {
				return nil, err
			}
			now, err := f.File.side(ctx, f.Now)
			if err != nil {
				return nil, err
			}
			patches = append(patches, Patch{r.Workspace.Display(f.Path), f.Status(), patch.Format(old, now, lineChanges(f.Pieces), withBinary)})
		}
		return patches, nil
	})
	slices.SortFunc(patches, func(a, b Patch) int { return strings.Compare(a.Path, b.Path) })
	return patches, err
}

func (h *FileHistory) side(ctx context.Context, s history.Shape) (patch.Side, error) {
	side := patch.Side{Path: h.reader.Workspace.Relative(h.Path), Version: s.Version, Lines: s.Text}
	if side.Foreign = side.Path == h.Path; s.IsText {
		return side, nil
	}
	data, err := h.bytes(ctx, s.Version)
	side.Lines, side.Binary = textdiff.Lines(string(data)), bytes.IndexByte(data, 0) >= 0
	return side, err
}

// lineChanges returns the pieces as a diff, or nil if they are not by line.
func lineChanges(pieces []history.Piece) (changes []textdiff.Change) {
	for _, h := range pieces {
		if h.Kind == history.LinesHunk {
			changes = append(changes, textdiff.Change{
				Old: textdiff.Span{Start: h.OldStart - 1, End: h.OldStart - 1 + h.OldLines},
				New: textdiff.Span{Start: h.NewStart - 1, End: h.NewStart - 1 + h.NewLines},
			})
		}
	}
	return changes
}
