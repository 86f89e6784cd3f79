package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/materialize"
	"holdfast/internal/ui/render"
)

func newMaterialize(c *CLI) *cobra.Command {
	var opts tickets.MaterializeOptions
	var by string
	cmd := &cobra.Command{
		Use:   "materialize ROADMAP",
		Short: "Turn a roadmap's open steps into a bundle of tickets",
		Long: `Write a ticket for each open top-level box of a roadmap, a spec-kit or OpenSpec
task list, or any checklist under headings, and mark each step with its ticket.
A ticket that meets its tier's floor is ready; the rest are drafts, and the
summary says what each lacks. No model is needed.

Run it again whenever the roadmap changes. Each ticket takes its step's changes
field by field, and keeps what people have edited. A field that both have changed
is kept and shown. The ticket of a removed step is reported, never deleted.`,
		Example: `  holdfast materialize agents/roadmaps/road-to-feeds.md
  holdfast materialize openspec/changes/add-search/tasks.md --by phase
  holdfast materialize road-to-feeds --phase 2 --tier lite --dry-run
  holdfast materialize road-to-feeds --fill --tier medium`,
		ValidArgsFunction: c.completeRecords(roadmap.KindName),
	}
	f := cmd.Flags()
	f.StringSliceVar(&opts.Phases, "phase", nil, "only the phase with this `ID` or title; may be repeated")
	f.StringVar(&by, "by", "step", "make a ticket for each `UNIT`: step or phase")
	f.Var(&opts.Tier, "tier", "the tier of model that is to build the tickets (default medium)")
	f.StringVar(&opts.Name, "name", "", "the bundle's `NAME`, if it is not to be the roadmap's")
	model := newModelOption(cmd, "fill",
		"ask a model for what each draft lacks, and exit 1 if one stays a draft; --tier then picks that model")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		args, err := model.parse(args)
		if err != nil {
			return err
		}
		return cobra.ExactArgs(1)(cmd, args)
	}
	return c.inRepo(c.writes(cmd), func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		if opts.ByPhase = strings.EqualFold(by, "phase"); !opts.ByPhase && !strings.EqualFold(by, "step") {
			return outcome{}, fault.New(fault.Usage, "--by is %q; use step or phase", by)
		}
		// A dear model may write tickets for a cheap one to build.
		if model.on {
			model.Tier, opts.Tier = opts.Tier, ""
		}
		made, err := tickets.Materialize(w, args[0], opts)
		if err != nil || !model.on {
			return outcome{result: made, text: func(p *render.Printer) { printMaterialized(p, made) }}, err
		}
		return fillDrafts(ctx, w, made, model.Question)
	})
}

func printMaterialized(p *render.Printer, result *tickets.MaterializeResult) {
	if len(result.Tickets) == 0 {
		p.Linef("%s has no open step to make a ticket of", result.Roadmap)
		printMaterializeNotes(p, result.Notes)
		printWritten(p, result.Written)
		return
	}
	var rows [][]any
	var draft *tickets.MaterializedTicket
	for i, t := range result.Tickets {
		remark := ""
		switch {
		case t.Action == materialize.Removed:
			remark = "its step is gone; cancel or delete the ticket"
		case t.Action == materialize.Kept:
			remark = "it and its step have changed the same thing; make them agree"
		case len(t.Lacks) > 0:
			if remark = "lacks " + ticket.Lacks(t.Lacks); draft == nil {
				draft = &result.Tickets[i]
			}
		case t.Action == materialize.Unchanged:
			continue
		}
		rows = append(rows,
			[]any{render.Bold(t.ID), t.Action, statusStyle(t.Status), phrase.Clip(t.Title, 56), render.Yellow(remark)})
	}
	p.Table(nil, rows)
	for _, t := range result.Tickets {
		for _, clash := range t.Conflicts {
			p.Linef("%s: %s", render.Bold(t.ID), clash.String())
		}
	}
	printMaterializeNotes(p, result.Notes)
	s := result.Summary
	p.Linef("%s: %d created, %d updated, %d unchanged, %d kept as edited, %d without a step (%d ready, %d draft)",
		render.Bold(result.Bundle), s.Created, s.Updated, s.Unchanged, s.Kept, s.Removed, s.Ready, s.Draft)
	if result.DryRun {
		p.Linef("dry run: %s would change", phrase.Count(len(result.Changed), "file"))
	} else if draft != nil {
		p.Linef("complete a draft in its file, or with: holdfast set %s %sstatus=ready", draft.Name,
			assignmentsFor(draft.Lacks))
		printAdvice(p, result.Advice)
	}
}

func printMaterializeNotes(p *render.Printer, notes []string) {
	for _, note := range notes {
		p.Linef("%s %s", render.Dim("note:"), note)
	}
}

func assignmentsFor(gaps []ticket.Gap) string {
	text := ""
	for _, gap := range gaps {
		assignment := map[string]string{
			"acceptance": `acceptance="…" `, "boundaries.must_touch": "boundaries.must_touch=PATH ",
			"boundaries": "model_tier=medium ",
		}[gap.Field]
		if !strings.Contains(text, assignment) {
			text += assignment
		}
	}
	return text
}

func statusStyle(status string) render.Styled {
	if status == ticket.Ready || status == ticket.Done {
		return render.Green(status)
	}
	return render.Dim(status)
}

// printAdvice ends materialize's summary with the commands that make the most drafts ready.
func printAdvice(p *render.Printer, advice []tickets.Advice) {
	const most = 2
	for i, a := range advice[:min(len(advice), most)] {
		lacks := strings.Replace(phrase.And(a.Lacks), "path", "a path, which a high tier does not need", 1)
		if len(a.Lacks) == 1 && lacks != "nothing" {
			lacks = "only " + lacks
		}
		lead := "to make " + phrase.Count(a.Drafts, "draft") + " ready"
		if i > 0 {
			lead = "for " + phrase.Count(a.Drafts, "other")
		}
		p.Linef("%s (lacking %s):", lead, lacks)
		p.Linef("  %s", a.Command)
	}
	if slices.ContainsFunc(advice, func(a tickets.Advice) bool { return a.Lacks[0] == "acceptance" && a.Drafts > 1 }) {
		p.Linef(`what holds for every ticket can go in %s, as acceptance = ["…"] under [tickets]`, config.FileName)
	}
}
