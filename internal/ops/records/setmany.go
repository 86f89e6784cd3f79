package records

import (
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// Selection is some tickets of a bundle. Each list that is not empty narrows it.
type Selection struct {
	Bundle string
	// Phases are ids or titles. With no Statuses, it has the open tickets.
	Phases, Statuses []string
	// Lacks are bundle.Needs: a ticket must lack these, and no others.
	Lacks []string
}

// SetResult is the tickets that took an edit, and those that could not.
type SetResult struct {
	draft.Edited
	Refused []Refusal `json:"refused"`
}

// SetMany edits the fields of some tickets in one write. A ticket that the edit would give
// an error is left as it is.
func SetMany(w *workspace.Workspace, which Selection, args []string) (*SetResult, error) {
	assignments, err := parseAssignments(args)
	if err != nil {
		return nil, err
	}
	if sets(assignments, "id") {
		return nil, fault.New(fault.Usage, `tickets cannot share an id; change one with "holdfast renumber"`)
	}
	result := new(SetResult)
	return result, w.InTurn(func() error {
		b, records, err := which.find(w)
		if err != nil {
			return err
		}
		var d *draft.Draft
		for refused := []Refusal{{}}; len(refused) > 0; {
			if d, refused, err = draftAssignments(w, records, assignments); err != nil {
				return err
			}
			result.Refused = append(result.Refused, refused...)
			records = slices.DeleteFunc(records, func(r *record.Record) bool {
				return slices.ContainsFunc(refused, func(other Refusal) bool { return other.Path == r.Path })
			})
		}
		result.Edited, err = d.Commit(b.Dir)
		for _, r := range records {
			result.Records = append(result.Records, record.SummarizeFile(d.Tree, d.Tree.File(r.Path)))
		}
		return err
	})
}

func (s Selection) find(w *workspace.Workspace) (*bundle.Bundle, []*record.Record, error) {
	b, err := tickets.BundleNamed(w, s.Bundle)
	if err != nil {
		return nil, nil, err
	}
	inPhase, err := s.phaseFilter(b)
	if err != nil {
		return nil, nil, err
	}
	hasStatus, err := s.statusFilter(b)
	if err != nil {
		return nil, nil, err
	}
	for _, need := range s.Lacks {
		if !slices.Contains(bundle.Needs, need) {
			return nil, nil, fault.New(fault.Usage, "--lacks has %q; use %s", need, phrase.Or(bundle.Needs))
		}
	}
	var records []*record.Record
	for _, t := range b.Tickets {
		if inPhase(t) && hasStatus(t) && (len(s.Lacks) == 0 || bundle.Lacking(t) == bundle.JoinNeeds(s.Lacks)) {
			records = append(records, t.Record)
		}
	}
	return b, records, nil
}

func (s Selection) phaseFilter(b *bundle.Bundle) (func(*ticket.Ticket) bool, error) {
	var ranks []int
	for _, name := range s.Phases {
		name = strings.TrimSpace(name)
		rank := slices.IndexFunc(b.Phases, func(p bundle.Phase) bool {
			return strings.EqualFold(p.ID, name) || strings.EqualFold("phase "+p.ID, name)
		})
		if rank < 0 {
			rank = slices.IndexFunc(b.Phases, func(p bundle.Phase) bool { return strings.EqualFold(p.Title, name) })
		}
		if rank < 0 {
			var ids []string
			for _, p := range b.Phases {
				ids = append(ids, p.ID)
			}
			return nil, fault.New(fault.Usage, "%s has no tickets in a phase %q; use %s", b.Name, name, phrase.Or(ids))
		}
		ranks = append(ranks, rank)
	}
	return func(t *ticket.Ticket) bool { return len(ranks) == 0 || slices.Contains(ranks, b.Rank(t)) }, nil
}

func (s Selection) statusFilter(b *bundle.Bundle) (func(*ticket.Ticket) bool, error) {
	known := ticket.Kind.Schema.Allowed("status")
	var columns, wanted []string
	if b.Board != nil {
		columns = b.Board.Columns()
	}
	for _, given := range s.Statuses {
		status := ticket.StatusIn(record.StatusWord(given))
		if slices.ContainsFunc(columns, func(c string) bool { return strings.EqualFold(c, given) }) {
			continue
		} else if !slices.Contains(known, status) {
			return nil, fault.New(fault.Usage, "--status is %q; use %s", given,
				phrase.Or(slices.Concat(known, columns)))
		}
		wanted = append(wanted, status)
	}
	return func(t *ticket.Ticket) bool {
		return slices.Contains(wanted, t.Status) || slices.ContainsFunc(s.Statuses, t.InColumn) ||
			(len(s.Statuses) == 0 && !t.Closed)
	}, nil
}
