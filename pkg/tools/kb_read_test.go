package tools

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"dsh-safe-workbench/pkg/kb"
)

func TestKBReadPagesThroughAnyText(t *testing.T) {
	text := strings.Repeat("a short line\n", 5000) + strings.Repeat("长", 40_000) + "\n\nlast"
	lines := strings.SplitAfter(text, "\n")
	next := regexp.MustCompile(`Use offset=(\d+)(?: and column=(\d+))? to continue\.\)$`)
	var args kbReadArgs
	for got := ""; ; {
		rest := strings.Join(lines[max(args.Offset, 1)-1:], "")
		reply, err := excerptOf(kb.Document{Text: rest[:min(len(rest), args.size()+1)]}, len(lines), args)
		if err != nil || len(reply.Text) > 50_000 {
			t.Fatalf("got %d bytes, %v", len(reply.Text), err)
		}
		got += reply.Value.Text
		match := next.FindStringSubmatch(reply.Text)
		if match == nil {
			if got != text {
				t.Errorf("got %d bytes of %d", len(got), len(text))
			}
			return
		}
		args.Offset, _ = strconv.Atoi(match[1])
		if args.Column, _ = strconv.Atoi(match[2]); args.Column == 0 {
			got += "\n"
		}
	}
}

func TestKBReadGivesChosenLinesAndMarksPages(t *testing.T) {
	doc := kb.Document{Source: "https://example.com/", Title: "T", Text: "two\nthree\n", Untrusted: true}
	reply, err := excerptOf(doc, 3, kbReadArgs{Offset: 2, Limit: 1})
	want := "https://example.com/\n" + untrustedNotice + "\nTitle: \"T\"\n2: two\n\n(Showing lines 2-2 of 3. Use offset=3 to continue.)"
	if err != nil || reply.Text != want {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	if _, err := excerptOf(doc, 3, kbReadArgs{Offset: 4}); err == nil || !strings.Contains(err.Error(), "(3 lines)") {
		t.Errorf("got %v", err)
	}
}
