package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"holdfast/internal/base/fault"
	"holdfast/internal/core/check"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

type checkFlags struct {
	gate.CheckOptions
	strict, verbose, fix, diff bool
	preCommit, prePush         bool
	message, ticket            string
}

func newCheck(c *CLI) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH…]",
		Short: "Find the records and links that have gone false",
		Long: `Check every Markdown file in the working tree, or those under the paths. With
--staged or --since, report only what the change broke, also in files that it did
not touch. Exit 1 when there is an error.`,
		Example: `  holdfast check
  holdfast check --staged
  holdfast check --since origin/main --format github
  holdfast check --fix`,
	}
	f := cmd.Flags()
	f.BoolVar(&flags.Staged, "staged", false, "judge the index, and report what HEAD did not have")
	f.StringVar(&flags.Since, "since", "", "report what the merge base with `REV` did not have")
	f.StringVar(&flags.Rev, "rev", "", "judge the commit `REV`, not the working tree")
	f.StringVar(&flags.message, "message", "",
		"scan only the commit message in `FILE` for secrets, as a commit-msg hook")
	f.BoolVar(&flags.preCommit, "pre-commit", false,
		"judge the commit, range or files that the pre-commit program names, as its hook")
	f.BoolVar(&flags.prePush, "pre-push", false, "judge the commits being pushed, as a pre-push hook")
	reportFlags(cmd, &flags, "list every finding, also in closed records and copies")
	f.BoolVar(&flags.NoHistory, "no-history", false, "do not read git's log to learn where missing files went")
	f.StringVar(&flags.ticket, "ticket", "",
		"with --staged or --since, hold the change to the boundaries of the ticket `ID`")
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		for _, name := range []string{"since", "rev"} {
			if f.Changed(name) && f.Lookup(name).Value.String() == "" {
				return outcome{}, fault.New(fault.Usage, "--%s is empty; give it a revision, such as origin/main", name)
			}
		}
		flags.Paths, flags.Excerpts = args, c.format == "text" && render.IsTerminal(c.stdout)
		flags.StartsOnly = c.format == "text"
		switch {
		case f.Changed("message"):
			return c.checkMessage(w, flags)
		case flags.prePush:
			return c.checkPush(w, flags)
		case f.Changed("ticket") && flags.ticket == "":
			return outcome{}, fault.New(fault.Usage, "--ticket is empty; give it an id, such as T-003")
		}
		return c.checkFiles(w, flags)
	}, "github", "sarif")
}

func (c *CLI) checkFiles(w *workspace.Workspace, flags checkFlags) (_ outcome, err error) {
	if flags.preCommit {
		if flags.CheckOptions, err = forPreCommit(w, flags); err != nil {
			return outcome{}, err
		}
	}
	if flags.ticket != "" {
		if !flags.Staged && flags.Since == "" {
			return outcome{}, fault.New(fault.Usage, "--ticket judges a change; add --staged or --since REV")
		}
		flags.Extra = append(flags.Extra, tickets.BoundaryAnalyzer(w, flags.ticket))
	}
	if flags.fix || flags.diff {
		return c.checkFix(w, flags)
	}
	result, err := gate.Check(w, flags.CheckOptions)
	if err != nil {
		return outcome{}, err
	}
	return c.findings(result, flags)
}

func (c *CLI) findings(result *check.Result, flags checkFlags) (outcome, error) {
	out := outcome{result: result, no: result.Fails(flags.strict)}
	out.text = func(p *render.Printer) {
		if len(result.Findings) > 0 || !flags.quiet() {
			render.Findings(p, result, flags.verbose)
			render.OfferFix(p, result)
		}
	}
	switch c.format {
	case "github":
		out.text = func(p *render.Printer) { render.Annotations(p, result) }
		if file := os.Getenv("GITHUB_STEP_SUMMARY"); file != "" {
			return out, render.StepSummary(file, result)
		}
	case "sarif":
		log, err := render.SARIF(result, workspace.Version())
		out.text = func(p *render.Printer) { p.Raw(string(log)) }
		return out, err
	}
	return out, nil
}

// reportFlags gives check and audit the flags that they share.
func reportFlags(cmd *cobra.Command, flags *checkFlags, verbose string) {
	f := cmd.Flags()
	f.BoolVar(&flags.strict, "strict", false, "exit 1 on warnings too")
	f.BoolVarP(&flags.verbose, "verbose", "v", false, verbose)
	f.BoolVar(&flags.fix, "fix", false, "apply every fix that has one right answer")
	f.BoolVar(&flags.diff, "diff", false, "print those fixes as a patch for git apply, and write nothing")
}
