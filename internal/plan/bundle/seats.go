package bundle

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// seat is a step with some marker, or all such steps of a phase.
type seat struct {
	phase *roadmap.Phase
	steps []*roadmap.Step
}

// claim is one step's use of one folded id.
type claim struct {
	step doc.Pos
	id   string
}

// seat ties tickets to the steps of the bundle's roadmap. A marker settles that, unless
// a merge has left two tickets with one id or someone has copied a step with its marker.
func (b *Bundle) seat() {
	b.stepPhase, b.contested = map[*ticket.Ticket]*roadmap.Phase{}, map[claim]*ticket.Ticket{}
	if b.Roadmap == nil || Conflicted(b.Roadmap) {
		return
	}
	seats, twins := map[string][]seat{}, map[string][]*ticket.Ticket{}
	for phase, step := range roadmap.OutlineOf(b.Roadmap).Steps() {
		for _, id := range markersOf(step) {
			seats[id] = append(seats[id], seat{phase, []*roadmap.Step{step}})
		}
	}
	for _, t := range b.Tickets {
		if id := record.FoldID(t.ID); b.RoadmapOf(t) == b.Roadmap && len(seats[id]) > 0 {
			twins[id] = append(twins[id], t)
		}
	}
	for id, tickets := range twins {
		// A ticket that a person wrote may be for any number of steps.
		if t := tickets[0]; len(tickets) == 1 && (len(seats[id]) == 1 || !t.Stamp.Materialized()) {
			b.stepPhase[t] = seats[id][0].phase
		} else {
			b.contest(id, tickets, seats[id])
		}
	}
}

func markersOf(step *roadmap.Step) []string {
	var ids []string
	for _, box := range step.Boxes {
		for _, id := range box.Tickets {
			if id = record.FoldID(id); !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// contest gives each ticket the seat whose words are most like its own.
func (b *Bundle) contest(id string, tickets []*ticket.Ticket, seats []seat) {
	type bid struct {
		seat
		t     *ticket.Ticket
		score float64
	}
	var bids []bid
	for _, t := range tickets {
		own := wordsIn(cmp.Or(t.Section(ticket.DoPart).Text, t.Title))
		for _, s := range joinSeats(seats, t.CoversPhase()) {
			score := likeness(own, wordsIn(b.textOf(s.steps)))
			// Between two steps that say the same, the one that is where and as the ticket left it.
			for _, same := range []bool{
				foldPhase(s.phase.ID) == foldPhase(t.Phase), s.steps[0].Box().Mark.IsOpen() == t.Pending(),
			} {
				if same {
					score += 0.001
				}
			}
			bids = append(bids, bid{s, t, score})
		}
	}
	slices.SortStableFunc(bids, func(x, y bid) int { return cmp.Compare(y.score, x.score) })
	for _, s := range seats {
		b.contested[claim{s.steps[0].Box().At, id}] = nil
	}
	won := map[*ticket.Ticket]string{}
	for _, bid := range bids {
		first, seated := won[bid.t]
		if b.contested[claim{bid.steps[0].Box().At, id}] != nil ||
			(seated && !b.madeOfBoth(bid.t, first, bid.seat)) {
			continue
		}
		for _, step := range bid.steps {
			b.contested[claim{step.Box().At, id}] = bid.t
		}
		if !seated {
			won[bid.t], b.stepPhase[bid.t] = b.textOf(bid.steps), bid.phase
		}
	}
}

// madeOfBoth spots a ticket of the first version that was made from several steps.
func (b *Bundle) madeOfBoth(t *ticket.Ticket, first string, second seat) bool {
	do, text := ticket.Gist(t.Section(ticket.DoPart).Text), b.textOf(second.steps)
	return t.Stamp.First() && strings.Contains(do, first) && strings.Contains(do,
		text) && !strings.Contains(first, text)
}

func joinSeats(seats []seat, byPhase bool) []seat {
	var joined []seat
	for _, s := range seats {
		if n := len(joined) - 1; byPhase && n >= 0 && joined[n].phase == s.phase {
			joined[n].steps = slices.Concat(joined[n].steps, s.steps)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// textOf returns the gist of some steps of the roadmap's outline.
func (b *Bundle) textOf(steps []*roadmap.Step) string {
	if b.plan == nil {
		b.plan, b.steps = roadmap.Of(b.Roadmap), map[doc.Pos]*roadmap.Step{}
		for _, step := range b.plan.Steps() {
			b.steps[step.Box().At] = step
		}
	}
	var texts []string
	for _, step := range steps {
		texts = append(texts, b.plan.Read(b.steps[step.Box().At]).Text)
	}
	return ticket.Gist(strings.Join(texts, "\n"))
}

func wordsIn(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(ticket.Gist(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	}) {
		words[word] = true
	}
	return words
}

func shared(a, b map[string]bool) (n int) {
	for word := range a {
		if b[word] {
			n++
		}
	}
	return n
}

// likeness is the share of all their words that two texts both have.
func likeness(a, b map[string]bool) float64 {
	n := shared(a, b)
	return float64(n) / float64(max(len(a)+len(b)-n, 1))
}

// TicketOf returns the ticket that an id in a step of the bundle's roadmap means. Copied
// means that it has none, because the marker is another step's.
func (b *Bundle) TicketOf(step *roadmap.Step, id string) (t *ticket.Ticket, copied bool) {
	if t, contested := b.contested[claim{step.Box().At, record.FoldID(id)}]; contested {
		return t, t == nil
	}
	return b.Ticket(id), false
}

// StepsOf returns the steps of its roadmap's outline that are a ticket's.
func (b *Bundle) StepsOf(t *ticket.Ticket) []*roadmap.Step {
	f := b.RoadmapOf(t)
	if f == nil {
		return nil
	}
	var steps []*roadmap.Step
	for _, step := range roadmap.OutlineOf(f).Steps() {
		if slices.Contains(markersOf(step), record.FoldID(t.ID)) && b.ticketIn(f, step, t.ID) == t {
			steps = append(steps, step)
		}
	}
	return steps
}

// ticketIn is TicketOf for any roadmap that a ticket of the bundle names.
func (b *Bundle) ticketIn(f *record.File, step *roadmap.Step, id string) *ticket.Ticket {
	t := b.Ticket(id)
	if f == b.Roadmap {
		t, _ = b.TicketOf(step, id)
	}
	if t == nil || b.RoadmapOf(t) != f {
		return nil
	}
	return t
}
