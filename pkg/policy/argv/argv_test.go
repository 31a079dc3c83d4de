package argv_test

import (
	"fmt"
	"strings"
	"testing"

	"dsh-safe-workbench/pkg/policy/argv"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"-fu a b":            "{[{-f } {-u }] [a b]}",
		"a -fo x b":          "{[{-f } {-o x}] [a b]}",
		"-ox a":              "{[{-o x}] [a]}",
		"--rep x --repo=y a": "{[{--repo x} {--repo y}] [a]}",
		"--force a -- -o -":  "{[{--force }] [a -o -]}",
		"-o":                 "{[{-o }] []}",
	} {
		if got := fmt.Sprint(argv.Parse(strings.Fields(line), "-o --repo")); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	if got := fmt.Sprint(argv.ParseLeading([]string{"-o", "x", "git", "-o"}, "-o")); got != "{[{-o x}] [git -o]}" {
		t.Errorf("got %s", got)
	}
}
