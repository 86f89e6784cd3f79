package queue

import (
	"slices"
	"time"

	"holdfast/internal/base/doc"
)

// Event is what a receipt is for.
type Event string

// The events.
const (
	Judged  Event = "verdict"
	Audited Event = "audit"
	Closed  Event = "close"
)

// Action is what a verdict calls for.
type Action string

// The actions.
const (
	Continue         Action = "continue"
	IndependentAudit Action = "independent_audit"
	Quarantine       Action = "quarantine"
	Close            Action = "close"
	Oscillation      Action = "oscillation"
)

// Fixed is the one verdict that resolves an item.
const Fixed = "fixed"

// Receipt is one decision about an item, as its frontmatter keeps it.
type Receipt struct {
	Event   Event      `json:"event" yaml:"event"`
	Verdict string     `json:"verdict,omitzero" yaml:"verdict,omitempty"`
	Action  Action     `json:"action,omitzero" yaml:"action,omitempty"`
	Actor   string     `json:"actor" yaml:"actor"`
	At      time.Time  `json:"at" yaml:"at"`
	Commit  doc.Quoted `json:"commit,omitzero" yaml:"commit,omitempty"`
	// Note is an audit's evidence.
	Note string `json:"note,omitzero" yaml:"note,omitempty"`
	// Proof is what shows that a closed item is fixed.
	Proof string `json:"proof,omitzero" yaml:"proof,omitempty"`
	// Failing is the criteria that the attempt did not meet, or nil if it did not say.
	Failing *[]string `json:"failing,omitzero" yaml:"failing,omitempty,flow"`
	// Oscillating is those of them that had failed before, and then passed.
	Oscillating []string `json:"oscillating,omitempty" yaml:"oscillating,omitempty,flow"`
}

const receiptVersion = 1

// storedReceipt is a Receipt in an item. One with no version is of the first.
type storedReceipt struct {
	Version int `yaml:"v"`
	Receipt `yaml:",inline"`
}

// HasNewerReceipts reports whether a later holdfast wrote a receipt, which this
// one might then miscount.
func (it Item) HasNewerReceipts() bool {
	return slices.ContainsFunc(it.Field("receipts").List(), func(r *doc.Value) bool {
		version, _ := r.Get("v").Int()
		return version > receiptVersion
	})
}

// Closes reports whether the receipt resolves its item.
func (r Receipt) Closes() bool { return r.Event == Closed || r.Verdict == Fixed }

// EndsWork reports whether the receipt takes its item off the board.
func (r Receipt) EndsWork() bool { return r.Action == Close || r.Action == Quarantine }

// Receipts is an item's history, oldest first. Nothing is ever taken out of it.
type Receipts []Receipt

// Receipts returns the item's history.
func (it Item) Receipts() Receipts {
	var all Receipts
	for _, v := range it.Field("receipts").List() {
		at, _ := v.Get("at").Date()
		var failing *[]string
		if v.Get("failing") != nil {
			failing = new(Criteria(v.Get("failing").Strings()...))
		}
		all = append(all, Receipt{
			Failing: failing, Oscillating: v.Get("oscillating").Strings(),
			Event: Event(v.Get("event").Word()), Verdict: FoldVerdict(v.Get("verdict").String()),
			Action: Action(v.Get("action").Word()),
			Actor:  v.Get("actor").String(), At: at, Commit: doc.Quoted(v.Get("commit").String()),
			Note: v.Get("note").String(), Proof: v.Get("proof").String(),
		})
	}
	return all
}

// closing returns the last receipt, if it closed the item.
func (rs Receipts) closing() (Receipt, bool) {
	if len(rs) == 0 || !rs[len(rs)-1].Closes() {
		return Receipt{}, false
	}
	return rs[len(rs)-1], true
}

// Write adds receipts to an item, with the status that the last one calls for.
func (rs Receipts) Write(e *doc.Editor) {
	last := rs[len(rs)-1]
	switch last.Action {
	case Close:
		e.Set("done", "status")
	case Quarantine:
		e.Set(quarantined, "status")
	}
	if last.Event == Judged && last.Verdict == DeferredArchitecture {
		e.Set(true, "architecture_impact")
	}
	rs.Append(e)
}

// Append adds receipts to an item, and leaves its status as it is.
func (rs Receipts) Append(e *doc.Editor) {
	for _, r := range rs {
		e.Append(storedReceipt{receiptVersion, r}, "receipts")
	}
}
