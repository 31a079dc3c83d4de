package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// Shares of a page's prose.
const (
	// dominantShare makes an element the one that holds the content.
	dominantShare = 0.85
	// landmarkShare is enough for an element that the page itself calls main.
	landmarkShare = 0.3
	// clutterShare is too much for clutter, whatever the element is called.
	clutterShare = 0.4
	// linkShare of an element's text makes it a menu.
	linkShare = 0.7
)

// mainContent returns the part of a page that is worth keeping.
//
// Readability is good at telling an article from what surrounds it, but drops
// sections, code and tables that hold little prose. So a page that is built
// like a manual keeps its whole main element instead.
func mainContent(page *html.Node) *html.Node {
	removeClutter(page, isPageClutter)
	sizes := measure(page)
	container := findContainer(page, sizes)
	if sizes[container].structured == 0 {
		removeClutter(page, isArticleClutter)
		sizes = measure(page)
		if article := findArticle(page); article != nil && (!isLandmark(container) || !lostSections(sizes[container], measure(article)[article])) {
			return article
		}
	}
	removeMenus(container, sizes)
	return container
}

func findArticle(page *html.Node) *html.Node {
	parser := readability.NewParser()
	parser.KeepClasses = true                     // they name the language of code
	article, _ := parser.ParseDocument(page, nil) // a failure leaves Node nil
	return article.Node
}

// lostSections reports whether an article lacks several of its container's headings, and a third of its prose.
func lostSections(container, article size) bool {
	return container.headings-article.headings >= 2 && 3*article.prose < 2*container.prose
}

// A size counts what an element holds.
type size struct {
	prose, links int // letters and digits outside and inside links
	structured   int // code blocks and data tables
	headings     int // that are not links
	quotes       int
}

func (s size) mostlyLinks() bool { return float64(s.links) > linkShare*float64(s.prose+s.links) }

func measure(root *html.Node) map[*html.Node]size {
	sizes := map[*html.Node]size{}
	var visit func(*html.Node) size
	visit = func(n *html.Node) (s size) {
		if n.Type == html.TextNode {
			return size{prose: countLetters(n.Data)}
		}
		for child := range n.ChildNodes() {
			c := visit(child)
			s = size{s.prose + c.prose, s.links + c.links, s.structured + c.structured, s.headings + c.headings, s.quotes + c.quotes}
		}
		switch n.Data {
		case "a":
			if _, isLink := dom.GetAttribute(n, "href"); isLink {
				s.prose, s.links, s.headings = 0, s.links+s.prose, 0
			}
		case "h2", "h3", "h4", "h5", "h6":
			if s.prose > 0 || dom.ContainsNode(n, isPageLink) {
				s.headings++
			}
		case "blockquote":
			s.quotes++
		case "pre", "th":
			s.structured++
		}
		sizes[n] = s
		return s
	}
	visit(root)
	return sizes
}

func countLetters(text string) (count int) {
	for _, r := range text {
		if '一' <= r && r <= '鿿' || unicode.IsLetter(r) || unicode.IsDigit(r) { // the first spares Chinese a slow lookup
			count++
		}
	}
	return count
}

// findContainer returns the innermost element that holds nearly all the prose of the page's main part.
func findContainer(page *html.Node, sizes map[*html.Node]size) *html.Node {
	container := cmp.Or(dom.FindFirstNode(page, func(n *html.Node) bool {
		return isMain(n) && float64(sizes[n].prose) > landmarkShare*float64(sizes[page].prose)
	}), page)
	whole := sizes[container]
	for descending := true; descending; {
		descending = false
		if slices.ContainsFunc(dom.AllChildElements(container), func(n *html.Node) bool { return n.Data == "p" && sizes[n].prose > 0 }) {
			break // an introduction
		}
		for child := range container.ChildNodes() {
			s := sizes[child]
			if isWrapper(child) && float64(s.prose) > dominantShare*float64(whole.prose) && s.structured == whole.structured {
				container, descending = child, true
				break
			}
		}
	}
	return container
}

func isMain(n *html.Node) bool {
	return dom.NodeName(n) == "main" || dom.GetAttributeOr(n, "role", "") == "main"
}

func isLandmark(n *html.Node) bool {
	return isMain(n) || n.Data == "article" || within(n, "main", "article")
}

func isWrapper(n *html.Node) bool {
	switch dom.NodeName(n) {
	case "html", "body", "div", "main", "article", "form":
		return true
	}
	return strings.Contains(dom.NodeName(n), "-") // a custom element
}

// removeMenus takes out the tables of contents and rows of links that carry no telling name.
func removeMenus(container *html.Node, sizes map[*html.Node]size) {
	if sizes[container].mostlyLinks() { // an index, whose links are its content
		return
	}
	prune(container, func(n *html.Node) bool {
		s := sizes[n]
		if !s.mostlyLinks() || s.structured+s.headings > 0 || within(n, "table") {
			return false
		}
		if n.Data == "ul" {
			return !dom.ContainsNode(n, func(n *html.Node) bool { return n.Data == "a" && !isPageLink(n) })
		}
		return n.Data == "div" && !dom.ContainsNode(n, func(n *html.Node) bool { return n.Data == "code" })
	})
}

// isPageLink reports whether n links to a place on the same page.
func isPageLink(n *html.Node) bool { return strings.HasPrefix(dom.GetAttributeOr(n, "href", ""), "#") }

// prune removes the elements below root that are unwanted, without looking inside those.
func prune(root *html.Node, unwanted func(*html.Node) bool) {
	for _, child := range dom.AllChildElements(root) {
		if unwanted(child) {
			root.RemoveChild(child)
		} else {
			prune(child, unwanted)
		}
	}
}

func within(n *html.Node, names ...string) bool {
	for ancestor := range n.Ancestors() {
		if slices.Contains(names, ancestor.Data) {
			return true
		}
	}
	return false
}

// pageTitle prefers the main heading where the title only adds the site's name to it.
func pageTitle(page *html.Node) string {
	text := func(n *html.Node) string { return oneLine(dom.CollectText(n)) }
	title := ""
	for n := range page.Descendants() {
		switch name := dom.NodeName(n); {
		case name == "title" && n.Namespace == "" && title == "":
			title = text(n)
		case name == "h1":
			heading := strings.TrimRight(text(n), " \u200b")
			if title == "" || 3*len(heading) > len(title) && strings.HasPrefix(title, heading) {
				return heading
			}
		}
	}
	return title
}
