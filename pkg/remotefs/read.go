package remotefs

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"time"
)

const (
	// smallFile is the size up to which a file is fetched whole, in one round trip.
	smallFile = 1 << 20
	// countable is the size up to which the lines of a file are counted, on a near host.
	countable = 16 << 20
	// firstBatch of a larger file is a few pages. Each later batch doubles.
	firstBatch = 256 << 10
	// maxPageSpan ends a page of giant lines, of which only the starts are shown.
	maxPageSpan = 4 << 20
)

// Read returns a page of a text file, and notes that the session has seen the
// file as it is now. Memory use does not depend on the file's size.
func (p *Pool) Read(ctx context.Context, session, path string, window Window) (page Page, err error) {
	err = p.run(ctx, path, func(c *call) error {
		f, err := c.open()
		if err != nil {
			return err
		}
		defer f.close()
		s := scan{call: c, file: f, pager: pager{window: window, line: 1}, counting: c.near.Load() && f.info.Size() <= countable}
		s.sum.SetSeed(p.seed)
		name := c.addr.at(f.realPath)
		if index, _ := p.indexes.get(name); index.stamp == stampOf(f.info) {
			s.resume(index)
		}
		if err := s.run(ctx); err != nil {
			return err
		}
		if f.info.Size() > smallFile {
			p.indexes.put(name, lineIndex{stampOf(f.info), s.marks, s.total})
		}
		if page, err = s.page(); err == nil {
			c.saw(session, f.realPath, s.version())
		}
		return err
	})
	return page, err
}

// A lineIndex lets the next page of a large file start near its place, for as
// long as the file keeps its stamp.
type lineIndex struct {
	stamp stamp
	marks []mark // ascending; never changed once stored
	total int    // lines; 0 if not known
}

// A mark says which line the byte at an offset is in.
type mark struct {
	offset int64
	line   int
}

// A scan feeds a file to a pager.
type scan struct {
	call     *call
	file     *file
	pager    pager
	counting bool // read on past the page, to learn the total
	marks    []mark
	total    int

	start, offset int64
	ended         bool
	sum           maphash.Hash
}

func (s *scan) resume(index lineIndex) {
	s.marks, s.total = slices.Clone(index.marks), index.total
	s.counting = s.counting && s.total == 0
	for _, m := range s.marks {
		if m.line < s.pager.window.Offset {
			s.moveTo(m)
		}
	}
}

func (s *scan) moveTo(m mark) { s.start, s.offset, s.pager.line = m.offset, m.offset, m.line }

// skipAhead moves to the page if the host can find it sooner than we would,
// were each further batch to take as long as the last.
func (s *scan) skipAhead(ctx context.Context, lastBatch time.Duration) (moved bool) {
	perLine := float64(s.offset) / float64(s.pager.line)
	ahead := min(perLine*float64(s.pager.window.Offset-s.pager.line), float64(s.file.info.Size()-s.offset))
	if s.ended || ahead < maxBatch {
		return false
	}
	guess := s.offset + int64(0.95*ahead) // falling short costs less than going too far
	m, found := s.call.seek(ctx, s.file, s.pager.window.Offset, guess, lastBatch*time.Duration(ahead/maxBatch))
	if moved = found && m.offset > s.offset; moved {
		s.moveTo(m)
	}
	return moved
}

func (s *scan) run(ctx context.Context) (err error) {
	batch := firstBatch
	if s.file.info.Size() <= smallFile {
		batch = smallFile + 1
	}
	for span := 0; !s.ended; {
		var data []byte
		began := time.Now()
		if data, s.ended, err = s.file.read(ctx, s.offset, batch); err != nil {
			return err
		}
		if err := s.consume(data); err != nil {
			return err
		}
		if batch = min(2*batch, maxBatch); s.skipAhead(ctx, time.Since(began)) {
			batch = firstBatch
		}
		if len(s.pager.lines) > 0 {
			span += len(data)
		}
		satisfied := s.pager.full || span > maxPageSpan
		if satisfied && !s.ended && (!s.counting || s.offset > countable) {
			return nil
		}
	}
	err = s.pager.finish()
	s.total = s.pager.line - 1
	return err
}

func (s *scan) consume(data []byte) error {
	text := data
	if s.offset == 0 {
		if err := checkStart(data, s.ended); err != nil {
			return err
		}
		text = bytes.TrimPrefix(data, []byte(byteOrderMark))
	} else if len(data) > 0 {
		at, found := slices.BinarySearchFunc(s.marks, s.offset, func(m mark, offset int64) int { return cmp.Compare(m.offset, offset) })
		if !found {
			s.marks = slices.Insert(s.marks, at, mark{s.offset, s.pager.line})
		}
	}
	s.offset += int64(len(data))
	_, _ = s.sum.Write(data) // never fails
	return s.pager.feed(text)
}

func (s *scan) page() (Page, error) {
	if offset := s.pager.window.Offset; s.ended && offset > max(s.total, 1) {
		return Page{}, &OffsetError{offset, s.total}
	}
	return Page{Lines: s.pager.lines, Counted: s.ended || s.total > 0, TotalLines: s.total}, nil
}

func (s *scan) version() version {
	if s.start == 0 && s.ended {
		return version{summed: true, sum: s.sum.Sum64()}
	}
	return version{stamp: stampOf(s.file.info)}
}
