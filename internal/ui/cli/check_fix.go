package cli

import (
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
	"holdfast/internal/ops/audit"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func (c *CLI) checkFix(w *workspace.Workspace, flags checkFlags) (outcome, error) {
	w.DryRun = w.DryRun || flags.diff
	result, err := gate.Fix(w, flags.CheckOptions)
	if err != nil {
		return outcome{}, err
	}
	out, err := c.findings(result.Result, flags)
	out.result, out.no = result, out.no || (flags.Staged && len(result.Changed) > 0)
	if flags.diff {
		out.result = struct {
			*gate.FixResult
			Patch string `json:"patch"`
		}{result, result.Patch()}
	} else if c.format == "text" && (len(result.Findings) > 0 || !flags.quiet()) {
		// What is left cannot be mended, so --fix is not offered again.
		out.text = func(p *render.Printer) { render.Findings(p, result.Result, flags.verbose) }
	}
	return c.withFixes(out, flags, result.Written, len(result.Fixed), result.Skipped), err
}

func (c *CLI) auditFix(w *workspace.Workspace, opts audit.Options, flags checkFlags) (outcome, error) {
	w.DryRun = w.DryRun || flags.diff
	result, err := audit.Fix(w, opts)
	if err != nil {
		return outcome{}, err
	}
	out, err := c.audited(result.Result, flags)
	if out.result = result; flags.diff {
		out.result = struct {
			*audit.FixResult
			Patch string `json:"patch"`
		}{result, result.Patch()}
	}
	return c.withFixes(out, flags, result.Written, len(result.Fixed), result.Skipped), err
}

// withFixes adds what was mended to the text of the findings that are left, or puts a patch in its place.
func (c *CLI) withFixes(
	out outcome, flags checkFlags, written workspace.Written, fixed int, skipped []gate.Skip,
) outcome {
	for _, skip := range skipped {
		c.noticef("left %s alone: %s", skip.Path, skip.Reason)
	}
	switch printLeft := out.text; {
	case flags.diff:
		out.text = func(p *render.Printer) { printPatch(p, written.Patch()) }
	case c.format != "text":
	case written.DryRun:
		out.text = func(p *render.Printer) { printWritten(p, written) }
	case len(written.Changed) > 0:
		out.text = func(p *render.Printer) {
			printLeft(p)
			p.Linef("%s %s in %s", render.Green("mended"), phrase.Count(fixed, "finding"),
				phrase.Count(len(written.Changed), "file"))
			if flags.Staged {
				p.Linef("the fixes are not staged; run: git add -- %s", proc.Join(written.Changed))
			}
		}
	}
	return out
}

// printPatch gives a pipe the exact bytes, and a terminal something safe to read.
func printPatch(p *render.Printer, patch string) {
	if p.Terminal {
		p.Diff("", patch)
	} else {
		p.Patch(patch)
	}
}
