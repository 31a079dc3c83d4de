package review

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
)

// A planner works out what a decision does to each path.
type planner struct {
	Decision
	*scope
	*transaction
	from source
	busy map[string]bool // paths that a tool is writing now

	mu    sync.Mutex      // guards the rest
	found map[string]bool // the IDs and Paths that led to a change
	left  []Left
}

func (w *workspace) newPlanner(ctx context.Context, d Decision) (p *planner, err error) {
	p = &planner{Decision: d, busy: map[string]bool{}, found: map[string]bool{}}
	if p.scope, err = w.scope(ctx, d.Query); err != nil {
		return nil, err
	}
	if err := p.checkTurn(); err != nil {
		return nil, err
	}
	if p.from, err = w.newSource(ctx, d.Verdict == Reject); err != nil {
		return nil, err
	}
	open, _, err := w.openCaptures(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range open {
		p.busy[c.path] = true
	}
	for _, id := range d.IDs {
		p.found[id] = false
	}
	p.transaction, err = w.newTransaction(ctx, d.Verdict, d.Reason)
	return p, err
}

// checkTurn refuses a turn's number that several sessions have.
func (p *planner) checkTurn() error {
	sessions := map[string]bool{}
	for _, path := range p.paths {
		for _, session := range p.sessions(path) {
			sessions[session] = true
		}
	}
	if p.Turn != 0 && len(sessions) > 1 {
		return fmt.Errorf("several sessions have a turn %d, so nothing was done: name one of %s",
			p.Turn, strings.Join(slices.Sorted(maps.Keys(sessions)), ", "))
	}
	return nil
}

func (p *planner) run(ctx context.Context, outcome *Outcome) error {
	moves, err := eachGroup(ctx, p.scope, p.from, func(group []*timeline) ([]*move, error) { return p.planGroup(ctx, group) })
	if err = cmp.Or(err, p.checkFound()); err != nil {
		return err
	}
	p.holdLastCopies(moves)
	if moves, err = p.planFolders(ctx, moves); err != nil {
		return err
	}
	outcome.Left = append(outcome.Left, p.left...)
	return p.commit(ctx, moves, outcome)
}

func (p *planner) checkFound() error {
	for _, id := range p.IDs {
		if !p.found[id] {
			return fmt.Errorf("%s is %w, so nothing was done: it has changed or been decided since it was shown; "+
				"look at the changes again", id, ErrStale)
		}
	}
	if (p.Session != "" || p.Turn != 0) && len(p.IDs)+len(p.Paths) == 0 && (p.scope == nil || len(p.paths) == 0) {
		return errors.New("that session or turn has no pending change, so nothing was done: `dsh-plugin review list` shows what has")
	}
	for _, given := range p.Paths {
		if !p.found[given] {
			return fmt.Errorf("%q has no pending change, so nothing was done: `dsh-plugin review list` shows what has", given)
		}
	}
	return nil
}

// A choice is the pieces of one file that a decision concerns.
type choice struct {
	file
	pieces []history.Piece
	named  bool // by its own path or id, so that the user has confirmed it
}

// choose picks from a group, and says whose steps are concerned. Changes of
// several sessions are taken together, so that they do not overlap each other.
func (p *planner) choose(group []*timeline) (choices []choice, concerned func(step) bool) {
	whole, concerned := p.matches, p.matches
	if len(p.IDs) > 0 {
		var wholly, partly []string
		for _, f := range p.filesBySession(group) {
			c := f.change()
			if p.claim(c.ID) || c.Hunks[0].Kind == FileHunk && p.claim(c.Hunks[0].ID) {
				wholly = append(wholly, c.Session)
			} else if pieces := slices.DeleteFunc(slices.Clone(f.Pieces), func(part history.Piece) bool { return !p.claim(part.ID) }); len(pieces) > 0 {
				choices, partly = append(choices, choice{f, pieces, true}), append(partly, c.Session)
			}
		}
		whole = func(s step) bool { return p.matches(s) && slices.Contains(wholly, s.Session) }
		concerned = func(s step) bool { return whole(s) || p.matches(s) && slices.Contains(partly, s.Session) }
	}
	for _, f := range p.files(group, whole) {
		c := choice{file: f, named: len(p.IDs) == 1}
		for _, v := range f.views() {
			c.pieces, c.named = append(c.pieces, v.Pieces...), c.named || p.named[v.Path] != ""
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

func (p *planner) planGroup(ctx context.Context, group []*timeline) (moves []*move, err error) {
	if len(p.IDs) > 0 {
		if err := p.noteHosts(ctx, group); err != nil {
			return nil, err
		}
	}
	choices, concerned := p.choose(group)
	decided, notes := map[*timeline]bool{}, map[*timeline][]note{}
	for _, c := range choices {
		admitted := p.admit(c)
		if admitted {
			p.apply(c.pieces)
		}
		for _, v := range c.views() {
			if admitted && p.Verdict == Accept {
				v.AcceptBuried(p.decision)
			}
			if decided[v.timeline] = decided[v.timeline] || admitted; admitted {
				notes[v.timeline] = append(notes[v.timeline], c.notes(v)...)
			}
		}
	}
	for _, h := range group {
		if _, chosen := decided[h]; !chosen && (p.cancelledBetweenSessions(h, concerned) || goneFromHost(h, concerned)) {
			p.noteFound(h.Path)
		} else if !decided[h] {
			continue
		}
		h.SettleRest(concerned, p.decision, p.Verdict == Accept)
		m, err := p.newMove(ctx, h, notes[h])
		if err != nil {
			return nil, err
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// cancelledBetweenSessions reports a file that is listed, though the sessions together leave it as it was.
func (p *planner) cancelledBetweenSessions(h *timeline, concerned func(step) bool) bool {
	sessions := p.sessions(h.Path)
	return len(sessions) > 1 && slices.ContainsFunc(sessions, func(session string) bool {
		return h.view(func(s step) bool { return s.Session == session && concerned(s) }).Listed()
	})
}

// noteHosts stores what remote files turned out to hold. A listing does not ask
// their hosts, and would otherwise give the same stale ids for ever.
func (p *planner) noteHosts(ctx context.Context, group []*timeline) error {
	for _, h := range group {
		if goneFromHost(h, p.matches) {
			if err := h.save(ctx); err != nil {
				return err
			}
			p.announce()
		}
	}
	return nil
}

// goneFromHost reports a remote file that is listed by its last step, though the host has something else.
func goneFromHost(h *timeline, concerned func(step) bool) bool {
	return isRemote(h.Path) && h.Current != h.recorded && slices.ContainsFunc(h.Steps, concerned)
}

func (p *planner) apply(pieces []history.Piece) {
	for _, part := range pieces {
		if p.Verdict == Reject {
			part.Reject(p.decision)
		} else {
			part.Accept(p.decision)
		}
	}
}
