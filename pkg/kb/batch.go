package kb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"dsh-workbench/internal/store"
	"dsh-workbench/pkg/kb/chunk"
	"dsh-workbench/pkg/kb/extract"
	"dsh-workbench/pkg/kb/index"
)

// titleWeight is how many times a term counts when it stands in a title or heading.
const titleWeight = 2

// A record is a row of docs.
type record struct {
	id         int64
	folder     sql.NullInt64
	source     string
	title      string // "" if it gives itself none
	layout     chunk.Layout
	bytes      int
	chunks     int
	recipe     string
	stamp      string
	digest     string
	problem    string
	capturedAt sql.NullInt64
}

const recordColumns = `id, folder, source, title, layout, bytes, chunks, recipe, stamp, digest, problem, captured_at`

func (r *record) columns() []any {
	return []any{
		&r.id, &r.folder, &r.source, &r.title, &r.layout, &r.bytes, &r.chunks,
		&r.recipe, &r.stamp, &r.digest, &r.problem, &r.capturedAt,
	}
}

func selectRecords(ctx context.Context, q store.Querier, where string, args ...any) ([]record, error) {
	return store.All(ctx, q, (*record).columns, `SELECT `+recordColumns+` FROM docs WHERE `+where, args...)
}

// shownTitle stands in for a missing title with the file's name or the page's address.
func (r *record) shownTitle() string {
	if r.title == "" && r.folder.Valid {
		return norm.NFC.String(spell(filepath.Base(r.source)))
	}
	return cmp.Or(r.title, r.source)
}

// belowTitle leaves out the outermost heading if it is the title.
func belowTitle(heading, title string) string {
	if heading == title {
		return ""
	}
	return strings.TrimPrefix(heading, title+chunk.HeadingSeparator)
}

// A batch is documents made ready in memory, to be stored in one transaction.
type batch struct {
	settings  Settings
	builder   *index.Builder
	docs      []pendingDoc
	restamped []record // files that were saved again with the same content
	textBytes int
}

type pendingDoc struct {
	record // its id, if not 0, is a version that must still be the current one
	blocks [][]byte
}

func newBatch(settings Settings) *batch {
	return &batch{settings: settings, builder: index.NewBuilder(batchBytes)}
}

func (b *batch) size() int { return b.builder.Size() + b.textBytes }

// add cuts and indexes a document, and returns its completed record.
func (b *batch) add(r record, doc extract.Document) record {
	r.title = doc.Title
	title, name := doc.Title, ""
	if r.folder.Valid {
		name = strings.TrimSuffix(filepath.Base(r.source), filepath.Ext(r.source))
	}
	if title == "" {
		title, name = name, ""
	}
	var chunks []chunk.Chunk
	if strings.TrimSpace(doc.Text) != "" {
		chunks = chunk.Split(doc.Text, doc.Layout, b.settings.ChunkSize, b.settings.overlap())
	}
	for _, c := range chunks {
		b.builder.Add(
			index.Field{Text: c.Text, Weight: 1},
			index.Field{Text: name, Weight: 1},
			index.Field{Text: title, Weight: titleWeight},
			index.Field{Text: belowTitle(c.Heading, title), Weight: titleWeight},
		)
	}
	r.layout, r.bytes, r.chunks, r.recipe = doc.Layout, len(doc.Text), len(chunks), b.settings.recipe()
	pending := pendingDoc{r, packChunks(r, chunks)}
	for _, block := range pending.blocks {
		b.textBytes += len(block)
	}
	b.docs = append(b.docs, pending)
	return r
}

// write stores the batch, each document replacing any of the same source.
func (b *batch) write(ctx context.Context, tx *sql.Tx) error {
	w := newDocWriter(ctx, tx)
	owners := make([]index.Doc, 0, len(b.docs))
	for _, doc := range b.docs {
		id, err := w.put(doc)
		if err != nil {
			return err
		}
		if doc.chunks > 0 {
			owners = append(owners, index.Doc{ID: id, Chunks: doc.chunks})
		}
	}
	for _, r := range b.restamped {
		if _, err := w.exec(`UPDATE docs SET stamp = ? WHERE id = ?`, r.stamp, r.id); err != nil {
			return err
		}
	}
	return b.builder.Write(ctx, tx, owners)
}

// A docWriter changes documents within one transaction, compiling each statement once.
type docWriter struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt // closed with tx
}

func newDocWriter(ctx context.Context, tx *sql.Tx) *docWriter {
	// The driver would start a goroutine for each row; tx itself still ends with ctx.
	return &docWriter{context.WithoutCancel(ctx), tx, map[string]*sql.Stmt{}}
}

func (w *docWriter) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = w.statements[query]; statement == nil {
		statement, err = w.tx.PrepareContext(w.ctx, query)
		w.statements[query] = statement
	}
	return statement, err
}

func (w *docWriter) exec(query string, args ...any) (sql.Result, error) {
	statement, err := w.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(w.ctx, args...)
}

// put returns the document's new id, or 0 if it has been overtaken by a newer version.
func (w *docWriter) put(doc pendingDoc) (int64, error) {
	find, err := w.prepare(`SELECT id, chunks, recipe FROM docs WHERE source = ?`)
	if err != nil {
		return 0, err
	}
	var current record
	err = find.QueryRowContext(w.ctx, doc.source).Scan(&current.id, &current.chunks, &current.recipe)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	if doc.id != 0 && doc.id != current.id {
		return 0, nil
	}
	if current.id != 0 {
		if err := w.remove(current); err != nil {
			return 0, err
		}
	}
	result, err := w.exec(`INSERT INTO docs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, doc.columns()[1:]...)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	for i := 0; i < len(doc.blocks) && err == nil; i++ {
		_, err = w.exec(`INSERT INTO texts VALUES (?, ?)`, blockID(id, i), doc.blocks[i])
	}
	return id, err
}

func (w *docWriter) remove(records ...record) error {
	var indexed []int64
	for _, r := range records {
		if _, err := w.exec(`DELETE FROM docs WHERE id = ?`, r.id); err != nil {
			return err
		}
		if _, err := w.exec(`DELETE FROM texts WHERE id >= ? AND id < ?`, blockID(r.id, 0), blockID(r.id+1, 0)); err != nil {
			return err
		}
		if r.chunks > 0 && r.recipe != "" {
			indexed = append(indexed, r.id)
		}
	}
	return index.Remove(w.ctx, w.tx, indexed...)
}
