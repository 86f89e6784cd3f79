package cli

import (
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/report"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/htmlreport"
	"holdfast/internal/ui/render"
)

func newReport(c *CLI) *cobra.Command {
	var opts report.Options
	var spend cost.Query
	var withCost bool
	cmd := &cobra.Command{
		Use:   "report --out FILE",
		Short: "Write one HTML page of what is false, what can start, and progress",
		Long: `Write one self-contained HTML file of the working tree: findings, drift, every
record, roadmaps, bundles, supersessions and the queue. It works offline, and as
a CI artifact. Findings do not change the exit status.`,
		Example: `  holdfast report --out report.html
  holdfast report --out report.html --cost --days 90`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().StringVar(&opts.Out, "out", "", "write the page to `FILE`")
	cmd.Flags().BoolVar(&opts.Audit, "audit", false, "include the stale citations that \"holdfast audit\" finds")
	cmd.Flags().BoolVar(&withCost, "cost", false, "include your spend and savings by day, in every repository")
	cmd.Flags().IntVar(&spend.Days, "days", 30, "cover the last `N` days of spend, or all with 0; implies --cost")
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		if withCost || cmd.Flags().Changed("days") {
			opts.Spend = &spend
		}
		result, err := report.Write(w, opts, htmlreport.Render)
		return outcome{result: result, text: func(p *render.Printer) {
			p.Linef("%s %s (%d KB): %s, %d drifted, %s and %s", didOrWould(result.DryRun, "wrote", "write"),
				result.Path, (result.Bytes+999)/1000,
				phrase.Count(result.Summary.Records, "record"), result.Summary.Drifted,
				phrase.Count(result.Summary.Errors, "error"), phrase.Count(result.Summary.Warnings, "warning"))
		}}, err
	})
}
