package materialize

import (
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/merge"
)

// Clash is a part of a ticket that both its step and a person have changed.
type Clash struct {
	// Field is a field's name, or a heading.
	Field  string `json:"field"`
	Step   string `json:"step"`
	Ticket string `json:"ticket"`
}

// update is the merge of a step's changes into its ticket.
type update struct {
	// fresh is the ticket that the step gives today.
	fresh []ticket.Part
	// take has the parts that the ticket is to have, and removals as parts with no text.
	take    []ticket.Part
	clashes []Clash
	status  string
	stamp   ticket.Stamp
	copies  []string
	// standing is the team's definition of done.
	standing []string
}

// follow merges each part of a ticket with that of its step.
func (r *run) follow(u *unit) (*update, error) {
	rendered, err := r.render(u)
	if err != nil {
		return nil, err
	}
	base := r.baseOf(u)
	e := doc.NewEditor(u.old.Source().Text)
	ticket.DropCopies(e, base.copies)
	own := ticket.Parts(e.Source())
	up := &update{
		fresh: rendered.parts(), copies: base.copies, standing: r.standing(u),
		stamp: ticket.Stamp{Step: r.digest(u), Base: map[string]string{}},
	}
	if up.stamp.Base[ticket.PhasePart] = r.bundle.PhaseBase(u.old, u.phase.ID); r.bundle.Torn(u.old) {
		up.clashes = append(up.clashes, Clash{"phase", u.phase.ID, r.bundle.PhaseOf(u.old).ID})
	}
	if filled := base.digests[ticket.ModelPart]; filled == ticket.ModelDigest(own) &&
		base.digests[ticket.DoPart] != ticket.Named(up.fresh, ticket.DoPart).Digest() {
		for _, name := range ticket.ModelParts {
			base.digests[name] = ticket.Named(own, name).Digest()
		}
	} else {
		up.stamp.Base[ticket.ModelPart] = filled
	}
	steps := slices.Clone(up.fresh)
	for _, name := range slices.Sorted(maps.Keys(base.digests)) {
		if name != ticket.PhasePart && name != ticket.ModelPart && ticket.Named(steps, name).Name == "" {
			steps = append(steps, ticket.Part{Name: name})
		}
	}
	for _, step := range steps {
		if _, again := up.stamp.Base[step.Name]; !again {
			up.merge(step, ticket.Named(own, step.Name), base)
		}
	}
	if len(up.clashes) > 0 {
		up.stamp.Step = ticket.Unsettled
	}
	up.status = statusAfter(u.old, rendered.work, up.take)
	return up, nil
}

func (up *update) merge(step, own ticket.Part, b base) {
	was, known := b.digests[step.Name]
	field := merge.Field{Ours: step.Digest(), Theirs: own.Digest()}
	// With no base, what only one side has is taken for new.
	if known || b.known || field.Ours == "" || field.Theirs == "" {
		field.Base = &merge.Base{Ours: was, Theirs: was}
	} else {
		was = ticket.Unsettled
	}
	up.stamp.Base[step.Name] = field.Ours
	outcome := field.Merge()
	if outcome == merge.Conflict {
		outcome, step = up.reconcile(step, own, was)
	}
	switch outcome {
	case merge.Ours:
		step.Text = keepTicks(own.Text, step.Text)
		up.take = append(up.take, step)
	case merge.Conflict:
		up.stamp.Base[step.Name] = was
		up.clashes = append(up.clashes, Clash{nameOf(step, own), step.Value(), own.Value()})
	case merge.Unchanged, merge.Agreed, merge.Theirs:
	}
}

// reconcile looks inside a part that both sides have changed, for changes that do not meet.
// It returns the part that the ticket is to take, if so.
func (up *update) reconcile(step, own ticket.Part, was string) (merge.Outcome, ticket.Part) {
	switch {
	case step.Name == ticket.TitlePart:
	case strings.HasPrefix(step.Name, "#"):
		if text, ok := amidNotes(own.Text, was, step.Text); ok && text == own.Text {
			return merge.Agreed, step
		} else if ok {
			step.Text = text
			return merge.Ours, step
		}
	case covers(own.Items(), step.Items(), was):
		return merge.Agreed, step
	case step.Name == "acceptance":
		if merged, ok := withStanding(own.Items(), step.Items(), up.standing, was); ok {
			step.Field = merged
			return merge.Ours, step
		}
	}
	return merge.Conflict, step
}

// nameOf returns what people call a part, which some of its versions may lack.
func nameOf(versions ...ticket.Part) string {
	for _, part := range versions {
		if part.Name == ticket.TitlePart {
			return "the heading"
		} else if part.Heading != "" {
			return strings.TrimLeft(part.Heading, "# ")
		}
	}
	return versions[0].Name
}

// statusAfter makes a draft ready once its step has given what it lacked, and a ready
// ticket a draft if its step has taken away what it needs.
func statusAfter(t *ticket.Ticket, step ticket.Work, taken []ticket.Part) string {
	work := t.Work
	for _, part := range taken {
		switch part.Name {
		case "model_tier":
			work.Tier = step.Tier
		case "acceptance":
			work.Acceptance = part.Items()
		case "boundaries.must_touch":
			work.Boundaries.Must = step.Boundaries.Must
		case "boundaries.may_touch":
			work.Boundaries.May = step.Boundaries.May
		case "boundaries.must_not_touch":
			work.Boundaries.MustNot = step.Boundaries.MustNot
		case "source_refs":
			work.Sources = step.Sources
		}
	}
	was, is := len(ticket.Blocking(t.Work.Gaps())) == 0, len(ticket.Blocking(work.Gaps())) == 0
	switch {
	case t.Status == ticket.Draft && is && !was:
		return ticket.Ready
	case t.Status == ticket.Ready && was && !is:
		return ticket.Draft
	}
	return ""
}

// apply edits the ticket.
func (up *update) apply(e *doc.Editor) {
	ticket.DropCopies(e, up.copies)
	fields := []doc.Field{{Path: []string{ticket.StampField}, Value: up.stamp.Quoted()}}
	// Another fix may have given it its box's status meanwhile.
	if up.status != "" && slices.Contains([]string{ticket.Draft, ticket.Ready}, e.Front().Get("status").Word()) {
		fields = append(fields, doc.Field{Path: []string{"status"}, Value: up.status})
	}
	for _, part := range up.take {
		switch keys := strings.Split(part.Name, "."); {
		case strings.HasPrefix(part.Name, "#"):
			up.putSection(e, part)
		case part.Field == nil:
			e.Delete(keys...)
		case len(keys) > 1:
			e.Set(part.Field, keys...)
		default:
			fields = append(fields, doc.Field{Path: keys, Value: part.Field})
		}
	}
	e.SetAll(fields...)
}

// realign returns the edit that makes a ticket follow its roadmap and its phase to their
// new names, or nil if it has. It serves closed tickets, and those that people wrote, too.
func realign(b *bundle.Bundle, t *ticket.Ticket, merging bool) func(*doc.Editor) {
	fields := b.Misplaced(t)
	if t.Unreadable() || (len(fields) == 0 && !merging) {
		return nil
	}
	phase := b.PhaseOf(t)
	at := b.StepPhase(t)
	if at != nil {
		phase = bundle.Phase{ID: at.ID, Title: at.Title}
	}
	if stamp := t.Stamp; !merging && stamp.Base != nil &&
		(at != nil || stamp.Base[ticket.PhasePart] == bundle.PhaseDigest(t.Phase)) {
		stamp.Base = maps.Clone(stamp.Base)
		stamp.Base[ticket.PhasePart] = b.PhaseBase(t, phase.ID)
		fields = append(fields, doc.Field{Path: []string{ticket.StampField}, Value: stamp.Quoted()})
	}
	return func(e *doc.Editor) {
		if origin := ticket.OriginIn(e.Source()); origin.Phase != "" && t.Stamp.Materialized() && b.Roadmap != nil &&
			(phase.Title != "" || at != nil) {
			e.Replace(doc.Edit{Span: origin.Span, Text: partOf(b.Roadmap, t.Path, phase)})
		}
		if len(fields) > 0 {
			e.SetAll(fields...)
		}
	}
}
