package tracker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options are the choices of one run.
type Options struct {
	ReadyOnly, CreateOnly, Overwrite bool
	// Pull brings people's edits into the files, and PullStatus only their closing an issue.
	Pull, PullStatus bool
	// CloseOnly closes the issues of finished tickets, and does nothing else.
	CloseOnly bool
	// Recreate has the ids of tickets whose issue, gone or in doubt, may be made again.
	Recreate []string
	// OverwriteTickets has the ids of those whose file wins, even where it is the older.
	OverwriteTickets []string
}

// Plan is what it takes to bring a tracker up to date with a bundle.
type Plan struct {
	// Steps are in the order of the bundle's tickets.
	Steps []*Step
	// Note says what Apply could not do for the bundle as a whole.
	Note string

	bundle   *Bundle
	board    Board
	options  Options
	byKey    map[string]*Step
	uploads  map[string]string
	applying bool
}

// NewPlan reads the tracker and changes nothing.
func NewPlan(ctx context.Context, tracker Tracker, b *Bundle, options Options) (*Plan, error) {
	board, err := tracker.Read(ctx, b)
	if err != nil {
		return nil, err
	}
	p := &Plan{bundle: b, board: board, options: options, byKey: map[string]*Step{}, uploads: map[string]string{}}
	for _, t := range b.Tickets {
		s := p.newStep(t)
		p.Steps, p.byKey[t.Key] = append(p.Steps, s), s
	}
	for _, s := range p.Steps {
		if s.Action == Skip || s.Action == Failed {
			continue
		}
		if err := p.prepare(ctx, s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.ID, err)
		}
		p.describe(s, p.merge(s))
	}
	return p, nil
}

// prepare finds out all that a step's merge needs from git and the tracker.
func (p *Plan) prepare(ctx context.Context, s *Step) (err error) {
	if s.committed, err = p.bundle.Checkout.Committed(s.ticket); err != nil {
		return err
	} else if err := p.date(ctx, s); err != nil {
		return err
	}
	p.pull(s)
	record := s.record(p.bundle)
	if mark, _ := record.mark(Assignee); s.ticket.Owner != "" && mark.Sent != hash(s.ticket.Owner) &&
		!slices.Contains(s.Pulled, Assignee) && !p.options.CloseOnly {
		s.members, err = p.board.Members(ctx, strings.TrimPrefix(s.ticket.Owner, "@"))
	}
	return err
}

// record returns a copy of the issue's record, or an empty one.
func (s *Step) record(b *Bundle) Record {
	if s.issue == nil {
		return (*Record)(nil).next(b, s.ticket)
	}
	return s.issue.Record.next(b, s.ticket)
}

// Admit reports what would stop every create, so that it is known before any write.
func (p *Plan) Admit(ctx context.Context) error {
	var creates []*Ticket
	for _, s := range p.Steps {
		if s.Action == Create {
			creates = append(creates, s.ticket)
		}
	}
	if len(creates) == 0 {
		return nil
	}
	return p.board.Admit(ctx, creates)
}

// URL is the page of the whole bundle, or "" if there is none yet.
func (p *Plan) URL() string { return p.board.URL() }

func (p *Plan) newStep(original *Ticket) *Step {
	t := *original
	s := &Step{
		ID: t.ID, Path: t.Path, Title: t.Title, Action: Unchanged, ticket: &t, issue: p.board.Issue(original),
		ages: map[Field]age{}, pulled: map[Field]string{}, refused: map[Field]bool{},
	}
	if s.issue != nil && s.issue.Record != nil {
		maps.Copy(p.uploads, s.issue.Record.Uploads)
	}
	if slices.Contains(p.options.Recreate, t.ID) && s.issue != nil {
		if s.issue.Standing == Gone || s.issue.Standing == InDoubt {
			s.issue = nil
		} else {
			s.Notes, s.Named = append(s.Notes, "it has an issue, so --recreate does nothing"), true
		}
	}
	if s.issue != nil {
		s.Identifier, s.URL = s.issue.Identifier, s.issue.URL
	}
	switch {
	case p.options.CloseOnly && (s.issue == nil || s.issue.Standing != Live):
		s.Action = Skip
	case p.options.ReadyOnly && t.Status == Draft:
		s.Action, s.Notes = Skip, append(s.Notes, "a draft")
	case s.issue == nil:
		s.Action = Create
	case s.issue.Standing != Live:
		s.setAside()
	}
	if s.Action == Skip {
		p.pullClosed(s)
	} else if refusal := p.board.Want(&t, s.issue).Refusal; refusal != nil && !p.options.CloseOnly {
		s.fail(refusal)
	}
	return s
}

// setAside skips a step whose issue cannot be written to.
func (s *Step) setAside() {
	note := s.issue.Reason
	if s.issue.Standing != Ambiguous {
		note += fmt.Sprintf("; --recreate %s makes a new one", s.ID)
	}
	s.Action, s.Notes, s.Stuck = Skip, append(s.Notes, note), s.issue.Standing != Gone
	// Trackers archive finished work by themselves.
	s.Differs = s.Stuck || !Closed(s.ticket.Status)
}

func (p *Plan) describe(s *Step, c *change) {
	s.Kept, s.Behind, s.Conflicts = c.kept, c.behind, nil
	for _, note := range c.notes {
		if !slices.Contains(s.Notes, note) {
			s.Notes = append(s.Notes, note)
		}
	}
	for _, f := range c.conflicts {
		s.Conflicts = append(s.Conflicts, p.clash(s, c, f))
	}
	if s.Action != Create {
		s.Fields = slices.Clone(c.set)
		if len(c.addLabels)+len(c.removeLabels) > 0 {
			s.Fields = append(s.Fields, Labels)
		}
		if len(c.block) > 0 {
			s.Fields = append(s.Fields, Blockers)
		}
	}
	switch {
	case len(c.conflicts) > 0:
		s.Action = Conflict
	case len(s.Fields) > 0:
		s.Action = Update
	case c.withheld:
		s.Action, s.Notes = Skip, append(s.Notes, withheld)
	}
	s.Differs = s.Action != Unchanged
}

const withheld = "changed, but --create-only was given"

func (p *Plan) clash(s *Step, c *change, f Field) Clash {
	clash := Clash{f, c.want.Values[f], s.issue.Values[f]}
	switch f {
	case Body:
		clash.File = p.text(s, c)
	case Assignee:
		clash.Tracker = cmp.Or(s.issue.Owner, clash.Tracker)
	case Phase:
		for _, m := range p.bundle.Milestones {
			if m.Key == c.want.Values[f] {
				clash.File = m.ID
			}
			if m.Key == s.issue.Values[f] {
				clash.Tracker = m.ID
			}
		}
	case Parent:
		clash.File = p.bundle.Label(s.ticket.Parent)
		for _, other := range p.Steps {
			if other.issue != nil && other.issue.ID != "" && other.issue.ID == clash.Tracker {
				clash.Tracker = other.ID
			}
		}
	}
	return clash
}

// Guess plans from the manifest's cache alone, for a dry run with no key.
func Guess(b *Bundle, options Options) []*Step {
	var steps []*Step
	for _, t := range b.Tickets {
		s := &Step{
			ID: t.ID, Path: t.Path, Title: t.Title, Identifier: t.Cached.Identifier, URL: t.Cached.URL, Differs: true,
		}
		switch {
		case options.ReadyOnly && t.Status == Draft:
			s.Action, s.Notes, s.Differs = Skip, []string{"a draft"}, false
		case options.CloseOnly && t.Cached.ID == "":
			s.Action, s.Differs = Skip, false
		case t.Cached.InDoubt && !slices.Contains(options.Recreate, t.ID):
			s.Action, s.Notes, s.Stuck = Skip, []string{"in doubt"}, true
		case t.Cached.ID == "":
			s.Action = Create
		case t.Synced():
			s.Action, s.Differs = Unchanged, false
		case options.CreateOnly:
			s.Action, s.Notes = Skip, []string{withheld}
		default:
			s.Action = Update
		}
		steps = append(steps, s)
	}
	return steps
}
