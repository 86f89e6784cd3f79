package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/queue"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

const sharedRemoteHelp = "keep the snapshot and the claims on the remote `NAME`, under refs/holdfast/"

func sourceFlags(cmd *cobra.Command, source *queueops.Source) {
	cmd.Flags().StringVar(&source.Bundle, "bundle", "",
		"work on the ready tickets of this `BUNDLE`, not on the admitted items")
	cmd.Flags().StringVar(&source.Remote, "remote", "", sharedRemoteHelp)
}

func printSkipped(p *render.Printer, label string, skipped []queue.Skipped) {
	for _, s := range skipped {
		p.Linef("%s %s: %s", render.Dim(label), s.ID, s.Reason)
	}
}

func printDryRun(p *render.Printer, dryRun bool) {
	if dryRun {
		p.Linef("dry run: nothing was recorded")
	}
}

func newQueueSnapshot(c *CLI) *cobra.Command {
	var opts queueops.SnapshotOptions
	cmd := c.writes(&cobra.Command{
		Use:   "snapshot --goal TEXT",
		Short: "Admit the most urgent items that are fresh and unblocked",
		Long: `Admit fresh, unblocked items, by priority, then by how well they match the goal,
then by severity and age, into a manifest that replaces the last one.
"queue next" hands out only those, so a drain has an end:
items that arrive later wait for the next snapshot.`,
		Example: `  holdfast queue snapshot --goal "Clear the feed bugs" --limit 20 --remote origin`,
		Args:    cobra.NoArgs,
	})
	cmd.Flags().StringVar(&opts.Goal, "goal", "", "`TEXT` that says what the drain is for (required)")
	cmd.Flags().IntVar(&opts.Limit, "limit", queueops.DefaultLimit, "admit at most `N` items")
	cmd.Flags().StringVar(&opts.Remote, "remote", "", sharedRemoteHelp)
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := queueops.Snapshot(ctx, w, opts)
		return outcome{result: result, text: func(p *render.Printer) {
			var rows [][]any
			for _, item := range result.Items {
				rows = append(rows, []any{item.Priority, render.Bold(item.ID), phrase.Clip(item.Title, 60)})
			}
			p.Table(nil, rows)
			printSkipped(p, "skipped", result.Skipped)
			p.Linef("admitted %s, with %d left for the next snapshot", phrase.Count(len(result.Items), "item"),
				len(result.Deferred))
			printDryRun(p, result.DryRun)
		}}, err
	})
}

func newQueuePartition(c *CLI) *cobra.Command {
	var source queueops.Source
	cmd := &cobra.Command{
		Use:   "partition [--cover PATH…]",
		Short: "Group the admitted items so that no two groups share a file",
		Long: `Group the admitted items, or a bundle's ready tickets, so that no two groups share
a file. Folders and globs count. The groups can run side by side, and the items
of one in turn. An item that names no files runs alone.`,
		Example: "  holdfast queue partition\n  holdfast queue partition --bundle road-to-feeds --cover src docs",
	}
	sourceFlags(cmd, &source)
	cover := cmd.Flags().StringArray("cover", nil, "also report the files under each `PATH` that nobody owns")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		if len(args) > 0 && len(*cover) == 0 {
			return outcome{}, fault.New(fault.Usage,
				"%q needs a flag before it: --bundle for a bundle, or --cover for paths", args[0])
		}
		result, err := queueops.Partition(ctx, w, source, slices.Concat(*cover, args))
		return outcome{result: result, text: func(p *render.Printer) {
			var rows [][]any
			for i, g := range result.Groups {
				for _, item := range g.Items {
					files := phrase.Clip(strings.Join(item.Files, " "), 80)
					if g.Alone {
						files = "names no files, so runs alone"
					}
					rows = append(rows, []any{i + 1, render.Bold(item.ID), files})
				}
			}
			if len(rows) == 0 {
				p.Linef("no work is left")
			} else {
				p.Table([]string{"GROUP", "ITEM", "FILES"}, rows)
			}
			printSkipped(p, "skipped", result.Skipped)
			for _, path := range result.Unowned {
				p.Linef("%s %s", render.Yellow("unowned"), path)
			}
		}}, err
	})
}

func newQueueNext(c *CLI) *cobra.Command {
	var opts queueops.NextOptions
	cmd := c.writes(&cobra.Command{
		Use:   "next [ITEM] --actor NAME",
		Short: "Claim an admitted item, or a ready ticket",
		Long: `Claim the first admitted item that is still fresh and shares no file with claimed
work. It exits 1 if there is none. A claim is a lease, which expires.

Name an item or a ticket to claim that one, or to renew your lease on it.`,
		Example: "  holdfast queue next --actor agent-1 --remote origin\n" +
			"  holdfast queue next --actor agent-1 --bundle road-to-feeds\n" +
			"  holdfast queue next fix-time-zones --actor agent-1 --lease 2h",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completeRecords(queue.Name),
	})
	sourceFlags(cmd, &opts.Source)
	cmd.Flags().StringVar(&opts.Actor, "actor", "", "the `NAME` of who will do the work (required)")
	cmd.Flags().Var(&opts.Lease, "lease", "how long the claim lasts (default: [queue] lease, or 1h)")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		opts.Name = cmp.Or(args...)
		result, err := queueops.Next(ctx, w, opts)
		return outcome{result: result, no: err == nil && !result.Claimed, text: func(p *render.Printer) {
			if !result.Claimed {
				printSkipped(p, "skipped", result.Skipped)
				printSkipped(p, "waiting", result.Waiting)
				p.Linef("nothing can be claimed now")
				return
			}
			p.Linef("claimed %s (%s) until %s", render.Bold(result.Item.ID), result.Item.Path,
				result.Lease.Expires.Format(time.RFC3339))
			printDryRun(p, result.DryRun)
		}}, err
	})
}

func newQueueRelease(c *CLI) *cobra.Command {
	var opts queueops.ReleaseOptions
	cmd := c.writes(&cobra.Command{
		Use:   "release [ITEM] --actor NAME",
		Short: "Give back a claimed item or ticket, or all that an actor holds",
		Example: "  holdfast queue release fix-time-zones --actor agent-1\n" +
			"  holdfast queue release T-003 --actor agent-1 --done",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completeRecords(queue.Name),
	})
	cmd.Flags().StringVar(&opts.Actor, "actor", "", "the `NAME` of the holder (required, unless --force)")
	cmd.Flags().StringVar(&opts.Remote, "remote", "", claimedRemoteHelp)
	cmd.Flags().BoolVar(&opts.Done, "done", false, "the work is finished, so hand it out no more")
	cmd.Flags().BoolVar(&opts.Force, "force", false, "end anyone's claim on ITEM, and forget that it was finished")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		opts.Name = cmp.Or(args...)
		result, err := queueops.Release(ctx, w, opts)
		return outcome{result: result, text: func(p *render.Printer) {
			for _, l := range result.Released {
				p.Linef("released %s, which %s held", render.Bold(l.Key), l.Actor)
			}
			if len(result.Released) == 0 {
				p.Linef("there was no claim to end")
			}
			printDryRun(p, result.DryRun)
		}}, err
	})
}
