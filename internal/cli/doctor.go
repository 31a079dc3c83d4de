package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"dsh-safe-workbench/internal/app"
)

func (c *cli) doctorCommand() *cobra.Command {
	return command("doctor", "Say what is missing or misconfigured, and how to fix it", cobra.NoArgs, c.doctor)
}

func (c *cli) doctor(ctx context.Context, _ []string) error {
	findings := c.app.Doctor(ctx)
	err := c.print(findings, func(w io.Writer) {
		for _, finding := range findings {
			fmt.Fprintf(w, "%-8s %s: %s\n", finding.Status, finding.Name, finding.Detail)
			if finding.Fix != "" {
				fmt.Fprintf(w, "%-8s fix: %s\n", "", finding.Fix)
			}
		}
	})
	if err == nil && slices.ContainsFunc(findings, func(f app.Finding) bool { return f.Status == app.Failure }) {
		return errReported
	}
	return err
}
