package transaction

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/review/ledger"
)

// A notice names this many files.
const maxNoticeFiles = 40

// saveNotices stores what each session's model is to be told of the moves that were made.
func (w Writer) saveNotices(d ledger.Decision, moves []*Move) store.Change {
	if d.Verdict != ledger.Reject || len(moves) == 0 {
		return nil
	}
	if d.Undoing {
		return w.retractNotices(d, moves)
	}
	lines := map[string][]string{}
	for _, m := range moves {
		for _, n := range m.Notes {
			lines[n.Session] = append(lines[n.Session], n.Text)
		}
	}
	var changes []store.Change
	for _, session := range slices.Sorted(maps.Keys(lines)) {
		text := "The user rejected these changes of yours:\n" + shorten(lines[session])
		if d.Reason != "" {
			text += "\nTheir reason: " + d.Reason
		}
		text += "\nRead those files again before you edit them, and do not redo the changes unless asked."
		changes = append(changes, w.Workspace.SaveNotice(d.ID, session, text))
	}
	return store.Together(changes...)
}

func (w Writer) retractNotices(d ledger.Decision, moves []*Move) store.Change {
	var lines []string
	for _, m := range moves {
		if !m.Folder {
			lines = append(lines, "- "+w.Workspace.Display(m.Path))
		}
	}
	return w.Workspace.RetractNotices(d.ID, "The user undid a reject, so your changes to these files are back:\n"+shorten(lines))
}

func shorten(lines []string) string {
	if extra := len(lines) - maxNoticeFiles; extra > 0 {
		lines = append(lines[:maxNoticeFiles:maxNoticeFiles], fmt.Sprintf("- and %d more files", extra))
	}
	return strings.Join(lines, "\n")
}
