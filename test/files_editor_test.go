package test

import (
	"strings"

	"github.com/mxschmitt/playwright-go"

	"dsh-safe-workbench/internal/testrig"
	"dsh-safe-workbench/internal/testrig/browser"
)

func editorKeys(v *filesVisit) {
	v.u.Write("a.txt", "one\n\ttwo\nthree\n")
	v.u.Write("empty.txt", "")
	v.arriveAtFiles()
	v.edit("a.txt")
	v.Press("Tab", "ArrowDown", "Shift+Tab")
	v.SeeAll(codeLines, "\tone", "two", "three", "")
	v.Press("End")
	v.Type(" changed\nnew")
	v.Press("Escape")
	v.SeeAll(codeLines, "\tone", "two changed", "three", "")
	v.Press("Escape")
	v.SeeAll(codeLines, "\tone", "\ttwo", "three", "")

	v.Press("Control+f")
	v.Type("thr")
	v.Press("Enter")
	v.SeeAll(".cm-searchMatch-selected", "thr")
	v.Press("Escape")
	v.editing("a.txt")
	v.Type("f")
	v.save("a.txt", "\tone\n\ttwo\nfee\n")

	v.edit("empty.txt")
	input, err := v.Raw.Context().NewCDPSession(v.Raw)
	testrig.Check(v.t, err)
	for _, typed := range []string{"n", "ni", "ni'h", "ni'hao"} {
		_, err = input.Send("Input.imeSetComposition", map[string]any{"text": typed, "selectionStart": len(typed), "selectionEnd": len(typed)})
		testrig.Check(v.t, err)
		v.SeeAll(codeLines, typed)
	}
	testrig.Check(v.t, v.Raw.Keyboard().InsertText("你好"))
	v.save("empty.txt", "你好")
}

func editorHighlightsAndSticks(v *filesVisit) {
	samples := map[string]string{}
	for code, extensions := range map[string]string{
		`return "s";`:        "c cpp cs dart go java js jsx kt lua pl py r rb rs scala sh swift ts tsx ps1",
		`<a b="s"/>`:         "html xml vue",
		`a { content: "s" }`: "css scss", `"s"`: "json yaml", `a = "s"`: "toml", `select 's'`: "sql",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			samples["sample."+extension] = code
			v.u.Write("sample."+extension, code)
		}
	}
	v.u.Write("deep.py", "class Outer:\n    def inner(\n        self,\n    ):\n"+strings.Repeat("        pass\n", 300))
	v.u.Write("deep.md", "# One\n\n## Two\n\n```\n# not a heading\n```\n\n"+strings.Repeat("text\n", 300))
	v.arriveAtFiles()
	v.See(treeRow("deep.py"))
	const loaded = "performance.getEntriesByType('resource').filter(e => e.name.includes('dsh-safe-workbench-assets')).length"
	v.Eval("performance.clearResourceTimings()")
	v.edit("deep.py")
	v.Press("Control+End")
	v.SeeAll(".safe-wb-sticky > div", "class Outer:", "    def inner(")
	v.Click(".safe-wb-sticky > div >> nth=1")
	v.SeeAll(".cm-activeLineGutter", "2")
	if count := v.Eval(loaded).(int); count == 0 || count > 20 {
		v.t.Errorf("opening one file loaded %d chunks", count)
	}
	v.Click(treeRow("deep.md"))
	v.Click(browser.Button("Source"))
	v.editing("deep.md")
	v.Press("Control+End")
	v.SeeAll(".safe-wb-sticky > div", "# One", "## Two")

	for name := range samples {
		v.Press("Control+p")
		v.Fill(".safe-wb-quick input", name)
		v.Press("Enter")
		v.editing(name) // or it could take the keyboard from the next search
		v.See(".cm-content .safe-wb-string")
	}
}

func savingKeepsTheFormat(v *filesVisit) {
	files := []struct{ name, before, format, after string }{
		{"bom.txt", "\xef\xbb\xbfa\r\nb", "UTF-8 BOM · CRLF", "\xef\xbb\xbf好\r\na\r\nb"},
		{"gbk.txt", "\xc4\xe3\r\n", "GB18030 · CRLF", "\xba\xc3\r\n\xc4\xe3\r\n"},
		{"mixed.txt", "a\nb\r\nc\n", "UTF-8 · LF", "好\na\nb\r\nc\n"},
		{"wide.txt", "\xff\xfea\x00\n\x00", "UTF-16LE BOM · LF", "\xff\xfe\x7d\x59\n\x00a\x00\n\x00"},
	}
	for _, file := range files {
		v.u.Write(file.name, file.before)
	}
	v.u.Write("damaged.txt", "caf\xff \n")
	v.arriveAtFiles()
	for _, file := range files {
		v.edit(file.name)
		v.SeeAll(".safe-wb-format", file.format)
		v.Type("好\n")
		v.save(file.name, file.after)
	}
	v.edit("damaged.txt")
	v.See(".safe-wb-banner", "Read-only", "saving would change other bytes")
	v.Type("x")
	v.SeeAll(codeLines, "caf\ufffd ", "")
}

func undoHistoryIsTheUsers(v *filesVisit) {
	v.u.Write("a.txt", "a\n\nz\n")
	v.agentRuns()
	v.nameSession("The other session")
	v.session = ""
	v.arriveAtFiles()
	v.edit("a.txt")
	v.Type("1")
	v.save("a.txt", "1a\n\nz\n")
	v.Click(browser.Button("Close a.txt"))
	v.Gone(openTabs)
	v.Click("[role=treeitem]:has-text('The other session')")
	v.Click(browser.Role("tab", "Files"))
	v.edit("a.txt")
	for _, redo := range []string{"Control+y", "Control+Shift+Z"} {
		v.Press("Control+z")
		v.SeeAll(codeLines, "a", "", "z", "")
		v.Press(redo)
		v.SeeAll(codeLines, "1a", "", "z", "")
	}

	nothingToUndo := func(lines ...string) {
		v.t.Helper()
		v.SeeAll(codeLines, lines...)
		v.edit("a.txt")
		v.Press("Control+z", "Control+Home")
		v.Type("2")
		lines[0] = "2" + lines[0]
		v.SeeAll(codeLines, lines...)
		v.save("a.txt", strings.Join(lines, "\n"))
	}
	v.agentRuns("sed -i s/z/Z/ a.txt")
	nothingToUndo("1a", "", "Z", "")
	v.Click(browser.Button("Reject file"))
	nothingToUndo("21a", "", "z", "")
}

func unsavedEditsAreMerged(v *filesVisit) {
	v.u.Write("a.txt", "a\r\nb\r\nc\r\nd\r\n")
	v.arriveAtFiles()
	v.edit("a.txt")
	v.Type("my ")
	v.agentRuns("sed -i s/d/D/ a.txt")
	v.onDisk("a.txt", "my a\r\nb\r\nc\r\nD\r\n")
	v.Gone(unsaved)
	v.SeeAll(".safe-wb-added", "D")

	v.Type("own ")
	v.agentRuns("sed -i 's/my a/its a/; s/c/C/' a.txt")
	v.See(".safe-wb-banner", "collided")
	v.SeeAll(codeLines, "its a", "b", "C", "D", "")
	v.onDisk("a.txt", "its a\r\nb\r\nC\r\nD\r\n")
	v.Reload()
	v.Click(browser.Button("Show my text"))
	v.SeeAll(".safe-wb-rescued", "my own a\nb\nc\nD\n")
	v.answer("Cancel")
	v.Click(browser.Button("Put my text back"))
	v.Gone(".safe-wb-banner")
	v.save("a.txt", "my own a\r\nb\r\nC\r\nD\r\n")

	// The file changes while the save is on its way.
	v.edit("a.txt")
	v.Press("Control+End")
	v.Type("e")
	testrig.Check(v.t, v.Raw.Route("**/dsh-safe-workbench/files/save", func(route playwright.Route) {
		v.u.Write("a.txt", "unseen\r\nb\r\nC\r\nD\r\n")
		_ = route.Continue() // a failure shows in the save
	}, 1))
	v.save("a.txt", "unseen\r\nb\r\nC\r\nD\r\ne")

	v.Type("f")
	v.agentRuns("rm a.txt")
	v.Click(browser.Button("Show my text"))
	v.SeeAll(".safe-wb-rescued", "unseen\nb\nC\nD\nef")
}

func unsavedEditsFollowARename(v *filesVisit) {
	v.u.Write("a.txt", lineRange(20))
	v.arriveAtFiles()
	v.edit("a.txt")
	v.Type("my ")
	follows := func(path string) {
		v.t.Helper()
		v.See(fileTab(path) + " " + unsaved)
		v.SeeAll(openTabs, path)
		v.editing(path)
	}
	v.agentRuns("mv a.txt b.txt")
	follows("b.txt")
	v.Click(browser.Button("Reject all"))
	v.Click(fileTab("a.txt"))
	follows("a.txt")
	v.u.Shell("mv a.txt c.txt")
	follows("c.txt")
	v.Type("own ")

	v.agentRuns("sed s/20/end/ c.txt > d.txt; rm c.txt")
	v.onDisk("d.txt", "my own "+lineRange(20, "20", "end"))
	v.SeeAll(openTabs, "d.txt")
	v.draftIsKept(0)
}
