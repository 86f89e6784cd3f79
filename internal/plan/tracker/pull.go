package tracker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// pull copies people's edits into the step's ticket, before it is merged.
func (p *Plan) pull(s *Step) {
	if s.issue == nil || p.options.CloseOnly {
		return
	}
	before, record := p.view(s, s.ticket), s.record(p.bundle)
	if p.pullClosed(s); !p.options.Pull {
		return
	}
	// edited reports whether only a person changed a field, or whether another pull took it and this file lacks it.
	edited := func(f Field) bool {
		mark, known := record.mark(f)
		value, held := before.want.Values[f]
		return held && known && (mark.Sent == hash(value) && mark.Got != hashStored(f, s.issue.Values[f]) ||
			s.ages[f] == older && mark.Pulled)
	}
	t, have := s.ticket, s.issue.Values
	if edited(Title) {
		take(s, Title, &t.Title, strings.Join(strings.Fields(have[Title]), " "))
	}
	state := before.want.Values[State]
	if have[State] != state && (edited(State) || stage(have[State]) > stage(state) && s.movedByPerson()) {
		s.takeStatus(statusOf(have[State], t))
	}
	if priority, err := strconv.Atoi(have[Priority]); edited(Priority) && (err == nil || have[Priority] == "") {
		take(s, Priority, &t.Priority, priority)
	}
	if edited(Estimate) && have[Estimate] != before.want.Values[Estimate] {
		take(s, Estimate, &t.Estimate, have[Estimate])
	}
	if edited(Body) {
		s.pullFooter(before, record.Fields[Body])
	}
	if edited(Assignee) && (s.issue.Owner != "" || have[Assignee] == "") {
		take(s, Assignee, &t.Owner, s.issue.Owner)
	}
	if mark, _ := record.mark(Labels); s.ages[Labels] == newer && s.issue.Record != nil {
		s.pullLabels(before.want, record.Labels)
	} else if mark.Pulled && s.ages[Labels] == older {
		s.pullLabels(before.want, before.want.Labels)
	} else if mark.Pulled {
		s.pullLabels(before.want, nil)
	}
}

// take gives a field of the ticket the issue's value.
func take[T comparable](s *Step, f Field, field *T, value T) {
	if *field != value && (s.ticket.Holds == nil || s.ticket.Holds(f, fmt.Sprint(value))) {
		*field = value
		s.took(f)
	}
}

func (s *Step) took(f Field) {
	s.pulled[f] = hashStored(f, s.issue.Values[f])
	if delete(s.ages, f); !slices.Contains(s.Pulled, f) {
		s.Pulled = append(s.Pulled, f)
	}
}

func (s *Step) takeStatus(status Status) {
	if status != s.ticket.Status {
		if take(s, State, &s.ticket.Status, status); s.ticket.Status == status {
			s.Pull = status
		}
	}
}

// pullClosed is the narrow pull, of an issue that a person closed. A tracker may have archived it since.
func (p *Plan) pullClosed(s *Step) {
	if (p.options.Pull || p.options.PullStatus) && !p.options.CloseOnly && s.issue != nil &&
		Closed(s.issue.Values[State]) && !Closed(s.ticket.Status) && s.movedByPerson() {
		s.takeStatus(s.issue.Values[State])
	}
}

// movedByPerson reports whether the issue's state is a person's doing that the file has not seen.
func (s *Step) movedByPerson() bool {
	if s.issue.Record == nil {
		return true
	}
	mark := s.issue.Record.Fields[State]
	return mark.Got != hash(s.issue.Values[State]) || mark.Pulled && s.ages[State] == older
}

// statusOf returns the status that a State value gives a ticket. None is made
// ready that lacks what a builder needs.
func statusOf(state string, t *Ticket) Status {
	switch {
	case Closed(state), state == InProgress:
		return state
	case state == Backlog && t.Status != Draft:
		return Deferred
	case state != Ready && state != Open:
		return t.Status
	case t.Buildable:
		return Ready
	}
	return Draft
}

// pullLabels takes the labels that people put on, and drops those that they took off.
func (s *Step) pullLabels(want Want, sent []string) {
	t, have := s.ticket, s.issue.Labels
	labels := slices.DeleteFunc(slices.Clone(t.Labels), func(label string) bool {
		label = want.Spell(label)
		return HasLabel(want.Labels, label) && HasLabel(sent, label) && !HasLabel(have, label)
	})
	for _, label := range have {
		reserved := strings.EqualFold(label, Draft) || want.Reserved != nil && want.Reserved(label)
		if !reserved && !HasLabel(sent, label) && !HasLabel(t.LabelsAs(want.Spell), label) {
			labels = append(labels, label)
		}
	}
	if !slices.Equal(labels, t.Labels) {
		t.Labels = labels
		s.took(Labels)
	}
}

// footer says what a tracker has no field for.
func footer(t *Ticket, fields []Field) string {
	var text string
	if slices.Contains(fields, Priority) && t.PriorityName() != "" {
		text += "\n\nPriority: " + t.PriorityName()
	}
	if slices.Contains(fields, Estimate) && t.Estimate != "" {
		text += "\n\nEstimate: " + t.Estimate
	}
	return text
}

// splitFooter parts a description into its text and the values of its footer.
func splitFooter(description string, fields []Field) (text string, values Values) {
	for text, values = strings.TrimSpace(description), (Values{}); ; {
		start := strings.LastIndexByte(text, '\n') + 1
		name, value, found := strings.Cut(text[start:], ":")
		f := Field(strings.ToLower(name))
		if _, repeated := values[f]; !found || repeated || !slices.Contains(fields, f) {
			return text, values
		}
		text, values[f] = strings.TrimSuffix(strings.TrimSuffix(text[:start], "\n"), "\n"), strings.TrimSpace(value)
	}
}

// pullFooter takes the priority and the estimate from a description that a person edited.
func (s *Step) pullFooter(before *change, mark Mark) {
	t, have := s.ticket, s.issue.Values[Body]
	text, values := splitFooter(have, before.want.InFooter)
	// Only where the rest is as it was does a missing line mean that its value was taken away.
	alone := mark.Got == hashStored(Body, text+before.footer) || mark.Got == hashStored(Body, have)
	for _, f := range before.want.InFooter {
		value, given := values[f]
		priority := slices.Index(priorityNames, strings.ToLower(value)) + 1
		if f == Estimate && (given || alone) {
			take(s, f, &t.Estimate, value)
		} else if f == Priority && (priority > 0 || alone && !given) {
			take(s, f, &t.Priority, priority)
		}
	}
	if footer(t, before.want.InFooter) == before.footer {
		return
	}
	if delete(s.ages, Body); alone {
		mark.Got = hashStored(Body, have)
	}
	s.pulled[Body] = mark.Got
}
