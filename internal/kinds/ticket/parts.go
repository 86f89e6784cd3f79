package ticket

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// Part is what is merged as one thing: a field, or the text under a heading.
type Part struct {
	// Name is a field's dotted path, or "#" and the slug of a heading. That of the title's
	// heading is "#" alone.
	Name string
	// Field is nil for a heading.
	Field *doc.Value
	// Heading is the line that opens a section, and Text what lies under it without the
	// blank lines around. Both are at these offsets.
	Heading, Text    string
	HeadingAt, Start int
}

// The names of the parts that some code singles out.
const (
	TitlePart = "#"
	WhyPart   = "#why"
	DoPart    = "#do"
	// PhasePart is only in a stamp, which has there the phase that the step was in.
	PhasePart = "phase"
)

// unmerged are the fields that say which ticket it is and where it stands, and not what
// its step asks for.
var unmerged = []string{
	"id", KeyField, "roadmap", "phase", PhaseKeyField, "scope", "status", StampField, VerifiedField,
}

// Parts takes a ticket apart, in the order of its text.
func Parts(src *doc.Source) []Part { return append(Fields(src.Front().Root), Sections(src)...) }

// Fields returns the parts of a ticket's frontmatter.
func Fields(front *doc.Value) []Part {
	var parts []Part
	for _, field := range front.Fields() {
		switch name := strings.ToLower(field.Key); {
		case slices.Contains(unmerged, name):
		case name == "boundaries":
			for _, list := range field.Fields() {
				parts = append(parts, Part{Name: name + "." + strings.ToLower(list.Key), Field: list})
			}
		default:
			parts = append(parts, Part{Name: name, Field: field})
		}
	}
	return parts
}

var (
	headingPattern = lazyre.New(`^(#{1,3}) +(?:[Tt]-\d+ +[—–-] +)?`)
	partOfPattern  = lazyre.New(`(?m)^Part of \[(.*)\]\(.*\), (.*)\.$`)
)

// Sections returns the parts of a ticket's body. The line that says which roadmap and
// phase it is part of belongs to none.
func Sections(src *doc.Source) []Part {
	text := string(src.Text)
	var parts []Part
	var fence doc.FenceScanner
	at, open := src.BodyStart(), false
	finish := func() {
		if !open {
			return
		}
		p := &parts[len(parts)-1]
		if p.Name == WhyPart {
			if found := partOfPattern().FindStringIndex(text[p.Start:at]); found != nil {
				p.Start = min(p.Start+found[1]+1, at)
			}
		}
		if under := text[p.Start:at]; strings.TrimSpace(under) != "" {
			p.Start += len(under) - len(strings.TrimLeft(under, "\n"))
			p.Text = strings.TrimRight(text[p.Start:at], " \t\n")
		}
	}
	for line := range strings.Lines(text[at:]) {
		if !fence.Inside(line) && line[0] == '#' {
			if m := headingPattern().FindStringSubmatch(line); m != nil {
				finish()
				words := strings.TrimSpace(line[len(m[0]):])
				p := Part{Name: "#" + record.Slug(words), HeadingAt: at, Start: at + len(line)}
				p.Heading = strings.TrimSpace(line)
				if open = m[1] != "#" || len(parts) > 0; !open {
					p.Name, p.Text, p.Start = TitlePart, words, at+len(m[0])
				}
				parts = append(parts, p)
			}
		}
		at += len(line)
	}
	finish()
	return parts
}

// Named returns the first part with a name, or one that is empty.
func Named(parts []Part, name string) Part {
	if i := slices.IndexFunc(parts, func(p Part) bool { return p.Name == name }); i >= 0 {
		return parts[i]
	}
	return Part{}
}

// Section returns the part of its body that has a name, or one that is empty.
func (t *Ticket) Section(name string) Part { return Named(Sections(t.Source()), name) }

// Value returns what the part says, for people. A pin's SHA is no part of that.
func (p Part) Value() string {
	if p.Field == nil {
		return p.Text
	}
	return strings.Join(p.Items(), ", ")
}

// Items returns the items of a field, each as text.
func (p Part) Items() []string {
	var items []string
	for _, item := range p.Field.List() {
		words := item.Strings()
		for _, field := range item.Fields() {
			if field.Key != "sha" && field.Key != "digest" {
				words = append(words, field.Strings()...)
			}
		}
		items = append(items, strings.Join(words, " "))
	}
	return items
}

// Digest names what the part says, whatever the order of a list. It is "" for nothing.
func (p Part) Digest() string {
	if p.Field == nil {
		return PartDigest(p.Text)
	}
	return ListDigest(p.Items())
}

// ListDigest is the digest of a field that has some items.
func ListDigest(items []string) string {
	return PartDigest(strings.Join(slices.Sorted(slices.Values(items)), "\n"))
}

// PartDigest is the digest of a part that has some text.
func PartDigest(text string) string {
	if text = Gist(text); text == "" {
		return ""
	}
	return Digest(text)[:8]
}

// Gist returns text without what a formatter or a tick changes: its spacing, and the
// marks in its boxes.
func Gist(text string) string {
	return strings.Join(strings.Fields(ticks.Replace(text)), " ")
}

var ticks = strings.NewReplacer("[x] ", "[ ] ", "[X] ", "[ ] ", "[-] ", "[ ] ", "[~] ", "[ ] ")

// Edited reports whether a part is not as the ticket's step gave it.
func (t *Ticket) Edited(name string) bool {
	if t.Stamp.Base == nil {
		return !Sealed(t.Source())
	}
	return Named(Parts(t.Source()), name).Digest() != t.Stamp.Base[name]
}

// Origin is the line of a ticket that says what it is part of.
type Origin struct {
	// Roadmap is the title, and Phase the label, both as Markdown.
	Roadmap, Phase string
	Span           doc.Span
}

// Origin returns nothing for a ticket without such a line.
func (t *Ticket) Origin() Origin { return originFact.Of(t.File) }

var originFact = record.NewFact("ticket origin", OriginIn)

// OriginIn finds the Origin in a ticket's text.
func OriginIn(src *doc.Source) Origin {
	m := partOfPattern().FindSubmatchIndex(src.Text)
	if m == nil {
		return Origin{}
	}
	return Origin{string(src.Text[m[2]:m[3]]), string(src.Text[m[4]:m[5]]), src.Span(m[0], m[1])}
}
