package chunk

import (
	"iter"
	"slices"
	"strings"
)

// maxHeading bounds, in characters, what is repeated with every chunk of a section.
const maxHeading = 200

// HeadingSeparator joins the levels of Chunk.Heading.
const HeadingSeparator = " > "

const maxLevel = 6

// MaxSections bounds the memory that a small file of nothing but headings or
// pages can ask for. Further headings are plain text.
const MaxSections = 50_000

// A section is a stretch that no chunk crosses. It ends where the next one starts.
type section struct {
	start   int
	page    int
	heading string
}

type heading struct {
	start, end int // of its lines
	level      int // from 1 to maxLevel
	text       string
}

func headings(text string, layout Layout) iter.Seq[heading] {
	switch layout {
	case Markdown, Slides, Sheets, Chapters, Cells:
		return markdownHeadings(text)
	case ASCIIDoc:
		return asciiDocHeadings(text)
	case RST:
		return rstHeadings(text)
	}
	return func(func(heading) bool) {}
}

// Title returns the title that a text gives itself, in its front matter or in
// an opening top-level heading, or "".
func Title(text string, layout Layout) string {
	switch layout {
	case Sheets: // a sheet's name is not the workbook's
		return ""
	case Markdown:
		for line := range strings.Lines(frontMatter(text)) {
			if value, ok := strings.CutPrefix(line, "title:"); ok {
				if title := strings.Trim(value, " \t\n\"'>|"); title != "" {
					return title
				}
			}
		}
	case Slides, Cells:
		text, _, _ = strings.Cut(text, PageBreak)
	}
	for h := range headings(text, layout) {
		if h.level == 1 {
			return h.text
		}
		break
	}
	return ""
}

// sectionsOf starts a section at each page and heading, except that headings
// with nothing between them share one.
func sectionsOf(text string, layout Layout) (sections []section) {
	pages, number := slices.Values([]string{text}), 0
	if layout.PageName() != "" {
		pages = strings.SplitAfterSeq(text, PageBreak)
	}
	var levels [maxLevel]string
	offset, met, path := 0, 0, ""
	for page := range pages {
		if layout.PageName() != "" {
			number++
		}
		if layout != Cells { // in a notebook, a heading covers the cells after it
			levels, path = [maxLevel]string{}, ""
		}
		sections = append(sections, section{offset, number, path})
		bodyStart := 0
		for h := range headings(page, layout) {
			if met++; met > MaxSections {
				break
			}
			levels[h.level-1] = h.text[:Prefix(h.text, maxHeading)]
			clear(levels[h.level:])
			path = strings.Join(slices.DeleteFunc(slices.Clone(levels[:]), func(s string) bool { return s == "" }), HeadingSeparator)
			if strings.TrimSpace(page[bodyStart:h.start]) != "" {
				sections = append(sections, section{start: offset + h.start, page: number})
			}
			sections[len(sections)-1].heading, bodyStart = path, h.end
		}
		offset += len(page)
	}
	return sections
}
