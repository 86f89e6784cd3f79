package cli

import (
	"context"
	"slices"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

// fillDrafts is the second half of materialize --fill.
func fillDrafts(
	ctx context.Context, w *workspace.Workspace, made *tickets.MaterializeResult, q models.Question,
) (outcome, error) {
	result, err := tickets.FillDrafts(ctx, w, made, q)
	if err != nil {
		return outcome{}, err
	}
	left := !result.DryRun && slices.ContainsFunc(result.Fills, func(f tickets.Fill) bool { return !f.Filled })
	return outcome{result: result, no: left, text: func(p *render.Printer) {
		printMaterialized(p, made)
		printFills(p, result)
	}}, nil
}

func printFills(p *render.Printer, result *tickets.FilledBundle) {
	if result.DryRun {
		p.Linef("dry run: would ask a model about %s", phrase.Count(len(result.Fills), "draft"))
		return
	}
	filled := 0
	for _, f := range result.Fills {
		switch {
		case f.Filled:
			filled++
			p.Linef("%s %s by %s", render.Bold(f.ID), render.Green("filled"), f.Model)
		case f.Cached:
			p.Linef("%s %s: %s (cached; --refresh asks again)", render.Bold(f.ID),
				render.Yellow("not filled"), f.Reason)
		default:
			p.Linef("%s %s: %s", render.Bold(f.ID), render.Yellow("not filled"), f.Reason)
		}
	}
	p.Linef("filled %d of %s, cost %s", filled, phrase.Count(len(result.Fills), "draft"),
		cost.FormatKnown(result.CostUSD))
}
