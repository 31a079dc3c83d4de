package review

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// planFolders adds to moves the folders that the agent made, removed or changed
// around those files, and those that the decision covers as a whole. A new
// folder goes only if nothing else is in it.
func (p *planner) planFolders(ctx context.Context, moves []*move) ([]*move, error) {
	candidates, moved := map[string]bool{}, map[string]*move{}
	for _, m := range moves {
		moved[m.path] = m
		for dir := filepath.Dir(m.path); !candidates[dir]; dir = filepath.Dir(dir) {
			candidates[dir] = true
		}
	}
	parents := maps.Clone(candidates)
	if len(p.IDs) == 0 {
		for _, path := range p.paths {
			candidates[path] = true
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(candidates))) { // inner folders first
		steps := p.steps[dir]
		if moved[dir] != nil || !slices.ContainsFunc(steps, func(s step) bool { return s.Before.Mode.IsDir() || s.After.Mode.IsDir() }) {
			continue
		}
		h, err := p.loadTimeline(ctx, dir, steps, p.from)
		if err != nil {
			return nil, err
		}
		if v := h.view(p.matches); len(v.Pieces) > 0 && v.IsFolder() && p.folderMayGo(v, parents[dir], moved) {
			p.apply(v.Pieces)
			if moved[dir], err = p.newMove(ctx, h, nil); err != nil {
				return nil, err
			}
			moves = append(moves, moved[dir])
		}
	}
	return moves, nil
}

func (p *planner) folderMayGo(v *view, withItsFiles bool, moved map[string]*move) bool {
	if p.Verdict == Accept {
		return true
	}
	entries, _ := os.ReadDir(v.Path) // if that fails, so will removing it
	emptied := !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		m := moved[filepath.Join(v.Path, entry.Name())]
		return m == nil || m.after.Exists || m.failure != nil
	})
	doubtful := v.Pieces[0].Uncertain && !p.Uncertain && !withItsFiles
	return !v.Pieces[0].Overlap && !doubtful && (v.Old.Version.Exists || emptied)
}
