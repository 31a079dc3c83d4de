package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-workbench/internal/app"
)

// A shellSyntax is how one shell's start-up file puts a folder on PATH and loads completion.
type shellSyntax struct {
	// script does no harm once the plugin is removed. Its %s is the folder.
	script string
	// escape makes text literal between double quotes.
	escape []string
}

const posixPath = `export PATH="$PATH:%s"` + "\n"

func shellSyntaxes() map[string]shellSyntax {
	posix := []string{`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"}
	return map[string]shellSyntax{
		"bash": {posixPath + `if command -v dsh-plugin >/dev/null; then eval "$(dsh-plugin completion bash)"; fi`, posix},
		"zsh": {posixPath + `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }` + "\n" +
			`if command -v dsh-plugin >/dev/null; then eval "$(dsh-plugin completion zsh)"; fi`, posix},
		"fish": {`set -gx PATH $PATH "%s"` + "\n" + `if command -q dsh-plugin; dsh-plugin completion fish | source; end`, posix[:6]},
		"powershell": {`$env:PATH += [IO.Path]::PathSeparator + "%s"` + "\n" +
			`if (Get-Command dsh-plugin -ErrorAction Ignore) { dsh-plugin completion powershell | Out-String | Invoke-Expression }`,
			[]string{"`", "``", `"`, "`\"", `$`, "`$", "“", "`“", "”", "`”"}},
	}
}

func (c *cli) releaseCommands() []*cobra.Command {
	shells := slices.Sorted(maps.Keys(shellSyntaxes()))
	shellenv := command("shellenv "+strings.Join(shells, "|"), "Print the lines for a shell's start-up file that give it dsh-plugin, with completion",
		cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), c.shellenv)
	shellenv.ValidArgs = shells
	return []*cobra.Command{
		shellenv,
		command("version", "Print the version and the platform", cobra.NoArgs, c.version),
		c.userOnly(command("uninstall", "Remove the plugin from every dsh profile, and keep its data", cobra.NoArgs, c.uninstall)),
	}
}

func (c *cli) version(context.Context, []string) error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	return c.print(map[string]string{"version": app.Version, "platform": platform}, func(w io.Writer) {
		fmt.Fprintln(w, app.Name, app.Version, platform)
	})
}

func (c *cli) shellenv(_ context.Context, args []string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	syntax, folder, home := shellSyntaxes()[args[0]], filepath.Dir(executable), ""
	// $HOME keeps a Chinese user name out of a file whose encoding PowerShell chooses.
	if userHome, err := os.UserHomeDir(); err == nil && strings.HasPrefix(folder, userHome+string(filepath.Separator)) {
		home, folder = "$HOME", folder[len(userHome):]
	}
	if args[0] != "powershell" {
		folder = posixFolder(folder)
	}
	folder = home + strings.NewReplacer(syntax.escape...).Replace(folder)
	script := fmt.Sprintf("\n# "+app.Name+"\n"+syntax.script+"\n", folder)
	return c.print(map[string]string{"script": script}, func(w io.Writer) { fmt.Fprint(w, script) })
}

// posixFolder spells a Windows path as Git Bash does, where a colon would split PATH.
func posixFolder(folder string) string {
	if drive := filepath.VolumeName(folder); strings.HasSuffix(drive, ":") {
		folder = "/" + strings.ToLower(drive[:1]) + folder[len(drive):]
	}
	return filepath.ToSlash(folder)
}

func (c *cli) uninstall(ctx context.Context, _ []string) error {
	profiles := c.app.Profiles()
	var commands []string
	for _, profile := range profiles {
		commands = append(commands, fmt.Sprintf("dsh plugin --profile %q remove %s", profile, app.Name))
	}
	kept := fmt.Sprintf("Your data stays in %s: review history, forge tokens, captured pages, deleted sessions and settings.\n"+
		"Installing again picks it up. Delete that folder to erase it.", c.app.StateDir)
	_, err := exec.LookPath("dsh")
	if len(profiles) > 0 && (err != nil || runtime.GOOS == "windows") {
		// Windows cannot delete a program while it runs.
		return fmt.Errorf("nothing was removed, as this program cannot do it here. Stop dsh and run:\n  %s\n%s", strings.Join(commands, "\n  "), kept)
	}
	for index, profile := range profiles {
		remove := exec.CommandContext(ctx, "dsh", "plugin", "--profile", profile, "remove", app.Name)
		if output, err := remove.CombinedOutput(); err != nil {
			return fmt.Errorf("`%s` failed (%w):\n%s", commands[index], err, output)
		}
	}
	return c.print(map[string]any{"removedFrom": profiles, "data": c.app.StateDir}, func(w io.Writer) {
		if len(profiles) == 0 {
			fmt.Fprintf(w, "No profile in %s loads the plugin.\n", c.app.DSHHome)
		} else {
			fmt.Fprintf(w, "Removed from %s. Restart dsh if it is running.\n", strings.Join(profiles, ", "))
		}
		fmt.Fprintln(w, kept)
	})
}
