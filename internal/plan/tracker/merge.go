package tracker

import (
	"fmt"
	"maps"
	"slices"

	"holdfast/internal/plan/merge"
)

// change is the three-way merge of one ticket, its issue and the issue's record.
type change struct {
	want Want
	// footer follows the body.
	footer string
	// record is the issue's, updated for all that needs no write.
	record Record

	set, kept, behind, conflicts []Field
	addLabels, removeLabels      []string
	// block has the keys of the tickets to link as blockers.
	block []string
	// withheld means that --create-only stopped an update.
	withheld bool
	// waiting means that a parent or blocker has yet to be created.
	waiting bool
	notes   []string
}

func (c *change) updates() bool { return len(c.set)+len(c.addLabels)+len(c.removeLabels) > 0 }

// stored returns a description as it will read back, as far as that is known.
func (c *change) stored(markdown string) string {
	if c.want.Stored == nil {
		return markdown
	}
	return c.want.Stored(markdown)
}

// view starts a change from one version of a step's ticket. Its want.Values are
// what a Mark's Sent is the hash of.
func (p *Plan) view(s *Step, t *Ticket) *change {
	c := &change{want: p.board.Want(t, s.issue)}
	c.notes, c.footer = c.want.Notes, footer(t, c.want.InFooter)
	values := c.want.Values
	values[Body], values[Assignee] = t.content()+c.footer, t.Owner
	values[Labels], values[Blockers] = setValue(c.want.Labels), setValue(t.BlockedBy)
	if slices.Contains(c.want.Unlinked, string(Parent)) {
		return c
	}
	if id, linkable := p.link(c, t.Parent); linkable || t.Parent == "" {
		values[Parent] = id
	}
	return c
}

// text is the description to send.
func (p *Plan) text(s *Step, c *change) string { return s.ticket.Render(p.uploads) + c.footer }

// outgoing is the value to send for any field but the body.
func (s *Step) outgoing(c *change, f Field) string {
	if f == Assignee && len(s.members) == 1 {
		return s.members[0]
	}
	return c.want.Values[f]
}

// merge works out what a step's issue needs, from what is known so far.
func (p *Plan) merge(s *Step) *change {
	c := p.view(s, s.ticket)
	c.record = s.record(p.bundle)
	if p.options.CloseOnly {
		if c.notes, c.waiting = nil, false; Closed(c.want.Values[State]) && !Closed(s.issue.Values[State]) &&
			!s.refused[State] {
			p.mergeField(c, s, State)
			c.conflicts = nil
		}
		return c
	}
	for _, f := range fields {
		if _, held := c.want.Values[f]; held && !s.refused[f] {
			p.mergeField(c, s, f)
		}
	}
	if p.options.CreateOnly && s.Action != Create && len(c.set) > 0 {
		c.set, c.withheld = nil, true
	}
	p.mergeLabels(c, s)
	p.mergeBlockers(c, s)
	if len(c.behind) > 0 {
		c.notes = append(c.notes, fmt.Sprintf("this checkout is older than what the issue last got; "+
			"bring it up to date, or give --overwrite-ticket %s to send it all the same", s.ID))
	}
	return c
}

// link returns the issue ID of another ticket, if it has or will have an issue
// that can be linked to. One still to be created gets a stand-in.
func (p *Plan) link(c *change, key string) (id string, linkable bool) {
	switch other := p.byKey[key]; {
	case other == nil:
		return "", false
	case other.issue != nil:
		return other.issue.ID, other.issue.Standing == Live
	case other.Action == Create:
		c.waiting = true
		return key, !p.applying
	}
	return "", false
}

func (p *Plan) mergeField(c *change, s *Step, f Field) {
	mark, known := c.record.mark(f)
	changed := !known || mark.Sent != hash(c.want.Values[f])
	switch got, pulled := s.pulled[f]; {
	case pulled:
		p.advance(s, c, f, got)
	case s.ages[f] == older:
		c.behind = append(c.behind, f)
	case f == Assignee && changed && s.ticket.Owner != "" && len(s.members) != 1:
		c.notes = append(c.notes, fmt.Sprintf("the owner %q names %d members, not one, so the assignee is left alone",
			s.ticket.Owner, len(s.members)))
		p.advance(s, c, f, mark.Got)
	case s.issue != nil:
		p.compare(c, s, f)
	case changed:
		c.set = append(c.set, f)
	}
}

// compare merges a field of an issue that exists.
func (p *Plan) compare(c *change, s *Step, f Field) {
	want, have := s.outgoing(c, f), s.issue.Values[f]
	mark, known := c.record.mark(f)
	field := merge.Field{Ours: hash(c.want.Values[f]), Theirs: hashStored(f, have), Alike: have == want && f != Body}
	if known {
		field.Base = &merge.Base{Ours: mark.Sent, Theirs: mark.Got}
	}
	_, recorded := c.record.Fields[f]
	switch outcome := field.Merge(); {
	case known && mark.Sent == field.Ours:
		// The assignee of a ticket with no owner is no business of the file's.
		if outcome == merge.Theirs && (f != Assignee || s.ticket.Owner != "") {
			c.kept = append(c.kept, f)
		}
	case field.Alike:
		p.advance(s, c, f, field.Theirs)
	case known && mark.Got == field.Theirs && s.ages[f] == newer, !known && (have == "" || s.issue.Untouched):
		c.set = append(c.set, f)
	case f == Body && s.ages[f] == newer && sameWords(have, c.stored(p.text(s, c))):
		// Sending it again settles whatever the comparison passes over.
		c.set = append(c.set, f)
	case f == State && stage(want) > stage(have) && !mark.wasClosed():
		c.set = append(c.set, f)
	case slices.Contains(p.options.OverwriteTickets, s.ID):
		c.set = append(c.set, f)
	case f == State && !Closed(want) && !known,
		f == State && stage(want) < stage(have) && s.ticket.Status != Deferred && (!mark.wasClosed() || !Closed(have)),
		f == Assignee && !recorded:
		// The issue is further on, or was someone's first. It stays a person's edit, which can be pulled.
		c.kept = append(c.kept, f)
		p.advance(s, c, f, hash(want))
	case p.options.Overwrite:
		c.set = append(c.set, f)
	case p.options.CreateOnly:
		c.withheld = true
	default:
		c.conflicts = append(c.conflicts, f)
	}
}

// stage orders State values by how far the work has come.
func stage(state string) int {
	if Closed(state) {
		return 2
	} else if state == InProgress {
		return 1
	}
	return 0
}

func (m Mark) wasClosed() bool { return m.Sent == hash(Done) || m.Sent == hash(Cancelled) }

// mergeLabels adds and removes only what the file did, so labels never conflict.
func (p *Plan) mergeLabels(c *change, s *Step) {
	if s.ages[Labels] == older {
		c.behind = append(c.behind, Labels)
		return
	}
	var have, add, remove []string
	if s.issue != nil {
		have = s.issue.Labels
	}
	for _, label := range c.want.Labels {
		if !HasLabel(c.record.Labels, label) && !HasLabel(have, label) {
			add = append(add, label)
		}
	}
	for _, label := range c.record.Labels {
		if !HasLabel(c.want.Labels, label) && HasLabel(have, label) {
			remove = append(remove, label)
		}
	}
	if p.options.CreateOnly && s.Action != Create && len(add)+len(remove) > 0 {
		c.withheld = true
		return
	}
	if s.ages[Labels] == rival { // it has not seen the other side's labels, so it cannot have taken them off
		c.addLabels = add
		return
	}
	if mark, _ := c.record.mark(Labels); mark.Sent != hash(c.want.Values[Labels]) {
		p.advance(s, c, Labels, "")
	}
	c.addLabels, c.removeLabels, c.record.Labels = add, remove, slices.Sorted(slices.Values(c.want.Labels))
}

func (p *Plan) mergeBlockers(c *change, s *Step) {
	if s.ages[Blockers] != newer {
		c.behind = append(c.behind, Blockers)
		return
	}
	for _, key := range s.ticket.BlockedBy {
		if slices.Contains(c.want.Unlinked, key) || slices.Contains(c.block, key) {
			continue
		} else if id, linkable := p.link(c, key); linkable && c.record.Blockers[key] != id {
			c.block = append(c.block, key)
		}
	}
	linked := len(c.record.Blockers)
	for _, key := range slices.Sorted(maps.Keys(c.record.Blockers)) {
		if !slices.Contains(s.ticket.BlockedBy, key) {
			delete(c.record.Blockers, key)
			c.notes = append(c.notes, fmt.Sprintf(
				"%s no longer blocks it; holdfast deletes nothing, so remove that relation by hand",
				p.bundle.Label(key)))
		}
	}
	if _, known := c.record.mark(Blockers); known || len(c.block) > 0 || len(c.record.Blockers) < linked {
		p.advance(s, c, Blockers, "")
	}
}
