package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/cost"
	"holdfast/internal/ops/routines"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newRoutineList(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show each routine's mode, schedule, last and next run, and cost",
		Example: "  holdfast routine list --remote origin",
		Args:    cobra.NoArgs,
	}
	o := c.routineFlags(cmd)
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := routines.List(ctx, w, *o)
		return outcome{result: result, text: func(p *render.Printer) {
			if len(result.Routines) == 0 {
				c.noticef("no routines; a SKILL.md becomes one when it has a mode and steps")
				return
			}
			var rows [][]any
			for _, r := range result.Routines {
				if rows = append(rows, routineRow(r)); r.Problem != "" {
					c.noticef("%s", r.Problem)
				}
			}
			p.Table([]string{"NAME", "MODE", "SCHEDULE", "STATE", "LAST RUN", "NEXT RUN", "COST THIS MONTH"}, rows)
		}}, err
	})
}

func routineRow(r routines.Listed) []any {
	last, next, spent := "never", "-", partlyKnown(r.CostUSD, r.UnknownCalls > 0)
	if r.LastRun != nil {
		last = fmt.Sprintf("%s (%s)", routines.FormatTime(r.LastRun.Time), r.LastRun.Outcome)
	}
	if r.NextRun != nil {
		next = routines.FormatTime(*r.NextRun)
	}
	return []any{render.Bold(r.Name), r.Mode, cmp.Or(r.Schedule, "-"), r.State, last, next, spent}
}

func newRoutineHistory(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history [NAME]",
		Short:   "Show the latest runs, skips and failures",
		Example: "  holdfast routine history count-links --limit 5",
		Args:    cobra.MaximumNArgs(1),
	}
	o := c.routineFlags(cmd)
	limit := cmd.Flags().Int("limit", 20, "show the latest `N`, or all for 0")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		result, err := routines.History(ctx, w, cmp.Or(args...), *limit, *o)
		return outcome{result: result, text: func(p *render.Printer) {
			if len(result.Entries) == 0 {
				c.noticef("nothing has run here; --remote reads the history that other machines share")
				return
			}
			var rows [][]any
			for _, e := range result.Entries {
				took := time.Duration(e.DurationMS) * time.Millisecond
				rows = append(rows, []any{
					routines.FormatTime(e.Time), render.Bold(e.Routine), styledOutcome(e.Outcome), took,
					cost.FormatKnown(e.CostUSD), e.Reason,
				})
			}
			p.Table([]string{"TIME", "ROUTINE", "OUTCOME", "TOOK", "COST", "REASON"}, rows)
		}}, err
	})
}
