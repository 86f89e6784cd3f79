// Package graph draws how tickets wait for one another, and how ADRs replace one another.
package graph

import (
	"strings"

	"holdfast/internal/base/digraph"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/adr"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// Named returns the supersessions of ADRs for "adr", and else the dependencies in
// the named bundle or, for "", in all that have work left.
func Named(w *workspace.Workspace, name string) (*digraph.Drawing, error) {
	if strings.EqualFold(name, "adr") || strings.EqualFold(name, "adrs") {
		t, err := w.Tree()
		if err != nil {
			return nil, err
		}
		return Supersessions(t), nil
	}
	bundles, err := tickets.Bundles(w, name)
	if err != nil {
		return nil, err
	}
	return Dependencies(bundles...), nil
}

func nodeOf(r *record.Record, id string) digraph.Node {
	return digraph.Node{ID: id, Path: r.Path, Title: r.Title, Status: r.Status, Closed: r.Closed}
}

// Dependencies draws tickets by phase. The order of phases is said once, by
// the groups, and is in no edge.
func Dependencies(bundles ...*bundle.Bundle) *digraph.Drawing {
	d := new(digraph.Drawing)
	for _, b := range bundles {
		prefix, label := "", ""
		if len(bundles) > 1 {
			prefix, label = b.Name+"/", b.Name+", "
		}
		id := func(t *ticket.Ticket) string {
			if b.Ticket(t.ID) != t {
				return t.Path // another has its id
			}
			return prefix + t.ID
		}
		first := len(d.Groups)
		for i, phase := range b.Phases {
			group := digraph.Group{ID: prefix + "phase " + phase.ID, Title: label + phase.Label()}
			if i > 0 && b.InOrder() {
				group.After = d.Groups[first+i-1].ID
			}
			d.Groups = append(d.Groups, group)
		}
		for _, t := range b.Tickets {
			node := nodeOf(t.Record, id(t))
			node.Group = d.Groups[first+b.Rank(t)].ID
			d.Nodes = append(d.Nodes, node)
			for _, blocker := range t.Blockers {
				d.Edges = append(d.Edges, digraph.Edge{From: id(blocker), To: id(t), Kind: digraph.Blocks})
			}
			if t.Parent != nil {
				d.Edges = append(d.Edges, digraph.Edge{From: id(t.Parent), To: id(t), Kind: digraph.ParentOf})
			}
		}
	}
	d.MarkLoops(digraph.Blocks)
	d.MarkLoops(digraph.ParentOf)
	return d
}

// Supersessions draws every ADR, with an edge to each that replaces it, or says so.
func Supersessions(t *record.Tree) *digraph.Drawing {
	records, uses := t.Records(adr.Kind.Name), map[string]int{}
	for _, r := range records {
		uses[r.ID]++
	}
	id := func(r *record.Record) string {
		if uses[r.ID] > 1 {
			return r.Path // each folder may restart the numbering
		}
		return r.ID
	}
	d := new(digraph.Drawing)
	for _, s := range adr.Supersessions(t) {
		d.Edges = append(d.Edges, digraph.Edge{From: id(s.Older), To: id(s.Newer), Kind: edgeKind(s)})
	}
	d.MarkLoops(digraph.SupersededBy, digraph.WouldBeSupersededBy, digraph.NotSupersededBy)
	replaced := map[string]bool{}
	for _, e := range d.Edges {
		replaced[e.From] = replaced[e.From] || e.Kind == digraph.SupersededBy
	}
	for _, r := range records {
		node := nodeOf(r, id(r))
		node.InForce = adr.Stands(r) && !replaced[node.ID]
		d.Nodes = append(d.Nodes, node)
	}
	return d
}

func edgeKind(s adr.Supersession) string {
	switch {
	case !s.InEffect && s.Newer.Closed:
		return digraph.NotSupersededBy
	case !s.InEffect:
		return digraph.WouldBeSupersededBy
	case s.Partial:
		return digraph.PartlySupersededBy
	}
	return digraph.SupersededBy
}
