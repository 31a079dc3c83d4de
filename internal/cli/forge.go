package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"dsh-safe-workbench/pkg/forge"
)

func (c *cli) forgeCommands() []*cobra.Command {
	return []*cobra.Command{group("forge", "Manage git hosting accounts, and where each project may push",
		command("list", "Print the accounts, and the projects that are granted each", cobra.NoArgs, c.forgeList),
		command("status", "Print this project's grants and policy", cobra.NoArgs,
			func(ctx context.Context, _ []string) error { return c.printPolicy(ctx) }),
		command("probe NAME", "Ask the forge who an account's token belongs to", cobra.ExactArgs(1), c.forgeProbe),
		c.forgeLogCommand(),
		c.userOnly(c.forgeAddCommand()),
		c.userOnly(c.forgeEditCommand()),
		c.userOnly(command("remove NAME", "Delete an account, its token and its grants", cobra.ExactArgs(1), c.forgeRemove)),
		c.userOnly(c.forgeGrantCommand()),
		c.userOnly(command("revoke NAME", "Take an account from this project", cobra.ExactArgs(1), c.forgeRevoke)),
		c.userOnly(command("enforce on|off", "Turn this project's push guard on or off", cobra.ExactArgs(1), c.forgeEnforce)),
		c.userOnly(command("allow ID", "Let a held push through, once", cobra.ExactArgs(1), c.forgeAllow)),
	)}
}

// accountFlags declares an account's fields, and returns the reader of those that were given.
func accountFlags(cmd *cobra.Command) func() forge.AccountFields {
	flags := cmd.Flags()
	flags.String("host", "", "github.com, git.example.com:8443 or github.com/OWNER")
	flags.String("kind", "", "github, gitlab, gitee, bitbucket, gitea, forgejo or other (default: from the host)")
	flags.String("user", "", "the login that goes with the token")
	flags.String("url", "", "the forge's address, when it is not https://HOST")
	flags.Bool("no-token", false, "keep no token, for use over SSH only")
	given := func(name string) *string {
		if !flags.Changed(name) {
			return nil
		}
		return new(flags.Lookup(name).Value.String())
	}
	return func() forge.AccountFields {
		fields := forge.AccountFields{Host: given("host"), Kind: given("kind"), User: given("user"), URL: given("url")}
		fields.NoToken, _ = flags.GetBool("no-token")
		return fields
	}
}

func (c *cli) forgeAddCommand() *cobra.Command {
	var given func() forge.AccountFields
	cmd := command("add NAME --host HOST", "Add an account; the token is read from stdin, or at a hidden prompt", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) (err error) {
			fields := given()
			if !fields.NoToken && fields.Host != nil {
				if fields.Token, err = c.readToken(ctx); err != nil {
					return err
				}
			}
			return c.printAccount(c.app.Forge.Service.AddAccount(ctx, args[0], fields))
		})
	given = accountFlags(cmd)
	return cmd
}

func (c *cli) forgeEditCommand() *cobra.Command {
	var given func() forge.AccountFields
	var newToken bool
	cmd := command("edit NAME", "Change an account; its grants stay", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) (err error) {
			fields := given()
			if newToken {
				if fields.Token, err = c.readToken(ctx); err != nil {
					return err
				}
				if strings.TrimSpace(*fields.Token) == "" {
					return errors.New("no token was entered, so nothing was changed: --no-token drops the stored one")
				}
			}
			if fields == (forge.AccountFields{}) {
				return errors.New("nothing was changed: give --token, --no-token, --host, --kind, --user or --url")
			}
			return c.printAccount(c.app.Forge.Service.EditAccount(ctx, args[0], fields))
		})
	given = accountFlags(cmd)
	cmd.Flags().BoolVar(&newToken, "token", false, "read a new token from stdin, or at a hidden prompt")
	cmd.MarkFlagsMutuallyExclusive("token", "no-token")
	return cmd
}

func (c *cli) readToken(ctx context.Context) (*string, error) {
	read := func() ([]byte, error) { return c.readArgument("-") }
	if file, ok := c.stdin.(*os.File); ok && isTerminal(file) {
		fd := int(file.Fd())
		state, err := term.GetState(fd)
		if err != nil {
			return nil, err
		}
		defer func() { _ = term.Restore(fd, state) }() // after Ctrl-C, the echo would stay off
		defer fmt.Fprintln(c.stderr)
		fmt.Fprint(c.stderr, "Token (hidden; Enter for none): ")
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	var token []byte
	done := make(chan error, 1)
	go func() {
		var err error
		token, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return new(string(token)), err
	case <-ctx.Done():
		return nil, errors.New("interrupted, and nothing was changed")
	}
}

func (c *cli) printAccount(account forge.Account, err error) error {
	if err != nil {
		return err
	}
	return c.print(account, func(w io.Writer) { fmt.Fprintln(w, account.Summary()) })
}

func (c *cli) forgeRemove(ctx context.Context, args []string) error {
	ungranted, err := c.app.Forge.Service.RemoveAccount(ctx, args[0])
	if err != nil {
		return err
	}
	return c.print(map[string]any{"removed": args[0], "ungranted": append([]string{}, ungranted...)}, func(w io.Writer) {
		fmt.Fprintln(w, "Removed", args[0])
		for _, project := range ungranted {
			fmt.Fprintln(w, project, "has no grants left, and follows the setting forge.defaultPush")
		}
	})
}

// A listedAccount is an account with the folders that are granted it.
type listedAccount struct {
	forge.Account
	Projects []string `json:"projects"`
}

func (c *cli) forgeList(context.Context, []string) error {
	accounts, accountsErr := c.app.Forge.Service.Accounts()
	projects, err := c.app.Forge.Service.Projects()
	if err := cmp.Or(accountsErr, err); err != nil {
		return err
	}
	granted := map[string][]string{}
	for _, project := range projects {
		for _, grant := range project.Grants {
			granted[grant.Account] = append(granted[grant.Account], project.Path)
		}
	}
	listed := make([]listedAccount, len(accounts))
	for i, account := range accounts {
		listed[i] = listedAccount{account, append([]string{}, granted[account.Name]...)}
	}
	return c.print(listed, func(w io.Writer) {
		if len(listed) == 0 {
			fmt.Fprintln(w, "No accounts. Add one with: dsh-plugin forge add NAME --host HOST")
		}
		for _, account := range listed {
			fmt.Fprintln(w, strings.Join(append([]string{account.Summary()}, account.Projects...), "\n    granted to "))
		}
	})
}

func (c *cli) forgeGrantCommand() *cobra.Command {
	var owners []string
	cmd := command("grant NAME", "Let this project use an account, and push only where its accounts are", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			return c.printPolicyAfter(ctx, c.app.Forge.Service.Grant(ctx, c.workspace, args[0], owners))
		})
	cmd.Flags().StringSliceVar(&owners, "owner", nil, "narrow the grant to these users, organisations or groups")
	return cmd
}

func (c *cli) forgeRevoke(ctx context.Context, args []string) error {
	return c.printPolicyAfter(ctx, c.app.Forge.Service.Revoke(ctx, c.workspace, args[0]))
}

func (c *cli) forgeEnforce(ctx context.Context, args []string) error {
	if args[0] != "on" && args[0] != "off" {
		return fmt.Errorf("%q is neither on nor off", args[0])
	}
	return c.printPolicyAfter(ctx, c.app.Forge.Service.Enforce(ctx, c.workspace, args[0] == "on"))
}

func (c *cli) printPolicyAfter(ctx context.Context, change error) error {
	if change != nil {
		return change
	}
	return c.printPolicy(ctx)
}

func (c *cli) printPolicy(ctx context.Context) error {
	p, err := c.app.Forge.Service.Policy(ctx, c.workspace)
	if err != nil {
		return err
	}
	return c.print(p, func(w io.Writer) {
		fmt.Fprintln(w, p.Description())
		for _, account := range p.Accounts {
			fmt.Fprintln(w, "   ", account.Summary())
		}
	})
}

func (c *cli) forgeProbe(ctx context.Context, args []string) error {
	result, err := c.app.Forge.Service.Probe(ctx, args[0])
	if err != nil {
		return err
	}
	err = c.print(result, func(w io.Writer) {
		fmt.Fprintf(w, "%s: %s: %s\n", result.Account, result.Status, result.Detail)
		if result.Expires != "" {
			fmt.Fprintln(w, "It expires on", result.Expires)
		}
	})
	if err == nil && result.Status != forge.ProbeOK {
		return errReported
	}
	return err
}
