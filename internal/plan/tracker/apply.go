package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"holdfast/internal/base/fault"
)

// Save stores a ticket's entry in the cache. It is called only for one that
// has changed.
type Save func(t *Ticket, entry Cached) error

// Apply carries a plan out, and brings its steps up to date with what happened.
// It calls advance after each ticket. A refusal fails its ticket alone; after any
// other error, what was done stays done.
func (p *Plan) Apply(ctx context.Context, save Save, advance func(*Step) error) error {
	p.applying = true
	queue := p.bundle.inOrder()
	for i := 0; i < len(queue); i++ {
		s := p.byKey[queue[i].Key]
		waiting, err := p.apply(ctx, s, save)
		if err != nil {
			return fmt.Errorf("%s: %w", s.ID, err)
		}
		if waiting && i < len(p.Steps) {
			queue = append(queue, queue[i])
		} else if err := advance(s); err != nil {
			return err
		}
	}
	return p.followEpic(ctx)
}

// followEpic leaves a run with nothing to do as it was planned. A refusal costs only a note.
func (p *Plan) followEpic(ctx context.Context) error {
	board, hasEpic := p.board.(EpicBoard)
	if !hasEpic || !Differs(p.Steps) {
		return nil
	}
	err := board.FollowEpic(ctx, !slices.ContainsFunc(p.Steps, func(s *Step) bool { return !Closed(s.ticket.Status) }))
	if refusal(err) {
		p.Note = "the epic's status is left as it is: " + err.Error()
		return nil
	}
	return err
}

// refusal reports whether an error is about one request, and not the connection or the key.
func refusal(err error) bool {
	return err != nil && (fault.Of(err).Code == Rejected || fault.Of(err).Code == fault.NotFound)
}

// apply syncs one ticket and caches what is known of it, even after an error.
func (p *Plan) apply(ctx context.Context, s *Step, save Save) (waiting bool, err error) {
	entry := s.ticket.Cached
	// A step that failed only in part comes round again for its links.
	if s.Action != Skip && (s.Action != Failed || len(s.refused) > 0) {
		var c *change
		if c, err = p.sync(ctx, s, save); refusal(err) {
			s.fail(err)
			err = nil
		} else if err == nil && c != nil {
			current := !slices.ContainsFunc(slices.Collect(maps.Values(s.ages)), func(a age) bool { return a != newer })
			if waiting = c.waiting; current {
				entry.Seen = c.record.revision()
			}
			if current && !waiting && !c.withheld && len(c.conflicts) == 0 && s.Action != Failed {
				entry.Digest = s.ticket.digest()
			}
		}
	}
	if s.issue != nil && s.issue.Identifier != "" && (!p.options.CloseOnly || s.Action != Skip) {
		s.Identifier, s.URL = s.issue.Identifier, s.issue.URL
		entry.ID, entry.Identifier, entry.URL, entry.InDoubt = s.issue.ID, s.Identifier, s.URL, false
		entry.Keyed = s.ticket.Key != s.ticket.ID
		err = cmp.Or(err, s.cache(save, entry))
	}
	return waiting, err
}

func (s *Step) cache(save Save, entry Cached) error {
	if entry == s.ticket.Cached {
		return nil
	}
	s.ticket.Cached = entry
	return save(s.ticket, entry)
}

// sync writes the issue, then its relations, and last the record, so that the
// record never claims what has not happened.
func (p *Plan) sync(ctx context.Context, s *Step, save Save) (*change, error) {
	var stored *Record
	if s.issue == nil {
		var err error
		if stored, err = p.create(ctx, s, save); err != nil {
			return nil, err
		} else if s.issue.Standing != Live {
			s.setAside()
			return nil, nil
		}
	} else if !s.issue.Strayed {
		stored = s.issue.Record
	}
	c, updated, err := p.update(ctx, s)
	if err != nil {
		return nil, err
	}
	if updated {
		stored = s.issue.Record
	} else if p.options.CloseOnly {
		return c, nil
	}
	for _, key := range c.block {
		blocker := p.byKey[key].issue
		if err := p.board.Block(ctx, s.issue, blocker); refusal(err) {
			s.fail(fmt.Errorf("blocked by %s: %w", p.bundle.Label(key), err))
		} else if err != nil {
			return nil, err
		} else {
			c.record.Blockers[key] = blocker.ID
		}
	}
	if stored == nil || stored.Encode() != c.record.Encode() {
		if err := p.board.Remember(ctx, s.ticket, s.issue, c.record); err != nil {
			return nil, err
		}
	}
	s.issue.Record, s.issue.Strayed = &c.record, false
	clear(s.pulled)
	return c, nil
}

// update sends what the merge finds, less any field that the tracker refuses.
func (p *Plan) update(ctx context.Context, s *Step) (c *change, updated bool, err error) {
	for {
		// Another clone may have created it with other content.
		if c = p.merge(s); len(c.conflicts) > 0 && s.Action != Failed {
			p.describe(s, c)
		}
		if !c.updates() {
			return c, false, nil
		}
		w, err := p.write(ctx, s, c)
		if err != nil {
			return nil, false, err
		}
		issue, err := p.board.Update(ctx, s.issue, w)
		if part, ok := errors.AsType[*FieldError](err); ok && refusal(err) && slices.Contains(c.set, part.Field) {
			s.refused[part.Field] = true
			s.fail(fmt.Errorf("the %s: %w", part.Field, err))
			continue
		} else if err != nil {
			return nil, false, err
		}
		s.issue = issue
		c.settle(issue)
		return c, true, nil
	}
}

// create makes a step's issue, and returns the record that the tracker has.
func (p *Plan) create(ctx context.Context, s *Step, save Save) (*Record, error) {
	c := p.merge(s)
	w, err := p.write(ctx, s, c)
	if err != nil {
		return nil, err
	}
	before := s.ticket.Cached
	w.Recreate = slices.Contains(p.options.Recreate, s.ID)
	w.Doubt = func(doubt bool) error {
		if doubt {
			return s.cache(save, Cached{InDoubt: true, Keyed: s.ticket.Key != s.ticket.ID})
		}
		return s.cache(save, before)
	}
	w.RecreateEpic = slices.Contains(p.options.Recreate, EpicName)
	w.KeepEpic = func(entry Cached) error { return save(&Ticket{Key: EpicName, ID: EpicName}, entry) }
	issue, made, err := p.board.Create(ctx, w)
	if s.issue = issue; err != nil {
		return nil, err
	}
	stored := issue.Record
	switch {
	case stored != nil && made:
		return stored, nil
	case made || (stored == nil && issue.Standing == Live && holds(issue, w.Values)):
		c.settle(issue)
	default:
		// Someone else made it, perhaps from other content: merge with it as it is.
		issue.Untouched = false
		return stored, p.date(ctx, s)
	}
	issue.Record = &c.record
	return stored, nil
}

// holds reports whether an issue has the values, as it does when it was this
// very write that lost its reply.
func holds(issue *Issue, values Values) bool {
	for f, value := range values {
		if value != issue.Values[f] && (f != Body || !sameWords(value, issue.Values[f])) {
			return false
		}
	}
	return true
}

// write uploads what a change needs, and notes in its record what is being sent.
func (p *Plan) write(ctx context.Context, s *Step, c *change) (Write, error) {
	w := Write{Ticket: s.ticket, Values: Values{}, AddLabels: c.addLabels, RemoveLabels: c.removeLabels}
	for _, f := range c.set {
		w.Values[f] = s.outgoing(c, f)
		got := w.Values[f]
		if f == Body {
			if err := p.upload(ctx, s.ticket, &c.record); err != nil {
				return w, err
			}
			w.Values[f] = p.text(s, c)
			got = c.stored(w.Values[f])
		}
		p.advance(s, c, f, hashStored(f, got))
	}
	w.Record = c.record.next(p.bundle, s.ticket)
	return w, nil
}

func (p *Plan) upload(ctx context.Context, t *Ticket, r *Record) error {
	clear(r.Uploads)
	for _, asset := range t.Assets {
		id := asset.Digest()
		if p.uploads[id] == "" {
			url, err := p.board.Upload(ctx, asset)
			if err != nil {
				return fmt.Errorf("upload %s: %w", asset.Name, err)
			} else if url == "" {
				continue
			}
			p.uploads[id] = url
		}
		r.Uploads[id] = p.uploads[id]
	}
	return nil
}

// settle notes in the record what came back from a write.
func (c *change) settle(issue *Issue) {
	for _, f := range c.set {
		c.record.Expect(f, issue.Values[f])
	}
}
