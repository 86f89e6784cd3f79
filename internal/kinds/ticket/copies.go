package ticket

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// ReplacedAcceptance returns the criteria in the body that the field has replaced. Only a
// ticket with a stamp of the first version has a copy of its acceptance there.
func (t *Ticket) ReplacedAcceptance() []string {
	if !t.Stamp.First() {
		return nil
	}
	copied := copiedFact.Of(t.File)
	if !slices.ContainsFunc(t.Acceptance, func(criterion string) bool { return !slices.Contains(copied, criterion) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(copied), func(c string) bool { return slices.Contains(t.Acceptance, c) })
}

var copiedFact = record.NewFact("ticket acceptance", func(src *doc.Source) []string {
	var criteria []string
	for line := range strings.Lines(Named(Sections(src), "#acceptance").Text) {
		if criterion, isItem := strings.CutPrefix(line, "- "); isItem {
			criteria = append(criteria, strings.TrimSpace(criterion))
		}
	}
	return criteria
})

// DropCopies takes some criteria, and the gates that they give, out of a ticket's body.
func DropCopies(e *doc.Editor, criteria []string) {
	gates := gatesIn(criteria)
	for i, command := range gates {
		gates[i] = doc.Code(command)
	}
	src := e.Source()
	var edits []doc.Edit
	for name, copies := range map[string][]string{"#acceptance": criteria, "#quality-gates": gates} {
		part := Named(Sections(src), name)
		at, kept := part.Start, ""
		for line := range strings.Lines(part.Text) {
			if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); !isItem ||
				!slices.Contains(copies, item) {
				kept += line
			}
		}
		if kept != part.Text {
			if kept = strings.Trim(kept, "\n"); kept == "" {
				at = part.HeadingAt + len(part.Heading)
			}
			edits = append(edits, doc.Edit{Span: src.Span(at, part.Start+len(part.Text)), Text: kept})
		}
	}
	e.Replace(edits...)
}
