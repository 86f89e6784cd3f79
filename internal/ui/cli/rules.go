package cli

import (
	"cmp"
	"context"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newRules(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rules [ID]",
		Short:             "List the rules, or explain one",
		Example:           "  holdfast rules\n  holdfast rules link/missing",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	return c.anywhere(cmd, func(_ context.Context, _ *workspace.Env, args []string) (outcome, error) {
		result, err := gate.Rules(cmp.Or(args...))
		return outcome{result: result, text: func(p *render.Printer) {
			if len(args) > 0 {
				explainRules(p, result)
				return
			}
			rows := make([][]any, len(result.Rules))
			for i, r := range result.Rules {
				rows[i] = []any{render.Bold(r.ID), r.Severity, r.Summary}
			}
			p.Table([]string{"RULE", "SEVERITY", "FINDS"}, rows)
		}}, err
	})
}

func explainRules(p *render.Printer, result *gate.RulesResult) {
	for _, r := range result.Rules {
		p.Linef("%s (%s): %s", render.Bold(r.ID), r.Severity, r.Summary)
		p.Blank()
		p.Block("  ", wordwrap.WrapString(r.Doc, 78))
		p.Blank()
	}
	p.Linef("Set a level under [rules] in holdfast.toml, or silence one place with")
	p.Linef("<!-- holdfast-ignore %s: reason -->", result.Rules[0].ID)
}

func completeRules(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	result, err := gate.Rules("")
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var ids []cobra.Completion
	for _, r := range result.Rules {
		ids = append(ids, cobra.CompletionWithDesc(r.ID, r.Summary))
	}
	return withPrefix(ids, typed), cobra.ShellCompDirectiveNoFileComp
}
