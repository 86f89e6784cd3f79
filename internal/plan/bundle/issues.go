package bundle

import (
	"cmp"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/ticket"
)

// Issue is a ticket's place in a tracker.
type Issue struct {
	// Identifier is what people call it, such as ENG-12.
	Identifier string `json:"identifier"`
	URL        string `json:"url,omitzero"`
}

// Issues returns what export has made of a ticket.
func (b *Bundle) Issues(t *ticket.Ticket) []Issue {
	var issues []Issue
	for _, tracker := range b.trackerStates() {
		state := tracker.Get(t.ID)
		if identifier := state.Get("identifier"); !identifier.IsNothing() && isAbout(state, t) {
			issues = append(issues, Issue{identifier.String(), state.Get("url").String()})
		}
	}
	return issues
}

// ExportedKey returns the key that the manifest has for the issue of an id, or "".
func (b *Bundle) ExportedKey(id string) string {
	for _, state := range b.trackerStates() {
		entry := state.Get(id)
		if key := entry.Get("key").String(); key != "" {
			return key
		} else if !entry.Get("identifier").IsNothing() {
			return id
		}
	}
	return ""
}

// trackerStates returns what export remembers in the manifest, by ticket, for each tracker.
func (b *Bundle) trackerStates() []*doc.Value {
	var states []*doc.Value
	for _, field := range b.Manifest.Root.Fields() {
		if isTrackerState(field.Key) {
			states = append(states, field)
		}
	}
	return states
}

func isTrackerState(key string) bool { return strings.HasSuffix(key, "_state") }

// isAbout reports whether an entry of a tracker's state is a ticket's, and not that of
// another with its number.
func isAbout(entry *doc.Value, t *ticket.Ticket) bool {
	return cmp.Or(entry.Get("key").String(), t.Key()) == t.Key()
}
