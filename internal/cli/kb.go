package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/internal/app"
	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/kb"
	"dsh-safe-workbench/pkg/kb/reader"
)

// kbListedProblems keeps a report short; `kb stats` lists them all.
const kbListedProblems = 10

func (c *cli) kbCommands() []*cobra.Command {
	child := command(app.ReaderCommand, "Extract the text of documents for another dsh-plugin process", cobra.NoArgs,
		func(ctx context.Context, _ []string) error { return reader.Serve(ctx, c.stdin, c.stdout) })
	child.Hidden = true
	return []*cobra.Command{child, group("kb", "Fill and search the knowledge base",
		c.userOnly(c.kbAddCommand()),
		c.userOnly(command("remove DIR|FILE", "Forget a folder or file, which is left untouched", cobra.ExactArgs(1), c.kbRemove)),
		c.userOnly(c.kbReindexCommand()),
		c.kbSearchCommand(),
		c.kbRecentCommand(),
		command("show URL|PATH", "Print the stored text of a captured page or an indexed file", cobra.ExactArgs(1), c.kbShow),
		c.userOnly(command("capture URL", "Store a web page", cobra.ExactArgs(1), c.kbCapture)),
		c.userOnly(command("forget URL", "Delete a captured page", cobra.ExactArgs(1), c.kbForget)),
		command("stats", "List the folders, and what was left out or could not be read", cobra.NoArgs, c.kbStats),
	)}
}

func (c *cli) kbAddCommand() *cobra.Command {
	var encoding string
	cmd := command("add DIR|FILE", "Index a folder or file, and keep it up to date", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		return c.kbIndex(ctx, func(progress func(kb.Progress)) (kb.Report, error) {
			return c.app.KB.AddFolder(ctx, kbPath(args[0]), encoding, progress)
		})
	})
	cmd.Flags().StringVar(&encoding, "encoding", "", "the encoding of files that are not Unicode, such as gb18030")
	return cmd
}

func (c *cli) kbReindexCommand() *cobra.Command {
	var rebuild bool
	cmd := command("reindex", "Bring every folder up to date", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		return c.kbIndex(ctx, func(progress func(kb.Progress)) (kb.Report, error) { return c.app.KB.Refresh(ctx, rebuild, progress) })
	})
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "read every file again and make the index anew; captured pages are kept")
	return cmd
}

// kbPath makes a path absolute.
func kbPath(path string) string {
	path = paths.ExpandHome(path)
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func (c *cli) kbIndex(ctx context.Context, index func(progress func(kb.Progress)) (kb.Report, error)) error {
	bar := newKBBar(c.stderr)
	report, err := index(bar.show)
	bar.clear()
	if err != nil && ctx.Err() != nil {
		return errors.New("indexing was stopped; what was done is kept, and `dsh-plugin kb reindex` does the rest")
	} else if err != nil {
		return err
	}
	return c.kbPrint(report, func(w io.Writer) {
		fmt.Fprintf(w, "Indexed: %d (chunks: %d), unchanged: %d, removed: %d\n", report.Indexed, report.Chunks, report.Unchanged, report.Removed)
		printKBProblems(w, report.Problems[:min(len(report.Problems), kbListedProblems)])
		if more := len(report.Problems) - kbListedProblems; more > 0 {
			fmt.Fprintf(w, "... and %d more, which `dsh-plugin kb stats` lists\n", more)
		}
		printKBLeftOut(w, report.LeftOut)
	})
}

func printKBLeftOut(w io.Writer, leftOut kb.LeftOut) {
	if len(leftOut) > 0 {
		fmt.Fprintf(w, "Left out: %v (kb.extensions names the kinds to index)\n", leftOut)
	}
}

func printKBProblems(w io.Writer, problems []kb.Problem) {
	for _, problem := range problems {
		fmt.Fprintf(w, "Not read: %s: %s\n", problem.Source, problem.Cause)
	}
}

func (c *cli) kbRemove(ctx context.Context, args []string) error {
	path := kbPath(args[0])
	files, err := c.app.KB.RemoveFolder(ctx, path)
	if err != nil {
		return err
	}
	return c.kbPrint(map[string]any{"path": path, "removed": files}, func(w io.Writer) {
		fmt.Fprintf(w, "Removed %s from the knowledge base (files: %d)\n", path, files)
	})
}

func (c *cli) kbSearchCommand() *cobra.Command {
	var query kb.Query
	cmd := command("search WORDS...", "Find the best passages", cobra.ArbitraryArgs, func(ctx context.Context, args []string) error {
		c.app.KB.CatchUp(ctx)
		query.Text, query.Source = strings.Join(args, " "), kb.ResolveSource(query.Source, kbPath("."))
		found, err := c.app.KB.Search(ctx, query)
		if err != nil {
			return err
		}
		return c.kbPrint(found, func(w io.Writer) {
			for _, result := range found.Results {
				fmt.Fprintf(w, "%s  %s  [%.2f]\n    %s\n%s\n",
					result.Location(), result.Trail(), result.Score, strings.ReplaceAll(result.Snippet, "\n", "\n    "), result.AlsoIn())
			}
			if len(found.Results) == 0 {
				fmt.Fprintln(w, "No passage matches.")
			}
			for _, note := range found.Remarks() {
				fmt.Fprintln(w, note)
			}
		})
	})
	cmd.Flags().IntVarP(&query.Limit, "limit", "n", kb.DefaultResults, "the most results")
	cmd.Flags().StringVar(&query.Source, "source", "", "search only this folder or file, or the pages whose URL starts so")
	cmd.Flags().StringVar(&query.Phrase, "phrase", "", "find only passages that have these words in this order")
	return cmd
}

func (c *cli) kbRecentCommand() *cobra.Command {
	var limit int
	cmd := command("recent", "List captured pages, newest first", cobra.NoArgs, func(ctx context.Context, _ []string) error {
		pages, err := c.app.KB.Recent(ctx, limit)
		if err != nil {
			return err
		}
		return c.kbPrint(pages, func(w io.Writer) { printKBPages(w, pages...) })
	})
	cmd.Flags().IntVarP(&limit, "limit", "n", kb.DefaultPages, "the most pages")
	return cmd
}

func printKBPages(w io.Writer, pages ...kb.Page) {
	if len(pages) == 0 {
		fmt.Fprintln(w, "No page has been captured yet: use `dsh-plugin kb capture URL`, or ask the agent.")
		return
	}
	for _, page := range pages {
		fmt.Fprintf(w, "%s\n    %s\n    %s, %d bytes, chunks: %d\n", page.Title, page.URL, page.CapturedAt, page.Bytes, page.Chunks)
		if page.Recapture != "" {
			fmt.Fprintf(w, "    Capture it again: %s\n", page.Recapture)
		}
	}
	fmt.Fprintf(w, "Stored in %s; `dsh-plugin kb show URL` prints a page.\n", pages[0].StoredIn)
}

func (c *cli) kbShow(ctx context.Context, args []string) error {
	source := args[0]
	if !strings.Contains(source, "://") {
		source = kbPath(source)
	}
	doc, err := c.app.KB.Read(ctx, source)
	if err != nil {
		return err
	}
	return c.kbPrint(doc, func(w io.Writer) { fmt.Fprint(w, strings.TrimSuffix(doc.Text, "\n"), "\n", doc.LinkLines()) })
}

func (c *cli) kbCapture(ctx context.Context, args []string) error {
	page, err := c.app.KB.Capture(ctx, args[0])
	if err != nil {
		return err
	}
	return c.kbPrint(page, func(w io.Writer) { printKBPages(w, page) })
}

func (c *cli) kbForget(ctx context.Context, args []string) error {
	if err := c.app.KB.Forget(ctx, args[0]); err != nil {
		return err
	}
	return c.kbPrint(map[string]bool{"forgotten": true}, func(w io.Writer) { fmt.Fprintln(w, "The page is deleted.") })
}

func (c *cli) kbStats(ctx context.Context, _ []string) error {
	stats, err := c.app.KB.Stats(ctx)
	if err != nil {
		return err
	}
	return c.kbPrint(stats, func(w io.Writer) {
		fmt.Fprintf(w, "Files: %d, captured pages: %d, chunks: %d\nStored in %s (%.1f MB)\n",
			stats.Files, stats.Pages, stats.Chunks, stats.StoredIn, float64(stats.Bytes)/(1<<20))
		for _, folder := range stats.Folders {
			label := "Folder: "
			if folder.IsFile {
				label = "File: "
			}
			fmt.Fprint(w, label, folder.Path)
			if folder.Encoding != "" {
				fmt.Fprintf(w, " (%s)", folder.Encoding)
			}
			if caveat := folder.Caveat(); caveat != "" {
				fmt.Fprint(w, ": ", caveat)
			}
			fmt.Fprintln(w)
		}
		printKBProblems(w, stats.Problems)
		printKBLeftOut(w, stats.LeftOut)
		for _, page := range stats.Recapture {
			fmt.Fprintf(w, "Capture again: %s: %s\n", page.Source, page.Cause)
		}
	})
}

// kbPrint is print that keeps a document's control characters from driving the terminal.
func (c *cli) kbPrint(value any, text func(w io.Writer)) error {
	return c.print(value, func(w io.Writer) {
		if !isTerminal(w) {
			text(w)
			return
		}
		var raw strings.Builder
		text(&raw)
		fmt.Fprint(w, strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\n' && r != '\t' {
				return -1
			}
			return r
		}, raw.String()))
	})
}
