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
	case strings.Contains(other.chunk.Text, body):
		return true
	case p.kind() == other.kind() || !reader.IsProse(p.kind()) && !reader.IsProse(other.kind()):
		return false
	}
	mine, theirs := p.worded(), other.worded()
	return shareIn(mine.matching, theirs.inChunk) == 1 && shareIn(mine.pairs, theirs.inChunk) >= convertedShare
}

// A wording is a passage without its markup.
type wording struct {
	matching []string        // the words of the lines that match
	pairs    []string        // of neighbouring words in the snippet
	inChunk  map[string]bool // words and pairs
}

func (p *passage) worded() *wording {
	if p.wording == nil {
		p.wording = &wording{
			matching: plainWords(p.chunk.Text[p.snippet.matchStart:p.snippet.matchEnd]),
			pairs:    pairsOf(plainWords(withoutLeadingHeadings(p.text()))),
			inChunk:  map[string]bool{},
		}
		words := plainWords(p.chunk.Text)
		for _, item := range append(pairsOf(words), words...) {
			p.wording.inChunk[item] = true
		}
	}
	return p.wording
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
	return slices.Collect(terms.Words(unshownMarkup().ReplaceAllLiteralString(text, " ")))
}

func pairsOf(words []string) (pairs []string) {
	for i := 1; i < len(words); i++ {
		pairs = append(pairs, words[i-1]+" "+words[i])
	}
	return pairs
}

func shareIn(items []string, set map[string]bool) float64 {
	shared := 0
	for _, item := range items {
		if set[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(items), 1))
}
