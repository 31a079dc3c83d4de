package extract

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"dsh-safe-workbench/pkg/kb/terms"
)

// Words that, in a class or id, name something other than the content. A pair of words is written as one.
var (
	clutterWords = []string{
		"nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "sidebar", "footer", "toc", "pagination", "pager", "toolbar",
		"ad", "ads", "advert", "advertisement", "sponsor", "sponsored", "promo", "newsletter", "subscribe", "signup", "cookie", "consent",
		"share", "sharing", "social", "related", "recommended", "popular", "trending", "readmore", "comments", "feedback",
		"popup", "modal", "rollover", "headerlink", "editsection",
	}
	unseenWords = []string{"sronly", "visuallyhidden", "screenreader"}
	// In a manual these may well be content.
	articleClutterWords = []string{
		"byline", "author", "date", "dates", "timestamp", "published", "meta", "tags", "caption", "credit", "copyright", "noprint",
	}
)

// removeClutter takes out the elements that isClutter marks. Markup misleads
// at times, so neither code, tables nor much of the prose is taken on its word.
func removeClutter(page *html.Node, isClutter func(*html.Node, size) bool) {
	sizes := measure(page)
	limit := clutterShare * float64(sizes[page].prose)
	prune(page, func(n *html.Node) bool {
		s := sizes[n]
		return float64(s.prose) < limit && s.structured == 0 && !isMain(n) && isClutter(n, s)
	})
}

func isPageClutter(n *html.Node, s size) bool {
	return isFurniture(n, s) || isUnseen(n) || s.quotes == 0 && isNamed(n, clutterWords)
}

func isUnseen(n *html.Node) bool { return isHidden(n) || isNamed(n, unseenWords) }

func isArticleClutter(n *html.Node, s size) bool {
	const headlineLetters = 25
	isTeaser := n.Data == "p" && s.links > headlineLetters && s.mostlyLinks() && !within(n, "blockquote")
	return isTeaser || n.Data == "figcaption" || isNamed(n, articleClutterWords)
}

func isFurniture(n *html.Node, s size) bool {
	switch n.Data {
	case "nav", "dialog", "select", "label", "menu":
		return true
	case "footer":
		return !within(n, "blockquote")
	case "button", "a": // unless it is the heading of a section that folds
		isButton := n.Data == "button" || isNamed(n, []string{"button", "btn"})
		if isButton && s.headings == 0 && !within(n, "h2", "h3", "h4", "h5", "h6") {
			return true
		}
	case "header", "aside":
		return !within(n, "main", "article", "section")
	}
	switch dom.GetAttributeOr(n, "role", "") {
	case "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu", "tablist", "tooltip", "toolbar":
		return true
	}
	return false
}

// isNamed reports whether a class or the id of n holds one of the words.
func isNamed(n *html.Node, words []string) bool {
	return slices.ContainsFunc(append(dom.GetClasses(n), dom.GetAttributeOr(n, "id", "")), func(name string) bool {
		if strings.ContainsAny(name, ":[.") { // a utility class, or the anchor of an API's member
			return false
		}
		for word := range terms.Words(name) {
			forms := terms.AppendForms(nil, word)
			switch forms[0] {
			case "has", "with", "no", "tag", "category", "language": // these describe the content
				return false
			}
			for i, form := range forms {
				if slices.Contains(words, form) || i > 0 && slices.Contains(words, forms[i-1]+form) {
					return true
				}
			}
		}
		return false
	})
}
