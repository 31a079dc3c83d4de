package app

import (
	"context"
	"fmt"
	"os"

	"dsh-safe-workbench/internal/settings"
	"dsh-safe-workbench/internal/store"
	"dsh-safe-workbench/pkg/kb"
	"dsh-safe-workbench/pkg/tools"
)

// ReaderCommand is the hidden command that serves as the child process for reading documents.
const ReaderCommand = "document-reader"

const kbPrompt = "Call kb_search before you guess or go to the web about the user's own projects, decisions or ids, " +
	"and name your source. It matches words, so use the documents' language; set source to stay within one project."

// KB holds the services of the kb feature.
type KB struct{ *kb.Base }

func (a *App) kbFeature() Feature {
	base := kb.New(a.StateDir, settings.Define[kb.Settings](a.Settings, "kb"), readerCommandLine)
	base.Private = a.DSHHome
	a.KB = KB{base}
	return Feature{
		Tools:     []*tools.Tool{tools.KBSearch(base), tools.KBRead(base), tools.WebCapture(base), tools.KBRecent(base)},
		Prompt:    kbPrompt,
		Work:      base.Keep,
		Checks:    a.KB.check,
		Close:     base.Close,
		Databases: []*store.DB{base.DB},
	}
}

func readerCommandLine() []string {
	executable, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{executable, ReaderCommand}
}

func (k KB) check(ctx context.Context) []Finding {
	const name = "knowledge base"
	stats, err := k.Stats(ctx)
	if err != nil {
		return []Finding{{Name: name, Status: Failure, Detail: err.Error()}}
	}
	finding := Finding{Name: name, Status: OK, Detail: fmt.Sprintf("files: %d, captured pages: %d", stats.Files, stats.Pages)}
	if len(stats.Problems) > 0 {
		finding.Status, finding.Fix = Warning, "`dsh-plugin kb stats` gives each cause"
		finding.Detail += fmt.Sprintf(", not indexed: %d", len(stats.Problems))
	}
	findings := []Finding{finding}
	if len(stats.Recapture) > 0 {
		findings = append(findings, Finding{
			Name: name, Status: Warning, Detail: fmt.Sprintf("pages that should be captured again: %d", len(stats.Recapture)),
			Fix: "`dsh-plugin kb stats` lists them",
		})
	}
	for _, folder := range stats.Folders {
		if folder.Problem != "" {
			findings = append(findings, Finding{Name: name, Status: Warning, Detail: folder.Path + ": " + folder.Problem})
		}
	}
	return findings
}
