package remotefs

import (
	"errors"
	"strings"
	"unicode/utf8"
)

var errStrayBytes = errors.New("the text to replace has bytes that are shown as " + replacement +
	", and the new text would not keep them; edit the text on each side of them separately")

var errWouldGarble = errors.New("in this file's encoding the edit would also change the characters beside it, so nothing was changed; " +
	"include those in the text to replace, and leave any " + replacement + " out of the new text")

// A splicer copies a file's bytes, with parts of its text replaced. Only what
// differs is encoded anew, so stray bytes and unusual spellings stay as they are.
type splicer struct {
	charset charset
	rest    []byte
	out     []byte
	meant   strings.Builder // the text that out should have, if the charset is a legacy one
}

// take consumes the bytes of the next n bytes of text.
func (s *splicer) take(n int) []byte {
	length := s.charset.rawLength(s.rest, n)
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	return taken
}

func (s *splicer) put(raw []byte, text string) {
	if s.out = append(s.out, raw...); s.charset.legacy != nil {
		s.meant.WriteString(text)
	}
}

// keep copies the bytes of text, which comes next.
func (s *splicer) keep(text string) { s.put(s.take(len(text)), text) }

// finish keeps the rest, and returns the new file. In a legacy charset a stray
// byte can join the one put after it, and so shift every character of its line.
func (s *splicer) finish(rest string) ([]byte, error) {
	if s.put(s.rest, rest); s.charset.legacy != nil && s.charset.decode(string(s.out)) != s.meant.String() {
		return nil, errWouldGarble
	}
	return s.out, nil
}

// replace puts the text to in the place of from, which comes next.
func (s *splicer) replace(from, to string) error {
	head, tail := commonEnds(from, to)
	s.keep(from[:head])
	end := from[len(from)-tail:]
	from, to = from[head:len(from)-tail], to[head:len(to)-tail]
	dropped := s.take(len(from))
	if strings.Contains(from, replacement) && strings.Contains(to, replacement) && (s.charset.legacy != nil || !utf8.Valid(dropped)) {
		return errStrayBytes
	}
	raw, err := s.charset.encode(to)
	s.put([]byte(raw), to)
	s.keep(end)
	return err
}
