package index

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"sort"
	"sync/atomic"

	"dsh-safe-workbench/pkg/kb/packed"
)

const (
	// blockBytes lets a block fit one 4 KB page. A longer list of postings gets a block to itself.
	blockBytes = 4000
	// blockBits is the part of a block's id that numbers it within its segment.
	blockBits = 24
	// maxKeptBlocks makes a segment small: about 4 MB.
	maxKeptBlocks = 1000
)

// A Doc is a run of a document's chunks. ID 0 marks chunks to ignore.
type Doc struct {
	ID     int64
	Chunks int
	first  int // the run's place in a document that spans segments
}

// A segment is the part of a stored segment that is kept in memory.
type segment struct {
	id         int64
	docs       []Doc
	starts     []int    // the number of each doc's first chunk
	lengths    []uint16 // each chunk's count of words, plus one: 0 is kept for removed chunks
	firstTerms []string // of each block

	// A small segment keeps the blocks that were read. Updates leave several
	// such segments, and each would cost a search one query per term.
	blocks []atomic.Pointer[[]byte]
}

func (s *segment) blockID(block int) int64 { return s.id<<blockBits + int64(block) }

// blockOf returns the number of the only block that can hold term, or -1.
func (s *segment) blockOf(term string) int {
	return sort.Search(len(s.firstTerms), func(i int) bool { return s.firstTerms[i] > term }) - 1
}

func (s *segment) header() []byte {
	data := packed.AppendInt(nil, len(s.docs))
	lengths := s.lengths
	for _, doc := range s.docs {
		data = packed.AppendInt(packed.AppendInt(packed.AppendInt(data, int(doc.ID)), doc.Chunks), doc.first)
		for _, length := range lengths[:doc.Chunks] {
			data = packed.AppendInt(data, int(length))
		}
		lengths = lengths[doc.Chunks:]
	}
	for _, term := range s.firstTerms {
		data = packed.AppendBytes(data, term)
	}
	return data
}

func parseHeader(id int64, header []byte) (*segment, error) {
	s := &segment{id: id}
	r := packed.Reader{Rest: header}
	for docs := r.Int(); docs > 0 && !r.Failed; docs-- {
		doc := Doc{ID: int64(r.Int()), Chunks: r.Int(), first: r.Int()}
		s.docs, s.starts = append(s.docs, doc), append(s.starts, len(s.lengths))
		for i := 0; i < doc.Chunks && !r.Failed; i++ {
			s.lengths = append(s.lengths, uint16(r.Int()))
		}
	}
	for r.More() {
		s.firstTerms = append(s.firstTerms, string(r.Bytes()))
	}
	if r.Failed {
		return nil, ErrDamaged
	}
	if len(s.firstTerms) <= maxKeptBlocks {
		s.blocks = make([]atomic.Pointer[[]byte], len(s.firstTerms))
	}
	return s, nil
}

// A segmentWriter packs terms, given in order, into blocks and stores them.
// Searches see nothing of the segment until publish.
type segmentWriter struct {
	segment
	open   []byte   // the block being filled
	full   [][]byte // blocks not yet stored
	stored int
}

func (w *segmentWriter) add(term string, postings []byte) {
	if len(w.open)+len(term)+len(postings) > blockBytes {
		w.closeBlock()
	}
	if w.open == nil {
		w.open = make([]byte, 0, blockBytes+binary.MaxVarintLen32)
		w.firstTerms = append(w.firstTerms, term)
	}
	w.open = packed.AppendBytes(packed.AppendBytes(w.open, term), postings)
}

func (w *segmentWriter) closeBlock() {
	if w.open != nil {
		w.full, w.open = append(w.full, w.open), nil
	}
}

func (w *segmentWriter) storeBlocks(ctx context.Context, tx *sql.Tx) error {
	if w.id == 0 {
		if err := tx.QueryRowContext(ctx, `INSERT INTO segments DEFAULT VALUES RETURNING id`).Scan(&w.id); err != nil {
			return err
		}
	}
	insert, err := tx.PrepareContext(ctx, `INSERT INTO postings VALUES (?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	ctx = context.WithoutCancel(ctx) // the driver would start a goroutine for each row
	for _, block := range w.full {
		if _, err := insert.ExecContext(ctx, w.blockID(w.stored), block); err != nil {
			return err
		}
		w.stored++
	}
	w.full = nil
	return nil
}

func (w *segmentWriter) publish(ctx context.Context, tx *sql.Tx) error {
	w.closeBlock()
	if err := w.storeBlocks(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE segments SET header = ? WHERE id = ?`, w.header(), w.id); err != nil {
		return err
	}
	return advance(ctx, tx)
}

// A posting says how often a term occurs in a chunk.
type posting struct{ chunk, count uint32 }

// appendPosting encodes a posting by its distance from the chunk before. The
// lowest bit says that a count other than 1 follows.
func appendPosting(data []byte, gap, count uint32) []byte {
	if count == 1 {
		return binary.AppendUvarint(data, uint64(gap)<<1)
	}
	return binary.AppendUvarint(binary.AppendUvarint(data, uint64(gap)<<1|1), uint64(count))
}

// decodePostings appends to list the postings in data whose chunks are not
// removed, adding base to their numbers.
func decodePostings(list []posting, data []byte, lengths []uint16, base uint32) ([]posting, error) {
	n := len(list)
	list = slices.Grow(list, len(data))[:n+len(data)]
	var chunk uint64
	for i := 0; i < len(data); {
		head, count := uint64(data[i]), uint64(1)
		if i++; head >= 0x80 { // rare in the long lists that take the time
			head, i = longVarint(data, i-1)
		}
		// Whether a count follows cannot be predicted, so a short one is read without a branch.
		if counted := head & 1; i < len(data) && uint64(data[i])>>7&counted == 0 {
			count += counted * (uint64(data[i]) - 1)
			i += int(counted)
		} else if counted != 0 {
			count, i = longVarint(data, i)
		}
		if chunk += head >> 1; i > len(data) || chunk >= uint64(len(lengths)) {
			return nil, ErrDamaged
		}
		if lengths[chunk] != 0 {
			list[n] = posting{base + uint32(chunk), uint32(count)}
			n++
		}
	}
	return list[:n], nil
}

// longVarint returns the number at data[i:] and where it ends, which is past the data if it is malformed.
func longVarint(data []byte, i int) (value uint64, end int) {
	value, width := binary.Uvarint(data[min(i, len(data)):])
	if width <= 0 {
		return 0, len(data) + 1
	}
	return value, i + width
}
