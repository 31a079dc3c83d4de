package terms

import (
	"slices"
	"strings"
)

// A Phrase is words that must follow one another. Case, accents and the
// punctuation between words do not count, but endings do.
type Phrase struct {
	spelling
	// Required are terms that every text with the phrase has.
	Required []string
}

// A spelling is a text's words run together, so that GitHub and github are spelled alike.
type spelling struct {
	letters string
	words   []int // the offsets at which words start, and the end
	parts   []int // the same for the parts of words, such as Git and Hub
}

// NewPhrase reports false if text has no words.
func NewPhrase(text string) (Phrase, bool) {
	p := Phrase{spelling: spell(text)}
	for field := range strings.FieldsSeq(text) {
		for word := range Words(field) {
			// A word of several parts may be written as one or as several, so it requires neither.
			if forms := AppendForms(nil, word); len(forms) == 1 {
				p.Required = append(p.Required, Stem(forms[0]))
			}
		}
	}
	slices.Sort(p.Required)
	p.Required = slices.Compact(p.Required)
	return p, p.letters != ""
}

func spell(text string) spelling {
	var s spelling
	var letters strings.Builder
	var forms []string
	for word := range Words(text) {
		if unspacedLength(word) == 2 {
			continue // its characters come singly too
		}
		s.words = append(s.words, letters.Len())
		forms = AppendForms(forms[:0], word)
		for _, part := range forms[:max(len(forms)-1, 1)] { // without the joined form
			s.parts = append(s.parts, letters.Len())
			letters.WriteString(part)
		}
	}
	s.letters = letters.String()
	s.words, s.parts = append(s.words, len(s.letters)), append(s.parts, len(s.letters))
	return s
}

// In reports whether text has the phrase.
func (p Phrase) In(text string) bool {
	s := spell(text)
	for _, start := range s.parts {
		if strings.HasPrefix(s.letters[start:], p.letters) && !slices.ContainsFunc(p.words, func(offset int) bool {
			_, aligned := slices.BinarySearch(s.parts, start+offset)
			return !aligned
		}) {
			return true
		}
	}
	return false
}
