package remotefs

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"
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

// before returns the last mark before a line, or the start of the file.
func (index lineIndex) before(line int) mark {
	for _, m := range slices.Backward(index.marks) {
		if m.line < line {
			return m
		}
	}
	return mark{0, 1}
}

// A scan feeds a file to a pager, from as near to the page as it can.
type scan struct {
	call     *call
	file     *file
	pager    pager
	index    lineIndex
	counting bool            // read on past the page, to learn the total
	seek     func() *landing // asks the host, once; nil after its answer has been used

	start, offset int64
	span          int // bytes since the page began
	ended         bool
	whole         []byte // the file, if it came in one batch
	sum           maphash.Hash
}

func (c *call) newScan(ctx context.Context, window Window) *scan {
	s := &scan{call: c, pager: pager{window: window, line: 1}}
	s.sum.SetSeed(c.pool.seed)
	s.seek = sync.OnceValue(func() *landing { return c.seek(ctx, window.Offset) })
	realPath, _ := c.pool.regular.get(c.addr)
	if index, _ := c.pool.indexes.get(c.addr.at(realPath)); s.isFarFrom(index.before(window.Offset)) {
		go s.seek()
	}
	return s
}

func (s *scan) isFarFrom(m mark) bool {
	return s.call.stream.Shared && s.pager.window.Offset > m.line+farLines
}

func (s *scan) read(ctx context.Context, f *file) (Page, version, error) {
	name, window := s.call.addr.at(f.realPath), s.pager.window
	s.file, s.index = f, lineIndex{stamp: stampOf(f.info)}
	if known, _ := s.call.pool.indexes.get(name); known.stamp == s.index.stamp {
		s.index.marks, s.index.total = slices.Clone(known.marks), known.total
	}
	s.counting = s.call.near.Load() && f.info.Size() <= countable && s.index.total == 0
	if err := s.run(ctx); err != nil {
		return Page{}, version{}, err
	}
	if f.info.Size() > smallFile {
		s.call.pool.indexes.put(name, s.index)
	}
	if s.ended && window.Offset > max(s.index.total, 1) {
		return Page{}, version{}, &OffsetError{window.Offset, s.index.total}
	}
	page := s.pager.page(s.whole, s.call.legacy)
	page.Counted, page.TotalLines = s.ended || s.index.total > 0, s.index.total
	if s.start == 0 && s.ended {
		return page, version{summed: true, sum: s.sum.Sum64()}, nil
	}
	return page, version{stamp: stampOf(f.info)}, nil
}

func (s *scan) run(ctx context.Context) (err error) {
	batch, nearest := firstBatch, s.index.before(s.pager.window.Offset)
	s.moveTo(nearest)
	if s.file.info.Size() <= smallFile {
		batch = smallFile + 1
	} else if s.isFarFrom(nearest) {
		err = s.jump()
	}
	for ; err == nil && !s.ended; batch = min(2*batch, maxBatch) {
		if satisfied := s.pager.full || s.span > maxPageSpan; satisfied && (!s.counting || s.offset > countable) {
			return nil
		}
		var data []byte
		if data, s.ended, err = s.file.read(ctx, s.offset, batch); err == nil {
			err = s.consume(data)
		}
		if err == nil && s.shouldJump() {
			err, batch = s.jump(), firstBatch/2
		}
	}
	if err == nil {
		s.pager.finish()
		s.index.total = s.pager.line - 1
	}
	return err
}

func (s *scan) moveTo(m mark) { s.start, s.offset, s.pager.line = m.offset, m.offset, m.line }

// shouldJump reports whether the host would find the page sooner than we would.
func (s *scan) shouldJump() bool {
	perLine := float64(s.offset) / float64(s.pager.line)
	ahead := min(perLine*float64(s.pager.window.Offset-s.pager.line), float64(s.file.info.Size()-s.offset))
	return s.seek != nil && !s.ended && ahead > maxBatch && (s.call.stream.Shared || ahead > loginBatches*maxBatch)
}

// jump goes on from where the host has found the page, if it has.
func (s *scan) jump() error {
	l := s.seek()
	if s.seek = nil; l == nil || l.offset <= s.offset {
		return nil
	}
	if l.size != s.file.info.Size() {
		s.index.stamp = stamp{} // the marks may be of another version
	}
	s.moveTo(l.mark)
	s.ended = l.offset+int64(len(l.text)) == l.size
	return cmp.Or(checkStart(l.start), s.consume(l.text))
}

func (s *scan) consume(data []byte) error {
	text := data
	if s.offset == 0 {
		if err := checkStart(data); err != nil {
			return err
		}
		if text = bytes.TrimPrefix(data, []byte(byteOrderMark)); s.ended {
			s.whole = data
		}
	} else if len(data) > 0 {
		at, found := slices.BinarySearchFunc(s.index.marks, s.offset, func(m mark, offset int64) int { return cmp.Compare(m.offset, offset) })
		if !found {
			s.index.marks = slices.Insert(s.index.marks, at, mark{s.offset, s.pager.line})
		}
	}
	s.offset += int64(len(data))
	_, _ = s.sum.Write(data) // never fails
	if s.pager.feed(text); len(s.pager.lines) > 0 {
		s.span += len(data)
	}
	return nil
}
