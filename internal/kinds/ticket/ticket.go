// Package ticket is the kind of tickets: closed units of work, each with its
// paths, pinned decisions, acceptance and boundaries.
package ticket

import (
	"cmp"
	"path"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
	"holdfast/internal/core/schema"
)

// KindName is the kind's name.
const KindName = "ticket"

// The statuses of a ticket.
const (
	Draft = "draft"
	Ready = "ready"
	// InProgress is a ticket that someone has started, which is not offered again.
	InProgress = "in-progress"
	Done       = "done"
	Cancelled  = "cancelled"
	Deferred   = "deferred"
)

// Kind is a T-NNN file in a bundle.
var Kind = &record.Kind{
	Name: KindName,
	Noun: "ticket",
	At: func(f *record.File) bool {
		if idIn(f.Name()) == "" || strings.Contains(f.Path, assetsSuffix+"/") {
			return false
		}
		// Other people number their tickets this way too.
		return pathset.Under(f.Path, f.Tree().Config.Tickets.Dir) ||
			(f.Front().Get("roadmap") != nil && f.Front().Get("phase") != nil)
	},
	Schema: schema.Builtin(KindName),
	Describe: func(r *record.Record) {
		r.ID = strings.ToUpper(cmp.Or(r.Front().Get("id").String(), idIn(r.Name()), r.ID))
		r.Aliases = []string{path.Base(record.Unarchived(r.Dir())) + "/" + r.ID}
		r.Status = StatusIn(r.Status)
	},
	Place:    place,
	Renumber: renumber,
	Refers:   refers,
	Dialect:  taskDialect,
}

// StatusIn returns the usual spelling of a status.
func StatusIn(word string) string {
	switch word {
	case "canceled":
		return Cancelled
	case "in progress", "in_progress":
		return InProgress
	}
	return word
}

// Ticket is a record with its fields read.
type Ticket struct {
	*record.Record
	Work
	Roadmap, Phase string
	// Priority is 0 for none, or from 1, urgent, to 4, low.
	Priority int
	Estimate string
	Owner    string
	Labels   []string
	// Parent and Blockers are those that exist, in the same bundle.
	Parent   *Ticket
	Blockers []*Ticket
	// Blocks is the reverse of Blockers.
	Blocks []*Ticket
	// Assets are the listed files, from the repository root.
	Assets []string
	Stamp  Stamp
	// Board is nil unless it is a Backlog.md task.
	Board *Board

	folder *Folder
	// twinned means that another ticket of the folder has its id.
	twinned bool
}

func read(r *record.Record) *Ticket {
	if b := boardOf(r.File); b != nil {
		return readTask(r, b)
	}
	front := r.Front()
	t := &Ticket{
		Record: r, Roadmap: front.Get("roadmap").String(), Phase: front.Get("phase").String(),
		Estimate: front.Get("estimate").String(), Labels: front.Get("labels").Strings(),
		Owner: cmp.Or(front.Get("owner").Strings()...),
		Stamp: ParseStamp(front.Get(StampField).String()),
		Work: Work{
			Acceptance: front.Get("acceptance").Strings(),
			Boundaries: Boundaries{
				Must:    patternsIn(r, "must_touch"),
				May:     patternsIn(r, "may_touch"),
				MustNot: patternsIn(r, "must_not_touch"),
			},
		},
	}
	t.Tier, _ = config.ParseTier(front.Get("model_tier").String())
	t.Priority, _ = front.Get("priority").Int()
	for _, item := range front.Get("source_refs").List() {
		if p := item.Get("path").String(); p != "" {
			t.Sources = append(t.Sources, p)
		}
	}
	for _, asset := range front.Get("assets").Strings() {
		t.Assets = append(t.Assets, path.Join(r.Dir(), pathset.Clean(asset)))
	}
	return t
}

// Name returns the id that finds the ticket in any repository: bundle/T-003.
func (t *Ticket) Name() string { return t.Aliases[0] }

// The fields that hold the permanent keys of a ticket and of its phase.
const (
	KeyField      = "uid"
	PhaseKeyField = "phase_uid"
)

// Key returns the ticket's identity within its bundle, which outlasts its number.
// That of a ticket stored without one is its id.
func (t *Ticket) Key() string {
	if t.Board != nil {
		return t.taskKey()
	}
	return cmp.Or(cmp.Or(t.Front().Get(KeyField).Strings()...), t.ID)
}

// PhaseKey returns the key that it states for its phase, or "".
func (t *Ticket) PhaseKey() string { return cmp.Or(t.Front().Get(PhaseKeyField).Strings()...) }

// Folder returns the tickets of its bundle, in whose archive it may lie.
func (t *Ticket) Folder() *Folder { return t.folder }

// Pending reports whether it is work that is still to be done now, and so holds
// up the phases after its own.
func (t *Ticket) Pending() bool { return !t.Closed && t.Status != Deferred }

// PhaseScope is the scope of a ticket that covers all the steps of its phase.
const PhaseScope = "phase"

// CoversPhase reports whether it stands for a whole phase.
func (t *Ticket) CoversPhase() bool { return t.Front().Get("scope").Word() == PhaseScope }

// Folder is the tickets of one bundle.
type Folder struct {
	Dir string
	// Tickets are in the order of their numbers.
	Tickets []*Ticket
	// Board is nil unless they are Backlog.md tasks.
	Board *Board

	byID map[string]*Ticket
	// keys counts the tickets that have each key.
	keys map[string]int
}

// Ticket returns the ticket with an id in any spelling, or nil.
func (f *Folder) Ticket(id string) *Ticket { return f.byID[record.FoldID(id)] }
