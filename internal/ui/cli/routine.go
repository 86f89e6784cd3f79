package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/routine"
	"holdfast/internal/base/proc"
	"holdfast/internal/ops/routines"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newRoutine(c *CLI) *cobra.Command {
	return group(&cobra.Command{
		Use:   "routine",
		Short: "Run and schedule skills, with a model only where one is needed",
		Long: `A routine is a SKILL.md with a mode and steps. Running one runs the repository's
commands, with your rights. They get only the credentials that it names in env.`,
		Example: "  holdfast routine run count-links --dry-run",
	}, newRoutineRun(c), newRoutineTick(c), newRoutineInstall(c), newRoutineList(c), newRoutineHistory(c),
		newRoutineResume(c), newRoutinePrecheck(c))
}

const sharedHistoryHelp = "use the history that machines share on the remote `NAME`"

// routineFlags gives a command --remote, and completes a routine's name.
func (c *CLI) routineFlags(cmd *cobra.Command) *routines.Options {
	o := new(routines.Options)
	cmd.Flags().StringVar(&o.Remote, "remote", "", sharedHistoryHelp)
	cmd.ValidArgsFunction = func(
		cmd *cobra.Command, args []string, typed string,
	) ([]cobra.Completion, cobra.ShellCompDirective) {
		if cmd.Args(cmd, append(args, typed)) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return c.complete(typed, func(w *workspace.Workspace) (names []cobra.Completion, _ error) {
			all, err := routines.All(w)
			for _, r := range all {
				names = append(names, render.Escape(r.Name))
			}
			return names, err
		}), cobra.ShellCompDirectiveNoFileComp
	}
	return o
}

func newRoutineRun(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME",
		Short: "Run one routine now",
		Long: `Run a routine's steps from the repository's root, without a shell, and call a model
if its mode asks for one. Exit 1 if the run fails; a skipped run is exit 0.
--dry-run prints the exact commands, and whether a model could be called.`,
		Example: "  holdfast routine run count-links --dry-run\n  holdfast routine run count-links",
		Args:    cobra.ExactArgs(1),
	}
	o := c.routineFlags(cmd)
	cmd.Flags().BoolVar(&o.Force, "force", false, "go on if the precheck says no, and post a notice that is silenced")
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		result, err := routines.Run(ctx, w, args[0], *o)
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: result, no: runFailed(result.Run), text: func(p *render.Printer) {
			printRun(p, result.Run)
		}}, nil
	})
}

func runFailed(run *routine.Run) bool { return run.Outcome == routine.Failed }

func newRoutineTick(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tick",
		Short: "Run every routine that is due",
		Long: `Run each routine whose scheduled time has come. Missed times collapse into one run.
Only what the default branch has committed runs, whatever is checked out.
With --remote, two machines run it once, and a fresh one remembers. Exit 1 if any
run fails. With nothing due and no terminal it prints nothing, so cron sends no mail.`,
		Example: "  holdfast routine tick --remote origin",
		Args:    cobra.NoArgs,
	}
	o := c.routineFlags(cmd)
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		result, err := routines.Tick(ctx, w, *o)
		return outcome{result: result, no: slices.ContainsFunc(result.Runs, runFailed), text: func(p *render.Printer) {
			for _, run := range result.Runs {
				printRun(p, run)
			}
			if !p.Terminal && !result.DryRun {
				return
			}
			for _, name := range result.Uncommitted {
				p.Linef("%s is passed over until the default branch has it", name)
			}
			if len(result.Runs) == 0 {
				p.Linef("nothing is due")
			}
		}}, err
	})
}

func printRun(p *render.Printer, run *routine.Run) {
	if run.Outcome == routine.Planned {
		p.Linef("dry run: %s (%s)", render.Bold(run.Routine), run.Mode)
		for _, step := range run.Steps {
			remark := strings.TrimSuffix("# sink: "+step.Sink+"; env: "+strings.Join(step.Env, " "), "; env: ")
			p.Linef("  %s  %s", proc.Join(step.Args), render.Dim(remark))
		}
		p.Linef("  %s", run.Reason)
		return
	}
	p.Block("", run.Stdout)
	for _, step := range run.Steps {
		p.Block("  | ", step.Log)
	}
	for _, path := range run.Filed {
		p.Linef("filed %s", path)
	}
	spent := ""
	if run.Model != "" {
		spent = " (cost " + cost.FormatKnown(run.CostUSD) + ")"
	}
	p.Linef("%s %s: %s%s", render.Bold(run.Routine), styledOutcome(run.Outcome), run.Reason, spent)
}

func styledOutcome(o routine.Outcome) render.Styled {
	switch o {
	case routine.Failed:
		return render.Red(string(o))
	case routine.Skipped:
		return render.Yellow(string(o))
	}
	return render.Green(string(o))
}

func newRoutineResume(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resume NAME",
		Short:   "Post again the notices that a routine has silenced as repeats",
		Example: "  holdfast routine resume count-links --remote origin",
		Args:    cobra.ExactArgs(1),
	}
	o := c.routineFlags(cmd)
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		result, err := routines.Resume(ctx, w, args[0], *o)
		return outcome{result: result, text: func(p *render.Printer) {
			if result.Resumed {
				p.Linef("%s %s", didOrWould(result.DryRun, "resumed", "resume"), result.Routine)
			} else {
				p.Linef("%s has silenced nothing", result.Routine)
			}
		}}, err
	})
}

func newRoutinePrecheck(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "precheck NAME",
		Short: "Say whether a routine's model would be started now",
		Long: `Exit 0 for go, and 1 for no. With [autonomy] enabled, it is no when the scope is as
it was at the last good run and no queue item is waiting, or when this month's
spend has reached the brake. It calls no model.`,
		Example: "  holdfast routine precheck review-docs",
		Args:    cobra.ExactArgs(1),
	}
	o := c.routineFlags(cmd)
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		result, err := routines.Precheck(ctx, w, args[0], *o)
		return outcome{result: result, no: !result.Go, text: func(p *render.Printer) {
			answer := render.Yellow("no")
			if result.Go {
				answer = render.Green("go")
			}
			p.Linef("%s: %s", answer, result.Reason)
		}}, err
	})
}
