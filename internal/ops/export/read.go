package export

import (
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/files"
)

func read(w *workspace.Workspace, tree *record.Tree, b *bundle.Bundle, cache files.Cache) (*tracker.Bundle, error) {
	origin, err := w.Repo.Origin()
	if err != nil {
		return nil, err
	}
	links, err := files.NewPermalinks(heads.Of(tree), origin)
	if err != nil {
		return nil, err
	}
	return files.Read(b, links, cache)
}

// exportable reads a bundle, unless it has a secret or an error.
func exportable(w *workspace.Workspace, b *bundle.Bundle, cache files.Cache) (*tracker.Bundle, error) {
	tree, err := w.Tree()
	if err != nil {
		return nil, err
	}
	content, err := read(w, tree, b, cache)
	if err != nil {
		return nil, err
	}
	if err := w.Screen(outgoing(content)...); err != nil {
		return nil, err
	}
	findings, err := w.Findings(tree, b.Dir)
	findings = slices.DeleteFunc(findings, func(f check.Finding) bool {
		return f.Severity != check.Error || (f.Path != b.ManifestPath() && ticket.Of(tree.Record(f.Path)) == nil)
	})
	if err == nil && len(findings) > 0 {
		first := findings[0]
		err = fault.Refuse(fault.Input,
			`%s was not exported, because "holdfast check %s" finds %s; the first is %s:%d: %s [%s]`,
			b.Name, b.Dir, phrase.Count(len(findings), "error"), first.Path, first.Line, first.Message, first.Rule)
	}
	return content, err
}

// outgoing lists all of a bundle's text that an export sends.
func outgoing(b *tracker.Bundle) []workspace.Outgoing {
	var texts []workspace.Outgoing
	add := func(where, text string) { texts = append(texts, workspace.Outgoing{Name: where, Text: text}) }
	add("the roadmap's title", b.Title)
	for _, m := range b.Milestones {
		add("the title of phase "+m.ID, m.Heading)
	}
	for _, t := range b.Tickets {
		add(t.Path+", fields", strings.Join(append([]string{t.Title, t.Estimate, t.Owner}, t.Labels...), "\n"))
		add(t.Path+", description", t.Render(nil))
		for _, a := range t.Assets {
			add(t.Path+", asset "+a.Name, string(a.Data))
		}
	}
	return texts
}
