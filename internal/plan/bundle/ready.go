package bundle

import (
	"fmt"
	"slices"

	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/pin"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// Reason is one thing that keeps a ticket from starting.
type Reason struct {
	// Code is draft, in-progress, deferred, invalid, blocked, phase, unbuildable or adr.
	Code    string `json:"code"`
	Message string `json:"message"`
}

// started is the code of the reason that someone is working on the ticket.
const started = ticket.InProgress

// Waits returns why each open ticket cannot start now. One that can has no entry.
func (b *Bundle) Waits() map[*ticket.Ticket][]Reason {
	// Only the first unfinished phase is named, which keeps this linear.
	first, unfinished := len(b.Phases), []string(nil)
	for _, t := range b.Tickets {
		holdsUp := t.Pending() && !slices.Contains(t.Labels, roadmap.OptionalTag)
		if rank := b.Rank(t); holdsUp && rank < first {
			first, unfinished = rank, []string{t.ID}
		} else if holdsUp && rank == first {
			unfinished = append(unfinished, t.ID)
		}
	}
	waits := map[*ticket.Ticket][]Reason{}
	for _, t := range b.Tickets {
		if t.Closed {
			continue
		}
		reasons := b.ownReasons(t)
		if b.InOrder() && b.Rank(t) > first && t.Status != ticket.InProgress {
			reasons = append(reasons,
				Reason{
					"phase", fmt.Sprintf("phase %s is not done (%s)", b.Phases[first].ID, phrase.Few(unfinished, 3)),
				})
		}
		if len(reasons) > 0 {
			waits[t] = reasons
		}
	}
	return waits
}

func (b *Bundle) ownReasons(t *ticket.Ticket) []Reason {
	var reasons []Reason
	add := func(code, format string, args ...any) {
		reasons = append(reasons, Reason{code, fmt.Sprintf(format, args...)})
	}
	switch {
	case t.Unreadable():
		return []Reason{{"invalid", `its frontmatter cannot be read; see "holdfast check"`}}
	case b.Ticket(t.ID) != t:
		add("invalid", "%s has the same id", b.Ticket(t.ID).Path)
	case t.Status == ticket.Deferred:
		return []Reason{{"deferred", "it is deferred"}}
	case t.Status == ticket.InProgress:
		return []Reason{{started, "it is in progress"}}
	case t.Status == ticket.Draft && t.Board != nil:
		add("draft", "it is a draft")
	case t.Status == ticket.Draft:
		if gaps := ticket.Blocking(t.Gaps()); len(gaps) > 0 {
			add("draft", "it is a draft, and lacks %s", ticket.Lacks(gaps))
		} else {
			add("draft", `it is a draft that lacks nothing; run "holdfast set %s status=ready"`, t.Name())
		}
	case t.Status != ticket.Ready:
		add("invalid", "its status is %q, not ready", t.Status)
	default:
		if gaps := ticket.Blocking(t.Gaps()); len(gaps) > 0 {
			add("unbuildable", "it lacks %s", ticket.Lacks(gaps))
		} else if t.Tier == "" {
			add("unbuildable", "it lacks a model_tier")
		}
	}
	if missing := t.MissingAssets(); len(missing) > 0 {
		add("unbuildable", "it lacks the asset %s", phrase.And(missing))
	}
	if ids := Blocking(t); len(ids) > 0 {
		add("blocked", "it is blocked by %s", phrase.Few(ids, 3))
	}
	for _, problem := range driftOf(t) {
		add("adr", "%s", problem)
	}
	return reasons
}

// Blocking returns the ids in a ticket's blocked_by that are not settled. A
// cancelled ticket will never be done, so it blocks nothing.
func Blocking(t *ticket.Ticket) []string {
	var ids []string
	for _, blocker := range slices.DeleteFunc(slices.Clone(t.Blockers),
		func(other *ticket.Ticket) bool { return other.Closed }) {
		ids = append(ids, blocker.ID)
	}
	for _, id := range t.UnknownBlockers() {
		ids = append(ids, id+" (which does not exist)")
	}
	return ids
}

// driftOf says which of a ticket's ADR pins no longer hold. One that is pending has
// nothing to drift from.
func driftOf(t *ticket.Ticket) []string {
	var problems []string
	for _, p := range pin.Of(t.File) {
		if !p.IsStrict(t.Tree()) {
			continue
		}
		state := pin.Judge(t.Tree(), p).State
		if _, replaced := ticket.Replaced(t.Tree(), p); replaced {
			problems = append(problems, p.Path+" is superseded")
		} else if state.Drifted() || state == pin.Malformed {
			problems = append(problems, "its pin on "+p.Target()+" no longer holds ("+string(state)+")")
		}
	}
	return problems
}
