package materialize

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

var staleRule = &check.Rule{
	ID: "ticket/stale", Severity: check.Warning,
	Summary: "a ticket that has not followed its step, or a step that has no ticket yet",
	Doc: `Finds an open ticket whose step has changed since the ticket last followed it, and any ticket whose phase or roadmap has been renamed. "holdfast check --fix" merges the change in, field by field, and keeps what people have edited. A field that has changed on both sides is reported with both values until they agree.

It also finds an open step with no ticket in a phase that has been materialized. "holdfast materialize" makes that ticket.`,
}

// Analyzer reports what materializing each bundle's roadmap again would change.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{staleRule},
	Tree: func(p *check.Pass) {
		for _, b := range bundle.All(p.Tree) {
			if judged(b) {
				checkBundle(p, b)
			}
		}
	},
}

func judged(b *bundle.Bundle) bool {
	return b.Roadmap != nil && !b.Archived() && b.Usable() == nil && !bundle.Conflicted(b.Roadmap)
}

// behind returns the units whose steps may have changed since their tickets followed them.
func behind(b *bundle.Bundle) (*run, []*unit) {
	if !b.Materialized() || !b.Open() || b.Roadmap.ClosedOrArchived() || !mayHaveChanged(b) {
		return nil, nil
	}
	r := survey(b)
	if r == nil {
		return nil, nil
	}
	return r, slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool { return !r.follows(u) || !r.changed(u) })
}

// Edits returns, by path, the edits that make some tickets follow their steps. Wanted is
// told whether a ticket says what its step does already, so that only its stamp changes.
func Edits(b *bundle.Bundle, wanted func(t *ticket.Ticket, inStep bool) bool) map[string]func(*doc.Editor) {
	edits := map[string]func(*doc.Editor){}
	if !judged(b) {
		return edits
	}
	r, units := behind(b)
	for _, u := range units {
		assets := len(r.Assets)
		if up, err := r.follow(u); err == nil && len(r.Assets) == assets && wanted(u.old, len(r.changes(u, up)) == 0) {
			edits[u.old.Path] = r.edit(u, up)
		}
	}
	return edits
}

func checkBundle(p *check.Pass, b *bundle.Bundle) {
	checkSteps(p, b)
	merged := map[*ticket.Ticket]bool{}
	r, units := behind(b)
	for _, u := range units {
		merged[u.old] = checkUnit(p, r, u)
	}
	for _, t := range b.Tickets {
		if edit := realign(b, t, false); edit != nil && !merged[t] {
			field := b.Misplaced(t)[0]
			p.Reportf(staleRule, t.Path, t.Where(field.Path[0]), field.Path[0], "its %s has become %v in %s",
				field.Path[0], field.Value, b.Roadmap.Path).Fix = &check.Fix{Then: edit}
		}
	}
	if field, stale := b.MisplacedOrder(); stale {
		p.Reportf(staleRule, b.ManifestPath(), b.Manifest.Get("phases").Where(), "phases",
			"%s has renumbered its phases, which makes these %v", b.Roadmap.Path, field.Value).
			Fix = &check.Fix{Then: func(e *doc.Editor) { e.SetAll(field) }}
	}
}

func saidAt(f *record.File) map[doc.Pos]wording {
	said := map[doc.Pos]wording{}
	for _, w := range wordings.Of(f) {
		said[w.At] = w
	}
	return said
}

// checkSteps reports the open steps that lack a ticket.
func checkSteps(p *check.Pass, b *bundle.Bundle) {
	if !b.Materialized() || b.Roadmap.ClosedOrArchived() {
		return
	}
	said := sync.OnceValue(func() map[doc.Pos]wording { return saidAt(b.Roadmap) })
	for _, phase := range roadmap.OutlineOf(b.Roadmap).Phases {
		begun := slices.ContainsFunc(phase.Steps, func(step *roadmap.Step) bool {
			t, _ := b.TicketOf(step, markerOf(step))
			return t != nil && t.Stamp.Materialized()
		})
		for _, step := range phase.Steps {
			if at := step.Box().At; begun && lacksTicket(step) && said()[at].Digest != "" {
				p.Reportf(staleRule, b.Roadmap.Path, at, "step "+ticket.PartDigest(b.Roadmap.Source().Line(at.Line)),
					`this step has no ticket, and others of its phase have; run "holdfast materialize %s"`,
					b.Roadmap.Path)
			}
		}
	}
}

// mayHaveChanged compares the digests of a bundle's steps, from what is cached alone.
func mayHaveChanged(b *bundle.Bundle) bool {
	said, steps := saidAt(b.Roadmap), map[*ticket.Ticket][]wording{}
	for _, step := range roadmap.OutlineOf(b.Roadmap).Steps() {
		if t, _ := b.TicketOf(step, markerOf(step)); t != nil && t.Stamp.Materialized() && t.Pending() {
			steps[t] = append(steps[t], said[step.Box().At])
		}
	}
	around := settingOf(b.Roadmap, companions(b.Roadmap))
	for t, own := range steps {
		if t.Stamp.Step != around.digest(own) {
			return true
		}
	}
	return false
}

func lacksTicket(step *roadmap.Step) bool {
	return step.Box().Mark.IsOpen() &&
		!slices.ContainsFunc(step.Boxes, func(box roadmap.Box) bool { return len(box.Tickets) > 0 })
}

// changes names what an update changes in a ticket, apart from its stamp.
func (r *run) changes(u *unit, up *update) []string {
	var names []string
	for _, part := range up.take {
		if part.Name != ticket.TitlePart {
			names = append(names, nameOf(part))
		}
	}
	for _, field := range r.bundle.Misplaced(u.old) {
		if field.Path[0] != ticket.PhaseKeyField {
			names = append(names, field.Path[0])
		}
	}
	if len(names) == 0 && u.old.Origin().Phase != "" && r.partOf(u,
		u.old.Path) != u.old.Source().Slice(u.old.Origin().Span) {
		names = append(names, "what it is part of")
	}
	return names
}

// checkUnit reports whether it has offered a fix.
func checkUnit(p *check.Pass, r *run, u *unit) bool {
	t, assets := u.old, len(r.Assets)
	up, err := r.follow(u)
	if err != nil {
		return false // materialize says why
	}
	for _, clash := range up.clashes {
		at := t.Front().Get(strings.Split(clash.Field, ".")...).Where()
		if h, found := t.Body().Section(clash.Field); found && at.Line == 1 {
			at.Line = h.Line
		}
		p.Reportf(staleRule, t.Path, at, "both "+clash.Field, "%s; make them agree", clash)
	}
	names := r.changes(u, up)
	if len(names) == 0 {
		return false
	}
	finding := p.Reportf(staleRule, t.Path, t.Where("id"), "step", "its step (%s:%d) has changed in %s", r.file.Path,
		u.steps[0].Box().At.Line, phrase.And(names))
	if len(r.Assets) > assets {
		finding.Message += fmt.Sprintf(`; run "holdfast materialize %s", which also copies its images`, r.file.Path)
		return true
	}
	finding.Fix = &check.Fix{Then: r.edit(u, up)}
	return true
}

// shownRunes keeps a clash on a line or two.
const shownRunes = 120

// String shows both values, from about where they differ.
func (c Clash) String() string {
	own, step := []rune(phrase.OneLine(c.Ticket)), []rune(phrase.OneLine(c.Step))
	same := 0
	for same < min(len(own), len(step)) && own[same] == step[same] {
		same++
	}
	show := func(text []rune) string {
		if from := same - shownRunes/4; from > 0 && max(len(own), len(step)) > shownRunes {
			text = append([]rune{'…'}, text[from:]...)
		}
		return phrase.Clip(string(text), shownRunes)
	}
	return fmt.Sprintf("%s has changed on both sides: the ticket has %q, and its step %q", c.Field,
		show(own), show(step))
}
