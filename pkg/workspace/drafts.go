package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"time"

	"dsh-workbench/internal/paths"
	"dsh-workbench/internal/store"
)

// Undo history is dropped after this long. Unsaved text never is.
const historyLifetime = 30 * 24 * time.Hour

// Paths are absolute and real. Times are Unix milliseconds.
const schema = `
-- A page's editor for a file. Each page has its own, so that none overwrites another's.
CREATE TABLE drafts (
	path    TEXT NOT NULL,
	page    TEXT NOT NULL,
	at      INTEGER NOT NULL,
	unsaved INTEGER NOT NULL,
	version TEXT NOT NULL,
	state   TEXT NOT NULL,
	UNIQUE (path, page)
);

-- Unsaved text that lost a merge, with the text that it was made from.
CREATE TABLE rescued (
	id   INTEGER PRIMARY KEY AUTOINCREMENT,
	path TEXT NOT NULL,
	base TEXT NOT NULL,
	text TEXT NOT NULL
);`

// A Draft is an editor's undo history and unsaved edits.
type Draft struct {
	Version string `json:"version"` // of the file that they start from
	Unsaved bool   `json:"unsaved"`
	State   string `json:"state"` // only the page reads it

	// Author is the page that the unsaved edits came from. Keeping a draft drops that page's.
	Author string `json:"author,omitempty"`
	// Formerly is the path that the file had before a rename. What was kept there moves along.
	Formerly string `json:"formerly,omitempty"`
}

// KeepDraft stores a page's draft of a file.
func (w Workspace) KeepDraft(ctx context.Context, path, page string, draft Draft) error {
	at, err := w.locate(path)
	if err != nil {
		return err
	}
	former, err := w.locate(cmp.Or(draft.Formerly, path))
	if err != nil {
		return err
	}
	now := time.Now()
	return w.DB.Write(ctx,
		store.Exec("DELETE FROM drafts WHERE NOT unsaved AND (path = ? OR at < ?)", at.absolute, now.Add(-historyLifetime).UnixMilli()),
		store.Exec("DELETE FROM drafts WHERE path = ? AND page IN (?, ?)", former.absolute, page, draft.Author),
		store.Exec("UPDATE rescued SET path = ?1 WHERE path = ?2 AND path != ?1", at.absolute, former.absolute),
		store.Exec("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)", at.absolute, page, now.UnixMilli(), draft.Unsaved, draft.Version, draft.State))
}

// TakeDraft returns the file's latest draft, or nil. It stays its author's, who
// may yet save or discard it. History alone is not handed out once an agent or a
// reject has written the file.
func (w Workspace) TakeDraft(ctx context.Context, path string) (*Draft, error) {
	at, refusal := w.locate(path)
	if refusal != nil || !w.DB.Exists() {
		return nil, nil // Open gives the refusal
	}
	var draft Draft
	var keptAt int64
	err := w.DB.Lookup(ctx, "SELECT page, at, unsaved, version, state FROM drafts WHERE path = ? ORDER BY unsaved DESC, at DESC",
		[]any{at.absolute}, &draft.Author, &keptAt, &draft.Unsaved, &draft.Version, &draft.State)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if draft.Unsaved {
		return &draft, nil
	}
	if last, err := w.lastWrite(ctx, at); err != nil || last.Tool != savedByUser && last.Time.UnixMilli() > keptAt {
		return nil, err
	}
	return &draft, nil
}

// Unsaved returns the files that have unsaved or rescued text.
func (w Workspace) Unsaved(ctx context.Context) ([]string, error) {
	unsaved := []string{}
	if !w.DB.Exists() {
		return unsaved, nil
	}
	err := w.DB.Each(ctx, "SELECT path FROM drafts WHERE unsaved UNION SELECT path FROM rescued", nil, func(rows *sql.Rows) error {
		var path string
		err := rows.Scan(&path)
		if relative, inside := paths.Within(w.root, path); inside {
			unsaved = append(unsaved, paths.Escape(filepath.ToSlash(relative)))
		}
		return err
	})
	return unsaved, err
}
