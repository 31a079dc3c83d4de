package deciding

import (
	"fmt"
	"strings"

	"dsh-safe-workbench/pkg/review/history"
	"dsh-safe-workbench/pkg/review/ledger"
	"dsh-safe-workbench/pkg/review/reading"
)

// A message names this many places in a file.
const maxPlaces = 8

const wholeFile = "the whole file"

// notes describes the choice to each session that has a part in v.
func (c choice) notes(v *reading.View, name string) (notes []ledger.Note) {
	what := "put back as it was"
	switch {
	case len(c.pieces) < len(v.Pieces):
		what = "your change at " + places(c.pieces) + " was taken back; the rest stays"
	case v.Status() == reading.Added:
		what = "removed"
	case v.Status() == reading.Deleted:
		what = "restored"
	}
	for _, p := range v.Pieces {
		for _, s := range p.Steps {
			notes = reading.AppendNew(notes, ledger.Note{Session: s.Session, Text: fmt.Sprintf("- %s: %s", name, what)})
		}
	}
	return notes
}

// places names where pieces are in the file as it is.
func places(pieces []history.Piece) string {
	var named []string
	for _, p := range pieces[:min(len(pieces), maxPlaces)] {
		named = reading.AppendNew(named, p.Place())
	}
	if len(pieces) > maxPlaces {
		named = append(named, fmt.Sprintf("and %d more places", len(pieces)-maxPlaces))
	}
	return strings.Join(named, ", ")
}
