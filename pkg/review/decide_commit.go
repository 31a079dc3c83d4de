package review

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/tree"
)

// A transaction is one decision, or the undoing of one, on its way to disk.
type transaction struct {
	w        *workspace
	decision int64
	verdict  Verdict
	reason   string
	undoing  bool
	bytes    *content.Batch
}

// A move is what a transaction does to one path.
type move struct {
	path          string
	before, after content.Version
	folder        bool // nothing is said about it, and it never holds up an undo

	// The path's history afterwards.
	through int64
	weaves  []byte
	pending []int64 // its steps that are still undecided

	notes []note

	entry   tree.Entry // what the path holds once it is written
	failure error
}

func (m *move) writes() bool { return m.before != m.after }

func unfailed(moves []*move) []*move {
	return slices.DeleteFunc(slices.Clone(moves), func(m *move) bool { return m.failure != nil })
}

// newTransaction reserves a decision's number. A decision that ends up with no path is deleted.
func (w *workspace) newTransaction(ctx context.Context, verdict Verdict, reason string) (*transaction, error) {
	t := &transaction{w: w, verdict: verdict, reason: reason, bytes: w.blobs.NewBatch()}
	return t, w.DB.Write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRow("INSERT INTO decisions (workspace, verdict, reason, at) VALUES (?, ?, ?, ?) RETURNING id",
			w.id, verdict, reason, w.now().UnixMilli()).Scan(&t.decision)
	})
}

// newMove returns the move to what h's weaves hold now, and stores the bytes of both ends.
func (t *transaction) newMove(ctx context.Context, h *timeline, notes []note) (*move, error) {
	m := &move{
		path: h.Path, folder: h.OnlyFolder() && notes == nil, before: h.Current, after: h.Current,
		through: h.through, notes: notes, pending: h.Undecided(),
	}
	if t.verdict == Reject {
		result, data, isText, ok := h.Result()
		if !ok {
			m.failure = overlapError{Hunk{Kind: FileHunk}.Place()}
			return m, nil
		}
		if m.after = result; isText {
			if err := t.bytes.Add(ctx, m.after, data); err != nil {
				return nil, err
			}
		}
	}
	if h.isPresent(m.before) {
		if err := t.bytes.Add(ctx, m.before, h.present.data); err != nil {
			return nil, err
		}
	}
	var err error
	m.weaves, err = h.Pack()
	return m, err
}

// save stores the history as it stands, without a decision, together with other changes.
func (h *timeline) save(ctx context.Context, with ...store.Change) error {
	t := &transaction{w: h.w, verdict: Accept, bytes: h.w.blobs.NewBatch()}
	m, err := t.newMove(ctx, h, nil)
	if err != nil {
		return err
	}
	return h.w.DB.Write(ctx, t.bytes.Flush, t.saveHistories([]*move{m}), store.Together(with...))
}

// commit carries out the moves. Every byte that is about to be overwritten is
// stored and synced first, together with the journal that lets a later process finish.
func (t *transaction) commit(ctx context.Context, moves []*move, outcome *Outcome) error {
	if slices.ContainsFunc(moves, (*move).writes) {
		if err := t.w.DB.WriteSynced(ctx, t.bytes.Flush, t.saveJournal(unfailed(moves))); err != nil {
			return fmt.Errorf("no file was changed: %w", err)
		}
		ctx = context.WithoutCancel(ctx)
		t.writeFiles(ctx, moves, false)
	}
	if err := t.conclude(ctx, moves); err != nil {
		return err
	}
	for _, m := range moves {
		switch {
		case m.folder:
		case m.failure == nil:
			outcome.Done = append(outcome.Done, t.w.display(m.path))
		case errors.As(m.failure, new(overlapError)):
			outcome.Left = append(outcome.Left, t.w.leave(m.path, CauseOverlap, m.failure.Error()))
		default:
			outcome.Left = append(outcome.Left, t.w.leave(m.path, CauseFailed, explain(m.failure)))
		}
	}
	slices.Sort(outcome.Done)
	slices.SortFunc(outcome.Left, func(a, b Left) int { return cmp.Compare(a.Path, b.Path) })
	return nil
}

// conclude records the moves that succeeded, and closes the journal.
func (t *transaction) conclude(ctx context.Context, moves []*move) error {
	done := unfailed(moves)
	defer t.w.announce()
	return t.w.DB.WriteSynced(ctx, t.bytes.Flush, t.saveHistories(done), t.saveDecided(moves), t.saveNotices(done),
		store.Exec("DELETE FROM journal WHERE workspace = ?", t.w.id),
		store.Exec("DELETE FROM decisions WHERE workspace = ? AND NOT EXISTS (SELECT 1 FROM decided WHERE decision = id)", t.w.id))
}

func (t *transaction) saveHistories(moves []*move) store.Change {
	var sightings []sighting
	for _, m := range moves {
		if m.writes() {
			sightings = append(sightings, sighting{m.path, m.entry})
		}
	}
	return store.Together(t.w.saveSightings(sightings...),
		store.ExecEach(saveHistory, moves,
			func(m *move) []any { return []any{t.w.id, m.path, m.through, m.after, m.weaves} }),
		store.ExecEach(`UPDATE steps SET pending = NOT pending WHERE workspace = ? AND path = ? AND id <= ?
			AND pending <> (instr(?, ',' || id || ',') > 0)`, moves,
			func(m *move) []any { return []any{t.w.id, m.path, m.through, commaList(m.pending)} }))
}

// commaList puts a comma on both sides of every id.
func commaList(ids []int64) string {
	list := []byte(",")
	for _, id := range ids {
		list = fmt.Append(list, id, ",")
	}
	return string(list)
}

func (t *transaction) saveDecided(moves []*move) store.Change {
	if t.undoing {
		return store.ExecEach("DELETE FROM decided WHERE decision = ? AND path = ?",
			slices.DeleteFunc(slices.Clone(moves), func(m *move) bool { return m.failure != nil && !m.folder }),
			func(m *move) []any { return []any{t.decision, m.path} })
	}
	return store.ExecEach("INSERT INTO decided VALUES (?, ?, ?, ?)", unfailed(moves),
		func(m *move) []any { return []any{t.decision, m.path, m.before, m.after} })
}

func toJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // only plain data is passed
	return encoded
}
