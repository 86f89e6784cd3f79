package bundle

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// plainKey is the key of a phase that was stored without one: one spelling for "2a" and
// "02A". Milestones' ids are derived from it, so it must never change.
func plainKey(id string) string { return cmp.Or(strings.TrimLeft(strings.ToLower(id), "0"), "0") }

func freshKey(p Phase, taken func(string) bool) string {
	return ticket.DeriveKey(taken, "phase", strings.ToLower(cmp.Or(p.Title, p.ID)))
}

// statedKey returns the key of the phase that a ticket was last written for.
func (b *Bundle) statedKey(t *ticket.Ticket) string {
	if p := b.PhaseOf(t); t.PhaseKey() == "" && foldPhase(p.ID) == foldPhase(t.Phase) {
		return plainKey(p.ID)
	}
	return cmp.Or(t.PhaseKey(), plainKey(t.Phase))
}

// keyPhases gives each key that tickets state to the phase with the best claim on it, since
// a ticket whose step has moved still has that of the phase that it left.
func (b *Bundle) keyPhases() {
	type bid struct {
		rank int
		key  string
	}
	// A claim is worth more if the key is that of the phase's title, than if it is written
	// down, than if the ticket has not moved, than for each ticket that makes it.
	const titled, written, unmoved = 1 << 30, 1 << 29, 1 << 28
	scores := map[bid]int{}
	for _, t := range b.Tickets {
		if at := (bid{b.rank[t], b.statedKey(t)}); !b.movedByHand(t) {
			scores[at]++
			if t.Stamp.Materialized() || t.PhaseKey() != "" {
				scores[at] |= written
			}
			if foldPhase(t.Phase) == foldPhase(b.PhaseOf(t).ID) {
				scores[at] |= unmoved
			}
		}
	}
	for at := range scores {
		if at.key == freshKey(b.Phases[at.rank], func(string) bool { return false }) {
			scores[at] |= titled
		}
	}
	b.phaseKeys = map[string]string{}
	taken := map[string]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(scores), func(x, y bid) int {
		return cmp.Or(scores[y]-scores[x], x.rank-y.rank, strings.Compare(x.key, y.key))
	}) {
		if id := foldPhase(b.Phases[at.rank].ID); !taken[at.key] && b.phaseKeys[id] == "" {
			b.phaseKeys[id], taken[at.key] = at.key, true
		}
	}
	give := func(p Phase) string {
		id := foldPhase(p.ID)
		if b.phaseKeys[id] == "" {
			b.phaseKeys[id] = freshKey(p, func(key string) bool { return taken[key] })
			taken[b.phaseKeys[id]] = true
		}
		return b.phaseKeys[id]
	}
	// Where a person has only moved a ticket of an older bundle, the phase's id is its key.
	for _, t := range b.Tickets {
		p := b.PhaseOf(t)
		if id, key := foldPhase(p.ID), plainKey(p.ID); t.PhaseKey() == "" && b.phaseKeys[id] == "" && !taken[key] &&
			b.movedByHand(t) {
			b.phaseKeys[id], taken[key] = key, true
		}
	}
	for _, p := range b.roadmapPhases() {
		give(Phase{ID: p.ID, Title: p.Title})
	}
	for i, p := range b.Phases {
		b.Phases[i].Key = give(p)
	}
}

// Misplaced returns the fields in which a ticket has not followed its phase or its
// roadmap to a new name.
func (b *Bundle) Misplaced(t *ticket.Ticket) []doc.Field {
	var fields []doc.Field
	set := func(key string, value any) { fields = append(fields, doc.Field{Path: []string{key}, Value: value}) }
	if f := b.RoadmapOf(t); f != nil && f == b.Roadmap && !names(t.Roadmap, f) &&
		(t.Stamp.Materialized() || !strings.EqualFold(t.Roadmap, b.Name)) {
		set("roadmap", roadmap.Name(f))
	}
	p := b.PhaseOf(t)
	moved := foldPhase(p.ID) != foldPhase(t.Phase)
	if moved {
		set("phase", doc.ParseValue(p.ID))
	}
	// While a person keeps a ticket apart from its step, the key that it states is outvoted or
	// its own, and does no harm.
	apart := b.movedByHand(t) && !b.withItsStep(t)
	if stated := cmp.Or(t.PhaseKey(), plainKey(p.ID)); stated != p.Key && (moved || (!apart && t.PhaseKey() != "")) {
		set(ticket.PhaseKeyField, doc.Quoted(p.Key))
	}
	return fields
}
