package extract

import (
	"strings"

	"golang.org/x/net/html"
)

// parsePage parses HTML of any depth. The library refuses more than 512 open
// elements, which a page that never closes its <font> or <div> soon has.
func parsePage(source string) (page *html.Node, err error) {
	page, err = html.Parse(strings.NewReader(source))
	for most := 64; err != nil && most > 0; most /= 8 {
		page, err = html.Parse(strings.NewReader(limitNesting(source, most)))
	}
	return page, err
}

// limitNesting keeps about most elements of a name open. As in a browser, a
// further one goes beside the last instead of inside it. Tags that HTML does
// not know, such as an unescaped <ann@example.com>, mean nothing and are dropped.
func limitNesting(source string, most int) string {
	var limited strings.Builder
	open := map[string]int{}
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		raw, token := string(tokens.Raw()), tokens.Token()
		opens := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken // <div/> opens too
		switch {
		case !opens && token.Type != html.EndTagToken, token.Data == "br": // </br> would be another break
		case token.DataAtom == 0:
			continue
		case !opens:
			open[token.Data] = max(open[token.Data]-1, 0)
		case open[token.Data] < most:
			open[token.Data]++
		default:
			limited.WriteString("</" + token.Data + ">")
		}
		limited.WriteString(raw)
	}
	return limited.String()
}
