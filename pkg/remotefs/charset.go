package remotefs

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// replacement is how a byte that stands for no character is shown.
const replacement = "\uFFFD"

// A charset is how a file spells its text. The zero value is UTF-8. In all of
// them, a CR or LF byte is never part of another character.
type charset struct {
	name   string
	legacy encoding.Encoding
}

func legacyCharset(name string) (charset, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		return charset{}, fmt.Errorf("the legacy encoding %q is not known", name)
	}
	return charset{name, found}, nil
}

// charsetOf tells text in the legacy charset from UTF-8 with stray bytes.
func charsetOf(data []byte, legacy charset) charset {
	if utf8.Valid(data) || bytes.HasPrefix(data, []byte(byteOrderMark)) {
		return charset{}
	}
	// Legacy text passes for UTF-8 here and there, mostly as two-byte characters.
	valid, invalid := 0, 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if rest, valid = rest[size:], valid+size-1; r == utf8.RuneError && size == 1 {
			invalid++
		}
	}
	if invalid > valid && legacy.explains(data) {
		return legacy
	}
	return charset{}
}

// explains reports whether most of what is not ASCII in data is text in c.
func (c charset) explains(data []byte) bool {
	if _, singleByte := c.legacy.(*charmap.Charmap); singleByte {
		return true
	}
	// A Latin-1 letter and the ASCII letter after it make a valid character in
	// the East Asian charsets, but real text has such characters, or such bytes, side by side.
	good, bad, adjacent, previous := 0, 0, false, rune(0)
	for _, r := range c.decode(string(data)) {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good, adjacent = good+1, adjacent || previous >= utf8.RuneSelf
		}
		previous = r
	}
	for i := 1; i < len(data) && !adjacent; i++ {
		adjacent = data[i-1] >= utf8.RuneSelf && data[i] >= utf8.RuneSelf
	}
	return adjacent && good > bad
}

// decode never fails: it shows what it cannot read as replacement.
func (c charset) decode(raw string) string {
	switch {
	case c.legacy != nil:
		text, _ := c.legacy.NewDecoder().String(raw)
		return text
	case utf8.ValidString(raw):
		return raw
	default:
		return strings.Map(func(r rune) rune { return r }, raw) // one replacement a byte
	}
}

func (c charset) encode(text string) (string, error) {
	if c.legacy == nil {
		return text, nil
	}
	raw, err := c.legacy.NewEncoder().String(text)
	if err != nil {
		foreign, _ := utf8.DecodeRuneInString(text[strings.IndexFunc(text, func(r rune) bool {
			_, err := c.legacy.NewEncoder().String(string(r))
			return err != nil
		}):])
		return "", fmt.Errorf("the file is in %s, which cannot hold %q; leave that character out", c.name, foreign)
	}
	return raw, nil
}

// rawLength returns how many bytes of raw give the first n bytes of its text.
func (c charset) rawLength(raw []byte, n int) (length int) {
	if c.legacy != nil {
		_, length, _ = c.legacy.NewDecoder().Transform(make([]byte, n), raw, true) // stops when those are full
		return length
	}
	for n > 0 {
		r, size := utf8.DecodeRune(raw[length:])
		length, n = length+size, n-utf8.RuneLen(r)
	}
	return length
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// commonEnds returns how many bytes of whole characters a and b share at
// their start, and apart from those at their end.
func commonEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head > 0 && head < len(a) && !utf8.RuneStart(a[head]) {
		head--
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}
