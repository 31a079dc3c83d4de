package kb

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"dsh-safe-workbench/pkg/kb/chunk"
	"dsh-safe-workbench/pkg/kb/reader"
	"dsh-safe-workbench/pkg/kb/terms"
)

const (
	// minCopyBytes of text can be alike by chance.
	minCopyBytes = 24
	// convertedShare of a passage's pairs of words survive its conversion to another format.
	convertedShare = 0.7
)

// originalAmong returns the passage of another document that p is a copy of, or nil.
func (p *passage) originalAmong(shown []passage) *passage {
	for i := range shown {
		other := &shown[i]
		if other.hit.Doc != p.hit.Doc && p.snippet.terms != 0 && other.snippet.terms == p.snippet.terms &&
			(p.liesWithin(other) || other.liesWithin(p)) && p.sharesHeading(other) {
			return other
		}
	}
	return nil
}

// liesWithin reports whether p's snippet is part of the other's chunk. Within one format that
// must be exact, as two configurations or two versions of a function may differ in one character.
// Between formats the markup differs, so it is enough that no word of the matching lines is missing.
func (p *passage) liesWithin(other *passage) bool {
	body := withoutLeadingHeadings(p.text())
	switch {
	case len(body) < minCopyBytes:
		return false
	// A short piece is much quicker to look for, and seldom there.
	case strings.Contains(other.chunk.Text, body[len(body)/2:][:minCopyBytes/2]) && strings.Contains(other.chunk.Text, body):
		return true
	case p.kind() == other.kind() || !reader.IsProse(p.kind()) && !reader.IsProse(other.kind()):
		return false
	}
	matching := plainWords(p.chunk.Text[p.snippet.matchStart:p.snippet.matchEnd])
	isMissing := func(word string) bool { return !slices.Contains(other.words(), word) }
	return len(matching) > 0 && !slices.ContainsFunc(matching, isMissing) &&
		shareIn(pairsOf(plainWords(body)), pairsOf(other.words())) >= convertedShare
}

// words returns those of the whole chunk, without its markup.
func (p *passage) words() []string {
	if p.plain == nil {
		p.plain = plainWords(p.chunk.Text)
	}
	return p.plain
}

func (p *passage) kind() string {
	if !p.doc.folder.Valid {
		return reader.WebPage
	}
	return kindOf(p.doc.source)
}

// sharesHeading keeps apart the same words said of two things, such as one option of two functions.
func (p *passage) sharesHeading(other *passage) bool {
	mine, theirs := p.innermostHeading(), other.innermostHeading()
	return mine == "" || theirs == "" || slices.Equal(plainWords(mine), plainWords(theirs))
}

func (p *passage) innermostHeading() string {
	levels := strings.Split(belowTitle(p.chunk.Heading, p.doc.title), chunk.HeadingSeparator)
	return levels[len(levels)-1]
}

// withoutLeadingHeadings drops what differs where a page is part of a longer one.
func withoutLeadingHeadings(text string) string {
	for strings.HasPrefix(text, "#") {
		line, rest, ok := strings.Cut(text, "\n\n")
		if !ok || strings.Contains(line, "\n") || !strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			break
		}
		text = rest
	}
	return text
}

// unshownMarkup matches Markdown's link targets, comments and line breaks.
var unshownMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\]\([^)\s]*\)|\]\[[^\]]*\]|(?s:<!--.*?-->)|<br />`) })

func plainWords(text string) []string {
	// The pattern is slow, and most text has none of its starts.
	if slices.ContainsFunc([]string{"](", "][", "<!--", "<br"}, func(start string) bool { return strings.Contains(text, start) }) {
		text = unshownMarkup().ReplaceAllLiteralString(text, " ")
	}
	return slices.Collect(terms.Words(text))
}

func pairsOf(words []string) (pairs [][2]string) {
	for i := 1; i < len(words); i++ {
		pairs = append(pairs, [2]string{words[i-1], words[i]})
	}
	return pairs
}

func shareIn(items, others [][2]string) float64 {
	set := make(map[[2]string]bool, len(others))
	for _, other := range others {
		set[other] = true
	}
	shared := 0
	for _, item := range items {
		if set[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(items), 1))
}
