package roadmap

import (
	"iter"

	"holdfast/internal/base/doc"
)

// Mark is what a checkbox holds.
type Mark byte

// The marks. A capital X is read as Done.
const (
	Open      Mark = ' '
	Done      Mark = 'x'
	Deferred  Mark = '~'
	Cancelled Mark = '-'
	// InProgress is Kiro's [-]. No other dialect has a mark for it.
	InProgress Mark = '/'
)

// IsOpen reports whether the work is still to be finished.
func (m Mark) IsOpen() bool { return m == Open || m == InProgress }

// Outline is a roadmap without its text.
type Outline struct {
	// Phases are those that have steps, in order.
	Phases []*Phase
	// Markers are all the file's, also those that are on no step.
	Markers []Marker
}

// Steps yields every step with its phase, in order.
func (o Outline) Steps() iter.Seq2[*Phase, *Step] {
	return func(yield func(*Phase, *Step) bool) {
		for _, phase := range o.Phases {
			for _, step := range phase.Steps {
				if !yield(phase, step) {
					return
				}
			}
		}
	}
}

// Phase is the steps under one heading, or under several with one id.
type Phase struct {
	ID, Title string
	Steps     []*Step
}

// Step is a box that lies in no other.
type Step struct {
	// Boxes are its own and then those nested in it, in order.
	Boxes []Box

	place
}

// Box returns its own.
func (s *Step) Box() Box { return s.Boxes[0] }

// Box is one checkbox.
type Box struct {
	_    struct{} `cbor:",toarray"`
	Mark Mark
	// At is the place of the mark.
	At doc.Pos
	// Nested is how many of the boxes that follow lie inside this one.
	Nested int
	// Tickets are the ids in its markers.
	Tickets []string
	// Optional is Kiro's star after the box.
	Optional bool
	// Bare is an item of a numbered plan, which has no box until it is ticked. At is
	// then where its text starts.
	Bare bool
	// Kiro means that [-] is InProgress, and that nothing is deferred or cancelled.
	Kiro bool
}

// Marker is one id in a <!-- ticket: T-NNN --> comment.
type Marker struct {
	_  struct{} `cbor:",toarray"`
	ID string
	At doc.Pos
}

// Showing returns the Mark that the box has once it is ticked with one. That is Open
// if its dialect has no such mark.
func (b Box) Showing(mark Mark) Mark {
	if (b.Kiro && (mark == Deferred || mark == Cancelled)) || (!b.Kiro && mark == InProgress) {
		return Open
	}
	return mark
}

// Written returns what stands between the brackets for a mark.
func (b Box) Written(mark Mark) rune {
	if mark = b.Showing(mark); mark == InProgress {
		return '-'
	}
	return rune(mark)
}

// Tick returns the edit that gives a box a mark.
func (b Box) Tick(mark Mark) doc.Edit {
	switch {
	case b.Bare && b.Showing(mark) == b.Mark:
		return doc.Insert(b.At, "")
	case b.Bare:
		return doc.Insert(b.At, "["+string(b.Written(mark))+"] ")
	}
	return doc.Edit{
		Span: doc.Span{Start: b.At, End: doc.Pos{Line: b.At.Line, Col: b.At.Col + 1}}, Text: string(b.Written(mark)),
	}
}

// Counts is how many boxes have each mark.
type Counts struct {
	Open      int `json:"open"`
	Done      int `json:"done"`
	Deferred  int `json:"deferred"`
	Cancelled int `json:"cancelled"`
}

// Count adds the boxes of a phase, at every depth.
func (c *Counts) Count(p *Phase) {
	by := map[Mark]*int{
		Open: &c.Open, InProgress: &c.Open, Done: &c.Done, Deferred: &c.Deferred, Cancelled: &c.Cancelled,
	}
	for _, step := range p.Steps {
		for _, box := range step.Boxes {
			*by[box.Mark]++
		}
	}
}

// Percent is the share of the work that is done, leaving out what is deferred or
// cancelled. It rounds to the nearest, but is 100 only when nothing is open.
func (c Counts) Percent() int {
	total := c.Open + c.Done
	if total == 0 {
		return 0
	}
	return min((200*c.Done+total)/(2*total), 100-min(c.Open, 1))
}
