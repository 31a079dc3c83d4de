package kb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/kb/chunk"
	"dsh-safe-workbench/pkg/kb/index"
	"dsh-safe-workbench/pkg/kb/terms"
)

const (
	// DefaultResults suits a search whose caller names no limit.
	DefaultResults = 8
	maxResults     = 100
	// maxQueryBytes is several pages of text.
	maxQueryBytes = 32 << 10
	// Hits that repeat others are dropped, so more are taken than are wanted. If
	// that leaves too few, as when a long document matches by its title, maxCandidates are.
	candidatesPerResult = 2
	maxCandidates       = 5000
	// reranked is how many of the best results are ranked again by their snippets, whatever the limit.
	reranked = 10
)

// A Result is a passage that matches a query.
type Result struct {
	Source    string  `json:"source"` // a path or URL
	Title     string  `json:"title"`
	Heading   string  `json:"heading,omitempty"`
	StartLine int     `json:"start_line"` // of the snippet, in the stored text
	EndLine   int     `json:"end_line"`
	Page      int     `json:"page,omitempty"`
	Snippet   string  `json:"snippet"`
	Score     float64 `json:"score"`
	Untrusted bool    `json:"untrusted,omitempty"` // it comes from the web
}

// Results answers a search.
type Results struct {
	Results []Result `json:"results"`
	Notes   []string `json:"notes,omitempty"` // why there are none, or why they may be incomplete
}

const emptyNote = "The knowledge base is empty. The user can add a folder with `dsh-plugin kb add DIR`, and web_capture adds a page."

// Search returns up to limit passages, best first. The query is plain text.
func (b *Base) Search(ctx context.Context, query string, limit int) (Results, error) {
	switch {
	case strings.TrimSpace(query) == "":
		return Results{}, errors.New("the query is empty: give the words to look for")
	case len(query) > maxQueryBytes:
		return Results{}, fmt.Errorf("the query is longer than %d KB: give only its key words", maxQueryBytes>>10)
	case limit < 1:
		return Results{}, checkLimit(limit)
	case !b.DB.Exists():
		return Results{Results: []Result{}, Notes: []string{emptyNote}}, nil
	}
	defer b.busy.Store(true)
	limit = min(limit, maxResults)
	whole := b.upgradeBriefly(ctx)
	var found Results
	err := b.index.View(ctx, func(ctx context.Context, view *index.View) (err error) {
		if found.Results, err = bestResults(ctx, view, terms.Query(query), limit); err != nil {
			return err
		}
		found.Notes, err = notes(ctx, view)
		return err
	})
	if !whole {
		found.Notes = append(found.Notes, upgradeNote)
	}
	return found, explain(err)
}

func checkLimit(limit int) error {
	if limit < 1 {
		return fmt.Errorf("the limit must be at least 1, not %d", limit)
	}
	return nil
}

// bestResults gives the start of one order, which the limit does not change.
func bestResults(ctx context.Context, view *index.View, query []string, limit int) (results []Result, _ error) {
	wanted := max(limit, reranked)
	for _, candidates := range []int{wanted * candidatesPerResult, maxCandidates} {
		hits, matched, err := view.Search(ctx, query, candidates)
		if err != nil {
			return nil, err
		}
		if results, err = loadResults(ctx, view, hits, newSnipper(query, matched), wanted); err != nil {
			return nil, err
		}
		if len(results) == wanted || len(hits) < candidates {
			break
		}
	}
	slices.SortStableFunc(results[:min(len(results), reranked)], func(x, y Result) int {
		return cmp.Or(cmp.Compare(y.Score, x.Score), strings.Compare(x.Source, y.Source))
	})
	return results[:min(len(results), limit)], nil
}

// A stretch is a range of bytes in a document's text, and the query's terms in it.
type stretch struct {
	doc        int64
	start, end int
	terms      uint64
}

// repeats reports whether s adds nothing to a stretch that is shown: it only
// shares its title, or has no other terms and lies in the overlap.
func (s stretch) repeats(shown stretch) bool {
	return s.doc == shown.doc && (s.terms == 0 || s.terms&^shown.terms == 0 && s.start < shown.end && shown.start < s.end)
}

func loadResults(ctx context.Context, view *index.View, hits []index.Hit, snip *snipper, limit int) ([]Result, error) {
	results := make([]Result, 0, limit)
	var shown []stretch
	for _, hit := range hits {
		if len(results) == limit {
			break
		}
		doc, c, err := loadHit(ctx, view, hit)
		if err != nil {
			return nil, err
		}
		cut := snip.cut(c.Text)
		matches := stretch{hit.Doc, c.Start + cut.matchStart, c.Start + cut.matchEnd, cut.terms}
		if slices.ContainsFunc(shown, matches.repeats) {
			continue
		}
		shown = append(shown, stretch{hit.Doc, c.Start, c.End(), cut.terms})
		if len(results) < reranked {
			hit.Score += cut.bonus
		}
		text, line := c.Text[cut.start:cut.end], c.Line+strings.Count(c.Text[:cut.start], "\n")
		results = append(results, Result{
			Source: paths.Escape(doc.source), Title: doc.shownTitle(), Untrusted: !doc.folder.Valid, Heading: c.Heading, Page: c.Page,
			Snippet: text, StartLine: line, EndLine: line + strings.Count(text, "\n"),
			Score: math.Round(float64(hit.Score)*1e4) / 1e4,
		})
	}
	return results, nil
}

func loadHit(ctx context.Context, view *index.View, hit index.Hit) (doc record, found chunk.Chunk, err error) {
	var chunks []chunk.Chunk
	err = store.Each(ctx, view, func(rows *sql.Rows) (err error) {
		var block sql.RawBytes
		if err = rows.Scan(&block); err == nil {
			doc, chunks, err = unpackChunks(block, hit.Chunk%chunksPerBlock, 1)
		}
		return err
	}, `SELECT block FROM texts WHERE id = ?`, blockID(hit.Doc, hit.Chunk/chunksPerBlock))
	if len(chunks) == 0 {
		return doc, found, cmp.Or(err, index.ErrDamaged)
	}
	return doc, chunks[0], err
}

func notes(ctx context.Context, view *index.View) ([]string, error) {
	folders, err := listFolders(ctx, view, `NOT ready OR problem != ''`)
	var notes []string
	for _, folder := range folders {
		notes = append(notes, paths.Escape(folder.Path)+": "+folder.Caveat())
	}
	if view.Chunks() == 0 && len(notes) == 0 {
		notes = append(notes, emptyNote)
	}
	return notes, err
}

// Location spells where a result is, as in "notes/a.md:3-9" or "a.pdf:40-52 (page 2)".
func (r Result) Location() string {
	location := fmt.Sprintf("%s:%d-%d", r.Source, r.StartLine, r.EndLine)
	if r.Untrusted { // a suffix would read as part of the URL
		location = fmt.Sprintf("%s lines %d-%d", r.Source, r.StartLine, r.EndLine)
	}
	if r.Page > 0 {
		location += fmt.Sprintf(" (page %d)", r.Page)
	}
	return location
}

// Trail spells a result's title and the headings below it.
func (r Result) Trail() string {
	if below := belowTitle(r.Heading, r.Title); below != "" {
		return r.Title + chunk.HeadingSeparator + below
	}
	return r.Title
}
