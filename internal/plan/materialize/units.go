package materialize

import (
	"cmp"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

// unit is the steps that share a ticket: one, or those of a phase.
type unit struct {
	id, key string
	// old is the ticket that it has already.
	old     *ticket.Ticket
	phase   *roadmap.Phase
	steps   []*roadmap.Step
	byPhase bool
	after   []string

	read []*roadmap.Task
}

func (u *unit) isOpen() bool {
	return slices.ContainsFunc(u.steps, func(s *roadmap.Step) bool { return s.Box().Mark.IsOpen() })
}

func (r *run) tasks(u *unit) []*roadmap.Task {
	for _, step := range u.steps[len(u.read):] {
		u.read = append(u.read, r.plan.Read(step))
	}
	return u.read
}

func (r *run) title(u *unit) string {
	if u.byPhase {
		return cmp.Or(u.phase.Title, "Phase "+u.phase.ID)
	}
	return r.tasks(u)[0].Title
}

// assign gives every open step of the chosen phases a ticket. A step keeps the id
// in its marker, so that its place and its wording do not matter.
func (r *run) assign() {
	byID := map[string]*unit{}
	var unmarked []unit
	for phase, step := range r.plan.Steps() {
		if u := r.marked(byID, phase, step); u != nil {
			u.steps = append(u.steps, step)
		} else if step.Box().Mark.IsOpen() && slices.Contains(r.chosen, phase) {
			unmarked = append(unmarked, unit{phase: phase, steps: []*roadmap.Step{step}})
		}
	}
	if len(unmarked) > 0 {
		r.adopt(unmarked)
	}
	at := func(step *roadmap.Step) doc.Pos { return step.Box().At }
	for _, u := range r.units {
		if len(u.steps) > 1 {
			slices.SortFunc(u.steps, func(a, b *roadmap.Step) int { return at(a).Compare(at(b)) })
			u.read = nil
		}
	}
	slices.SortStableFunc(r.units, func(a, b *unit) int {
		return cmp.Or(slices.Index(r.plan.Phases, a.phase)-slices.Index(r.plan.Phases, b.phase),
			at(a.steps[0]).Compare(at(b.steps[0])))
	})
	// Those that are made again go first, lest a new one derive the key that one of them had.
	for _, marked := range []bool{true, false} {
		for _, u := range r.units {
			if u.old == nil && u.key == "" && (u.id != "") == marked && r.makes(u) {
				r.identify(u)
			}
		}
	}
	for _, u := range r.units {
		for _, step := range u.steps {
			r.mark(step, u.id)
		}
	}
}

// marked returns the unit that a step's marker puts it in. That is none if the marker was
// copied from another step.
func (r *run) marked(byID map[string]*unit, phase *roadmap.Phase, step *roadmap.Step) *unit {
	id := markerOf(step)
	old, copied := r.bundle.TicketOf(step, id)
	if id == "" || copied {
		return nil
	}
	name := record.FoldID(id)
	if old != nil {
		name = old.Path
	}
	u := byID[name]
	if u == nil {
		u = &unit{id: id, old: old, phase: phase, byPhase: old != nil && old.CoversPhase()}
		if old == nil && len(r.chosen) > 0 {
			u.byPhase = r.ByPhase || r.former(id).Get("scope").Word() == ticket.PhaseScope
		}
		byID[name], r.units = u, append(r.units, u)
	} else if old == nil && (!u.byPhase || u.phase != phase) {
		return nil
	}
	return u
}

// adopt finds a unit for each step that has none: that of the ticket whose marker it has
// lost, that of its whole phase, or a new one.
func (r *run) adopt(unmarked []unit) {
	orphans := r.orphans()
	lost, whole := newFinder(orphans), map[*roadmap.Phase]*unit{}
	for _, u := range r.units {
		if u.byPhase && u.old != nil && (u.old.Status == ticket.Draft || u.old.Status == ticket.Ready) &&
			u.old.Stamp.Materialized() && whole[u.phase] == nil {
			whole[u.phase] = u
		}
	}
	for i := range unmarked {
		u := &unmarked[i]
		task := r.tasks(u)[0]
		if task.Title == "" {
			continue
		}
		if u.old = lost.take(task); u.old == nil && whole[u.phase] != nil {
			whole[u.phase].steps = append(whole[u.phase].steps, u.steps[0])
			continue
		}
		if n := slices.IndexFunc(orphans, func(t *ticket.Ticket) bool {
			return t.CoversPhase() && r.bundle.PhaseOf(t).ID == u.phase.ID
		}); n >= 0 && u.old == nil {
			u.old = orphans[n]
		}
		if u.byPhase = r.ByPhase; u.old != nil {
			u.id, u.byPhase = u.old.ID, u.old.CoversPhase()
		}
		if r.units = append(r.units, u); u.byPhase {
			whole[u.phase] = u
		}
	}
}

// mark ties a step to a ticket, unless its marker does.
func (r *run) mark(step *roadmap.Step, id string) {
	switch r.idOf[step] = id; record.FoldID(markerOf(step)) {
	case record.FoldID(id):
	case "":
		r.Markers = append(r.Markers, r.plan.Mark(step, id))
	default:
		r.notef("the step on line %d had a copy of another step's marker, %s, so it has a ticket of its own, %s",
			step.Box().At.Line, markerOf(step), id)
		r.Markers = append(r.Markers, bundle.Remark(r.file, []*roadmap.Step{step}, markerOf(step), id)...)
	}
}

// orphans returns the open tickets that have no step.
func (r *run) orphans() []*ticket.Ticket {
	marked := map[*ticket.Ticket]bool{}
	for _, m := range r.plan.Markers {
		marked[r.bundle.Ticket(m.ID)] = true
	}
	for _, u := range r.units {
		marked[u.old] = true
	}
	return slices.DeleteFunc(slices.Clone(r.bundle.Tickets), func(t *ticket.Ticket) bool {
		return marked[t] || t.Closed
	})
}

// makes reports whether this run is to see that a unit has a ticket.
func (r *run) makes(u *unit) bool { return u.isOpen() && slices.Contains(r.chosen, u.phase) }
