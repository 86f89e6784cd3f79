package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/export"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/ui/render"
)

// exportPrinter prints a plan, and later what became of it.
type exportPrinter struct {
	tracker string
	planned map[*tracker.Step]tracker.Action
}

func (e *exportPrinter) plan(p *render.Printer, x *export.Exported) {
	e.planned = map[*tracker.Step]tracker.Action{}
	for _, b := range x.Bundles {
		p.Linef("%s", render.Bold(b.Name))
		quiet := 0
		for _, s := range b.Tickets {
			if e.planned[s] = s.Action; s.Action == tracker.Unchanged && len(s.Pulled)+len(s.Kept)+len(s.Behind) == 0 &&
				!s.Named {
				quiet++
			} else {
				e.step(p, s)
			}
		}
		if quiet > 0 {
			p.Linef("  %s  %s", render.Dim(e.label(tracker.Unchanged)), phrase.Count(quiet, "ticket"))
		}
	}
}

func (e *exportPrinter) label(action tracker.Action) string {
	edited := "edited in " + e.tracker
	text := cmp.Or(map[tracker.Action]string{tracker.Conflict: edited, tracker.Skip: "skipped"}[action], string(action))
	return fmt.Sprintf("%-*s", len(edited), text)
}

func (e *exportPrinter) step(p *render.Printer, s *tracker.Step) {
	style := map[tracker.Action]func(string) render.Styled{
		tracker.Create: render.Green, tracker.Update: render.Green, tracker.Unchanged: render.Dim,
		tracker.Conflict: render.Red, tracker.Skip: render.Yellow, tracker.Failed: render.Red,
	}[s.Action]
	p.Linef("  %s  %s  %s", style(e.label(s.Action)), strings.TrimSpace(s.ID+" "+s.Identifier),
		phrase.Clip(s.Title, 60))
	const indent = "      "
	if len(s.Fields) > 0 {
		p.Linef("%supdates %s", indent, fieldList(s.Fields))
	}
	if len(s.Kept) > 0 {
		p.Linef("%skeeps the %s that it has in %s", indent, fieldList(s.Kept), e.tracker)
	}
	if s.Pull != "" {
		p.Linef("%sthe file's status becomes %s", indent, s.Pull)
	}
	if others := slices.DeleteFunc(slices.Clone(s.Pulled), func(f tracker.Field) bool {
		return f == tracker.State
	}); len(others) > 0 {
		p.Linef("%sthe file takes the %s from %s", indent, fieldList(others), e.tracker)
	}
	if len(s.Behind) > 0 {
		p.Linef("%sleaves the %s, of which %s has a later export", indent, fieldList(s.Behind), e.tracker)
	}
	for _, note := range slices.Concat(s.Errors, s.Notes) {
		p.Linef("%s%s", indent, note)
	}
	for _, clash := range s.Conflicts {
		if clash.Field == tracker.Body {
			p.Linef("%sconflict in the description:", indent)
			p.Diff(indent, doc.Diff(e.tracker, s.Path, clash.Tracker+"\n", clash.File+"\n"))
		} else {
			p.Linef(`%sconflict in the %s: "%s" in the file, "%s" in %s`, indent, clash.Field, clash.File,
				clash.Tracker, e.tracker)
		}
	}
}

func fieldList(fields []tracker.Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = string(f)
	}
	return phrase.And(names)
}

func (e *exportPrinter) result(p *render.Printer, x *export.Exported) {
	if len(x.Bundles) == 0 {
		p.Linef("there is no open bundle")
		return
	}
	p.Blank()
	for _, b := range x.Bundles {
		var rows [][]any
		for _, s := range b.Tickets {
			if s.Action != e.planned[s] {
				e.step(p, s)
			}
			if s.URL != "" && s.Action != tracker.Unchanged && !x.DryRun {
				rows = append(rows, []any{s.ID, s.Identifier, s.URL})
			}
		}
		if p.Table(nil, rows); b.URL != "" {
			p.Linef("%s  %s", render.Bold(b.Name), b.URL)
		}
	}
	sum, format := x.Summary, "%d created, %d updated, %d unchanged, %s, %d skipped"
	if x.DryRun {
		format = "nothing was written: %d to create, %d to update, %d unchanged, %s, %d skipped"
	} else {
		printWritten(p, x.Written)
	}
	p.Linef(format, sum.Created, sum.Updated, sum.Unchanged, phrase.Count(sum.Conflicts, "conflict"), sum.Skipped)
	if sum.Failed > 0 {
		p.Linef("%s failed, for the reasons above", phrase.Count(sum.Failed, "ticket"))
	}
	if sum.Conflicts > 0 {
		p.Linef("make the file and %s agree, or give --overwrite or --overwrite-ticket ID to keep the file's side",
			e.tracker)
	}
}
