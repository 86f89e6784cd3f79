package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/merge"
)

// Lag is one place where the manifest, the registry or a roadmap has not
// followed the tickets, or a ticket has not followed its box.
type Lag struct {
	Path             string
	At               doc.Pos
	Subject, Message string

	// about are the ids of the tickets that it lags behind. It has none if it is
	// about the bundle as a whole.
	about []string
	// It is mended by edits, by setting a field, or else by then.
	edits []doc.Edit
	field *doc.Field
	then  func(e *doc.Editor)

	// box is the outcome of merging a box (theirs) and a status (ours), for a lag between
	// those. If the box has won, target is the ticket's path and then is its edit, and if
	// not, edits would tick the box.
	box    merge.Outcome
	target string
	// waits marks a status in the manifest that must not change before its box has. It
	// is the base of their merge.
	waits bool
}

// AboutStatus reports whether it is between a box and a status, or waits for one that is.
func (l Lag) AboutStatus() bool { return l.box != merge.Unchanged }

// File returns the path of the file that is edited to mend it.
func (l Lag) File() string { return cmp.Or(l.target, l.Path) }

// Mend makes good the lags of one file, with as few parses as it can.
func Mend(e *doc.Editor, lags []Lag) {
	var edits []doc.Edit
	var fields []doc.Field
	for _, lag := range lags {
		if lag.target != "" {
			continue // its edits are for the roadmap
		}
		if edits = append(edits, lag.edits...); lag.field != nil {
			fields = append(fields, *lag.field)
		}
	}
	e.Replace(edits...)
	if len(fields) > 0 {
		e.SetAll(fields...)
	}
	for _, lag := range lags {
		if lag.then != nil {
			lag.then(e)
		}
	}
}

// Lags returns all that is out of step, a file at a time. A file that cannot be read
// has none: another rule reports it.
func (b *Bundle) Lags() []Lag {
	if b.Archived() || b.Board != nil || b.Usable() != nil || slices.ContainsFunc(b.roadmaps(), Conflicted) {
		return nil
	}
	boxes, manifest := b.boxLags(), b.manifestLags()
	pending := map[string]merge.Outcome{}
	for _, lag := range boxes {
		for _, id := range lag.about {
			pending[id] = lag.box
		}
	}
	for i, lag := range manifest {
		if lag.waits {
			manifest[i].box, manifest[i].waits = pending[lag.about[0]], pending[lag.about[0]] != merge.Unchanged
		}
	}
	return slices.Concat(boxes, manifest, b.registryLags())
}

// Mendable returns the lags that can be mended at once, without a person's word. Those that
// edit a ticket leave others, which the next call returns.
func (b *Bundle) Mendable() []Lag {
	return slices.DeleteFunc(b.Lags(), func(lag Lag) bool {
		return lag.box == merge.Conflict || (lag.waits && lag.box == merge.Theirs)
	})
}

// LagsBehind returns the lags that are due to some tickets, which a person has just edited,
// or to the bundle as a whole. It leaves the rest to those who changed the others. A status
// that has changed wins over a box that has too.
func (b *Bundle) LagsBehind(ids []string) []Lag {
	return slices.DeleteFunc(b.Lags(), func(lag Lag) bool { return lag.target != "" || !lag.dueTo(ids) })
}

// LagsBehindStatus is LagsBehind for tickets whose status a person has just set. That wins
// over a box even if it is the status that they had.
func (b *Bundle) LagsBehindStatus(ids []string) []Lag {
	lags := slices.DeleteFunc(b.Lags(), func(lag Lag) bool { return !lag.dueTo(ids) })
	for i, lag := range lags {
		if lag.target != "" {
			lags[i] = Lag{Path: lag.Path, edits: lag.edits}
		}
	}
	return lags
}

func (l Lag) dueTo(ids []string) bool {
	return len(l.about) == 0 || len(without(l.about, ids)) < len(l.about)
}

// trusted reports whether others can follow a ticket: its status is one that
// exists, and no other ticket has taken its id.
func (b *Bundle) trusted(t *ticket.Ticket) bool {
	_, known := marks[t.Status]
	return known && len(t.Twins()) == 0
}

func (b *Bundle) manifestLags() []Lag {
	file := b.ManifestPath()
	if b.tree.File(file) == nil {
		return b.missingManifest()
	}
	lags := slices.Concat(
		stale(file, b.Manifest, b.Status(), "the tickets make it", "status"),
		b.staleRoadmap(file, b.Manifest, "source_roadmap"),
	)
	graph := b.Manifest.Get("dependency_graph")
	if len(graph.Fields()) == 0 && len(b.Tickets) > 0 {
		return append(lags, Lag{Path: file, At: graph.Where(), Subject: "dependency_graph",
			Message: "dependency_graph has none of the tickets",
			field:   &doc.Field{Path: []string{"dependency_graph"}, Value: b.graph()}})
	}
	entries := map[*ticket.Ticket]*doc.Value{}
	for _, entry := range graph.Fields() {
		if t := b.Ticket(entry.Key); t != nil {
			entries[t] = entry
			continue
		}
		lags = append(lags, Lag{Path: file, At: entry.Where(), Subject: entry.Key, about: []string{entry.Key},
			Message: "dependency_graph has " + entry.Key + ", which is no ticket of this bundle",
			then:    func(e *doc.Editor) { e.Delete("dependency_graph", entry.Key) }})
	}
	for _, t := range b.Tickets {
		if b.trusted(t) {
			lags = append(lags, b.entryLags(t, entries[t], graph)...)
		}
	}
	return lags
}

func (b *Bundle) missingManifest() []Lag {
	if b.tree.Ignored(b.ManifestPath()) {
		return nil
	}
	return []Lag{{Path: b.ManifestPath(), Subject: "manifest", Message: "the bundle has no " + ticket.ManifestName,
		then: func(e *doc.Editor) {
			m := NewManifest(b.tree.Config.Tickets.Tier)
			m.Status = b.Status()
			m.Write(e)
			e.Set(b.graph(), "dependency_graph")
		}}}
}

// hasID reports whether an id is among some, in any spelling.
func hasID(ids []string, id string) bool {
	return slices.ContainsFunc(ids, func(other string) bool { return record.FoldID(other) == record.FoldID(id) })
}

// without returns the ids that are not among others, in any spelling.
func without(ids, others []string) []string {
	drop := map[string]bool{}
	for _, id := range others {
		drop[record.FoldID(id)] = true
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return drop[record.FoldID(id)] })
}

func listed(ids []string) string {
	if len(ids) == 0 {
		return "nothing"
	}
	return phrase.And(ids)
}

// stale returns the lag of a field that should have another value, if it does.
func stale(file string, fields doc.Front, want, because string, keys ...string) []Lag {
	have := fields.Get(keys...)
	if strings.EqualFold(pathset.Clean(have.String()), want) {
		return nil
	}
	name := strings.Join(keys, ".")
	return []Lag{{Path: file, At: have.Where(), Subject: name + " " + want,
		Message: fmt.Sprintf("%s is %q, and %s %s", name, have.String(), because, want),
		field:   &doc.Field{Path: keys, Value: want}}}
}

func (b *Bundle) staleRoadmap(file string, fields doc.Front, keys ...string) []Lag {
	have := fields.Get(keys...)
	if b.Roadmap == nil || have.IsNothing() {
		return nil
	}
	if resolved, _ := b.tree.Resolve(pathset.Clean(have.String())); resolved == b.Roadmap.Path {
		return nil
	}
	return stale(file, fields, b.Roadmap.Path, "the roadmap is", keys...)
}

// ByFile splits a bundle's lags into those of each file.
func ByFile(lags []Lag) [][]Lag {
	var groups [][]Lag
	for i, lag := range lags {
		if i == 0 || lag.File() != lags[i-1].File() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], lag)
	}
	return groups
}
