package kb

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/kb/chunk"
	"dsh-safe-workbench/pkg/kb/extract"
	"dsh-safe-workbench/pkg/kb/pdf"
	"dsh-safe-workbench/pkg/kb/scan"
)

// maxContainerBytes limits PDF and DOCX files, which are mostly pictures when large.
const maxContainerBytes = 200 << 20

// Files larger than this are read one at a time, as each needs many times its size.
const largeFileBytes = 4 << 20

// webPageKind is no file's kind, as those hold no dot.
const webPageKind = "web.page"

var errPrivateKey = errors.New("it holds a private key, so it is left out")

// readChange adds a file to a batch, or the reason why it cannot be read.
func (s *survey) readChange(ctx context.Context, root *os.Root, c change, into *batch) error {
	if c.Size > largeFileBytes {
		s.large.Lock()
		defer s.large.Unlock()
	}
	r := record{folder: sql.NullInt64{Int64: s.folder.id, Valid: true}, source: s.source(c.Path), stamp: c.stamp}
	kind := kindOf(c.Path)
	data, err := readFile(root, c.Path, kind)
	var doc extract.Document
	if err == nil {
		r.digest = fmt.Sprintf("%.16x %s", sha256.Sum256(data), s.folder.Encoding)
		if r.digest == c.known.digest {
			c.known.stamp = c.stamp
			into.restamped = append(into.restamped, c.known)
			s.count(c.known, false)
			return nil
		}
		doc, err = readDocument(ctx, s.pdf, kind, data, extract.Charset{Legacy: s.folder.Encoding})
	}
	if err == nil && scan.HoldsPrivateKey(doc.Text) {
		doc, err = extract.Document{}, errPrivateKey
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		r.problem = s.describe(err)
		if _, inaccessible := errors.AsType[*fs.PathError](err); inaccessible || errors.Is(err, pdf.ErrUnavailable) {
			r.stamp, r.digest = "", "" // may pass without the file changing
		}
	}
	if r.digest == "" && r.problem == c.known.problem && r.stamp == c.known.stamp {
		s.count(r, false)
	} else {
		s.count(into.add(r, doc), true)
	}
	return nil
}

func (s *survey) describe(err error) string {
	if errors.Is(err, extract.ErrEncoding) {
		return fmt.Sprintf("%v: save it as UTF-8, or name the folder's encoding, as in `dsh-plugin kb add \"%s\" --encoding gb18030`",
			err, paths.Escape(s.folder.Path))
	}
	return causeOf(err)
}

// readFile cannot be led out of root by a link, or be held up by a pipe, put there since the walk.
func readFile(root *os.Root, path, kind string) ([]byte, error) {
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	limit := int64(2 * extract.MaxTextBytes) // as UTF-16
	if kind == "pdf" || kind == "docx" {
		limit = maxContainerBytes
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("it is larger than %d MB: split it", limit>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, info.Size()))
	return data.Bytes(), err
}

// readDocument extracts the text of a file or download. kind is an extension, or webPageKind.
func readDocument(ctx context.Context, pdfs *pdf.Reader, kind string, data []byte, charset extract.Charset) (doc extract.Document, err error) {
	defer func() { // a parser's fault must not take the guards down with it
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading it failed unexpectedly (%v): save it in another format", cause)
		}
	}()
	switch kind {
	case webPageKind:
		return extract.WebPage(data, charset)
	case "pdf":
		return pdfs.Read(ctx, data)
	case "docx":
		return extract.DOCX(data)
	case "json", "jsonc", "jsonl":
		return extract.JSON(data, charset)
	case "yaml", "yml":
		return extract.YAML(data, charset)
	case "html", "htm", "xhtml":
		return extract.HTML(data, charset)
	}
	if isMarkdown(kind) {
		return extract.Text(data, charset, chunk.Markdown)
	}
	return extract.Text(data, charset, chunk.Plain)
}

func isMarkdown(kind string) bool { return kind == "md" || kind == "markdown" || kind == "mdx" }
