package queue

import (
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
)

// How many identical unresolved verdicts call for each action.
const (
	auditAt      = 3
	quarantineAt = 5
)

// The codes of the refusals.
const (
	AuditRequired fault.Code = "audit_required"
	AuditRefused  fault.Code = "audit_refused"
)

// round returns the receipts since the item was last closed or quarantined.
func (rs Receipts) round() Receipts {
	for i, r := range slices.Backward(rs) {
		if r.EndsWork() {
			return rs[i+1:]
		}
	}
	return rs
}

// Like returns the receipts with a verdict, in the round that the last receipt
// is a part of.
func (rs Receipts) Like(verdict string) Receipts {
	if len(rs) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(rs[:len(rs)-1].round(), rs[len(rs)-1:]), func(r Receipt) bool {
		return r.Event != Judged || r.Verdict != verdict
	})
}

// AuditDue returns a verdict that waits for an audit, or "".
func (rs Receipts) AuditDue() string {
	if due := rs.unaudited(); len(due) > 0 {
		return due[0]
	}
	return ""
}

func (rs Receipts) unaudited() []string {
	var due []string
	round := rs.round()
	for i, r := range round {
		if r.Action == IndependentAudit || (r.Action == Oscillation && len(round[:i+1].Like(r.Verdict)) == auditAt) {
			due = append(due, r.Verdict)
		} else if r.Event == Audited {
			due = slices.DeleteFunc(due, func(verdict string) bool { return verdict == r.Verdict })
		}
	}
	return due
}

// Admit completes the receipt of what is to happen next to an item, or refuses it.
func (rs Receipts) Admit(id string, next Receipt) (Receipt, error) {
	switch {
	case next.Event == Audited:
		return rs.admitAudit(id, next)
	case next.Closes():
		next.Action = Close
		return next, nil
	case slices.Contains(rs.unaudited(), next.Verdict):
		return next, fault.Refuse(AuditRequired, `%s has had the verdict %q %d times; `+
			`someone other than %s must first run "holdfast queue audit %s --actor NAME --evidence TEXT"`,
			id, next.Verdict, auditAt, phrase.Or(rs.Like(next.Verdict).actors()), id)
	}
	var again bool
	next.Oscillating, again = rs.relapses(next)
	switch count := len(append(slices.Clip(rs), next).Like(next.Verdict)); {
	case count >= quarantineAt || again:
		next.Action = Quarantine
	case len(next.Oscillating) > 0:
		next.Action = Oscillation
	case count == auditAt:
		next.Action = IndependentAudit
	default:
		next.Action = Continue
	}
	return next, nil
}

func (rs Receipts) admitAudit(id string, next Receipt) (Receipt, error) {
	if next.Verdict = rs.AuditDue(); next.Verdict == "" {
		return next, fault.Refuse(AuditRefused,
			"no audit of %s is due; one is called for by its third identical verdict", id)
	}
	actors := rs.Like(next.Verdict).actors()
	if slices.ContainsFunc(actors, func(actor string) bool { return strings.EqualFold(actor, next.Actor) }) {
		return next, fault.Refuse(AuditRefused, "%s gave the verdict %q, so cannot audit it; ask someone other than %s",
			next.Actor, next.Verdict, phrase.Or(actors))
	}
	next.Action = Continue
	return next, nil
}

func (rs Receipts) actors() []string {
	var actors []string
	for _, r := range rs {
		actors = append(actors, r.Actor)
	}
	slices.Sort(actors)
	return slices.Compact(actors)
}
