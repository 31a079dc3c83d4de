package kb

import (
	"context"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/internal/store"
)

// Stats describes the whole base.
type Stats struct {
	Folders  []Folder  `json:"folders"`
	Files    int       `json:"files"`
	Pages    int       `json:"pages"`
	Chunks   int       `json:"chunks"`
	StoredIn string    `json:"stored_in"`
	Bytes    int64     `json:"bytes"`    // on disk
	Problems []Problem `json:"problems"` // files that are not indexed
}

// Stats counts what is stored.
func (b *Base) Stats(ctx context.Context) (Stats, error) {
	stats := Stats{Folders: []Folder{}, Problems: []Problem{}, StoredIn: b.DB.Path()}
	if !b.DB.Exists() {
		return stats, nil
	}
	pool, err := b.DB.SQL(ctx)
	if err != nil {
		return stats, err
	}
	if stats.Folders, err = b.folders(ctx); err != nil {
		return stats, err
	}
	err = pool.QueryRowContext(ctx, `SELECT count(folder), count(captured_at), coalesce(sum(chunks), 0),
		(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size) FROM docs WHERE problem = ''`).
		Scan(&stats.Files, &stats.Pages, &stats.Chunks, &stats.Bytes)
	if err != nil {
		return stats, err
	}
	stats.Problems, err = store.All(ctx, pool, func(p *Problem) []any { return []any{&p.Source, &p.Cause} },
		`SELECT source, problem FROM docs WHERE problem != '' ORDER BY source`)
	for i, folder := range stats.Folders {
		stats.Folders[i].Path = paths.Escape(folder.Path)
	}
	for i, problem := range stats.Problems {
		stats.Problems[i].Source = paths.Escape(problem.Source)
	}
	return stats, err
}
