package main

import (
	"runtime"
	"slices"

	"github.com/blevesearch/bleve/v2"
	_ "github.com/blevesearch/bleve/v2/analysis/lang/cjk" // registers the analyser
	"golang.org/x/sync/errgroup"

	"dsh-safe-workbench/bench/measure"
)

// A passage is a document of bleve's.
type passage struct{ id, text string }

type peer struct{ bleve.Index }

func newPeer(dir, analyser string) peer {
	field := bleve.NewTextFieldMapping()
	field.Analyzer, field.IncludeTermVectors, field.IncludeInAll, field.DocValues = analyser, false, false, false
	mapping := bleve.NewIndexMapping()
	mapping.ScoringModel = "bm25"
	mapping.DefaultMapping.AddFieldMappingsAt("text", field)
	mapping.DefaultMapping.AddSubDocumentMapping("_all", bleve.NewDocumentDisabledMapping())
	return peer{measure.Must(bleve.New(dir, mapping))}
}

func (p peer) add(passages []passage) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(passages, 1000) {
		group.Go(func() error {
			batch := p.NewBatch()
			for _, passage := range some {
				if err := batch.Index(passage.id, map[string]any{"text": passage.text}); err != nil {
					return err
				}
			}
			return p.Batch(batch)
		})
	}
	measure.Check(group.Wait())
}

func (p peer) search(text string) (ids []string) {
	query := bleve.NewMatchQuery(text)
	query.SetField("text")
	request := bleve.NewSearchRequestOptions(query, hitsWanted, 0, false)
	request.Fields = []string{"text"}
	for _, hit := range measure.Must(p.Search(request)).Hits {
		ids = append(ids, hit.ID)
	}
	return ids
}
