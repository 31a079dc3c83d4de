package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dsh-safe-workbench/bench/measure"
	"dsh-safe-workbench/internal/testrig/documents"
	"dsh-safe-workbench/pkg/kb"
)

func formats(dir string) {
	measure.Title("Knowledge base: file formats")
	savedWays(dir)

	const pages = 200
	u := newUser(filepath.Join(dir, "pdf"))
	page := strings.Repeat("The valve is checked every spring. 阀门每年春天检查一次。\n", 60)
	u.write("manual.pdf", documents.PDF("Manual", slices.Repeat([]string{page}, pages)...))
	first := measure.Once(func() { u.run("kb", "add", u.folder) })
	again := measure.Once(func() { u.run("kb", "reindex", "--rebuild") })
	if len(ask[kb.Results](u, "kb", "search", "阀门").Results) == 0 {
		measure.Check(fmt.Errorf("the PDF was not read: %v", ask[kb.Stats](u, "kb", "stats").Problems))
	}
	measure.Note(fmt.Sprintf("A %d-page PDF, the first ever (compiles the reader)", pages), measure.Format(first), "")
	measure.Note("The same, later", measure.Format(again), "")
}

// savedWays compares all that a search returns, but for the file's path.
func savedWays(dir string) {
	const name, text = "notes.md", "# Café résumé\n\nThe crème brûlée needs a torch.\n\n## 部署\n\n先备份数据库，见 DEC-0054。\n"
	hits := func(way, name, content string) (all []kb.Result) {
		u := newUser(filepath.Join(dir, way))
		u.write(name, []byte(content))
		u.run("kb", "add", u.folder)
		for _, query := range []string{"crème", "resume", "备份", "dec-0054"} {
			for _, result := range ask[kb.Results](u, "kb", "search", query).Results {
				result.Source = ""
				all = append(all, result)
			}
		}
		return all
	}
	clean, ways, same := hits("clean", name, text), documents.Ways(name, text), 0
	for _, saved := range ways {
		if len(clean) > 0 && slices.Equal(hits(saved.Way, saved.Name, saved.Content), clean) {
			same++
		}
	}
	measure.Row("Ways of saving that give the clean file's hits", fmt.Sprintf("%d of %d", same, len(ways)), "", "all", same == len(ways))
}
