package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/httpx"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/export"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/service"
	"holdfast/internal/ui/render"
)

func newExport(c *CLI) *cobra.Command {
	var commands []*cobra.Command
	var titles []string
	for _, t := range service.All() {
		commands, titles = append(commands, newExportTo(c, t)), append(titles, t.Title)
	}
	return group(&cobra.Command{
		Use:     "export",
		Short:   "Send a bundle's tickets to " + phrase.Or(append(titles, "a CSV file")),
		Example: "  holdfast export linear road-to-feeds --team ENG",
	}, append(commands, newExportCSV(c))...)
}

// takesBundle gives a command its argument or --all, and --ready-only.
func (c *CLI) takesBundle(cmd *cobra.Command, name *string, readyOnly *bool) *cobra.Command {
	all := cmd.Flags().Bool("all", false, "take every open bundle")
	cmd.Flags().BoolVar(readyOnly, "ready-only", false, "leave drafts out")
	cmd.ValidArgsFunction = c.completeBundles
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if *all && len(args) == 0 {
			return nil
		} else if *all || len(args) != 1 || args[0] == "" {
			return fault.New(fault.Usage, "name one bundle, or give --all for every open one")
		}
		*name = args[0]
		return nil
	}
	return cmd
}

func newExportTo(c *CLI, t *service.Tracker) *cobra.Command {
	name := t.Title
	cmd := &cobra.Command{
		Use: t.Name + " BUNDLE", Short: t.Short,
		Long: t.Long + "\n\nThe key is " + t.Key.Env + `, or the one from "holdfast auth set ` + t.Key.Name + `".`,
		Example: "  holdfast export " + t.Name + " road-to-feeds --" + t.Target.Flag + " " + t.Target.Example +
			" --dry-run\n  holdfast export " + t.Name + " --all --pull",
	}
	var opts export.Options
	maxWait := config.Duration(httpx.DefaultMaxWait)
	flags := c.takesBundle(cmd, &opts.Bundle, &opts.ReadyOnly).Flags()
	flags.StringVar(&opts.Target, t.Target.Flag, "",
		t.Target.Usage+" (default: "+t.Name+"."+t.Target.Flag+" in holdfast.toml)")
	flags.BoolVar(&opts.CreateOnly, "create-only", false, "make missing issues and relations, and update nothing")
	flags.BoolVar(&opts.Overwrite, "overwrite", false, "settle each conflict in the file's favour")
	flags.StringSliceVar(&opts.OverwriteTickets, "overwrite-ticket", nil,
		"do that for the ticket `ID` alone, even where this checkout is the older")
	flags.StringSliceVar(&opts.Recreate, "recreate", nil,
		"make a new issue for the ticket `ID`, whose own is gone or in doubt")
	flags.BoolVar(&opts.Pull, "pull", false, "copy people's edits in "+name+" into the tickets")
	flags.BoolVar(&opts.PullStatus, "pull-status", false, "copy only completed and cancelled states into the tickets")
	flags.BoolVar(&opts.Check, "check", false, "write nothing, and exit 1 if "+name+" is not up to date")
	flags.StringVar(&opts.Remote, "remote", "", "claim the bundle on the git remote `NAME`, so that clones take turns")
	flags.Var(&maxWait, "max-wait", "the longest that one request is tried again, or a claim waited for")
	cmd.MarkFlagsMutuallyExclusive("create-only", "overwrite-ticket")
	cmd.MarkFlagsMutuallyExclusive("create-only", "overwrite")
	return c.writes(c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		out := exportPrinter{tracker: name}
		bar := render.NewProgress(c.stderr)
		defer bar.Close()
		if flags.Changed("max-wait") {
			opts.MaxWait = new(time.Duration(maxWait))
		}
		opts.Advance = func(s *tracker.Step) { bar.Advance(s.ID) }
		opts.Planned = func(x *export.Exported) {
			if bar.Total = len(x.Steps()); c.format == "text" {
				p := render.NewPrinter(c.stdout, c.mask)
				out.plan(p, x)
				_ = p.Flush() // printing the result meets the same failure
			}
		}
		if flags.Changed("remote") && opts.Remote == "" {
			return outcome{}, fault.New(fault.Usage, "--remote is empty; give it a remote's name, such as origin")
		}
		x, err := export.Run(ctx, w, t, opts)
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: x, no: x.NeedsPerson() || (opts.Check && x.Differs()), text: func(p *render.Printer) {
			out.result(p, x)
		}}, nil
	}))
}

func newExportCSV(c *CLI) *cobra.Command {
	var name, output string
	var readyOnly bool
	cmd := c.takesBundle(&cobra.Command{
		Use:     "csv BUNDLE",
		Short:   "Write a bundle as a CSV file, for a one-time import",
		Long:    "Write a bundle as a CSV file, for a one-time import. No cell can run as a formula.",
		Example: "  holdfast export csv road-to-feeds --out feeds.csv",
	}, &name, &readyOnly)
	cmd.Flags().StringVar(&output, "out", "", "write to `FILE` instead of standard output")
	return c.writes(c.inRepo(cmd, func(_ context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		if output == "-" {
			output = ""
		}
		x, err := export.CSV(w, name, output, readyOnly)
		return outcome{result: x, text: func(p *render.Printer) {
			switch {
			case output == "":
				p.Verbatim(x.CSV)
			case x.DryRun:
				p.Linef("dry run: %s would get %s", output, phrase.Count(x.Rows, "ticket"))
			default:
				p.Linef("wrote %s to %s", phrase.Count(x.Rows, "ticket"), output)
			}
		}}, err
	}))
}
