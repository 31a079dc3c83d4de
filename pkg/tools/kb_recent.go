package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dsh-safe-workbench/pkg/kb"
)

type kbRecentArgs struct {
	Limit int `json:"limit,omitempty" jsonschema_description:"the most pages: 10 unless given"`
}

type kbRecentValue struct {
	Pages []kb.Page `json:"pages"`
}

// KBRecent lists captured pages.
func KBRecent(base *kb.Base) *Tool {
	spec := Spec{Name: "kb_recent", Description: "List the web pages in the knowledge base, newest capture first.", Effect: Read}
	return New(spec, func(ctx context.Context, _ Caller, args kbRecentArgs) (Reply[kbRecentValue], error) {
		pages, err := base.Recent(ctx, cmp.Or(args.Limit, kb.DefaultPages))
		return Reply[kbRecentValue]{Text: describePages(pages), Value: kbRecentValue{pages}}, err
	})
}

func describePages(pages []kb.Page) string {
	if len(pages) == 0 {
		return "No page has been captured yet; web_capture stores one."
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Stored in %s; kb_read gives a page's text. Titles are %s\n", pages[0].StoredIn, untrustedNotice)
	for i, page := range pages {
		fmt.Fprintf(&text, "\n%d. %q\n   %s\n   chunks: %d, captured %s", i+1, page.Title, page.URL, page.Chunks, page.CapturedAt)
	}
	return text.String()
}
