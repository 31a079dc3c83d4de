package history

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"dsh-safe-workbench/pkg/review/weave"
)

// A HunkKind says what a Hunk covers.
type HunkKind string

// The kinds of hunk.
const (
	LinesHunk HunkKind = "lines"
	ModeHunk  HunkKind = "mode"
	FileHunk  HunkKind = "file" // all of a file that is added, deleted, renamed or not text
)

// A Hunk is a part of a change that can be decided on its own. Lines count from
// 1; an empty range starts at the line after it.
type Hunk struct {
	ID        string   `json:"id"`
	Kind      HunkKind `json:"kind"`
	OldStart  int      `json:"oldStart"`
	OldLines  int      `json:"oldLines"`
	NewStart  int      `json:"newStart"`
	NewLines  int      `json:"newLines"`
	Uncertain bool     `json:"uncertain,omitempty"`
	Overlap   bool     `json:"overlap,omitempty"`

	// OldText is the lines that it replaced.
	OldText []string `json:"-"`
}

// Place says where the hunk is in the file as it is now.
func (h Hunk) Place() string {
	switch {
	case h.Kind == ModeHunk:
		return "its mode"
	case h.Kind == FileHunk && h.NewLines == 0:
		return "the whole file"
	case h.NewLines > 1:
		return fmt.Sprintf("lines %d-%d", h.NewStart, h.NewStart+h.NewLines-1)
	}
	return fmt.Sprint("line ", h.NewStart)
}

// idBytes of a hash make an id: short enough to type, too long to collide in one review.
const idBytes = 6

// ID returns a short name for data.
func ID(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:idBytes])
}

// WholeHunk returns the hunk that covers all of a file.
func WholeHunk(old, now Shape) Hunk {
	return Hunk{Kind: FileHunk, OldText: old.Text, OldStart: 1, OldLines: len(old.Text), NewStart: 1, NewLines: len(now.Text)}
}

// A Piece is a Hunk with the parts of the weaves that it stands for.
type Piece struct {
	Hunk
	Steps []*Step // that made it
	parts []weave.Hunk
}

// Reject takes the piece back, with any overlap.
func (p Piece) Reject(decision int64) {
	for _, part := range p.parts {
		part.Reject(decision)
	}
}

// Accept settles the piece, leaving the file as it is.
func (p Piece) Accept(decision int64) {
	own := func(m weave.Mark) bool {
		return slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.ID == m.Step })
	}
	for _, part := range p.parts {
		part.Accept(own, decision)
	}
}
