package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/merge"
)

// marks maps each status to its box.
var marks = map[string]roadmap.Mark{
	ticket.Draft: roadmap.Open, ticket.Ready: roadmap.Open, ticket.InProgress: roadmap.InProgress,
	ticket.Done: roadmap.Done, ticket.Deferred: roadmap.Deferred, ticket.Cancelled: roadmap.Cancelled,
}

// leastClosed orders marks, so that of several tickets or boxes the first speaks for all.
func leastClosed(a, b roadmap.Mark) int {
	order := []roadmap.Mark{roadmap.InProgress, roadmap.Open, roadmap.Deferred, roadmap.Done, roadmap.Cancelled}
	return slices.Index(order, a) - slices.Index(order, b)
}

// tie is boxes and the tickets that they stand for. It has one of the two, or one of each.
type tie struct {
	file    *record.File
	tickets []*ticket.Ticket
	// boxes each have their own first, and then those nested in it.
	boxes [][]roadmap.Box
}

func (b *Bundle) ties() []*tie {
	var ties []*tie
	for _, f := range b.roadmaps() {
		if f.ClosedOrArchived() || Conflicted(f) {
			continue
		}
		alone := map[*ticket.Ticket]*tie{}
		for _, step := range roadmap.OutlineOf(f).Steps() {
			for i, box := range step.Boxes {
				tickets := b.ticketsAt(f, step, box)
				if len(tickets) == 0 {
					continue
				}
				x := alone[tickets[0]]
				if x == nil || len(tickets) > 1 {
					x = &tie{file: f, tickets: tickets}
					if ties = append(ties, x); len(tickets) == 1 {
						alone[tickets[0]] = x
					}
				}
				x.boxes = append(x.boxes, step.Boxes[i:i+1+box.Nested])
			}
		}
	}
	return ties
}

// ticketsAt returns the tickets in a box's marker, or none if any is in doubt.
func (b *Bundle) ticketsAt(f *record.File, step *roadmap.Step, box roadmap.Box) []*ticket.Ticket {
	var tickets []*ticket.Ticket
	for _, id := range box.Tickets {
		t := b.ticketIn(f, step, id)
		if t == nil || !b.trusted(t) {
			return nil
		}
		tickets = append(tickets, t)
	}
	return tickets
}

// mark returns the mark that stands for all its boxes.
func (x *tie) mark() roadmap.Mark {
	return slices.MinFunc(x.boxes, func(a, b []roadmap.Box) int { return leastClosed(a[0].Mark, b[0].Mark) })[0].Mark
}

// shows reports whether its boxes fit a status. Several are ticked off one by one, and
// some may be cancelled along the way.
func (x *tie) shows(status string) bool {
	box, have := x.boxes[0][0], x.mark()
	want := box.Showing(marks[status])
	closed := func(m roadmap.Mark) bool { return m == roadmap.Done || m == roadmap.Cancelled }
	return have == want || (box.Kiro && have == roadmap.InProgress && status == ticket.Cancelled) ||
		(len(x.boxes) > 1 && ((have.IsOpen() && want.IsOpen()) || (closed(have) && closed(want))))
}

// status returns the status that speaks for its tickets, or "" if that of one is unknown.
func (x *tie) status(of func(*ticket.Ticket) string) string {
	var statuses []string
	for _, t := range x.tickets {
		if _, known := marks[of(t)]; !known {
			return ""
		}
		statuses = append(statuses, of(t))
	}
	return slices.MinFunc(statuses, func(a, b string) int { return leastClosed(marks[a], marks[b]) })
}

// boxLags merges the boxes and the statuses. The manifest has each status as it was when
// the two were last in step, which tells who has changed.
func (b *Bundle) boxLags() []Lag {
	var lags []Lag
	recorded := map[*ticket.Ticket]string{}
	for _, entry := range b.Manifest.Get("dependency_graph").Fields() {
		recorded[b.Ticket(entry.Key)] = ticket.StatusIn(entry.Get("status").Word())
	}
	for _, x := range b.ties() {
		now := x.status(func(t *ticket.Ticket) string { return t.Status })
		before, box := x.status(func(t *ticket.Ticket) string { return recorded[t] }), x.boxes[0][0]
		// Kiro's [-] may stand for a cancelled ticket, but not for one that was in progress until now.
		if x.shows(now) && (box.Mark != roadmap.InProgress || before != ticket.InProgress || now != ticket.Cancelled) {
			continue
		}
		field := merge.Field{Ours: string(box.Showing(marks[now])), Theirs: string(x.mark())}
		if before != "" {
			was := string(box.Showing(marks[before]))
			if field.Base = (&merge.Base{Ours: was, Theirs: was}); x.shows(before) {
				field.Base.Theirs = field.Theirs
			}
		}
		outcome := field.Merge()
		switch reopens := x.mark() == roadmap.Open && !marks[now].IsOpen(); {
		case before == "" && x.mark() == roadmap.Open, outcome == merge.Theirs && reopens && !x.wasTicked(now):
			outcome = merge.Ours
		case before == "" && box.Showing(marks[now]) == roadmap.Open:
			outcome = merge.Theirs
		}
		lags = append(lags, x.lags(outcome, before, now)...)
	}
	return lags
}

// wasTicked reports whether an open box of a closed ticket has been ticked before. That
// goes without saying for a ticket of today's version, whose box is always ticked before
// the manifest follows. Other manifests may have run ahead, so history must show it.
func (x *tie) wasTicked(status string) bool {
	t, tree := x.tickets[0], x.file.Tree()
	if t.Stamp.Base != nil {
		return true
	}
	for _, outline := range pastOutlines.Of(tree)(x.file) {
		for _, step := range outline.Steps() {
			if slices.ContainsFunc(step.Boxes, func(box roadmap.Box) bool {
				return box.Mark == marks[status] && hasID(box.Tickets, t.ID)
			}) {
				return true
			}
		}
	}
	return false
}

func (x *tie) lags(outcome merge.Outcome, before, now string) []Lag {
	box := x.boxes[0][0]
	ids := make([]string, len(x.tickets))
	for i, t := range x.tickets {
		ids[i] = t.ID
	}
	lag := Lag{Path: x.file.Path, At: box.At, about: ids, edits: x.tick(before, now), box: outcome}
	lag.Subject = fmt.Sprintf("%s [%c]", ids[0], box.Written(marks[now]))
	have := box.Written(x.mark())
	switch outcome {
	case merge.Theirs:
		return x.ticketLags(lag)
	case merge.Conflict:
		lag.Message = fmt.Sprintf(`the box is [%c] and %s is %s, and both have changed; `+
			`change the box, or say which is right with "holdfast set %s status=…"`, have, ids[0], now,
			x.tickets[0].Name())
	default:
		lag.Message = fmt.Sprintf("the box is [%c], and %s is %s, which makes it [%c]", have, ids[0], now,
			box.Written(marks[now]))
	}
	return []Lag{lag}
}

// tick returns the edits that make its boxes show a status. Of several, those that a
// person has closed in another way stay as they are.
func (x *tie) tick(before, now string) []doc.Edit {
	var edits []doc.Edit
	for _, boxes := range x.boxes {
		box := boxes[0]
		if len(x.boxes) > 1 && !box.Mark.IsOpen() && box.Mark != roadmap.Deferred &&
			box.Mark != marks[cmp.Or(before, ticket.Done)] {
			continue
		}
		edits = append(edits, box.Tick(marks[now]))
		for i := 1; i < len(boxes); i++ {
			if inner := boxes[i]; len(inner.Tickets) > 0 {
				i += inner.Nested // they follow a ticket of their own
			} else if !inner.Optional && now != ticket.InProgress && !inner.Bare &&
				(inner.Mark == box.Mark || (inner.Mark.IsOpen() && !marks[now].IsOpen())) &&
				(!box.Mark.IsOpen() || !marks[now].IsOpen()) {
				edits = append(edits, inner.Tick(marks[now]))
			}
		}
	}
	return edits
}

// ticketLags returns a lag for each ticket that is to follow a box that a person changed.
func (x *tie) ticketLags(about Lag) []Lag {
	var lags []Lag
	mark, box := x.mark(), x.boxes[0][0]
	for _, t := range x.tickets {
		if box.Showing(marks[t.Status]) == mark || record.IsArchived(t.Path) ||
			(len(x.tickets) > 1 && t.Closed && !mark.IsOpen()) {
			continue
		}
		status := statusFor(t, mark)
		lag := about
		lag.Subject, lag.about, lag.target = t.ID+" "+status, []string{t.ID}, t.Path
		lag.Message = fmt.Sprintf("the box has become [%c], which makes %s %s, and it is %s", box.Written(mark), t.ID,
			status, t.Status)
		lag.then = func(e *doc.Editor) {
			e.Set(status, "status")
			e.Delete(ticket.VerifiedField)
		}
		lags = append(lags, lag)
	}
	return lags
}

func statusFor(t *ticket.Ticket, mark roadmap.Mark) string {
	for status, m := range marks {
		if m == mark && mark != roadmap.Open {
			return status
		}
	}
	if t.Tier == "" || len(ticket.Blocking(t.Gaps())) > 0 {
		return ticket.Draft
	}
	return ticket.Ready
}

// maxVersions is how far back in a roadmap's history a tick is looked for.
const maxVersions = 100

// pastOutlines gives the committed versions of a roadmap, newest first.
var pastOutlines = record.NewMemo(func(tree *record.Tree) func(*record.File) []roadmap.Outline {
	var known sync.Map
	return func(f *record.File) []roadmap.Outline {
		once, _ := known.LoadOrStore(f, sync.OnceValue(func() (outlines []roadmap.Outline) {
			traces, err := tree.Snap.Repo.Past(f.Path)
			tree.Fail(err)
			for _, trace := range traces[:min(len(traces), maxVersions)] {
				content := tree.Snap.Repo.ReadTrace(trace, doc.MaxFileBytes)
				outlines = append(outlines, roadmap.Parse(doc.NewSource(content)).Outline)
			}
			return outlines
		}))
		return once.(func() []roadmap.Outline)()
	}
})
