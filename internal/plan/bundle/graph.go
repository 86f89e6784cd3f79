package bundle

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/ticket"
)

// node is a ticket's entry in the manifest's graph, written on one line.
type node struct{ *ticket.Ticket }

func (n node) blocks() []string {
	ids := make([]string, len(n.Blocks))
	for i, other := range n.Blocks {
		ids[i] = other.ID
	}
	return ids
}

func (n node) yaml() *yaml.Node {
	blocks := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, id := range n.blocks() {
		blocks.Content = append(blocks.Content, text(id))
	}
	return &yaml.Node{
		Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{
			text("status"), text(n.Status), text("blocks"), blocks,
		},
	}
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// graph returns the whole graph, in the order of the tickets.
func (b *Bundle) graph() *yaml.Node {
	graph := &yaml.Node{Kind: yaml.MappingNode}
	for _, t := range b.Tickets {
		if b.Ticket(t.ID) == t {
			graph.Content = append(graph.Content, text(t.ID), node{t}.yaml())
		}
	}
	return graph
}

func (b *Bundle) entryLags(t *ticket.Ticket, entry, graph *doc.Value) []Lag {
	var lags []Lag
	add := func(at *doc.Value, keys []string, value any, format string, args ...any) {
		lags = append(lags, Lag{Path: b.ManifestPath(), At: at.Where(), Subject: strings.Join(keys, " "),
			Message: fmt.Sprintf(format, args...),
			about:   []string{t.ID}, field: &doc.Field{
				Path: append([]string{"dependency_graph"}, keys...), Value: value,
			}})
	}
	if len(entry.Fields()) == 0 {
		add(graph, []string{t.ID}, node{t}.yaml(), "dependency_graph lacks %s", t.ID)
		return lags
	}
	if status := entry.Get("status"); ticket.StatusIn(status.Word()) != t.Status {
		add(status, []string{entry.Key, "status"}, t.Status, "%s is %q here, and %s in its file", t.ID,
			status.String(), t.Status)
		lags[len(lags)-1].Subject += " " + t.Status
		lags[len(lags)-1].waits = true
	}
	written, blocks := entry.Get("blocks").Strings(), node{t}.blocks()
	if differ := slices.Concat(without(written, blocks), without(blocks, written)); len(differ) > 0 &&
		!slices.ContainsFunc(written, b.unreadable) {
		add(entry, []string{entry.Key, "blocks"}, blocks, "%s blocks %s here, and %s by the tickets' blocked_by", t.ID,
			listed(written), listed(blocks))
		lag := &lags[len(lags)-1]
		lag.about, lag.Subject = differ, lag.Subject+" "+listed(differ)
	}
	return lags
}

func (b *Bundle) unreadable(id string) bool { return b.Ticket(id) != nil && b.Ticket(id).Unreadable() }
