package index

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"sort"

	"dsh-workbench/internal/store"
	"dsh-workbench/pkg/kb/packed"
)

// BM25's parameters: how soon repeats of a term stop counting, and how much a chunk's length does.
const (
	k1 = 2
	b  = 0.75
	// maxRelativeLength times the average is where length stops counting. A chunk
	// is bounded, and among many short ones a full one would lose even with every term.
	maxRelativeLength = 2
)

const selectBlock = `SELECT block FROM postings WHERE id = ?`

// A Hit is a chunk that matches a query.
type Hit struct {
	Doc   int64
	Chunk int // within the document, from 0
	Score float32
}

// A Term is a term of a query that occurs in the index.
type Term struct {
	Text   string
	Weight float32 // its rarity, times its repeats in the query
}

// A tally is the working memory of one search.
type tally struct {
	scores   []float32 // by chunk; all 0 between searches
	matched  []uint32  // the chunks with a score
	postings []posting
}

// Search returns the best limit chunks that hold any of the terms, best first,
// and the terms that were found.
func (v *View) Search(ctx context.Context, query []string, limit int) ([]Hit, []Term, error) {
	t := &v.tally
	if len(t.scores) < len(v.lengths) {
		t.scores = make([]float32, len(v.lengths)+len(v.lengths)/8)
	}
	var found []Term
	for query = slices.Sorted(slices.Values(query)); len(query) > 0; {
		term := query[0]
		repeats := sort.Search(len(query), func(i int) bool { return query[i] > term })
		query = query[repeats:]
		if err := v.readPostings(ctx, term, t); err != nil {
			*t = tally{}
			return nil, nil, err
		}
		if n := float64(len(t.postings)); n > 0 {
			weight := float32(repeats) * float32(math.Log(1+(float64(v.live)-n+0.5)/(n+0.5)))
			found = append(found, Term{term, weight})
			v.score(t, weight)
		}
	}
	return v.best(t, limit), found, nil
}

// readPostings sets t.postings to the live postings of term in all segments.
func (v *View) readPostings(ctx context.Context, term string, t *tally) error {
	t.postings = t.postings[:0]
	for _, p := range v.parts {
		block := p.blockOf(term)
		if block < 0 || p.live == 0 {
			continue
		}
		err := v.withBlock(ctx, p.segment, block, func(data []byte) error {
			postings, err := findInBlock(data, term)
			if err == nil {
				t.postings, err = decodePostings(t.postings, postings, v.lengthsOf(p), uint32(p.base))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *View) withBlock(ctx context.Context, s *segment, block int, use func([]byte) error) error {
	if s.blocks != nil {
		if kept := s.blocks[block].Load(); kept != nil {
			return use(*kept)
		}
	}
	result := ErrDamaged // unless there is a row
	err := store.Each(ctx, v, func(rows *sql.Rows) error {
		var data sql.RawBytes
		if err := rows.Scan(&data); err != nil {
			return err
		}
		if s.blocks != nil {
			s.blocks[block].Store(new(bytes.Clone(data)))
		}
		result = use(data)
		return nil
	}, selectBlock, s.blockID(block))
	return cmp.Or(err, result)
}

func findInBlock(block []byte, term string) ([]byte, error) {
	r := packed.Reader{Rest: block}
	for r.More() {
		text, postings := r.Bytes(), r.Bytes()
		if r.Failed || string(text) > term {
			break
		}
		if string(text) == term {
			return postings, nil
		}
	}
	if r.Failed {
		return nil, ErrDamaged
	}
	return nil, nil
}

func (s *snapshot) score(t *tally, weight float32) {
	weight *= k1 + 1
	fixed, perTerm := float32(k1*(1-b)), k1*b*float32(s.live)/float32(s.liveLength)
	longest := maxRelativeLength * s.liveLength / int64(s.live)
	scores, lengths, n := t.scores, s.lengths, len(t.matched)
	matched := slices.Grow(t.matched, len(t.postings))[:n+len(t.postings)]
	for _, p := range t.postings {
		// Written always and kept at times, which spares a branch that cannot be predicted.
		matched[n] = p.chunk
		if math.Float32bits(scores[p.chunk]) == 0 {
			n++
		}
		count := float32(p.count)
		scores[p.chunk] += weight * count / (count + fixed + perTerm*float32(min(int64(lengths[p.chunk]), longest)))
	}
	t.matched = matched[:n]
}

// best picks the highest scores and leaves t clean.
func (s *snapshot) best(t *tally, limit int) []Hit {
	top, scores := make([]Hit, 0, limit+1), t.scores
	var floor float32
	for _, chunk := range t.matched {
		if score := scores[chunk]; score > floor {
			i := len(top)
			for top = top[:i+1]; i > 0 && top[i-1].Score < score; i-- {
				top[i] = top[i-1]
			}
			if top[i] = (Hit{Chunk: int(chunk), Score: score}); len(top) >= limit {
				top, floor = top[:limit], top[limit-1].Score
			}
		}
		scores[chunk] = 0
	}
	t.matched = t.matched[:0]
	for i, hit := range top {
		top[i] = s.locate(hit.Chunk, hit.Score)
	}
	return top
}

func (s *snapshot) locate(chunk int, score float32) Hit {
	p := s.parts[sort.Search(len(s.parts), func(i int) bool { return s.parts[i].base > chunk })-1]
	chunk -= p.base
	doc := sort.SearchInts(p.starts, chunk+1) - 1
	return Hit{Doc: p.docs[doc].ID, Chunk: p.docs[doc].first + chunk - p.starts[doc], Score: score}
}
