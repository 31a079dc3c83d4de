package kb

import (
	"context"
	"errors"

	"dsh-workbench/pkg/kb/extract"
)

// selectOutdated has two ranges, which use the index where != would read every row.
const selectOutdated = `SELECT id FROM docs WHERE chunks > 0 AND recipe < ?1 UNION ALL
	SELECT id FROM docs WHERE chunks > 0 AND recipe > ?1`

const upgradeNote = "The index is being made anew from the stored text, so results may be missing; `dsh-plugin kb reindex` returns when it is done."

// upgrade returns once no document is left as an earlier release, or a rebuild
// that was cut short, left it. If ctx ends, what was done is kept.
func (b *Base) upgrade(ctx context.Context) error {
	settings, err := b.settings(ctx)
	if err != nil {
		return err
	}
	var outdated bool
	err = b.DB.Lookup(ctx, `SELECT EXISTS (`+selectOutdated+`)`, []any{settings.recipe()}, &outdated)
	if outdated {
		_, err = b.run(ctx, nil, func(*run) error { return nil }) // every run ends with redoOutdated
	}
	b.upgraded.Store(err == nil)
	return err
}

// upgradeBriefly is upgrade for a search. It reports whether the index is whole.
func (b *Base) upgradeBriefly(ctx context.Context) bool {
	if !b.upgraded.Load() {
		ctx, cancel := context.WithTimeout(ctx, catchUpLimit)
		defer cancel()
		warn(ctx, b.upgrade(ctx))
	}
	return b.upgraded.Load()
}

// redoOutdated indexes, from their stored text, the documents made by another recipe.
func (r *run) redoOutdated(ctx context.Context) error {
	outdated, err := selectRecords(ctx, r.pool, `id IN (`+selectOutdated+`)`, r.settings.recipe())
	if err != nil {
		return err
	}
	return r.inParallel(ctx, len(outdated), func(ctx context.Context, i int, into *batch) error {
		doc := outdated[i]
		text, err := storedText(ctx, r.pool, doc.id)
		if errors.Is(err, errDamagedText) {
			r.count(record{source: doc.source, problem: err.Error()}, false)
			return nil
		} else if err != nil {
			return err
		}
		r.count(into.add(doc, extract.Document{Title: doc.title, Text: text, Layout: doc.layout}), true)
		return nil
	})
}
