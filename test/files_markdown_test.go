package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"dsh-safe-workbench/internal/testrig/browser"
)

const sampleNotes = "# Notes\n\nSome **bold** text, `code` and a [site](SERVER/site), but not [dsh](/api/x) or [this](//HOST/x).\n\n" +
	"[![chart](SERVER/chart.svg?secret)](SERVER/around) ![other](SERVER/other.svg) ![local](/favicon.svg)\n\n" +
	"> Quoted\n\n- [x] done\n- plain\n\n| Name | Port |\n|---|--:|\n| web | 80 |\n\n```go\nfunc main() { println(\"hi\") }\n```\n"

func picturesLoadOnlyWhenAsked(v *filesVisit) {
	var mu sync.Mutex
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.URL.Path+r.Referer())
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><rect width="40" height="20" fill="teal"/></svg>`)
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	notes := strings.NewReplacer("SERVER", server.URL, "HOST", host).Replace(sampleNotes)
	v.u.Write("notes.md", notes)
	v.arriveAtFiles()
	v.Click(treeRow("notes.md"))
	v.SeeAll(".safe-wb-rendered a[target=_blank][rel=noreferrer]", "site", "chart · Load picture from "+host)
	v.See(".safe-wb-rendered", "but not dsh or this", "local")
	v.Gone(".safe-wb-rendered img")

	v.Click(browser.Button("chart · Load picture from " + host))
	_, err := v.Raw.WaitForFunction("document.querySelector('.safe-wb-rendered img')?.naturalWidth == 40", nil)
	v.See(".safe-wb-rendered .safe-wb-keyword", "func")
	v.Screenshot("files-markdown")

	// The leave to load one address is none for the address that replaces it.
	v.u.Write("notes.md", strings.Replace(notes, "chart.svg", "later.svg", 1))
	v.See(browser.Button("chart · Load picture from " + host))
	mu.Lock()
	defer mu.Unlock()
	if err != nil || fmt.Sprint(asked) != "[/chart.svg]" {
		v.t.Errorf("the server was asked for %q: %v", asked, err)
	}
}
