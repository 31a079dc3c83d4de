package workspace

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-safe-workbench/pkg/textdiff"
)

// Nobody reads a hunk past this size word by word.
const maxMarkedBytes = 64 << 10

// A Mark is the start and end of changed words, in UTF-16 units from the start of their hunk.
type Mark [2]int

// markWords finds the words that differ. Texts with little in common get no
// marks, as everything would have one.
func markWords(old, now string) (oldMarks, newMarks []Mark) {
	if old == "" || now == "" || len(old)+len(now) > maxMarkedBytes {
		return nil, nil
	}
	before, after := words(old), words(now)
	oldStarts, newStarts := positions(before), positions(after)
	kept := inkOf(old)
	for _, change := range textdiff.Diff(before, after) {
		kept -= inkOf(joined(before, change.Old))
		oldMarks = appendMark(oldMarks, oldStarts, change.Old)
		newMarks = appendMark(newMarks, newStarts, change.New)
	}
	if 4*kept < min(inkOf(old), inkOf(now)) {
		return nil, nil
	}
	return oldMarks, newMarks
}

func inkOf(text string) int { return len(strings.Join(strings.Fields(text), "")) }

// appendMark joins marks that only one character parts, which read better as one.
func appendMark(marks []Mark, starts []int, span textdiff.Span) []Mark {
	from, to := starts[span.Start], starts[span.End]
	if last := len(marks) - 1; from < to && last >= 0 && from-marks[last][1] <= 1 {
		marks[last][1] = to
	} else if from < to {
		marks = append(marks, Mark{from, to})
	}
	return marks
}

// words splits text into runs of letters and single other characters.
func words(text string) (parts []string) {
	for text != "" {
		end := strings.IndexFunc(text, standsAlone)
		if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		} else if end < 0 {
			end = len(text)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}

// standsAlone also holds for the scripts that put no spaces between words.
func standsAlone(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
