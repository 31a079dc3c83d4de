package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

func (c *cli) remoteCommand() *cobra.Command {
	return group("remote", "List and try the hosts that the remote tools reach",
		command("hosts", "List the aliases in your ssh configuration", cobra.NoArgs, c.remoteHosts),
		command("test ALIAS", "Log in to a host, and say what works or why nothing does", cobra.ExactArgs(1), c.remoteTest),
	)
}

func (c *cli) remoteHosts(ctx context.Context, _ []string) error {
	hosts, err := c.app.Remote.Pool.Hosts(ctx)
	if err != nil {
		return err
	}
	return c.print(hosts, func(w io.Writer) {
		if len(hosts) == 0 {
			fmt.Fprintln(w, "The ssh configuration has no aliases. Add a Host block to it, or write user@host:/path.")
		}
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, host := range hosts {
			if host.HostName == "" {
				fmt.Fprintf(table, "%s\t(only ssh can tell)\n", host.Alias)
			} else {
				fmt.Fprintf(table, "%s\t%s@%s\n", host.Alias, host.User, net.JoinHostPort(host.HostName, host.Port))
			}
		}
		_ = table.Flush()
	})
}

func (c *cli) remoteTest(ctx context.Context, args []string) error {
	d, err := c.app.Remote.Pool.Diagnose(ctx, args[0])
	if err != nil {
		return err
	}
	return c.print(d, func(w io.Writer) {
		commands, edits := "run over the same login", "atomic, unless a file has hard links or another owner"
		if !d.Commands {
			commands = "none can be used, so a search fetches the files"
		} else if !d.Shared {
			commands = "each needs another login, as this ssh cannot share one"
		}
		if !d.AtomicEdits {
			edits = "written in place, which is not atomic"
		}
		fmt.Fprintf(w, "%s works.\nclient    %s\nlogin     %d ms, and %d ms a round trip\nhome      %s\ncommands  %s\nedits     %s\n",
			args[0], d.Client, d.LoginMS, d.RoundTripMS, d.Home, commands, edits)
	})
}
