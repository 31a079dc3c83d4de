package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review"
	"dsh-safe-workbench/pkg/textdiff"
)

// savedByUser is the tool that review's log names for a Save.
const savedByUser = "save"

// Merged is unsaved text, joined with what its file has become.
type Merged struct {
	Version  string `json:"version"` // of the file, afterwards
	Edits    []Edit `json:"edits"`   // from the user's text to the merged one
	ToFile   []Edit `json:"toFile"`  // from the merged text to the file's
	Saved    bool   `json:"saved"`
	Collided bool   `json:"collided"` // the user's text lost, and is among the file's Rescued
}

// Merge joins text, which the user made from base, with the file as it is now.
// The file wins where they collide. If an agent wrote it, and maySave, the result is saved.
func (w Workspace) Merge(ctx context.Context, path, base, text string, maySave bool) (m Merged, err error) {
	for range readAttempts {
		if m, err = w.merge(ctx, path, base, text, maySave); !errors.Is(err, review.ErrStale) {
			break
		}
	}
	return m, err
}

func (w Workspace) merge(ctx context.Context, path, base, text string, maySave bool) (Merged, error) {
	now, err := w.read(ctx, path)
	if err != nil {
		return Merged{}, err
	}
	merged, conflicts := textdiff.Merge(base, text, now.text)
	m := Merged{Version: now.version(), Collided: len(conflicts) > 0}
	if now.limit != "" {
		merged, m.Collided = now.text, text != now.text
	}
	if m.Collided {
		// Before anything else, so that no failure below can lose the text.
		err := w.DB.WriteSynced(ctx, store.Exec("DELETE FROM rescued WHERE path = ? AND text = ?", now.absolute, text),
			store.Exec("INSERT INTO rescued (path, base, text) VALUES (?, ?, ?)", now.absolute, base, text))
		if err != nil {
			return m, err
		}
	}
	m.Edits, m.ToFile = edits(text, merged), edits(merged, now.text)
	last, err := w.lastWrite(ctx, now.place)
	if err != nil || !maySave || merged == now.text || last.Session == "" || last.After == "" || !strings.HasPrefix(now.version(), last.After) {
		return m, err
	}
	// After any other failure the text stays unsaved, and saving it by hand gives the cause.
	if version, err := w.write(ctx, now, merged); err == nil {
		m.Version, m.Saved, m.ToFile = version, true, []Edit{}
	} else if errors.Is(err, review.ErrStale) {
		return m, err
	}
	return m, nil
}

func (w Workspace) lastWrite(ctx context.Context, at place) (review.LogEntry, error) {
	log, err := w.options.Review.Log(ctx, review.Query{Dir: w.root, Paths: []string{at.absolute}})
	if len(log) == 0 {
		return review.LogEntry{}, err
	}
	return log[0], err
}

// A Rescue names text that lost a merge.
type Rescue int64

func (w Workspace) rescued(ctx context.Context, absolute string) ([]Rescue, error) {
	rescues := []Rescue{}
	if !w.DB.Exists() {
		return rescues, nil
	}
	err := w.DB.Each(ctx, "SELECT id FROM rescued WHERE path = ? ORDER BY id DESC", []any{absolute}, func(rows *sql.Rows) error {
		rescues = append(rescues, 0)
		return rows.Scan(&rescues[len(rescues)-1])
	})
	return rescues, err
}

// Recovered is rescued text.
type Recovered struct {
	Text  string `json:"text"`
	Edits []Edit `json:"edits"` // that put the user's changes into the editor's text, winning this time
}

// Recover returns rescued text, for an editor that holds current.
func (w Workspace) Recover(ctx context.Context, path string, id Rescue, current string) (r Recovered, err error) {
	at, err := w.locate(path)
	if err != nil {
		return r, err
	}
	var base string
	err = w.DB.Lookup(ctx, "SELECT base, text FROM rescued WHERE id = ? AND path = ?", []any{id, at.absolute}, &base, &r.Text)
	if errors.Is(err, sql.ErrNoRows) {
		return r, fmt.Errorf("that text of %s has been put back or discarded in another page", path)
	}
	merged, _ := textdiff.Merge(base, current, r.Text)
	r.Edits = edits(current, merged)
	return r, err
}

// Forget drops rescued text.
func (w Workspace) Forget(ctx context.Context, path string, id Rescue) error {
	at, err := w.locate(path)
	if err != nil {
		return err
	}
	return w.DB.Write(ctx, store.Exec("DELETE FROM rescued WHERE id = ? AND path = ?", id, at.absolute))
}
