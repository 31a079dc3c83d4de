package cli

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/internal/app"
)

func (c *cli) uninstallCommand() *cobra.Command {
	return c.userOnly(command("uninstall", "Remove the plugin from every dsh profile, and keep its data", cobra.NoArgs, c.uninstall))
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
