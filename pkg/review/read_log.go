package review

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/content"
	"dsh-safe-workbench/pkg/review/disk"
)

// nameBytes of its hash name a version.
const nameBytes = 6

// A LogEntry is one write to a path: by a call, by the user's save, or by a reject.
type LogEntry struct {
	Author
	Time      time.Time `json:"time"`
	Status    Status    `json:"status"`
	Pending   bool      `json:"pending"`
	Uncertain bool      `json:"uncertain"`

	// Before and After name the file's bytes for Show, if they are kept.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Log returns the recorded writes to the query's one path, newest first. It is never nil.
func (s *Service) Log(ctx context.Context, q Query) ([]LogEntry, error) {
	entries := []LogEntry{}
	w, err := s.find(ctx, q)
	if w == nil || err != nil {
		return entries, err
	}
	dir := disk.RealPath(q.Dir)
	for _, path := range append(spellings(dir, q.Paths[0]), spellings(dir, paths.Unescape(q.Paths[0]))...) {
		steps, err := w.writesTo(ctx, path)
		for _, s := range slices.Backward(steps) {
			entries = append(entries, LogEntry{
				s.Author, time.UnixMilli(s.At), statusOf(s.Before, s.After), s.Pending, s.Uncertain, versionName(s.Before), versionName(s.After),
			})
		}
		if err != nil || len(entries) > 0 {
			return entries, err
		}
	}
	return entries, nil
}

func (w *workspace) writesTo(ctx context.Context, path string) ([]step, error) {
	steps, err := w.readSteps(ctx, "path = ?", path)
	if err != nil {
		return nil, err
	}
	err = w.DB.Each(ctx, `SELECT at, before, after FROM decisions CROSS JOIN decided ON decision = id
		WHERE workspace = ? AND path = ? AND before <> after ORDER BY id`, []any{w.id, path}, func(rows *sql.Rows) error {
		steps = append(steps, step{Author: Author{Tool: string(Reject)}})
		s := &steps[len(steps)-1]
		return rows.Scan(&s.At, &s.Before, &s.After)
	})
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.At, b.At) })
	return steps, err
}

func versionName(version content.Version) string {
	if !version.Stored() {
		return ""
	}
	return hex.EncodeToString(version.Hash[:nameBytes])
}

// Show returns the bytes that a LogEntry names.
func (s *Service) Show(ctx context.Context, name string) ([]byte, error) {
	var hash []byte
	prefix, err := hex.DecodeString(name)
	if err == nil && len(prefix) >= nameBytes {
		err = s.DB.Lookup(ctx, "SELECT hash FROM blobs WHERE hash >= ? ORDER BY hash LIMIT 1", []any{prefix}, &hash)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
	}
	if hash == nil || !bytes.HasPrefix(hash, prefix) {
		return nil, fmt.Errorf("no version %q is kept: `dsh-plugin review log PATH` names those that are", name)
	}
	return s.blobs.Get(ctx, content.Hash(hash))
}
