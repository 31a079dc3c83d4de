package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-workbench/pkg/review/weave"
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
	moves, err := eachGroup(ctx, p.scope, p.from, func(group []*history) ([]*move, error) { return p.planGroup(ctx, group) })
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
	pieces []piece
	named  bool // by its own path or id, so that the user has confirmed it
}

// choose picks from a group, and says whose steps are concerned. Changes of
// several sessions are taken together, so that they do not overlap each other.
func (p *planner) choose(group []*history) (choices []choice, concerned func(step) bool) {
	whole, concerned := p.matches, p.matches
	if len(p.IDs) > 0 {
		var wholly, partly []string
		for _, f := range p.filesBySession(group) {
			c := f.change()
			if p.claim(c.ID) || c.Hunks[0].Kind == FileHunk && p.claim(c.Hunks[0].ID) {
				wholly = append(wholly, c.Session)
			} else if pieces := slices.DeleteFunc(slices.Clone(f.pieces), func(part piece) bool { return !p.claim(part.ID) }); len(pieces) > 0 {
				choices, partly = append(choices, choice{f, pieces, true}), append(partly, c.Session)
			}
		}
		whole = func(s step) bool { return p.matches(s) && slices.Contains(wholly, s.Session) }
		concerned = func(s step) bool { return whole(s) || p.matches(s) && slices.Contains(partly, s.Session) }
	}
	for _, f := range p.files(group, whole) {
		c := choice{file: f, named: len(p.IDs) == 1}
		for _, v := range f.views() {
			c.pieces, c.named = append(c.pieces, v.pieces...), c.named || p.named[v.path] != ""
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

func (p *planner) planGroup(ctx context.Context, group []*history) (moves []*move, err error) {
	choices, concerned := p.choose(group)
	decided, notes := map[*history]bool{}, map[*history][]note{}
	for _, c := range choices {
		admitted := p.admit(c)
		if admitted {
			p.apply(c.pieces)
		}
		for _, v := range c.views() {
			if admitted && p.Verdict == Accept {
				v.form.Accept(v.buried, p.decision)
				v.text.Accept(v.buried, p.decision)
			}
			if decided[v.history] = decided[v.history] || admitted; admitted {
				notes[v.history] = append(notes[v.history], c.notes(v)...)
			}
		}
	}
	for _, h := range group {
		if _, chosen := decided[h]; !chosen && (p.cancelledBetweenSessions(h, concerned) || goneFromHost(h, concerned)) {
			p.noteFound(h.path)
		} else if !decided[h] {
			continue
		}
		p.settleRest(h, concerned)
		m, err := p.newMove(ctx, h, notes[h])
		if err != nil {
			return nil, err
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// cancelledBetweenSessions reports a file that is listed, though the sessions together leave it as it was.
func (p *planner) cancelledBetweenSessions(h *history, concerned func(step) bool) bool {
	sessions := p.sessions(h.path)
	return len(sessions) > 1 && slices.ContainsFunc(sessions, func(session string) bool {
		return h.view(func(s step) bool { return s.Session == session && concerned(s) }).listed()
	})
}

// goneFromHost reports a remote file that is listed by its last step, though the host has something else.
func goneFromHost(h *history, concerned func(step) bool) bool {
	return isRemote(h.path) && h.current != h.recorded && slices.ContainsFunc(h.steps, concerned)
}

// settleRest closes the steps once nothing of them shows. A reject leaves what
// another session's edit hides: rejecting that edit brings it back into view.
func (p *planner) settleRest(h *history, concerned func(step) bool) {
	if len(h.view(concerned).pieces) > 0 {
		return
	}
	alone := len(h.stepsWith(h.marksOf(func(s step) bool { return !concerned(s) }))) == 0
	for _, w := range []*weave.Weave{h.form, h.text} {
		if p.Verdict == Accept || alone {
			w.Accept(h.marksOf(concerned), p.decision)
		} else {
			w.SettleCancelled(h.marksOf(concerned), p.decision)
		}
	}
}

func (p *planner) apply(pieces []piece) {
	for _, part := range pieces {
		for _, hunk := range part.parts {
			if p.Verdict == Reject {
				hunk.Reject(p.decision)
			} else {
				hunk.Accept(func(m weave.Mark) bool { return slices.Contains(part.steps, m.Step) }, p.decision)
			}
		}
	}
}

// admit reports whether the choice can be carried out, and notes why if not.
func (p *planner) admit(c choice) bool {
	for _, v := range c.views() {
		p.noteFound(v.path)
	}
	cause, why := p.obstacle(c)
	if cause != "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.left = append(p.left, p.leave(c.path, cause, why))
	}
	return cause == ""
}

// noteFound notes that the decision's paths at or above path have led to a change.
func (p *planner) noteFound(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; len(p.named) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if given := p.named[path]; given != "" {
			p.found[given] = true
		}
	}
}

func (w *workspace) leave(path string, cause Cause, why string) Left {
	return Left{Path: w.display(path), Cause: cause, Message: w.display(path) + " is unchanged: " + why, Location: path}
}

func (p *planner) obstacle(c choice) (Cause, string) {
	for _, v := range c.views() {
		if p.busy[v.path] {
			return CauseFailed, "the agent is writing it now; try again"
		}
		if why := v.unrestorable(); why != "" && p.Verdict == Reject {
			return CauseUnrestorable, why
		}
	}
	if p.Verdict == Accept {
		return "", ""
	}
	if overlaps := slices.DeleteFunc(slices.Clone(c.pieces), func(part piece) bool { return !part.Overlap }); len(overlaps) > 0 && !p.Force {
		return CauseOverlap, "later edits overlap the change at " + places(overlaps) + ", and would be lost. " +
			"Reject its other hunks, edit it by hand, or force the reject, which can be undone"
	}
	if !c.named && !p.Uncertain && slices.ContainsFunc(c.pieces, func(part piece) bool { return part.Uncertain }) {
		return CauseUncertain, "the change may be yours, not the agent's. Name the file, or confirm the uncertain changes"
	}
	return "", ""
}
