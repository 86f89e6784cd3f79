package cli

import (
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

// quiet reports whether a run that finds nothing says nothing.
func (flags checkFlags) quiet() bool { return flags.preCommit || flags.prePush }

func (flags checkFlags) choosesSnapshot() bool {
	return flags.Staged || flags.Since != "" || flags.Rev != ""
}

func forPreCommit(w *workspace.Workspace, flags checkFlags) (gate.CheckOptions, error) {
	if flags.choosesSnapshot() {
		return flags.CheckOptions, fault.New(fault.Usage,
			"--pre-commit works out what to judge; drop --staged, --since and --rev")
	}
	return gate.ForPreCommit(w, flags.CheckOptions)
}

// checkPush is check --pre-push.
func (c *CLI) checkPush(w *workspace.Workspace, flags checkFlags) (outcome, error) {
	if flags.choosesSnapshot() || flags.preCommit || flags.fix || flags.diff || flags.ticket != "" {
		return outcome{}, fault.New(fault.Usage,
			"--pre-push judges only what is being pushed; run the other check by itself")
	}
	if render.IsTerminal(c.stdin) {
		return outcome{}, fault.New(fault.Usage,
			`--pre-push is for git's hook, which "holdfast hook install --pre-push" writes; by hand, use --since REV`)
	}
	flags.Paths = nil // a hook that passes on its arguments gives the remote's name and URL
	result, err := gate.CheckPush(w, flags.CheckOptions, c.stdin)
	if err != nil {
		return outcome{}, err
	}
	return c.findings(result, flags)
}

// checkMessage is check --message. It runs on every commit, so its text is only
// the findings.
func (c *CLI) checkMessage(w *workspace.Workspace, flags checkFlags) (outcome, error) {
	if len(flags.Paths) > 0 || flags.choosesSnapshot() || flags.fix || flags.diff {
		return outcome{}, fault.New(fault.Usage, "--message judges only the message; run the other check by itself")
	}
	result, err := gate.CheckMessage(w, flags.message, c.stdin)
	if err != nil {
		return outcome{}, err
	}
	out, err := c.findings(result, flags)
	if c.format == "text" {
		out.text = func(p *render.Printer) {
			for _, f := range result.Findings {
				render.Finding(p, f, "")
			}
		}
	}
	return out, err
}
