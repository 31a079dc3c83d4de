package review

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/history"
)

// A notice names this many files, and this many places in each.
const (
	maxNoticeFiles = 40
	maxPlaces      = 8
)

// A note is what one session is told about one file of a reject.
type note struct {
	Session string `json:"session"`
	Text    string `json:"text"`
}

// notes describes the choice to each session that has a part in v.
func (c choice) notes(v *view) (notes []note) {
	what := "put back as it was"
	switch {
	case len(c.pieces) < len(v.Pieces):
		what = "your change at " + places(c.pieces) + " was taken back; the rest stays"
	case v.status() == Added:
		what = "removed"
	case v.status() == Deleted:
		what = "restored"
	}
	for _, p := range v.Pieces {
		for _, s := range p.Steps {
			notes = appendNew(notes, note{s.Session, fmt.Sprintf("- %s: %s", v.timeline.w.display(v.Path), what)})
		}
	}
	return notes
}

// places names where pieces are in the file as it is.
func places(pieces []history.Piece) string {
	var named []string
	for _, p := range pieces[:min(len(pieces), maxPlaces)] {
		named = appendNew(named, p.Place())
	}
	if len(pieces) > maxPlaces {
		named = append(named, fmt.Sprintf("and %d more places", len(pieces)-maxPlaces))
	}
	return strings.Join(named, ", ")
}

func (t *transaction) saveNotices(moves []*move) store.Change {
	if t.verdict != Reject || len(moves) == 0 {
		return nil
	}
	if t.undoing {
		return t.retractNotices(moves)
	}
	lines := map[string][]string{}
	for _, m := range moves {
		for _, n := range m.notes {
			lines[n.Session] = append(lines[n.Session], n.Text)
		}
	}
	return store.ExecEach("INSERT INTO notices (decision, session, text, at) VALUES (?, ?, ?, ?)", slices.Sorted(maps.Keys(lines)),
		func(session string) []any {
			text := "The user rejected these changes of yours:\n" + shorten(lines[session])
			if t.reason != "" {
				text += "\nTheir reason: " + t.reason
			}
			text += "\nRead those files again before you edit them, and do not redo the changes unless asked."
			return []any{t.decision, session, text, t.w.now().UnixMilli()}
		})
}

// retractNotices withdraws a reject's notices, or corrects them where they cannot be withdrawn.
func (t *transaction) retractNotices(moves []*move) store.Change {
	var lines []string
	for _, m := range moves {
		if !m.folder {
			lines = append(lines, "- "+t.w.display(m.path))
		}
	}
	return store.Exec(`
		DELETE FROM notices WHERE decision = ?1 AND NOT told AND NOT EXISTS (SELECT 1 FROM decided WHERE decision = ?1);
		INSERT INTO notices (decision, session, text, at) SELECT 0, session, ?2, ?3 FROM notices WHERE decision = ?1`,
		t.decision, "The user undid a reject, so your changes to these files are back:\n"+shorten(lines), t.w.now().UnixMilli())
}

func shorten(lines []string) string {
	if extra := len(lines) - maxNoticeFiles; extra > 0 {
		lines = append(lines[:maxNoticeFiles:maxNoticeFiles], fmt.Sprintf("- and %d more files", extra))
	}
	return strings.Join(lines, "\n")
}

// TakeNotice returns what a session's model has not been told yet, or "". It is given out once.
func (s *Service) TakeNotice(ctx context.Context, session string) (notice string, err error) {
	var waiting bool
	err = s.DB.Lookup(ctx, "SELECT EXISTS (SELECT 1 FROM notices WHERE session = ? AND NOT told)", []any{session}, &waiting)
	if err != nil || !waiting {
		return "", err
	}
	err = s.DB.Write(ctx, func(tx *sql.Tx) error {
		texts, err := store.All(ctx, tx, func(text *string) []any { return []any{text} },
			"SELECT text FROM notices WHERE session = ? AND NOT told ORDER BY id", session)
		if err == nil {
			notice = strings.Join(texts, "\n\n")
			_, err = tx.Exec("UPDATE notices SET told = 1 WHERE session = ? AND NOT told", session)
		}
		return err
	})
	return notice, err
}
