// Package tracker projects a bundle of tickets onto an issue tracker. It plans
// from three things: the files, the issues as they are now, and a record, kept
// with each issue, of what was last sent and what came back. Nothing local is
// needed, and a run may be cut short at any point and started again.
package tracker

import (
	"context"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
)

// The error codes of trackers, beside fault.Network and httpx.RateLimited.
const (
	BadKey    fault.Code = "auth"       // the key is refused, or may not do this
	PlanLimit fault.Code = "plan_limit" // the workspace's plan allows no more
	Rejected  fault.Code = "rejected"   // the tracker will not take what was sent
)

// Tracker is a connection to one team or repository.
type Tracker interface {
	// Read finds a bundle's issues. It changes nothing.
	Read(ctx context.Context, b *Bundle) (Board, error)
}

// Board is one bundle's place in a tracker. Its writes make the project,
// milestones and labels that they need. Each must be safe to repeat, and to
// race with the same write from another clone.
type Board interface {
	// URL is the page of the whole bundle, or "" if there is none yet.
	URL() string
	// Issue returns what Read found for a ticket, or nil.
	Issue(t *Ticket) *Issue
	// Want says how a ticket should look here. The issue may be nil.
	Want(t *Ticket, issue *Issue) Want
	// Members returns the ids of the people who go by a name and can be assigned.
	Members(ctx context.Context, name string) ([]string, error)
	// Admit reports, before any write, what would stop all of these creates.
	Admit(ctx context.Context, creates []*Ticket) error
	// Upload stores a file and returns its URL, or "" if the tracker stores none.
	Upload(ctx context.Context, a Asset) (string, error)
	// Create makes a ticket's issue. If it proves to exist already, Create
	// returns it as it is, with made false. An issue that comes with an error exists.
	Create(ctx context.Context, w Write) (issue *Issue, made bool, err error)
	// Update changes an issue, and returns it as it then is.
	Update(ctx context.Context, issue *Issue, w Write) (*Issue, error)
	// Block makes one issue wait for another.
	Block(ctx context.Context, blocked, blocker *Issue) error
	// Remember keeps a record with its issue.
	Remember(ctx context.Context, t *Ticket, issue *Issue, r Record) error
}

// EpicBoard is a Board with an issue that stands for the whole bundle.
type EpicBoard interface {
	// FollowEpic closes that issue once all under it are, and opens it again with any of them.
	// Finished means that every ticket is closed.
	FollowEpic(ctx context.Context, finished bool) error
}

// Field is a part of an issue that the file and a person can both change.
type Field string

// The fields.
const (
	Title    Field = "title"
	Body     Field = "description"
	State    Field = "state"
	Priority Field = "priority"
	Estimate Field = "estimate"
	Phase    Field = "phase"
	Parent   Field = "parent"
	Assignee Field = "assignee"
	// Labels and Blockers are sets, merged by their members, and never conflict.
	Labels   Field = "labels"
	Blockers Field = "blocked_by"
)

// fields are those that hold one value.
var fields = []Field{Title, Body, State, Priority, Estimate, Phase, Parent, Assignee}

// The State values of trackers that do not tell all the statuses apart.
const (
	// Open is any work that has not begun.
	Open = "open"
	// Backlog is a draft, or deferred.
	Backlog = "backlog"
)

// FieldError is the refusal of one field of an update, whose others may be taken.
type FieldError struct {
	Field Field
	Err   error
}

func (e *FieldError) Error() string { return e.Err.Error() }
func (e *FieldError) Unwrap() error { return e.Err }

// Values holds fields as text, with "" for one that is not set. A state is a
// Status or a word of the tracker's own, a phase is a Milestone's Key, a parent
// is an Issue's ID, and an assignee is a member's id.
type Values map[Field]string

// Want is a ticket in a tracker's terms.
type Want struct {
	// Values has the fields that the tracker can hold. The engine adds the body,
	// the parent and the assignee.
	Values Values
	Labels []string
	// Spell returns one of the file's labels as the tracker has it.
	Spell func(label string) string
	// Reserved, if set, picks out the labels that the adapter itself puts on issues.
	Reserved func(label string) bool
	// InFooter lists what the tracker has no field for, which follows the body.
	InFooter []Field
	// Stored, if set, returns a description as it will read back.
	Stored func(markdown string) string
	// Unlinked has Parent, or the Key of a blocker, for each link that the tracker has no room for.
	Unlinked []string
	// Refusal is why the ticket cannot be sent as it is.
	Refusal error
	// Notes say what had to be changed or left out.
	Notes []string
}

// Standing says whether an issue can be written to.
type Standing int

// The standings.
const (
	Live Standing = iota
	// Gone is archived, trashed, deleted or out of sight.
	Gone
	// InDoubt may or may not have been created.
	InDoubt
	// Ambiguous is claimed by more than one issue.
	Ambiguous
)

// Issue is a ticket's counterpart in the tracker.
type Issue struct {
	ID, Identifier, URL string
	Standing            Standing
	// Reason explains any standing but Live.
	Reason string
	Values Values
	Labels []string
	// Owner is the assignee as a ticket would name them, or "" if there is not just one.
	Owner string
	// Record is nil if none was kept: a run was cut short, or the issue was made
	// elsewhere.
	Record *Record
	// Strayed means that the record was found on another issue.
	Strayed bool
	// Untouched means that holdfast made the issue and nothing changed it since.
	Untouched bool
}

// Contested stands for the issue of a ticket while a person must say which that is.
func Contested(reason string) *Issue { return &Issue{Standing: Ambiguous, Reason: reason} }

// Write is what to put into an issue.
type Write struct {
	Ticket *Ticket
	// Values has only the fields to set.
	Values                  Values
	AddLabels, RemoveLabels []string
	// Record is the issue's record if the write is stored exactly as given, for a
	// tracker that can keep both at once.
	Record Record
	// Recreate lets Create pass over an issue that is gone.
	Recreate bool
	// Doubt durably notes that a create is under way, or no longer is, for a
	// tracker that cannot tell afterwards.
	Doubt func(bool) error
	// KeepEpic durably notes the Bundle's Epic, and RecreateEpic is Recreate for it.
	KeepEpic     func(Cached) error
	RecreateEpic bool
}

// HasLabel reports whether a list has a name. Trackers ignore letter case.
func HasLabel(labels []string, name string) bool {
	return slices.ContainsFunc(labels, func(l string) bool { return strings.EqualFold(l, name) })
}
