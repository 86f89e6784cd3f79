package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/ops/graph"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newGraph(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [BUNDLE|adr]",
		Short: "Draw the dependencies of tickets, or the supersessions of ADRs",
		Long:  "With no argument, draw every bundle that has work left.",
		Example: "  holdfast graph road-to-feeds\n  holdfast graph adr --format mermaid\n" +
			"  holdfast graph --format dot | dot -Tsvg > tickets.svg",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completeBundles,
	}
	return c.inRepo(cmd, func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		drawing, err := graph.Named(w, cmp.Or(args...))
		return outcome{result: drawing, text: func(p *render.Printer) {
			if len(drawing.Nodes) == 0 {
				c.noticef(`there is nothing to draw; name a bundle, or "adr"`)
			}
			switch c.format {
			case "mermaid":
				render.GraphMermaid(p, drawing)
			case "dot":
				render.GraphDot(p, drawing)
			default:
				render.GraphText(p, drawing)
			}
		}}, err
	}, "mermaid", "dot")
}
