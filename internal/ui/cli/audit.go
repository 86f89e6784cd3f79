package cli

import (
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/audit"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newAudit(c *CLI) *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "audit [PATH…]",
		Short: "Find the stale paths, commands, names and lines in documents",
		Long: `Report all that check does, and judge every citation against the commit that
wrote it: a path, a script or target, a name, lines or a glob that held then and
does not now. It needs no pins and no settings. Exit 1 when there is an error.`,
		Example: `  holdfast audit
  holdfast audit AGENTS.md docs
  holdfast audit --fix`,
	}
	reportFlags(cmd, &flags, "list every document and finding, also closed records and copies")
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		bar := render.NewProgress(c.stderr)
		defer bar.Close()
		opts := audit.Options{
			Paths: args, Excerpts: c.format == "text" && render.IsTerminal(c.stdout), Progress: bar.Show,
		}
		if flags.fix || flags.diff {
			return c.auditFix(w, opts, flags)
		}
		result, err := audit.Run(w, opts)
		if err != nil {
			return outcome{}, err
		}
		return c.audited(result, flags)
	}, "github", "sarif")
}

func (c *CLI) audited(result *audit.Result, flags checkFlags) (outcome, error) {
	out, err := c.findings(result.Check, flags)
	if out.result = result; c.format == "text" {
		out.text = func(p *render.Printer) { printAudit(p, result, flags.verbose) }
	}
	return out, err
}

// worstDocuments is how many the summary lists, unless it is verbose.
const worstDocuments = 10

func printAudit(p *render.Printer, result *audit.Result, verbose bool) {
	s := result.Summary
	hold := "hold"
	if s.Holding == 1 {
		hold = "holds"
	}
	p.Linef("%s, and %d %s", render.Bold(countIs(s.Stale, "citation")+" stale"), s.Holding, hold)
	if s.Mendable > 0 {
		p.Linef(`"holdfast audit --fix" can mend %s`, phrase.Count(s.Mendable, "finding"))
	}
	documents := result.Documents
	if !verbose {
		documents = documents[:min(len(documents), worstDocuments)]
	}
	if len(documents) > 0 {
		p.Blank()
		var rows [][]any
		for _, d := range documents {
			reader := "people"
			if d.AgentsLoad {
				reader = "agents"
			}
			rows = append(rows, []any{d.Stale, d.Other, d.Mendable, reader, d.Path})
		}
		p.Table([]string{"STALE", "OTHER", "MENDABLE", "READ BY", "DOCUMENT"}, rows)
		if more := len(result.Documents) - len(documents); more > 0 {
			p.Linef("and %s; --verbose lists them", phrase.Count(more, "more document"))
		}
		p.Blank()
	}
	ordered := *result.Check
	ordered.Findings = result.ByDocument()
	render.Findings(p, &ordered, verbose)
}

// countIs returns "1 citation is" or "2 citations are".
func countIs(n int, noun string) string {
	if n == 1 {
		return phrase.Count(n, noun) + " is"
	}
	return phrase.Count(n, noun) + " are"
}
