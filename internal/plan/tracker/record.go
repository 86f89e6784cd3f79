package tracker

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/lazyre"

	json "github.com/go-json-experiment/json/v1"
)

const recordVersion = 1

// Record is what holdfast last did to an issue. It is kept in the tracker.
type Record struct {
	Version int    `json:"version"`
	Bundle  string `json:"bundle"`
	Ticket  string `json:"ticket"`
	// Key is left out where it is the same as Ticket.
	Key    string         `json:"key,omitempty"`
	Path   string         `json:"path"`
	Fields map[Field]Mark `json:"fields"`
	// Labels are those that came from the file.
	Labels []string `json:"labels,omitempty"`
	// Blockers maps a ticket's key to the issue that was linked for it.
	Blockers map[string]string `json:"blockers,omitempty"`
	// Uploads maps an asset's Digest to its URL.
	Uploads map[string]string `json:"uploads,omitempty"`
}

// Mark has two hashes of a field, because a tracker may rewrite what it stores.
// The file has changed if it differs from Sent, and a person has edited the
// issue if it differs from Got.
type Mark struct {
	Sent string `json:"sent"`
	Got  string `json:"got"`
	// Commit, abbreviated, and its Time are those of the checkout that sent it.
	Commit string `json:"commit,omitempty"`
	Time   int64  `json:"time,omitempty"`
	// Uncommitted means that the commit itself has another value.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Pulled means that the value is a person's, and was written to the file.
	Pulled bool `json:"pulled,omitempty"`
	// Past has the last few values before Sent, hashed as it is.
	Past []string `json:"past,omitempty"`
}

// verbatim is the mark of a value that was stored as it was sent.
func verbatim(value string) Mark { return Mark{Sent: hash(value), Got: hash(value)} }

// Starts corrects a create's record for a field that the create cannot set.
func (r *Record) Starts(f Field, value string) {
	mark, known := r.Fields[f]
	if !known { // a create always has a title
		mark = Mark{Commit: r.Fields[Title].Commit, Time: r.Fields[Title].Time}
	}
	mark.Sent, mark.Got = hash(value), hash(value)
	r.Fields[f] = mark
}

// Expect corrects a write's record for a value that will read back as another.
func (r *Record) Expect(f Field, value string) {
	mark := r.Fields[f]
	mark.Got = hashStored(f, value)
	r.Fields[f] = mark
}

// LastSent reports whether a value is the last that was sent for a field.
func (r *Record) LastSent(f Field, value string) bool { return r.Fields[f].Sent == hash(value) }

// TicketKey returns the key of the ticket that the record was written for.
func (r *Record) TicketKey() string { return cmp.Or(r.Key, r.Ticket) }

// Named returns the bundle's ticket that a record is about, or nil.
func (b *Bundle) Named(r *Record) *Ticket {
	if r == nil || r.Bundle != b.UID {
		return nil
	} else if t := b.Ticket(r.TicketKey()); t != nil {
		return t
	}
	if i := slices.IndexFunc(b.Tickets, r.isFormerly); i >= 0 {
		return b.Tickets[i]
	}
	return nil
}

// isFormerly reports whether a record whose key no ticket has is a ticket's all the same. The
// name of the file must agree, since an id or the end of a key may have been another's.
func (r *Record) isFormerly(t *Ticket) bool {
	then, now := path.Base(r.Path), path.Base(t.Path)
	if r.Key == "" { // a release that knows no keys wrote it
		return t.ID == r.Ticket && then == now && !strings.EqualFold(now, t.ID+".md")
	}
	_, then, _ = strings.Cut(then, " ")
	_, now, _ = strings.Cut(now, " ")
	return t.MayHaveHad(r.Key) && then == now && now != ""
}

// EpicRecord returns the record by which the bundle's Epic is known.
func (b *Bundle) EpicRecord() Record {
	return (*Record)(nil).next(b, &Ticket{Key: EpicName, ID: EpicName})
}

// mark returns a field's mark. That of the assignee or the labels is implied
// until they first change, so that no record is written only to add it.
func (r *Record) mark(f Field) (mark Mark, known bool) {
	if mark, known = r.Fields[f]; !known && f == Assignee {
		return verbatim(""), true
	} else if !known && f == Labels {
		return verbatim(setValue(r.Labels)), true
	}
	return mark, known
}

// setValue is the Values form of labels or blockers.
func setValue(members []string) string {
	folded := strings.Split(strings.ToLower(strings.Join(members, "\n")), "\n")
	slices.Sort(folded)
	return strings.Join(folded, "\n")
}

// revision changes whenever a new value is sent, even one that was sent before.
func (r *Record) revision() string {
	var parts []string
	for _, f := range slices.Sorted(maps.Keys(r.Fields)) {
		if m := r.Fields[f]; m.Commit != "" {
			parts = append(append(parts, string(f), m.Sent, m.Commit), m.Past...)
		}
	}
	if parts == nil {
		return ""
	}
	return hash(strings.Join(parts, " "))
}

// ParseRecord reads what Encode wrote. It returns nil for anything else, and an
// error for a newer version, whose issue this one must not touch.
func ParseRecord(text string) (*Record, error) {
	var r Record
	err := json.Unmarshal([]byte(text), &r)
	if r.Version > recordVersion {
		return nil, fault.New(fault.Input, "the issue was exported by a newer holdfast; upgrade this one")
	}
	if err != nil || r.Version != recordVersion {
		return nil, nil //nolint:nilerr // a damaged record is no record
	}
	return &r, nil
}

// Encode returns one line of JSON, which has no "<" or ">" in it.
func (r Record) Encode() string {
	text, _ := json.Marshal(r) // strings, and maps of them
	return string(text)
}

// next returns a copy to change, or an empty record, for a ticket as it is now.
func (r *Record) next(b *Bundle, t *Ticket) Record {
	next := Record{
		Version: recordVersion, Bundle: b.UID, Ticket: t.ID, Path: t.Path,
		Fields: map[Field]Mark{}, Blockers: map[string]string{}, Uploads: map[string]string{},
	}
	if t.Key != t.ID {
		next.Key = t.Key
	}
	if r != nil {
		maps.Copy(next.Fields, r.Fields)
		maps.Copy(next.Blockers, r.Blockers)
		maps.Copy(next.Uploads, r.Uploads)
		next.Labels = slices.Clone(r.Labels)
	}
	return next
}

func hash(value string) string { return digest(value)[:12] }

// incidental matches the commit of a permalink and the ids of an upload, which
// differ between two clones that send the same description.
var incidental = lazyre.New(`/[0-9a-f]{40,64}/|/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// hashStored hashes a value as the tracker has it.
func hashStored(f Field, value string) string {
	if f == Body {
		value = incidental().ReplaceAllString(strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")), "/")
	}
	return hash(value)
}

// markup matches what an editor may spell another way: link targets, URLs,
// comments and list numbers.
var markup = lazyre.New(`\]\([^)\n]*\)|\w+://[^\s<>()\[\]]*|(?s:<!--.*?-->)|(?m:^[ \t>]*\d+[.)] )`)

// sameWords reports whether two texts differ only in Markdown and punctuation.
// It recognises holdfast's own write when a run ended before recording it.
func sameWords(a, b string) bool {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsNumber(r) {
				return r
			}
			return -1
		}, markup().ReplaceAllString(text, ""))
	}
	return letters(a) == letters(b)
}
