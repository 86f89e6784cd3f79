package tickets

import (
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/knowledge"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// DefaultBriefTokens leaves a small model most of its window for the work.
const DefaultBriefTokens = 32_000

// BriefResult is a ticket's brief.
type BriefResult struct {
	Ticket TicketSummary `json:"ticket"`
	*bundle.Brief
}

// Brief writes all that the builder of a ticket needs, in at most maxTokens, or
// whole for 0. It refuses when an ADR pin has drifted.
func Brief(w *workspace.Workspace, name string, maxTokens int) (*BriefResult, error) {
	if maxTokens < 0 {
		return nil, fault.New(fault.Usage, "--max-tokens is %d; give a positive number, or 0 for no limit", maxTokens)
	}
	t, err := Named(w, name)
	if err != nil {
		return nil, err
	}
	notes, err := knowledge.Fitting(w, taskOf(t))
	if err != nil {
		return nil, err
	}
	var sections []bundle.Section
	for _, n := range notes {
		sections = append(sections, sectionOf(n))
	}
	brief, err := bundle.NewBrief(t, maxTokens, sections...)
	if err != nil {
		return nil, err
	}
	knowledge.Surfaced(w, slices.DeleteFunc(notes, func(n knowledge.Note) bool {
		return !strings.Contains(brief.Markdown, strings.TrimSpace(sectionOf(n).Markdown))
	}))
	return &BriefResult{summarizeTicket(t), brief}, nil
}

// taskOf leaves out the context and the boilerplate that a ticket shares with its neighbours.
func taskOf(t *ticket.Ticket) knowledge.Task {
	src := t.Source()
	text := src.BodyText()
	if do, ok := src.Body().Section("Do"); ok {
		text = src.Lines(do.Line, do.LastLine)
	}
	return knowledge.Task{
		Title: t.Title, Text: text + "\n" + strings.Join(t.Acceptance, "\n"), Files: t.Boundaries.Allowed(),
	}
}

func sectionOf(n knowledge.Note) bundle.Section {
	name := doc.Code(n.Name)
	return bundle.Section{
		Name: "the " + strings.ToLower(n.Kind) + " " + name,
		Markdown: fmt.Sprintf("## %s: %s\n\n%s\n\n%s\n\n", n.Kind, name, n.Caution,
			strings.TrimSpace(doc.Fence("md", strings.TrimSpace(n.Text)))),
	}
}
