// Package ere turns a Go regular expression into a POSIX extended one for any
// grep in the C locale. Hosts agree on no richer syntax, and on no locale.
//
// The result is a filter: it matches the bytes of every line whose text the
// original matches, and perhaps others, so the caller checks what grep finds.
package ere

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	nonASCIIByte = "[^\x01-\x7f]"
	// nonASCIIChar is one to four bytes. In legacy encodings, every second one may be ASCII.
	nonASCIIChar = "(" + nonASCIIByte + ".?){1,2}"
	// maxCount keeps grep's automaton small. A higher count is left open.
	maxCount = 16
	// maxListed is the most characters beyond ASCII that a class spells out.
	maxListed = 8
)

// An Encoder spells text in a second encoding, which lines may have in place of UTF-8.
type Encoder func(text string) (string, error)

// Filter returns the filter for a parsed expression. A line may also start with
// a byte order mark and end in CR, which are no part of its text.
func Filter(re *syntax.Regexp, legacy Encoder) string {
	if filter := legacy.translate(re, false); filter != "" {
		return filter
	}
	return "^"
}

// translate returns "" for what takes up no text.
func (e Encoder) translate(re *syntax.Regexp, repeated bool) string {
	repeated = repeated || slices.Contains([]syntax.Op{syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat}, re.Op)
	if repeated && slices.Contains([]syntax.Op{syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText}, re.Op) {
		return "" // greps disagree on an anchor that is repeated
	}
	parts := make([]string, len(re.Sub))
	for index, sub := range re.Sub {
		parts[index] = e.translate(sub, repeated)
	}
	switch re.Op {
	case syntax.OpLiteral:
		return e.literal(re)
	case syntax.OpCharClass:
		return e.class(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "(.|" + nonASCIIChar + ")"
	case syntax.OpBeginLine, syntax.OpBeginText:
		return "^(\uFEFF)?"
	case syntax.OpEndLine, syntax.OpEndText:
		return "\r?$"
	case syntax.OpCapture, syntax.OpConcat:
		return strings.Join(parts, "")
	case syntax.OpAlternate:
		return either(parts)
	case syntax.OpStar:
		return repeat(re.Sub[0], parts[0], 0, -1)
	case syntax.OpPlus:
		return repeat(re.Sub[0], parts[0], 1, -1)
	case syntax.OpQuest:
		return repeat(re.Sub[0], parts[0], 0, 1)
	case syntax.OpRepeat:
		return repeat(re.Sub[0], parts[0], re.Min, re.Max)
	default:
		return "" // word boundaries are left to the caller's check
	}
}

// either has no empty branch, which POSIX does not allow.
func either(branches []string) string {
	slices.Sort(branches)
	switch branches = slices.Compact(branches); {
	case len(branches) <= 1:
		return strings.Join(branches, "")
	case branches[0] == "":
		return "(" + strings.Join(branches[1:], "|") + ")?"
	default:
		return "(" + strings.Join(branches, "|") + ")"
	}
}

// repeat takes a negative most for no limit.
func repeat(sub *syntax.Regexp, filter string, least, most int) string {
	switch {
	case filter == "" || most == 0:
		return ""
	case most >= 0 && most <= maxCount:
		return fmt.Sprintf("(%s){%d,%d}", filter, least, most)
	case sub.Op == syntax.OpAnyChar || sub.Op == syntax.OpAnyCharNotNL:
		return fmt.Sprintf(".{%d,}", min(least, 255)) // the most that POSIX promises
	default:
		return fmt.Sprintf("(%s){%d,}", filter, min(least, maxCount))
	}
}

func (e Encoder) literal(re *syntax.Regexp) string {
	if re.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(re.Rune, isUnspellable) {
		return either(e.spellings(string(re.Rune)))
	}
	var filter strings.Builder
	for _, r := range re.Rune {
		ranges := []rune{r, r}
		for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		filter.WriteString(e.class(ranges))
	}
	return filter.String()
}

// isUnspellable is true of what no argument of grep can hold, and of the
// character that stands for any stray byte.
func isUnspellable(r rune) bool { return r == 0 || r == '\n' || r == utf8.RuneError }

func (e Encoder) spellings(text string) []string {
	if raw, err := e(text); err == nil {
		return []string{quote(text), quote(raw)}
	}
	return []string{quote(text)}
}

func quote(raw string) string {
	var quoted []byte
	for _, b := range []byte(raw) {
		if strings.IndexByte(`.[\()*+?{|^$`, b) >= 0 {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, b)
	}
	return string(quoted)
}

// class translates pairs of first and last characters.
func (e Encoder) class(ranges []rune) string {
	var ascii []byte
	var others []rune
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1] && (r < utf8.RuneSelf || len(others) <= maxListed); r++ {
			if r >= utf8.RuneSelf {
				others = append(others, r)
			} else if !isUnspellable(r) {
				ascii = append(ascii, byte(r))
			}
		}
	}
	var branches []string
	if len(ascii) > 0 {
		branches = append(branches, bracket(ascii))
	}
	if len(others) > maxListed || slices.ContainsFunc(others, isUnspellable) {
		return either(append(branches, nonASCIIChar))
	}
	for _, r := range others {
		branches = append(branches, e.spellings(string(r))...)
	}
	return either(branches)
}

// bracket lists ASCII characters. There is no escape between brackets: "]" must
// come first, "-" last, and "^" anywhere but first.
func bracket(set []byte) string {
	slices.Sort(set)
	has := func(b byte) string {
		if slices.Contains(set, b) {
			return string(b)
		}
		return ""
	}
	plain := slices.DeleteFunc(slices.Clone(set), func(b byte) bool { return b == ']' || b == '^' || b == '-' })
	list := has(']')
	for start, end := 0, 0; start < len(plain); start = end + 1 {
		for end = start; end+1 < len(plain) && plain[end+1] == plain[end]+1; {
			end++
		}
		if list += string(plain[start]); end > start {
			list += "-" + string(plain[end])
		}
	}
	switch {
	case len(set) == 1:
		return quote(string(set))
	case list == "":
		return "[-^]"
	default:
		return "[" + list + has('^') + has('-') + "]"
	}
}
