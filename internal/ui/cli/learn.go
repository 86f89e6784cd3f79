package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/learning"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newLearn(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "File work orders for what keeps going wrong",
		Long: `Find the routine failures, quarantines and verdicts that recur with one signature, and
file at most two queue items for them, with their receipts. It needs three runs
and no model, files nothing twice, promotes nothing, and prints one line.
With --transcripts, three errors of one tool are enough, and none of their text is kept.`,
		Example: "  holdfast learn --remote origin\n  holdfast learn --transcripts ~/.claude/projects/-src-shop",
		Args:    cobra.NoArgs,
	}
	o := learnFlags(cmd)
	cmd.AddCommand(newLearnAttest(c), newLearnStatus(c), newLearnPromote(c))
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := learning.Learn(ctx, w, *o)
		return outcome{result: result, text: func(p *render.Printer) { p.Linef("%s", result.Message) }}, err
	})
}

func learnFlags(cmd *cobra.Command) *learning.Options {
	o := new(learning.Options)
	cmd.Flags().StringVar(&o.Remote, "remote", "", sharedHistoryHelp)
	cmd.Flags().StringVar(&o.Transcripts, "transcripts", "",
		"also count the tools' errors in Claude Code's transcripts in `DIR`")
	return o
}

func newLearnAttest(c *CLI) *cobra.Command {
	cmd := c.onItem(&cobra.Command{
		Use:     "attest ITEM --artifact PATH",
		Short:   "Close a work order by naming the pattern, skill or rule that answers it",
		Example: "  holdfast learn attest count-links-keeps-failing --artifact src/patterns/retry.md",
	})
	var d queueops.Decision
	cmd.Flags().StringVar(&d.Actor, "actor", "", "the `NAME` on the receipt (default: git's user)")
	cmd.Flags().BoolVar(&d.Force, "force", false, forceClaimHelp)
	artifact := cmd.Flags().String("artifact", "", "the file at `PATH` that answers it")
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		d.Item = args[0]
		result, err := learning.Attest(ctx, w, d, *artifact)
		return outcome{result: result, text: func(p *render.Printer) {
			p.Linef("%s %s, which %s answers", didOrWould(result.DryRun, "closed", "close"), result.ID, result.Artifact)
		}}, err
	})
}

func newLearnStatus(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Count each signature before and after its answer was attested",
		Long: `For each work order, count how often its signature came, and in how many runs it
could have, on each side of the attestation. That is a count, and no experiment.`,
		Example: "  holdfast learn status --remote origin",
		Args:    cobra.NoArgs,
	}
	o := learnFlags(cmd)
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := learning.Status(ctx, w, *o)
		return outcome{result: result, text: func(p *render.Printer) {
			var rows [][]any
			for _, a := range result.Answers {
				rows = append(rows, []any{
					render.Bold(a.ID), a.State, fmt.Sprintf("%d in %s", a.Before, phrase.Count(a.RunsBefore, "run")),
					fmt.Sprintf("%d in %s", a.After, phrase.Count(a.RunsAfter, "run")), a.Artifact,
				})
			}
			if len(rows) == 0 {
				p.Linef(`there is no work order; "holdfast learn" files them`)
			} else {
				p.Table([]string{"ORDER", "STATE", "BEFORE", "AFTER", "ANSWER"}, rows)
			}
		}}, err
	})
}

func newLearnPromote(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "promote ITEM",
		Short: "Mark a work order's answer as one that has held",
		Long: `Set "promoted" in the answer. It exits 1 unless eight runs since the attestation
could have shown the signature again, and none did.`,
		Example: "  holdfast learn promote count-links-keeps-failing",
	}
	o := learnFlags(cmd)
	return c.inRepo(c.writes(c.onItem(cmd)),
		func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
			result, err := learning.Promote(ctx, w, args[0], *o)
			return outcome{result: result, text: func(p *render.Printer) {
				printWritten(p, result.Written)
				p.Linef("%s %s: no return in %s", didOrWould(result.DryRun, "promoted", "promote"), result.Artifact,
					phrase.Count(result.RunsAfter, "later run"))
			}}, err
		})
}
