package tracker

import "slices"

// Action is what happens to a ticket.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Unchanged Action = "unchanged"
	// Conflict means that the file and a person changed the same field.
	Conflict Action = "conflict"
	Skip     Action = "skip"
	// Failed means that the tracker refused the ticket, or a part of it.
	Failed Action = "failed"
)

// Step is one ticket's part of a plan.
type Step struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	Title  string `json:"title"`
	Action Action `json:"action"`
	// Identifier and URL are the issue's, once there is one.
	Identifier string `json:"identifier,omitzero"`
	URL        string `json:"url,omitzero"`
	// Fields are those that an update writes.
	Fields    []Field `json:"updates"`
	Conflicts []Clash `json:"conflicts"`
	// Kept are the fields that only a person changed.
	Kept []Field `json:"kept"`
	// Pull is the status to copy into the file.
	Pull Status `json:"pull,omitzero"`
	// Pulled are all the fields to copy into the file.
	Pulled []Field `json:"pulled"`
	// Behind are the fields where the tracker has a later export than this checkout.
	Behind []Field `json:"behind"`
	// Errors say what was refused, and what to change.
	Errors []string `json:"errors,omitzero"`
	Notes  []string `json:"notes"`
	// Stuck means that a person must decide before the ticket can be exported.
	Stuck bool `json:"stuck,omitzero"`
	// Differs means that the tracker lacked something that the file says.
	Differs bool `json:"differs"`
	// Named means that the user asked about this ticket, and is owed its Notes.
	Named bool `json:"-"`

	ticket *Ticket
	issue  *Issue
	// ages has the fields whose value is not simply newer than the last one sent.
	ages map[Field]age
	// committed is the ticket in HEAD, or nil.
	committed *Ticket
	// members are those whom the owner names, once that has been asked.
	members []string
	// pulled has, for each field that is brought home, the hash of the issue's value that the file then accounts for.
	pulled  map[Field]string
	refused map[Field]bool
}

// Ticket returns the step's ticket, with what is pulled into it.
func (s *Step) Ticket() *Ticket { return s.ticket }

// fail notes a refusal.
func (s *Step) fail(err error) {
	s.Action, s.Stuck, s.Differs = Failed, true, true
	if !slices.Contains(s.Errors, err.Error()) {
		s.Errors = append(s.Errors, err.Error())
	}
}

// Differs reports whether any step has something to do, in the tracker or the files.
func Differs(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(s *Step) bool { return s.Differs || len(s.Pulled) > 0 })
}

// Clash is a field with the two values that it has been given.
type Clash struct {
	Field   Field  `json:"field"`
	File    string `json:"file"`
	Tracker string `json:"tracker"`
}

// Summary counts tickets.
type Summary struct {
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Conflicts int `json:"conflicts"`
	Skipped   int `json:"skipped"`
	Failed    int `json:"failed"`
}

// Summarize counts steps.
func Summarize(steps []*Step) Summary {
	var sum Summary
	counts := map[Action]*int{
		Create: &sum.Created, Update: &sum.Updated, Unchanged: &sum.Unchanged, Conflict: &sum.Conflicts,
		Skip: &sum.Skipped, Failed: &sum.Failed,
	}
	for _, s := range steps {
		*counts[s.Action]++
	}
	return sum
}
