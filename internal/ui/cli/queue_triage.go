package cli

import (
	"context"

	"github.com/spf13/cobra"

	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newQueueTriage(c *CLI) *cobra.Command {
	var found queueops.Problem
	cmd := c.writes(&cobra.Command{
		Use:   "triage TITLE --files PATH…",
		Short: "Route something found along the way, and file it unless you may fix it now",
		Long: `Give a problem the first route that fits. Nothing is run, and every route exits 0.

  decision  it is --production, --irreversible or of --user-impact, or a file is
            protected or outside the repository. It is filed for a person
  followup  it is --off-goal or has no --check, or a file is outside your ticket
            or claim, or in another's. It is filed for a later drain
  decision  git ignores a file, and so could not undo the fix
  execute   otherwise: fix it now`,
		Example: `  holdfast queue triage "Dates lose their zone" --files feed/date.go --check "go test ./feed"`,
		Args:    cobra.MinimumNArgs(1),
	})
	f := cmd.Flags()
	f.StringArrayVar(&found.Files, "files", nil, "each `PATH` that a fix would edit (required)")
	f.StringVar(&found.Check, "check", "", "the command `CMD` that would prove a fix")
	f.StringVar(&found.Note, "note", "", "`TEXT` that says more, for the item")
	f.StringVar(&found.Severity, "severity", "", "`WORD` is critical, high, medium or low")
	f.StringVar(&found.Ticket, "ticket", "", "the `ID` of the ticket in hand (default: $HOLDFAST_TICKET)")
	f.StringVar(&found.Actor, "actor", "", "your `NAME`, to hold the files to your claims and others'")
	f.StringVar(&found.Remote, "remote", "", claimedRemoteHelp)
	f.BoolVar(&found.Production, "production", false, "it affects production")
	f.BoolVar(&found.Irreversible, "irreversible", false, "the fix cannot be undone")
	f.BoolVar(&found.UserImpact, "user-impact", false, "it has a major impact on users")
	f.BoolVar(&found.OffGoal, "off-goal", false, "it does not serve the drain's goal")
	return c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		if len(found.Files) > 0 {
			found.Files = append(found.Files, args[1:]...)
		}
		found.Title = args[0]
		result, err := queueops.Triage(ctx, w, found)
		return outcome{result: result, text: func(p *render.Printer) {
			switch route := render.Bold(string(result.Route)); {
			case result.Path == "":
				p.Linef("%s: fix it now, and run the check", route)
			case len(result.Changed) == 0:
				p.Linef("%s: it is filed already, as %s", route, result.Path)
			default:
				p.Linef("%s: %s %s", route, didOrWould(result.DryRun, "filed", "file"), result.Path)
			}
			for _, reason := range result.Reasons {
				if reason.Asserted {
					reason.Message += " (asserted)"
				}
				p.Linef("  %s", reason.Message)
			}
		}}, err
	})
}
