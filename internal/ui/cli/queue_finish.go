package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/base/phrase"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newQueueFinish(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "finish",
		Short: "Say whether a drain may end",
		Long: `Exit 1 while any item whose severity is critical or high is open, or was closed
without --proof. An item with no severity does not block. It changes nothing.`,
		Example: "  holdfast queue finish --remote origin",
		Args:    cobra.NoArgs,
	}
	remote := cmd.Flags().String("remote", "", "also require the items admitted on the remote `NAME` to be here")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := queueops.Finish(ctx, w, *remote)
		return outcome{result: result, no: err == nil && !result.Passed, text: func(p *render.Printer) {
			for _, it := range result.Blocking {
				p.Linef("%s (%s): %s", render.Bold(it.ID), cmp.Or(it.Severity, "unknown"), it.Reason)
			}
			if result.Passed {
				p.Linef("%s: nothing critical or high is left; %s, %s", render.Green("finished"),
					phrase.Count(result.Summary.Open, "open item"), phrase.Count(result.Summary.Claims, "claim"))
			} else {
				p.Linef("%s: held by %s", render.Red("not finished"), phrase.Count(len(result.Blocking), "item"))
			}
		}}, err
	})
}
