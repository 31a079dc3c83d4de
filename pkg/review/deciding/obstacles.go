package deciding

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/reading"
	"dsh-safe-workbench/pkg/review/sqlitefile"
	"dsh-safe-workbench/pkg/review/transaction"
)

// admit reports whether the choice can be carried out, and notes why if not.
func (p *planner) admit(c choice) bool {
	for _, v := range c.Views() {
		p.noteFound(v.Path)
	}
	cause, why := p.obstacle(c)
	if cause != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.left = append(p.left, leave(p.workspace, c.Path, cause, why))
	}
	return cause == ""
}

// noteFound notes that the decision's paths at or above path have led to a change.
func (p *planner) noteFound(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; len(p.selected.Named) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if given := p.selected.Named[path]; given != "" {
			p.found[given] = true
		}
	}
}

func (p *planner) obstacle(c choice) (Cause, string) {
	for _, v := range c.Views() {
		if err := p.blocked[v.Path]; err != nil {
			return CauseFailed, err.Error()
		}
	}
	if p.asked.Verdict == ledger.Accept {
		return "", ""
	}
	if why := c.Unrestorable(); why != "" {
		return CauseUnrestorable, why
	}
	if why := reading.OnlyCopy(c.pieces); why != "" && c.Now.Version.IsFile() && !p.asked.Force {
		return CauseOverlap, why + ". Copy it elsewhere first, or force the reject, which can be undone"
	}
	if overlaps := slices.DeleteFunc(slices.Clone(c.pieces), func(part history.Piece) bool { return !part.Overlap }); len(overlaps) > 0 && !p.asked.Force {
		return CauseOverlap, "later edits overlap the change at " + places(overlaps) + ", and would be lost. " +
			"Reject its other hunks, edit it by hand, or force the reject, which can be undone"
	}
	if !c.named && !p.asked.Uncertain && slices.ContainsFunc(c.pieces, func(part history.Piece) bool { return part.Uncertain }) {
		return CauseUncertain, "the change may be yours, not the agent's. Name the file, or confirm the uncertain changes"
	}
	return "", ""
}

// holdLastCopies keeps the added files that have the bytes of a file that is
// being left, or whose call deleted a file that cannot be restored.
func (p *planner) holdLastCopies(moves []*transaction.Move) {
	lostBytes, lostBy := map[content.Hash]bool{}, map[history.Author]bool{}
	for _, left := range p.left {
		for _, s := range p.selected.Steps[left.Location] {
			if s.Before.IsFile() && s.Before.Size > 0 && left.Cause != CauseUncertain {
				lostBytes[s.Before.Hash] = true
				lostBy[s.Author] = lostBy[s.Author] || s.Before.Unread && !s.Before.IsUncovered() && !s.After.Exists
			}
		}
	}
	for _, m := range moves {
		steps := p.selected.Steps[m.Path]
		if m.RemovesFile() && slices.ContainsFunc(steps, func(s history.Step) bool { return lostBytes[s.After.Hash] || lostBy[s.Author] }) {
			m.Failure = transaction.ErrLastCopy
		}
	}
}

// holdUnfinishedDatabases leaves a database if a journal that the agent left would stay, and reverse the reject.
func (p *planner) holdUnfinishedDatabases(ctx context.Context, moves []*transaction.Move) error {
	for _, m := range moves {
		if m.Before == m.Current || m.Failure != nil || ledger.IsRemote(m.Path) || !disk.HasHotJournal(m.Path) {
			continue
		}
		journal := m.Path + sqlitefile.JournalSuffix
		pending, err := p.workspace.PendingAt(ctx, journal)
		if err != nil {
			return err
		}
		if len(pending) > 0 && !slices.ContainsFunc(moves, func(other *transaction.Move) bool { return other.Path == journal && other.Failure == nil }) {
			m.Failure = fmt.Errorf("it has an unfinished transaction in %s; reject both together", p.workspace.Display(journal))
		}
	}
	return nil
}
