package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/memory"
	"holdfast/internal/ops/knowledge"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

const noMemoryMap = "neither the repository nor Claude Code has a " + memory.MapName + " for this project"

func newMemoryBudget(c *CLI) *cobra.Command {
	return c.inRepo(&cobra.Command{
		Use:     "budget",
		Short:   "Measure the repository's MEMORY.md and Claude Code's, and exit 1 near the cut",
		Example: "  holdfast memory budget",
		Args:    cobra.NoArgs,
	}, func(_ context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		r, err := knowledge.MeasureMemory(w)
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: r, no: slices.ContainsFunc(r.Maps, func(m knowledge.MapBudget) bool { return m.Over }),
			text: func(p *render.Printer) {
				for _, m := range r.Maps {
					if m.Over {
						p.Linef("%s: %s", m.Path, render.Yellow(m.Advice()))
					} else {
						p.Linef("%s: %s, within budget", m.Path, m.Size)
					}
					if len(m.LongLines) > 0 {
						p.Linef("%s:%d: %s over %d characters", m.Path, m.LongLines[0],
							phrase.Count(len(m.LongLines), "line"), memory.MaxLine)
					}
				}
				if len(r.Maps) == 0 {
					p.Linef(noMemoryMap)
				}
			}}, nil
	})
}

func newMemoryTidy(c *CLI) *cobra.Command {
	return c.anywhere(c.writes(&cobra.Command{
		Use:   "tidy [FILE]",
		Short: "Remove the oldest lines of a MEMORY.md until it is within budget",
		Long: "Remove a map's oldest entries until it is within budget. Topic files stay, and so do the entries for\n" +
			"feedback, the user and pinned topics, and the five newest. " +
			"With no FILE, tidy the repository's maps and\n" +
			"Claude Code's for this project. Exit 1 if what must stay is itself over budget.",
		Example: "  holdfast memory tidy --dry-run",
		Args:    cobra.MaximumNArgs(1),
	}), func(_ context.Context, env *workspace.Env, args []string) (outcome, error) {
		var r *knowledge.MemoryTidy
		var err error
		if len(args) == 1 {
			r, err = knowledge.TidyMemoryMap(env, args[0])
		} else {
			r, err = workspace.Within(env, knowledge.TidyMemory)
		}
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: r, no: slices.ContainsFunc(r.Maps, func(m knowledge.TidiedMap) bool { return !m.Fits }),
			text: func(p *render.Printer) {
				for _, m := range r.Maps {
					for _, entry := range m.Removed {
						p.Block("  ", entry)
					}
					p.Linef("%s: %s %s, leaving %s", m.Path, didOrWould(r.DryRun, "removed", "remove"),
						phrase.Count(len(m.Removed), "line"), m.After)
					if !m.Fits {
						p.Linef("%s: %s", m.Path,
							render.Yellow("still over budget, and the rest may not be removed; shorten it by hand"))
					}
				}
				if len(r.Maps) == 0 {
					p.Linef(noMemoryMap)
				}
			}}, nil
	})
}
