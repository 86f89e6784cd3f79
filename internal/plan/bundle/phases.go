package bundle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// Phase is a stage of a bundle.
type Phase struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Key is its identity within the bundle, which outlasts its id.
	Key string `json:"-"`
}

// Label returns the phase for people: "Phase 2: Import", or one of the two if that says it all.
func (p Phase) Label() string {
	if p.Title == "" {
		return "Phase " + p.ID
	} else if strings.Trim(doc.Slug(p.Title), "-") == p.ID {
		return p.Title
	}
	return "Phase " + p.ID + ": " + p.Title
}

// InOrder reports whether a phase waits for those before it.
func (b *Bundle) InOrder() bool {
	return b.Board == nil && b.Manifest.Get("phase_order").Word() != "parallel"
}

// Rank returns the place in Phases of the phase that a ticket is in.
func (b *Bundle) Rank(t *ticket.Ticket) int { return b.rank[t] }

// PhaseOf returns the phase that a ticket is in, whatever that is called today.
func (b *Bundle) PhaseOf(t *ticket.Ticket) Phase { return b.Phases[b.rank[t]] }

// PhaseKey returns the key of any phase of the roadmap, with tickets or without.
func (b *Bundle) PhaseKey(id string) string { return b.phaseKeys[foldPhase(id)] }

// PhaseDigest is what a stamp has of the phase that a step was in.
func PhaseDigest(id string) string { return ticket.PartDigest("phase " + foldPhase(id)) }

// StepPhase returns the phase that a ticket's step is in, or nil.
func (b *Bundle) StepPhase(t *ticket.Ticket) *roadmap.Phase { return b.stepPhase[t] }

// movedByHand reports whether a person has put a ticket in another phase than its step's.
func (b *Bundle) movedByHand(t *ticket.Ticket) bool {
	if t.Stamp.Base != nil {
		return t.Stamp.Base[ticket.PhasePart] != PhaseDigest(t.Phase)
	}
	if at := b.stepPhase[t]; !t.Stamp.First() || (at != nil && foldPhase(at.ID) == foldPhase(t.Phase)) {
		return false
	}
	label, _, _ := strings.Cut(t.Origin().Phase, ":")
	return strings.HasPrefix(label, "Phase ") && foldPhase(label) != foldPhase(t.Phase)
}

// withItsStep reports whether a ticket is in the phase that its step is in.
func (b *Bundle) withItsStep(t *ticket.Ticket) bool {
	return b.stepPhase[t] != nil && foldPhase(b.stepPhase[t].ID) == foldPhase(b.PhaseOf(t).ID)
}

// Torn reports whether a person has put a ticket in one phase, and its step has gone to another.
func (b *Bundle) Torn(t *ticket.Ticket) bool {
	at, was := b.stepPhase[t], t.Stamp.Base[ticket.PhasePart]
	switch {
	case at == nil || was == "" || !t.Pending() || was == PhaseDigest(at.ID) || b.withItsStep(t):
		return false
	case was == ticket.Unsettled:
		return true
	}
	// A phase that has only been renumbered takes its other steps along, or keeps its title.
	for old, id := range b.renumbered {
		if id == at.ID && PhaseDigest(old) == was {
			return false
		}
	}
	_, title, _ := strings.Cut(t.Origin().Phase, ": ")
	return title == "" || title != roadmap.Escape(at.Title)
}

// PhaseBase returns what a ticket's stamp is to have of the phase that its step is in.
func (b *Bundle) PhaseBase(t *ticket.Ticket, id string) string {
	if b.Torn(t) {
		return ticket.Unsettled
	}
	return PhaseDigest(id)
}

func (b *Bundle) roadmapPhases() []*roadmap.Phase {
	if b.Roadmap == nil || Conflicted(b.Roadmap) {
		return nil
	}
	return roadmap.OutlineOf(b.Roadmap).Phases
}

// renumberedPhases maps the folded id of each phase that all its steps have left to the id
// that most of them have today. With no steps left, its title finds it.
func (b *Bundle) renumberedPhases() map[string]string {
	votes := map[string]map[string]int{}
	for t, at := range b.stepPhase {
		// People who write tickets may name phases in a way of their own.
		related := t.Stamp.Materialized() || (phaseNumber(t.Phase) < noNumber && phaseNumber(at.ID) < noNumber)
		if was := foldPhase(t.Phase); related && !b.movedByHand(t) {
			if votes[was] == nil {
				votes[was] = map[string]int{}
			}
			votes[was][foldPhase(at.ID)]++
		}
	}
	renumbered := map[string]string{}
	for was, count := range votes {
		most := 0
		for _, p := range b.roadmapPhases() {
			if n := count[foldPhase(p.ID)]; n > most && count[was] == 0 {
				renumbered[was], most = p.ID, n
			}
		}
	}
	for _, t := range b.Tickets {
		if was := foldPhase(t.Phase); votes[was] == nil && t.Stamp.Materialized() && !b.movedByHand(t) {
			_, title, _ := strings.Cut(t.Origin().Phase, ": ")
			titled := slices.DeleteFunc(slices.Clone(b.roadmapPhases()), func(p *roadmap.Phase) bool {
				return title == "" || roadmap.Escape(p.Title) != title
			})
			if len(titled) == 1 && foldPhase(titled[0].ID) != was {
				renumbered[was] = titled[0].ID
			}
		}
	}
	return renumbered
}

// placeTickets works out the phase of each ticket. That is its step's, unless a person
// chose another, and it stays the same one when phases are renumbered.
func (b *Bundle) placeTickets() {
	b.renumbered = b.renumberedPhases()
	in := make(map[*ticket.Ticket]string, len(b.Tickets))
	for _, t := range b.Tickets {
		in[t] = cmp.Or(b.renumbered[foldPhase(t.Phase)], t.Phase)
		if at := b.stepPhase[t]; at != nil && t.Stamp.Materialized() && !b.movedByHand(t) {
			in[t] = at.ID
		}
	}
	b.orderPhases(in)
	ranks := map[string]int{}
	for i, p := range b.Phases {
		ranks[foldPhase(p.ID)] = i
	}
	b.rank = make(map[*ticket.Ticket]int, len(in))
	for t, id := range in {
		b.rank[t] = ranks[foldPhase(id)]
	}
	b.keyPhases()
}

// statedOrder returns the manifest's list of phases by the ids that they have today. A
// phase that has taken over one of its ids comes in where the roadmap has it.
func (b *Bundle) statedOrder() []string {
	stated := b.Manifest.Get("phases").Strings()
	ids := make([]string, len(stated))
	for i, id := range stated {
		ids[i] = cmp.Or(b.renumbered[foldPhase(id)], id)
	}
	next := 0
	for _, p := range b.roadmapPhases() {
		same := func(id string) bool { return foldPhase(id) == foldPhase(p.ID) }
		if i := slices.IndexFunc(ids, same); i >= 0 {
			next = i + 1
		} else if slices.ContainsFunc(stated, same) {
			ids, next = slices.Insert(ids, next, p.ID), next+1
		}
	}
	return ids
}

// orderPhases follows the manifest, and then the roadmap. A phase that neither
// has goes where its id would put it.
func (b *Bundle) orderPhases(in map[*ticket.Ticket]string) {
	listed, titles := b.statedOrder(), map[string]string{}
	for _, p := range b.roadmapPhases() {
		listed, titles[foldPhase(p.ID)] = append(listed, p.ID), p.Title
	}
	unplaced := map[string]string{}
	for _, t := range b.Tickets {
		unplaced[foldPhase(in[t])] = in[t]
	}
	var placed, rest []Phase
	for _, id := range listed {
		if _, used := unplaced[foldPhase(id)]; used {
			placed = append(placed, Phase{ID: id, Title: titles[foldPhase(id)]})
			delete(unplaced, foldPhase(id))
		}
	}
	for _, id := range unplaced {
		rest = append(rest, Phase{ID: id})
	}
	slices.SortFunc(rest, comparePhases)
	for _, p := range placed {
		for ; len(rest) > 0 && comparePhases(rest[0], p) < 0; rest = rest[1:] {
			b.Phases = append(b.Phases, rest[0])
		}
		b.Phases = append(b.Phases, p)
	}
	b.Phases = append(b.Phases, rest...)
}

// MisplacedOrder returns the manifest's list of phases, if that has not followed them.
func (b *Bundle) MisplacedOrder() (field doc.Field, stale bool) {
	order := b.statedOrder()
	ids := make([]any, len(order))
	for i, id := range order {
		ids[i] = doc.ParseValue(id)
	}
	return doc.Field{Path: []string{"phases"}, Value: ids}, !slices.Equal(order, b.Manifest.Get("phases").Strings())
}

// foldPhase gives 02, 2 and "Phase 2", or 2A and 2a, one spelling.
func foldPhase(id string) string {
	return strings.TrimLeft(strings.TrimPrefix(strings.ToLower(id), "phase "), "0")
}

const noNumber = 1 << 30

func phaseNumber(id string) int {
	n, err := strconv.Atoi(id[:len(id)-len(strings.TrimLeft(id, "-0123456789"))])
	if err != nil {
		return noNumber
	}
	return n
}

// comparePhases puts 2 before 2a, and that before 10.
func comparePhases(a, b Phase) int {
	return cmp.Or(cmp.Compare(phaseNumber(a.ID), phaseNumber(b.ID)), strings.Compare(a.ID, b.ID))
}
