// Command dsh-plugin is the dsh-safe-workbench server and its command line. Git
// also starts it, under the names of its helpers.
package main

import (
	"os"

	"dsh-safe-workbench/internal/cli"
	"dsh-safe-workbench/pkg/forge/githelper"
)

func main() {
	if exitCode, isHelper := githelper.Run(os.Args); isHelper {
		os.Exit(exitCode)
	}
	os.Exit(cli.Main(os.Args[1:]))
}
