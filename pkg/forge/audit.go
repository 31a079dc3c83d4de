package forge

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"dsh-safe-workbench/internal/store"
)

const auditSchema = `CREATE TABLE log (
	id          INTEGER PRIMARY KEY,
	time        TEXT    NOT NULL,
	layer       TEXT    NOT NULL,
	action      TEXT    NOT NULL,
	allowed     INTEGER NOT NULL,
	session     TEXT    NOT NULL,
	project     TEXT    NOT NULL,
	destination TEXT    NOT NULL,
	detail      TEXT    NOT NULL
)`

// keptEntries bounds the log.
const keptEntries = 50_000

// A Layer is where a decision was made.
type Layer string

// The layers.
const (
	InCommand   Layer = "command"
	InTransport Layer = "transport"
	ByUser      Layer = "user"
)

// An Entry is one line of the audit log. Commands are not logged, as they may
// hold secrets that are not known to be any.
type Entry struct {
	Time        string `json:"time"` // RFC 3339
	Layer       Layer  `json:"layer"`
	Action      string `json:"action"`
	Allowed     bool   `json:"allowed"`
	Session     string `json:"session,omitempty"`
	Project     string `json:"project,omitempty"`
	Destination string `json:"destination,omitempty"`
	Detail      string `json:"detail,omitempty"`
}

func (d Decision) entry(layer Layer, action, sessionID string) Entry {
	return Entry{
		Layer: layer, Action: action, Allowed: d.Allowed, Session: sessionID,
		Project: d.Project, Destination: d.Destination, Detail: d.Reason,
	}
}

// record logs decisions. They stand even if that fails.
func (s *Service) record(ctx context.Context, entries ...Entry) {
	if len(entries) == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx)
	err := s.DB.Write(ctx, func(tx *sql.Tx) error {
		for _, entry := range entries {
			entry.Destination, entry.Detail = s.MaskText(entry.Destination), s.MaskText(entry.Detail)
			if err := appendEntry(ctx, tx, entry); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		slog.Warn("a decision is missing from the audit log", "error", err)
	}
}

func appendEntry(ctx context.Context, tx *sql.Tx, e Entry) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
		time.Now().Format(time.RFC3339), e.Layer, e.Action, e.Allowed, e.Session, e.Project, e.Destination, e.Detail)
	if err == nil {
		_, err = tx.ExecContext(ctx, "DELETE FROM log WHERE id <= last_insert_rowid() - ?", keptEntries)
	}
	return err
}

// Log returns the newest entries, oldest first.
func (s *Service) Log(ctx context.Context, limit int) ([]Entry, error) {
	return s.entries(ctx, "(SELECT * FROM log ORDER BY id DESC LIMIT ?) ORDER BY id", limit)
}

// Denials returns the newest entries that were not allowed, newest first.
func (s *Service) Denials(ctx context.Context, limit int) ([]Entry, error) {
	return s.entries(ctx, "log WHERE NOT allowed ORDER BY id DESC LIMIT ?", limit)
}

func (s *Service) entries(ctx context.Context, from string, limit int) ([]Entry, error) {
	pool, err := s.DB.SQL(ctx)
	if err != nil {
		return nil, err
	}
	return store.All(ctx, pool, func(e *Entry) []any {
		return []any{&e.Time, &e.Layer, &e.Action, &e.Allowed, &e.Session, &e.Project, &e.Destination, &e.Detail}
	}, "SELECT time, layer, action, allowed, session, project, destination, detail FROM "+from, limit)
}
