package cli

import (
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/records"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/ui/render"
)

func newSet(c *CLI) *cobra.Command {
	var which records.Selection
	cmd := &cobra.Command{
		Use:   "set RECORD KEY=VALUE…",
		Short: "Edit a record's fields, or those of many tickets",
		Long: `Edit fields, and no other byte. A dotted key reaches into a map. KEY= removes a
field. KEY+=VALUE, or the same key again, adds to a list, and KEY=[a, b] replaces
one. An ADR's status is written wherever its dialect keeps it.

With --bundle in place of RECORD, edit that bundle's open tickets, or those that
--phase, --status and --lacks choose.

An edit that would give a record an error leaves that record as it is, with exit 1.`,
		Example: `  holdfast set ADR-12 status=accepted
  holdfast set T-003 acceptance="go test ./feed exits 0" boundaries.must_touch=feed/date.go
  holdfast set --bundle feeds --phase 2 --status draft acceptance+="make test passes" status=ready`,
		ValidArgsFunction: c.completeRecords(""),
	}
	f := cmd.Flags()
	f.StringVar(&which.Bundle, "bundle", "", "edit the tickets of this `BUNDLE`")
	f.StringSliceVar(&which.Phases, "phase", nil,
		"with --bundle, only the phase with this `ID` or title; may be repeated")
	f.StringSliceVar(&which.Statuses, "status", nil, "with --bundle, only tickets with this `STATUS`; may be repeated")
	f.StringSliceVar(&which.Lacks, "lacks", nil,
		"with --bundle, only tickets that lack just these `NEEDS`: "+phrase.Or(bundle.Needs))
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		for _, name := range []string{"bundle", "phase", "status", "lacks"} {
			if value := f.Lookup(name).Value.String(); f.Changed(name) && (value == "" || value == "[]") {
				return fault.New(fault.Usage, "--%s is empty; give it a value", name)
			} else if f.Changed(name) && which.Bundle == "" {
				return fault.New(fault.Usage, "--%s chooses among the tickets of a bundle; add --bundle NAME", name)
			}
		}
		if which.Bundle != "" {
			return cobra.MinimumNArgs(1)(cmd, args)
		}
		return cobra.MinimumNArgs(2)(cmd, args)
	}
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		if which.Bundle != "" {
			result, err := records.SetMany(w, which, args)
			refused := err == nil && len(result.Refused) > 0
			return outcome{result: result, no: refused, text: func(p *render.Printer) { printSetMany(p, result) }}, err
		}
		result, err := records.Set(w, args[0], args[1:])
		return outcome{result: result, text: func(p *render.Printer) {
			if printEdited(p, *result); len(result.Changed) == 0 {
				p.Linef("%s already says that", result.Path)
			}
		}}, err
	})
}

func printSetMany(p *render.Printer, result *records.SetResult) {
	printEdited(p, result.Edited)
	for _, r := range result.Refused {
		p.Linef("%s was not changed, because %s", render.Bold(r.ID), r.Message)
	}
	if len(result.Records)+len(result.Refused) == 0 {
		p.Linef("no ticket of %s is among those chosen", result.Path)
		return
	}
	p.Linef("%s set, %d refused", phrase.Count(len(result.Records), "ticket"), len(result.Refused))
}
