package tracker

import (
	"context"
	"iter"
	"math"
	"slices"
)

// Checkout is the history behind the files that are being exported.
type Checkout interface {
	Head() Head
	// Committed returns a ticket as HEAD has it, or nil.
	Committed(t *Ticket) (*Ticket, error)
	// Relate says how HEAD stands to a commit.
	Relate(commit string) (Relation, error)
	// Fork returns a ticket as it was where HEAD parted from a commit, or nil.
	Fork(t *Ticket, commit string) (*Ticket, error)
	// Versions gives what HEAD's commits made of a ticket, newest first, less
	// those that a commit has too, unless that is "". It may have had another path.
	Versions(t *Ticket, formerPath, after string) iter.Seq2[Version, error]
	// Complete tries to get the history that a shallow clone lacks, and reports
	// whether all of it is at hand.
	Complete(ctx context.Context) bool
}

// Head is the commit that is checked out.
type Head struct {
	Commit string
	Time   int64
	// Parents are known even to a shallow clone.
	Parents []string
	// Published means that it is the tip of the default branch, as far as this clone knows.
	Published bool
}

// Relation is how HEAD stands to another commit.
type Relation int

// The relations.
const (
	// Unknown means that the clone lacks the commit, or what joins the two.
	Unknown Relation = iota
	// Contains means that the commit is HEAD or an ancestor of it.
	Contains
	// Lacks means that the commit is later, or on another branch.
	Lacks
)

// Version is a ticket at a commit.
type Version struct {
	*Ticket
	Time int64
}

// age is how the file's value stands to the last one that was sent.
type age int

const (
	// newer was made by someone who had seen the last one.
	newer age = iota
	older
	// rival was made without knowledge of the last one.
	rival
)

const (
	// maxPast is how many earlier values a mark keeps.
	maxPast = 6
	// abbreviated is the length of a mark's commit.
	abbreviated = 12
)

// advance makes the file's value the last one sent, and notes where it came from.
func (p *Plan) advance(s *Step, c *change, f Field, got string) {
	old, known := c.record.mark(f)
	mark := old
	if sent := hash(c.want.Values[f]); !known || old.Sent != sent {
		head := p.bundle.Checkout.Head()
		_, pulled := s.pulled[f]
		mark = Mark{
			Sent: sent, Commit: head.Commit[:min(len(head.Commit), abbreviated)], Time: head.Time, Pulled: pulled,
			Past: slices.Clone(old.Past),
		}
		committed := p.hashOf(s, s.committed, f)
		if mark.Uncommitted = committed != sent; !mark.Uncommitted {
			committed = ""
		}
		for _, earlier := range []string{committed, old.Sent} {
			if earlier != "" {
				mark.Past = append(slices.DeleteFunc(mark.Past, func(h string) bool { return h == earlier }), earlier)
			}
		}
		mark.Past = mark.Past[max(0, len(mark.Past)-maxPast):]
	}
	mark.Got = got
	c.record.Fields[f] = mark
}

// hashOf returns what a version of a step's ticket would send for a field, or "" for no version.
func (p *Plan) hashOf(s *Step, t *Ticket, f Field) string {
	if t == nil {
		return ""
	}
	return hash(p.view(s, t).want.Values[f])
}

// date finds the age of each field that differs from what was last sent.
func (p *Plan) date(ctx context.Context, s *Step) error {
	if s.issue == nil || s.issue.Record == nil || slices.Contains(p.options.OverwriteTickets, s.ID) {
		return nil
	}
	for f, value := range p.view(s, s.ticket).want.Values {
		mark, known := s.issue.Record.mark(f)
		_, recorded := s.issue.Record.Fields[f]
		if !known || mark.Sent == hash(value) || (f == Assignee && !recorded) || (p.options.CloseOnly && f != State) {
			continue
		} else if (f == Parent || f == Phase) && mark.Commit == "" {
			continue // an issue's id and a phase's number change while the ticket's file does not
		}
		d := dating{
			Checkout: p.bundle.Checkout, step: s, mark: mark, value: hash(value),
			hashOf:    func(t *Ticket) string { return p.hashOf(s, t, f) },
			reopening: f == State && Closed(s.issue.Values[State]) && !Closed(value),
		}
		var err error
		if s.ages[f], err = d.age(ctx); err != nil {
			return err
		}
	}
	return nil
}

// dating is the question of one field's age.
type dating struct {
	Checkout
	step      *Step
	mark      Mark
	value     string
	hashOf    func(*Ticket) string
	reopening bool
}

// goesBack reports whether sending the value would undo something, which takes proof.
func (d dating) goesBack() bool { return d.reopening || slices.Contains(d.mark.Past, d.value) }

// harmless reports whether sending the value without having seen the last one
// loses nothing but an export. A pulled value is a person's edit.
func (d dating) harmless() bool { return !d.goesBack() && !d.mark.Pulled }

// sentBefore reports whether the last value is a return to an earlier one, so
// that to have seen it is not to have seen its last sending.
func (d dating) sentBefore() bool { return slices.Contains(d.mark.Past, d.mark.Sent) }

func (d dating) committed() bool { return d.hashOf(d.step.committed) == d.value }

// caughtUp reports whether the manifest shows that the file had the last value.
// That is no proof after a pull, whose edit to the ticket may have been thrown away.
func (d dating) caughtUp() bool {
	return d.step.ticket.Cached.Seen == d.step.issue.Record.revision() && (!d.mark.Pulled || !d.goesBack())
}

func (d dating) age(ctx context.Context) (age, error) {
	if d.mark.Commit == "" {
		return d.undated(ctx)
	}
	if !d.mark.Uncommitted && slices.ContainsFunc(d.Head().Parents, func(parent string) bool {
		return parent[:abbreviated] == d.mark.Commit
	}) {
		return newer, nil
	}
	relation, err := d.Relate(d.mark.Commit)
	complete := true
	if relation == Unknown && err == nil {
		if d.caughtUp() {
			return newer, nil
		}
		complete = d.Complete(ctx)
		relation, err = d.Relate(d.mark.Commit)
	}
	switch {
	case err != nil:
		return older, err
	case relation == Contains && (!d.mark.Uncommitted || d.harmless() || d.caughtUp()):
		return newer, nil
	case relation != Unknown:
		return d.byAncestry(relation)
	case complete:
		return d.byTime()
	}
	return d.blind(), nil
}

// byAncestry is for a clone that has the commit of the last export. A squash or a
// rebase brings that commit's value without the commit.
func (d dating) byAncestry(relation Relation) (age, error) {
	for v, err := range d.Versions(d.step.ticket, d.step.issue.Record.Path, d.mark.Commit) {
		if err != nil || d.hashOf(v.Ticket) == d.mark.Sent {
			return newer, err
		}
	}
	if relation == Contains {
		return d.unaware(), nil
	}
	fork, err := d.Fork(d.step.ticket, d.mark.Commit)
	switch base := d.hashOf(fork); {
	case err != nil, base == d.value:
		return older, err
	case d.caughtUp(), base == d.mark.Sent && !d.sentBefore():
		return newer, nil
	}
	return d.unaware(), nil
}

// byTime is for a whole clone that lacks the commit of the last export.
func (d dating) byTime() (age, error) {
	since, current := int64(math.MaxInt64), d.committed()
	for v, err := range d.Versions(d.step.ticket, d.step.issue.Record.Path, "") {
		if err != nil {
			return older, err
		}
		value := d.hashOf(v.Ticket)
		if current = current && value == d.value; current {
			since = v.Time
		} else if value == d.mark.Sent && since >= d.mark.Time && (!d.sentBefore() || v.Time > d.mark.Time) {
			return newer, nil
		} else if since <= d.mark.Time && v.Time < d.mark.Time {
			break
		}
	}
	if since <= d.mark.Time {
		return older, nil
	}
	return d.unaware(), nil
}

// unaware is the age of an edit made beside the last export. Between exports, the default branch has the last word.
func (d dating) unaware() age {
	if d.goesBack() {
		return older
	} else if d.harmless() && d.Head().Published && d.committed() {
		return newer
	}
	return rival
}

// blind is for a shallow clone that cannot get its history.
func (d dating) blind() age {
	head := d.Head()
	if head.Published && head.Time > d.mark.Time && !d.mark.Uncommitted ||
		d.harmless() && (head.Time >= d.mark.Time || !d.committed()) {
		return newer
	} else if d.mark.Pulled {
		return d.unaware()
	}
	return older
}

// undated is for a mark that names no commit. The value is newer if this
// checkout once had the last one: in a commit, or in a file that it exported.
func (d dating) undated(ctx context.Context) (age, error) {
	t := d.step.ticket
	if d.hashOf(d.step.committed) == d.mark.Sent {
		return newer, nil
	}
	complete := d.Complete(ctx)
	exportedUncommitted := t.Cached.Digest != "" && !t.Synced()
	for v, err := range d.Versions(t, d.step.issue.Record.Path, "") {
		if err != nil || d.hashOf(v.Ticket) == d.mark.Sent {
			return newer, err
		}
		exportedUncommitted = exportedUncommitted && v.digest() != t.Cached.Digest
	}
	switch {
	case exportedUncommitted, !complete && !t.Synced() && !d.reopening:
		return newer, nil
	case d.committed() || d.reopening:
		return older, nil
	}
	return rival, nil
}
