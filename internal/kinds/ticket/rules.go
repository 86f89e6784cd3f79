package ticket

import (
	"slices"
	"strings"

	"holdfast/internal/base/digraph"
	"holdfast/internal/base/doc"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

var (
	buildable = &check.Rule{
		ID: "ticket/buildable", Severity: check.Error,
		Summary: "a ready ticket that a model of its tier could not build from",
		Doc: `Every tier needs acceptance, with no placeholder such as TBD. Lite and medium need a concrete path. Lite also needs boundaries, and may name at most five files. What a tier is only advised to have is a warning: a path for high, boundaries for medium, and for lite a command in its acceptance. Add what is missing with "holdfast set", raise model_tier, or make the ticket a draft.

In any open ticket, a listed asset that is missing is an error. One over 500 KB, or a file in the ticket's assets folder that it neither lists nor links, is a warning.`,
	}
	superseded = &check.Rule{
		ID: "pin/superseded", Severity: check.Error,
		Summary: "an open ticket that rests on an ADR that has been replaced",
		Doc: `Finds an adr_refs entry whose ADR is superseded in full. Rework the ticket for the newer decision, ` +
			`pin that, and remove the old entry. An ADR that is superseded only in part still holds.`,
	}

	// Cycle is also reported for phases, which only a bundle knows.
	Cycle = &check.Rule{
		ID: "ticket/cycle", Severity: check.Error,
		Summary: "tickets that wait for each other",
		Doc: `Finds a loop in blocked_by or in parent, and prints it. Remove one of its edges. ` +
			`A ticket that is blocked by one of a later phase can never start either, while phases are in order; ` +
			`that is a warning.`,
	}
	// Unknown is also reported for roadmaps and markers.
	Unknown = &check.Rule{
		ID: "ref/unknown", Severity: check.Error,
		Summary: "a reference to a ticket or roadmap that does not exist",
		Doc: `blocked_by and parent name tickets of the same bundle, roadmap names a roadmap, and a <!-- ticket: ` +
			`T-NNN --> marker names a ticket made from its roadmap. The other way round, an open ticket that no step ` +
			`marks is a warning: its step may have been removed. In a closed record all are warnings.`,
	}
)

// Analyzer judges each ticket, and the tickets of each bundle together.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{buildable, superseded, Cycle, Unknown, check.IDDuplicate, check.FrontmatterSchema},
	Kind:  KindName,
	File: func(p *check.Pass, f *record.File) {
		if f.Unreadable() {
			return
		}
		t := Of(f.Record())
		if t.Board != nil {
			checkTask(p, t)
			return
		}
		for _, m := range t.mentions() {
			// A parent may also be an epic in a tracker.
			if t.folder.Ticket(m.id) == nil && (m.field != "parent" || idIn(m.id) != "") {
				p.Reportf(Unknown, t.Path, m.at, m.field+" "+m.id, "%s names %s, which is no ticket of this bundle; "+
					"correct the id, or remove it", m.field, m.id).ClosedOrArchived = t.Closed
			}
		}
		if !t.Closed {
			checkKeys(p, t)
			checkFloor(p, t)
			checkAssets(p, t)
			checkDecisions(p, t)
		}
	},
	Tree: func(p *check.Pass) {
		p.ReportDuplicates(p.Tree.Records(KindName), func(r *record.Record) string {
			if IsTask(r) && record.IsArchived(r.Path) {
				return r.Path // its number is free again
			}
			return r.Dir() + "/" + record.FoldID(r.ID)
		})
		for _, folder := range Folders(p.Tree) {
			checkSharedKeys(p, folder)
			checkLoops(p, folder, "blocked_by", func(t *Ticket) []*Ticket { return t.Blockers })
			checkLoops(p, folder, "parent", func(t *Ticket) []*Ticket {
				if t.Parent == nil {
					return nil
				}
				return []*Ticket{t.Parent}
			})
		}
	},
}

// checkSharedKeys leaves tickets that share an id too to the finding about that.
func checkSharedKeys(p *check.Pass, folder *Folder) {
	first := map[string]*Ticket{}
	for _, t := range folder.Tickets {
		if other := first[t.Key()]; other == nil {
			first[t.Key()] = t
		} else if record.FoldID(other.ID) != record.FoldID(t.ID) {
			p.Reportf(check.IDDuplicate, t.Path, t.Where(KeyField), "uid "+t.Key(),
				"%s has the uid of %s, and would share its issue; if it is a copy, delete its uid and %s lines, "+
					"and if both are for one step, delete the one that no marker names", t.ID, other.ID, StampField)
		}
	}
}

func checkFloor(p *check.Pass, t *Ticket) {
	if t.Status != Ready {
		return
	}
	for _, gap := range t.Gaps() {
		field := t.Front().Get(strings.Split(gap.Field, ".")...)
		if field == nil {
			field = t.Front().Get("status")
		}
		// Advice that hardens into a need, with a lower tier, is a new finding.
		finding := p.Reportf(buildable, t.Path, field.Where(), gap.Lacks, "%s", gap.Message)
		if gap.Advice {
			finding.Severity, finding.Subject = check.Warning, "advised: "+gap.Lacks
		}
	}
}

// Replaced reports whether a pin is on a decision that is superseded in full, and by what.
func Replaced(tree *record.Tree, p pin.Pin) (by []string, replaced bool) {
	if !p.IsDecision() {
		return nil, false
	}
	resolved, _ := tree.Resolve(p.Path)
	r := tree.Record(resolved)
	if r == nil || !r.Superseded {
		return nil, false
	}
	if r.Kind.Refers != nil {
		for _, ref := range r.Kind.Refers(r) {
			if ref.How == "superseded_by" {
				by = append(by, ref.To.Path)
			}
		}
	}
	return by, true
}

func checkDecisions(p *check.Pass, t *Ticket) {
	for _, adr := range pin.Of(t.File) {
		if by, replaced := Replaced(p.Tree, adr); replaced {
			what := "is superseded"
			if len(by) > 0 {
				what += " by " + strings.Join(by, " and ")
			}
			p.Reportf(superseded, t.Path, adr.At, adr.Path,
				"%s %s; rework the ticket for the newer decision, and pin that instead", adr.Path, what)
		}
	}
}

// checkLoops reports each loop once, on its first ticket.
func checkLoops(p *check.Pass, folder *Folder, field string, next func(*Ticket) []*Ticket) {
	loops, reported := digraph.Loops(folder.Tickets, next), map[int]bool{}
	for _, t := range folder.Tickets {
		loop := loops[t]
		if loop == 0 || reported[loop] {
			continue
		}
		reported[loop] = true
		walk := digraph.Path(t, t, func(n *Ticket) []*Ticket {
			return slices.DeleteFunc(slices.Clone(next(n)), func(m *Ticket) bool { return loops[m] != loop })
		})
		ids := make([]string, len(walk))
		for i, n := range walk {
			ids[i] = n.ID
		}
		subject := field + " " + Digest(strings.Join(ids, " "))
		if n := len(ids); n > maxPrinted {
			ids = slices.Concat(ids[:maxPrinted/2], []string{"…"}, ids[n-maxPrinted/2:])
		}
		finding := p.Reportf(Cycle, t.Path, t.Where(field), subject, "%s makes a cycle: %s; remove one of these edges",
			field, strings.Join(ids, " → "))
		finding.ClosedOrArchived = !slices.ContainsFunc(walk, func(n *Ticket) bool { return !n.Closed })
	}
}

// maxPrinted keeps a cycle on one readable line.
const maxPrinted = 24

// Where returns the place of a field.
func (t *Ticket) Where(field string) doc.Pos { return t.Front().Get(field).Where() }
