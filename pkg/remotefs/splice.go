package remotefs

import (
	"errors"
	"strings"
	"unicode/utf8"
)

var errStrayBytes = errors.New("the text to replace has bytes that are shown as " + replacement +
	", and the new text would not keep them; edit the text on each side of them separately")

// A splicer copies a file's bytes, with parts of its text replaced. Only what
// differs is encoded anew, so stray bytes and unusual spellings stay as they are.
type splicer struct {
	charset charset
	rest    []byte
	out     []byte
}

// take consumes the bytes of the next n bytes of text.
func (s *splicer) take(n int) []byte {
	length := s.charset.rawLength(s.rest, n)
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	return taken
}

func (s *splicer) keep(n int) { s.out = append(s.out, s.take(n)...) }

// replace puts the text to in the place of from, which comes next.
func (s *splicer) replace(from, to string) error {
	head, tail := commonEnds(from, to)
	from, to = from[head:len(from)-tail], to[head:len(to)-tail]
	s.keep(head)
	dropped := s.take(len(from))
	if strings.Contains(from, replacement) && strings.Contains(to, replacement) && (s.charset.legacy != nil || !utf8.Valid(dropped)) {
		return errStrayBytes
	}
	raw, err := s.charset.encode(to)
	s.out = append(s.out, raw...)
	s.keep(tail)
	return err
}
