package deciding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/ledger/blobs"
	"dsh-safe-workbench/pkg/review/reading"
	"dsh-safe-workbench/pkg/review/transaction"
)

// A planner works out what a decision does to each path. The workspace is locked meanwhile.
type planner struct {
	asked     Decision
	stored    ledger.Decision
	workspace *ledger.Workspace
	reader    reading.Reader
	selected  *reading.Selection
	from      reading.Source
	blocked   map[string]error // the paths that cannot be decided now
	bytes     *blobs.Batch

	mu    sync.Mutex      // guards the rest
	found map[string]bool // the IDs and Paths that led to a change
	left  []Left
}

func (d Decider) newPlanner(ctx context.Context, asked Decision, hosts hostFiles, bytes *blobs.Batch) (p *planner, err error) {
	p = &planner{asked: asked, workspace: d.Reader.Workspace, reader: d.Reader, bytes: bytes, found: map[string]bool{}}
	if p.selected, err = d.Reader.Select(ctx, asked.Query); err != nil {
		return nil, err
	}
	if err := p.checkTurn(); err != nil {
		return nil, err
	}
	if p.from, p.blocked, err = d.source(ctx, hosts, p.selected.Paths); err != nil {
		return nil, err
	}
	for _, id := range asked.IDs {
		p.found[id] = false
	}
	p.stored, err = p.workspace.NewDecision(ctx, asked.Verdict, asked.Reason)
	return p, err
}

// checkTurn refuses a turn's number that several sessions have.
func (p *planner) checkTurn() error {
	sessions := map[string]bool{}
	for _, path := range p.selected.Paths {
		for _, session := range p.selected.Sessions(path) {
			sessions[session] = true
		}
	}
	if p.asked.Turn != 0 && len(sessions) > 1 {
		return fmt.Errorf("several sessions have a turn %d, so nothing was done: name one of %s",
			p.asked.Turn, strings.Join(slices.Sorted(maps.Keys(sessions)), ", "))
	}
	return nil
}

func (p *planner) plan(ctx context.Context) ([]*transaction.Move, error) {
	moves, err := reading.EachGroup(ctx, p.selected, p.from, func(group []*reading.FileHistory) ([]*transaction.Move, error) { return p.planGroup(ctx, group) })
	if err = cmp.Or(err, checkFound(p.asked, p.found, len(p.selected.Paths))); err != nil {
		return nil, err
	}
	p.holdLastCopies(moves)
	if err := p.holdUnfinishedDatabases(ctx, moves); err != nil {
		return nil, err
	}
	return p.planFolders(ctx, moves)
}

// checkFound refuses a decision that names something without a pending change.
func checkFound(d Decision, found map[string]bool, selectedPaths int) error {
	for _, id := range d.IDs {
		if !found[id] {
			return fmt.Errorf("%s is %w, so nothing was done: it has changed or been decided since it was shown; "+
				"look at the changes again", id, transaction.ErrStale)
		}
	}
	if (d.Session != "" || d.Turn != 0) && len(d.IDs)+len(d.Paths)+selectedPaths == 0 {
		return errors.New("that session or turn has no pending change, so nothing was done: `dsh-plugin review list` shows what has")
	}
	for _, given := range d.Paths {
		if !found[given] {
			return fmt.Errorf("%q has no pending change, so nothing was done: `dsh-plugin review list` shows what has", given)
		}
	}
	return nil
}

// A choice is the pieces of one file that a decision concerns.
type choice struct {
	reading.FileChange
	pieces []history.Piece
	named  bool // by its own path or id, so that the user has confirmed it
}

// choose picks from a group, and says whose steps are concerned. Changes of
// several sessions are taken together, so that they do not overlap each other.
func (p *planner) choose(group []*reading.FileHistory) (choices []choice, concerned func(history.Step) bool) {
	whole, concerned := p.selected.Matches, p.selected.Matches
	if len(p.asked.IDs) > 0 {
		var wholly, partly []string
		for _, f := range p.selected.ChangesBySession(group) {
			c := f.Describe()
			if p.claim(c.ID) || c.Hunks[0].Kind == history.FileHunk && p.claim(c.Hunks[0].ID) {
				wholly = append(wholly, c.Session)
			} else if pieces := slices.DeleteFunc(slices.Clone(f.Pieces), func(part history.Piece) bool { return !p.claim(part.ID) }); len(pieces) > 0 {
				choices, partly = append(choices, choice{f, pieces, true}), append(partly, c.Session)
			}
		}
		whole = func(s history.Step) bool { return p.selected.Matches(s) && slices.Contains(wholly, s.Session) }
		concerned = func(s history.Step) bool {
			return whole(s) || p.selected.Matches(s) && slices.Contains(partly, s.Session)
		}
	}
	for _, f := range p.selected.Changes(group, whole) {
		c := choice{FileChange: f, named: len(p.asked.IDs) == 1}
		for _, v := range f.Views() {
			c.pieces, c.named = append(c.pieces, v.Pieces...), c.named || p.selected.Named[v.Path] != ""
		}
		choices = append(choices, c)
	}
	return choices, concerned
}

// claim reports whether the decision has that id, and notes that it was found.
func (p *planner) claim(id string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, wanted := p.found[id]
	if wanted {
		p.found[id] = true
	}
	return wanted
}

func (p *planner) planGroup(ctx context.Context, group []*reading.FileHistory) (moves []*transaction.Move, err error) {
	if len(p.asked.IDs) > 0 {
		if err := p.noteHosts(ctx, group); err != nil {
			return nil, err
		}
	}
	for _, h := range group {
		h.TrustUncertain = p.asked.Uncertain && len(p.asked.IDs) == 0 // ids are those of the listing
	}
	choices, concerned := p.choose(group)
	decided, notes := map[*reading.FileHistory]bool{}, map[*reading.FileHistory][]ledger.Note{}
	for _, c := range choices {
		admitted := p.admit(c)
		if admitted {
			p.apply(c.pieces)
		}
		for _, v := range c.Views() {
			if admitted && p.asked.Verdict == ledger.Accept {
				v.AcceptBuried(p.stored.ID)
			}
			if decided[v.File] = decided[v.File] || admitted; admitted {
				notes[v.File] = append(notes[v.File], c.notes(v, p.workspace.Display(v.Path))...)
			}
		}
	}
	for _, h := range group {
		if _, chosen := decided[h]; !chosen && p.blocked[h.Path] == nil && (p.cancelsOut(h, concerned) || goneFromHost(h, concerned)) {
			p.noteFound(h.Path)
		} else if !decided[h] {
			continue
		}
		h.SettleRest(concerned, p.stored.ID, p.asked.Verdict == ledger.Accept)
		m, err := moveTo(ctx, h, p.asked.Verdict, notes[h], p.bytes)
		if err != nil {
			return nil, err
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// cancelsOut reports a file that is listed, though all the concerned steps together leave it as it was.
func (p *planner) cancelsOut(h *reading.FileHistory, concerned func(history.Step) bool) bool {
	sessions, asListed := p.selected.Sessions(h.Path), h.History
	asListed.TrustUncertain = false
	return (len(sessions) > 1 || h.TrustUncertain) && slices.ContainsFunc(sessions, func(session string) bool {
		return asListed.View(func(s history.Step) bool { return s.Session == session && concerned(s) }).Listed()
	})
}

// noteHosts stores what remote files turned out to hold. A listing does not ask
// their hosts, and would otherwise give the same stale ids for ever.
func (p *planner) noteHosts(ctx context.Context, group []*reading.FileHistory) error {
	for _, h := range group {
		if goneFromHost(h, p.selected.Matches) {
			w, bytes := p.workspace, p.workspace.Ledger.Blobs.NewBatch(blobs.Unlimited)
			stored, err := h.Stored(ctx, bytes)
			if err != nil {
				return err
			}
			found := history.Step{Author: history.Author{Tool: history.ToolSeen}, Path: h.Path, Before: h.Recorded, After: h.Current}
			if err := w.Write(ctx, bytes.Flush, w.Append(found), w.SaveHistories(stored)); err != nil {
				return err
			}
			w.Announce()
		}
	}
	return nil
}

// goneFromHost reports a remote file that is listed by its last step, though the host has something else.
func goneFromHost(h *reading.FileHistory, concerned func(history.Step) bool) bool {
	return ledger.IsRemote(h.Path) && h.Current != h.Recorded && slices.ContainsFunc(h.Steps, concerned)
}

func (p *planner) apply(pieces []history.Piece) {
	for _, part := range pieces {
		if p.asked.Verdict == ledger.Reject {
			part.Reject(p.stored.ID)
		} else {
			part.Accept(p.stored.ID)
		}
	}
}
