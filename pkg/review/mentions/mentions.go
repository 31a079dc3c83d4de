// Package mentions finds the files that a command names, and so is likely to write.
package mentions

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"dsh-safe-workbench/internal/paths"
	"dsh-safe-workbench/pkg/review/disk"
)

// A server started as `python app.py` names the very file that the user goes on
// editing. So a script that is run, or what a reader is given, does not count as named.
var (
	interpreters = []string{"python", "python3", "py", "node", "nodemon", "tsx", "ts-node", "deno", "bun", "ruby", "php", "java", "sh", "bash", "pwsh"}
	readers      = []string{"cat", "tail", "head", "less", "grep", "rg", "pytest", "jest", "vitest", "vite", "uvicorn", "flask", "streamlit"}
	fillers      = []string{"nohup", "time", "exec", "npx", "uv", "poetry", "run", "then", "do"}
)

// token matches a quoted string, an operator, or a run between separators.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\"[^\"]*\"|'[^']*'|>|[;&|(\n`]|[^\\s\"'`;&|<>()=,]+")
})

// In returns a test for whether a command line names a path. It reads words,
// not syntax, so that it serves every shell and any tool's arguments. Relative
// words count from dir, and from each folder that follows a cd.
func In(command, dir string) func(path string) bool {
	named := sync.OnceValue(func() map[string]bool {
		n := naming{paths: map[string]bool{}, given: dir, start: disk.RealPath(dir)}
		n.read(command, n.start)
		return n.paths
	})
	return func(path string) bool { return named()[path] }
}

type naming struct {
	paths        map[string]bool
	given, start string // the command's folder, as spelled and as it really is
}

func (n naming) read(command, here string) {
	const space = "\x00" // stands for an escaped one
	program, previous, operands := "", "", 0
	for _, match := range token().FindAllString(strings.ReplaceAll(command, `\ `, space), -1) {
		word := strings.ReplaceAll(strings.Trim(match, `"'`), space, " ")
		if strings.ContainsAny(match[:1], `"'`) && strings.ContainsAny(word, ` "'`) {
			n.read(match[1:len(match)-1], here)
		}
		switch {
		case strings.ContainsAny(match[:1], ";&|(\n`"):
			program, operands = "", 0
		case previous == ">":
			n.paths[n.resolve(word, here)] = true
		case match == ">" || strings.HasPrefix(word, "-") || slices.Contains(fillers, word):
		case program == "":
			program = filepath.Base(word)
		case program == "cd":
			here = n.resolve(word, here)
		default:
			operands++
			runs := operands == 1 && slices.Contains(interpreters, program) || program == "go" || previous == "--config"
			if !runs && !slices.Contains(readers, program) {
				n.paths[n.resolve(word, here)] = true
			}
		}
		previous = match
	}
}

func (n naming) resolve(word, here string) string {
	if !filepath.IsAbs(word) {
		return filepath.Join(here, word)
	}
	if rest, inside := paths.Within(n.given, filepath.Clean(word)); inside {
		return filepath.Join(n.start, rest)
	}
	return filepath.Clean(word)
}
