package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"dsh-safe-workbench/pkg/kb/chunk"
)

// maxTags bounds the memory of a parsed page.
const maxTags = 1_000_000

// WebPage reads the main text of a page as Markdown.
func WebPage(data []byte, charset Charset) (Document, error) {
	return readHTML(data, charset, mainContent)
}

// HTML reads a user's own file as Markdown. It leaves out only what the markup
// itself calls navigation, as nothing else there should be unsearchable.
func HTML(data []byte, charset Charset) (Document, error) {
	return readHTML(data, charset, func(page *html.Node) *html.Node {
		removeClutter(page, func(n *html.Node, _ size) bool { return n.Data == "nav" })
		return page
	})
}

func readHTML(data []byte, charset Charset, choose func(*html.Node) *html.Node) (Document, error) {
	// Editors that save a page again as UTF-8 leave its old tag in place.
	if tagged := metaCharset(data); tagged != "utf-8" {
		charset.Legacy = cmp.Or(tagged, charset.Legacy)
	}
	source, err := decode(data, charset)
	if err != nil {
		return Document{}, err
	}
	if strings.Count(source, "<") > maxTags {
		return Document{}, errors.New("it has more than a million HTML tags: split it")
	}
	page, err := parsePage(source)
	if err != nil {
		return Document{}, fmt.Errorf("its HTML cannot be parsed (%w): save it again from a browser", err)
	}
	title := pageTitle(page)
	simplify(page)
	text, err := toMarkdown(choose(page))
	if err != nil {
		return Document{}, err
	}
	return NewDocument(title, text, chunk.Markdown)
}

// metaCharset returns the encoding that a page declares in its head, or "".
// x/net's own function guesses when there is none, and does not say that it did.
func metaCharset(data []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type == html.StartTagToken && token.Data == "body" {
			break
		}
		if token.Data != "meta" {
			continue
		}
		meta := &html.Node{Attr: token.Attr}
		_, parameters, _ := mime.ParseMediaType(dom.GetAttributeOr(meta, "content", ""))
		name, err := EncodingName(dom.GetAttributeOr(meta, "charset", parameters["charset"]))
		if err == nil && !strings.HasPrefix(name, "utf-16") { // it could not have been read if it were
			return name
		}
	}
	return ""
}
