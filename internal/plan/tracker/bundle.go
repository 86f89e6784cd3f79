package tracker

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// Bundle is what is exported.
type Bundle struct {
	// UID is the committed identity that every id is derived from.
	UID string
	// Name is the folder's name, and Title the name for people.
	Name, Title string
	Milestones  []Milestone
	Tickets     []*Ticket
	// Epic is what is remembered of the issue that stands for the whole bundle,
	// in a tracker that has one.
	Epic Cached
	// Checkout tells a file's older values from its newer ones.
	Checkout Checkout
}

// EpicName stands in for a ticket's id and key where the Epic is meant.
const EpicName = "epic"

// Ticket returns the ticket with a key, or nil.
func (b *Bundle) Ticket(key string) *Ticket {
	if i := slices.IndexFunc(b.Tickets, func(t *Ticket) bool { return t.Key == key }); i >= 0 {
		return b.Tickets[i]
	}
	return nil
}

// Label returns the id of the ticket with a key, or else the key.
func (b *Bundle) Label(key string) string {
	if t := b.Ticket(key); t != nil {
		return t.ID
	}
	return key
}

// Rank returns the place among the Milestones of the one with a key, or -1.
func (b *Bundle) Rank(key string) int {
	return slices.IndexFunc(b.Milestones, func(m Milestone) bool { return m.Key == key })
}

// Milestone is a phase of a bundle. Its Key is permanent, and its ID may change.
type Milestone struct {
	Key, ID, Heading string
	// Unnumbered means that it is known by its Heading alone.
	Unnumbered bool
}

// Title is the milestone's name.
func (m Milestone) Title() string {
	if m.Heading == "" {
		return "Phase " + m.ID
	} else if m.Unnumbered {
		return m.Heading
	}
	return "Phase " + m.ID + ": " + m.Heading
}

// Renumbered reports whether a name is the milestone's own but for the ID, as it
// is when a phase has been put before it and no person has renamed it.
func (m Milestone) Renumbered(name string) bool {
	id, _, _ := strings.Cut(strings.TrimPrefix(name, "Phase "), ":")
	return id != m.ID && !strings.Contains(id, " ") && name == Milestone{ID: id, Heading: m.Heading}.Title()
}

// Status is a ticket's status.
type Status = string

// The statuses.
const (
	Draft      Status = "draft"
	Ready      Status = "ready"
	InProgress Status = "in-progress"
	Deferred   Status = "deferred"
	Done       Status = "done"
	Cancelled  Status = "cancelled"
)

// Closed reports whether a status or a State value is that of work which has ended.
func Closed(s Status) bool { return s == Done || s == Cancelled }

// Ticket is one file of a bundle.
type Ticket struct {
	// Key is permanent, and ID is the label that people use.
	Key, ID, Path string
	// KeyEnd is set where Key changes with ID after all. It is the end of Key that stays.
	KeyEnd string
	// URL shows the file as it is on the default branch. It may be empty.
	URL    string
	Title  string
	Status Status
	// Buildable means that it has all that a ready ticket needs.
	Buildable bool
	Owner     string
	// Phase is a Milestone's Key.
	Phase string
	// Priority is 0 for none, or from 1, urgent, to 4, low.
	Priority int
	Estimate string
	Labels   []string
	// Parent and BlockedBy are the keys of tickets of the same bundle.
	Parent    string
	BlockedBy []string
	// Body is the description with its links as the file has them, so that it is
	// the same at every commit.
	Body   string
	Assets []Asset
	// Render returns Body with links that work outside the repository. Uploads
	// maps an asset's Digest to its URL.
	Render func(uploads map[string]string) string
	Cached Cached
	// Holds, if set, reports whether the file can take a value from the issue.
	Holds func(f Field, value string) bool
}

// MayHaveHad reports whether a key could be one that the ticket had under another id.
func (t *Ticket) MayHaveHad(key string) bool {
	return t.KeyEnd != "" && strings.HasSuffix(key, t.KeyEnd)
}

// Progress returns the State value for a tracker that has one state for all work that has not begun.
func (t *Ticket) Progress() string {
	if stage(t.Status) > 0 {
		return t.Status
	}
	return Open
}

// Asset is a file that a ticket carries.
type Asset struct {
	Name, Path string
	Data       []byte
}

// Digest names the content.
func (a Asset) Digest() string { return digest(string(a.Data)) }

// Cached is what the manifest remembers about a ticket's issue.
type Cached struct {
	ID, Identifier, URL string
	// Digest is the ticket's when it was last exported in full.
	Digest string
	// Seen is the revision of the record that the file had caught up with.
	Seen    string
	InDoubt bool
	// Keyed means that the entry is known to be this ticket's, and not that of
	// another which once had its id.
	Keyed bool
}

// PriorityName returns "urgent", "high", "medium", "low" or "".
func (t *Ticket) PriorityName() string {
	if t.Priority < 1 || t.Priority > 4 {
		return ""
	}
	return priorityNames[t.Priority-1]
}

var priorityNames = []string{"urgent", "high", "medium", "low"}

// CutTo returns a spelling of labels that cuts them to a length.
func CutTo(length int) func(string) string {
	return func(label string) string {
		runes := []rune(strings.TrimSpace(label))
		return strings.TrimSpace(string(runes[:min(len(runes), length)]))
	}
}

// LabelsAs returns the labels to export, each once, in a tracker's spelling. A
// draft has one that says so.
func (t *Ticket) LabelsAs(spell func(string) string) []string {
	all := t.Labels
	if t.Status == Draft {
		all = append(slices.Clone(all), Draft)
	}
	var labels []string
	for _, label := range all {
		if label = spell(label); label != "" && !HasLabel(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// content is the body together with the content of the assets.
func (t *Ticket) content() string {
	parts := []string{t.Body}
	for _, a := range t.Assets {
		parts = append(parts, a.Digest())
	}
	return strings.Join(parts, "\x00")
}

func (t *Ticket) digest() string {
	parts := []string{
		t.Title, t.Status, t.Phase, strconv.Itoa(t.Priority), t.Estimate, strings.Join(t.Labels, "\n"),
		t.Parent, strings.Join(t.BlockedBy, "\n"), t.content(),
	}
	if t.Owner != "" {
		parts = append(parts, t.Owner)
	}
	return digest(strings.Join(parts, "\x00"))
}

// Synced reports whether the cache says that the tracker has the ticket as it is.
func (t *Ticket) Synced() bool { return t.Cached.Digest == t.digest() }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:20])
}

// inOrder returns the tickets with each after its parent and, unless that
// contradicts it, after its blockers.
func (b *Bundle) inOrder() []*Ticket {
	byKey := map[string]*Ticket{}
	for _, t := range b.Tickets {
		byKey[t.Key] = t
	}
	var order []*Ticket
	placed, waiting := map[*Ticket]bool{}, map[*Ticket]bool{}
	var place func(*Ticket) bool
	place = func(t *Ticket) bool {
		if t == nil || placed[t] || waiting[t] {
			return !waiting[t]
		}
		waiting[t] = true
		defer delete(waiting, t)
		if !place(byKey[t.Parent]) {
			return false
		}
		for _, key := range t.BlockedBy {
			place(byKey[key])
		}
		placed[t], order = true, append(order, t)
		return true
	}
	for _, t := range b.Tickets {
		if !place(t) { // its parents form a cycle
			placed[t], order = true, append(order, t)
		}
	}
	return order
}
