package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newCost(c *CLI) *cobra.Command {
	var o cost.Query
	var by string
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Report what model calls cost, and what the cache saved",
		Long: `Report your model calls in every repository, by UTC day, source, model and token
class. Dollars are worked out from token counts and the prices in your settings.`,
		Example: "  holdfast cost\n  holdfast cost --days 7 --source 'cron:*'\n  holdfast cost --by session",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().IntVar(&o.Days, "days", 0, "cover only the last `N` days, today included")
	cmd.Flags().StringVar(&o.Source, "source", "", "cover only the source `NAME`, which may end in *")
	cmd.Flags().StringVar(&by, "by", "", "show only the table for each `UNIT`: "+phrase.Or(costGroups))
	_ = cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(costGroups, cobra.ShellCompDirectiveNoFileComp))
	cmd.AddCommand(newCostImport(c), newCostCompare(c), newCostPrune(c))
	return c.anywhere(cmd, func(ctx context.Context, env *workspace.Env, _ []string) (outcome, error) {
		if by = strings.ToLower(by); by != "" && !slices.Contains(costGroups, by) {
			return outcome{}, fault.New(fault.Usage, "--by is %q; use %s", by, phrase.Or(costGroups))
		}
		o.BySession = by == "session"
		spent, err := models.Cost(ctx, env, o)
		return outcome{result: spent, text: func(p *render.Printer) {
			printCost(p, spent, by)
			printCaps(p, spent.Today)
		}}, err
	})
}

var costGroups = []string{"day", "source", "model", "session"}

func printCost(p *render.Printer, r *cost.Report, by string) {
	if len(r.Days) == 0 {
		p.Linef("no model calls in the ledger")
		return
	}
	for i, lines := range [][]cost.Line{r.Days, r.Sources, r.Models} {
		if by == "" || by == costGroups[i] {
			printCostLines(p, costGroups[i], lines)
		}
	}
	if r.Sessions != nil {
		printSessions(p, r.Sessions)
	}
	if r.Total.Usage != nil && by == "" {
		names := map[string]string{
			"input": "fresh input", "cache_read": "cache read", "cache_write": "cache write", "output": "output",
		}
		var rows [][]any
		for _, class := range r.Classes {
			rows = append(rows,
				[]any{names[class.Name], class.Tokens, partlyKnown(class.CostUSD, class.UnpricedTokens > 0)})
		}
		p.Table([]string{"token class", "tokens", "cost"}, rows)
		p.Blank()
	}
	t := r.Total
	p.Linef("total: %s for %s; the cache saved %s on %s", render.Bold(partlyKnown(t.CostUSD, t.UnknownCalls > 0)),
		phrase.Count(t.Calls, "call"),
		partlyKnown(t.SavedUSD, t.UnknownHits > 0), phrase.Count(t.Hits, "hit"))
}

func printCaps(p *render.Printer, today []cost.Standing) {
	for i, s := range today {
		label, where := "today", ""
		if i > 0 {
			label += ", " + s.Source
		}
		if s.Remote != "" {
			where = " by the machines that share " + s.Remote
		}
		if s.CapUSD != nil && (i == 0 || s.SpentUSD > 0) {
			p.Linef("%s: %s of the cap of %s is spent or reserved%s", label, cost.Format(s.SpentUSD),
				cost.Format(*s.CapUSD), where)
		}
	}
}

// printSessions gives a session's own calls and its subagents' a row each.
func printSessions(p *render.Printer, sessions []cost.Session) {
	var rows [][]any
	for _, s := range sessions {
		for _, part := range s.Sources {
			row := []any{s.Name, part.Name, part.Calls}
			for _, class := range part.Classes {
				row = append(row, partlyKnown(class.CostUSD, class.UnpricedTokens > 0))
			}
			share := "unknown"
			if part.CacheReadPercent != nil {
				share = fmt.Sprintf("%.0f%%", *part.CacheReadPercent)
			}
			rows = append(rows, append(row, partlyKnown(part.CostUSD, part.UnknownCalls > 0), share))
		}
	}
	p.Table([]string{"session", "source", "calls", "input", "cache read", "cache write", "output", "cost", "cached"},
		rows)
	p.Blank()
}

func printCostLines(p *render.Printer, title string, lines []cost.Line) {
	var rows [][]any
	for _, l := range lines {
		tokens := "unknown"
		if l.Usage != nil {
			tokens = fmt.Sprint(l.Usage.Total())
		}
		rows = append(rows, []any{
			l.Name, l.Calls, tokens, partlyKnown(l.CostUSD, l.UnknownCalls > 0),
			l.Hits, partlyKnown(l.SavedUSD, l.UnknownHits > 0),
		})
	}
	p.Table([]string{title, "calls", "tokens", "cost", "hits", "saved"}, rows)
	p.Blank()
}

func partlyKnown(usd *float64, more bool) string {
	if usd != nil && more {
		return cost.Format(*usd) + " + unknown"
	}
	return cost.FormatKnown(usd)
}

func newCostImport(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import PATH…",
		Short: "Add the usage in Claude Code's own transcripts",
		Long: `Add the usage in Claude Code transcripts: .jsonl files, or folders of them. Each
message counts once, however often it is imported, under the source "agent" or
"subagent". No text is kept, and imports count against no cap.`,
		Example: "  holdfast cost import ~/.claude/projects",
		Args:    cobra.MinimumNArgs(1),
	}
	return c.writes(c.anywhere(cmd, func(_ context.Context, env *workspace.Env, args []string) (outcome, error) {
		result, err := models.ImportCosts(env, args)
		return outcome{result: result, text: func(p *render.Printer) {
			p.Linef("%s %s, with %d updated, of %d in %s", didOrWould(result.DryRun, "added", "add"),
				phrase.Count(result.Added, "message"),
				result.Updated, result.Messages, phrase.Count(result.Files, "file"))
			printUnreadable(p, result.SkippedLines)
		}}, err
	}))
}

func newCostPrune(c *CLI) *cobra.Command {
	age := config.Duration(90 * 24 * time.Hour)
	cmd := &cobra.Command{
		Use: "prune", Short: "Delete the ledger's old days", Example: "  holdfast cost prune --older-than 365d",
		Args: cobra.NoArgs,
	}
	cmd.Flags().Var(&age, "older-than", "delete the days that ended at least `DURATION` ago")
	return c.writes(c.anywhere(cmd, func(_ context.Context, env *workspace.Env, _ []string) (outcome, error) {
		result, err := models.PruneCosts(env, time.Duration(age))
		return outcome{result: result, text: func(p *render.Printer) {
			p.Linef("%s %s", didOrWould(result.DryRun, "removed", "remove"), phrase.Count(len(result.Removed), "day"))
		}}, err
	}))
}
