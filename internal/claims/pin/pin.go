// Package pin holds a record to the content that it was written against.
package pin

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// Pending is the sha of a pin that has not been made yet.
const Pending = "pending"

// Fields are the frontmatter lists that hold pins.
var Fields = []string{"pins", "adr_refs", "source_refs"}

// Pin is a file, a folder or a part of a file, and what it held. It marshals to
// the YAML that a record has.
type Pin struct {
	Path string `yaml:"path"`
	// At most one of Lines, Section and Symbol is set.
	Lines   string     `yaml:"lines,omitempty"`
	Section string     `yaml:"section,omitempty"`
	Symbol  string     `yaml:"symbol,omitempty"`
	SHA     doc.Quoted `yaml:"sha"`
	Digest  doc.Quoted `yaml:"digest,omitempty"`
	Strict  bool       `yaml:"strict,omitempty"`

	// Where it is written: the keys that lead to it, and its position.
	Keys []string `yaml:"-"`
	At   doc.Pos  `yaml:"-"`
}

// Of returns the pins in a file's frontmatter.
func Of(f *record.File) []Pin {
	if !f.HasFront() {
		return nil
	}
	return pinsFact.Of(f)
}

var pinsFact = record.NewFact("pins", func(src *doc.Source) []Pin {
	if !slices.ContainsFunc([]string{"ath", "ATH"},
		func(key string) bool { return bytes.Contains(src.Text[:src.BodyStart()], []byte(key)) }) {
		return nil // no pin is without a path
	}
	return Read(src.Front())
})

// Read returns the pins in frontmatter. An item with no path is not one: other
// people use these keys too.
func Read(front doc.Front) []Pin {
	var pins []Pin
	for _, field := range Fields {
		list := front.Get(field)
		for i, item := range list.List() {
			if item.Get("path").String() == "" || (field != "pins" && item.Get("sha") == nil) {
				continue
			}
			keys := []string{field}
			if list.Is(doc.List) {
				keys = append(keys, strconv.Itoa(i))
			}
			pins = append(pins, Pin{
				Path: pathset.Clean(item.Get("path").String()), Lines: item.Get("lines").String(),
				Section: item.Get("section").String(), Symbol: item.Get("symbol").String(),
				SHA: doc.Quoted(item.Get("sha").Word()), Digest: doc.Quoted(item.Get("digest").Word()),
				Strict: item.Get("strict").True(), Keys: keys, At: item.Get("path").Where(),
			})
		}
	}
	return pins
}

// IsPending reports whether the pin has no SHA yet.
func (p Pin) IsPending() bool { return p.SHA == Pending || doc.MeansNothing(string(p.SHA)) }

// IsDecision reports whether a pin that a file has is among its adr_refs.
func (p Pin) IsDecision() bool { return p.Keys[0] == "adr_refs" }

// IsPart reports whether the pin is on less than a whole file.
func (p Pin) IsPart() bool { return p.Lines+p.Section+p.Symbol != "" }

// Target returns the pin as the pin command names it.
func (p Pin) Target() string {
	switch {
	case p.Lines != "":
		return p.Path + ":" + p.Lines
	case p.IsPart():
		return p.Path + "#" + p.Section + p.Symbol
	}
	return p.Path
}

// minSHA is the shortest prefix that will do.
const minSHA = 7

func (p Pin) wellFormed() bool {
	return len(p.SHA) >= minSHA && strings.Trim(string(p.SHA), "0123456789abcdef") == ""
}

// Field returns one key of a pin that a file has, with a new value.
func (p Pin) Field(key string, value any) doc.Field {
	return doc.Field{Path: append(slices.Clone(p.Keys), key), Value: value}
}

// Set changes one key of a pin that a file has.
func (p Pin) Set(e *doc.Editor, key string, value any) { e.SetAll(p.Field(key, value)) }

// Changes returns the fields that make a pin that a file has into next, and leave its
// other keys alone.
func (p Pin) Changes(next Pin) []doc.Field {
	var fields []doc.Field
	if next.Path != p.Path {
		fields = append(fields, p.Field("path", next.Path))
	}
	if next.Lines != p.Lines {
		fields = append(fields, p.Field("lines", next.Lines))
	}
	if fields = append(fields, p.Field("sha", next.SHA)); next.Digest != "" {
		fields = append(fields, p.Field("digest", next.Digest))
	}
	return fields
}

// Update makes the Changes.
func (p Pin) Update(e *doc.Editor, next Pin) { e.SetAll(p.Changes(next)...) }

// Overlaps reports whether two range pins share a line of one file.
func (p Pin) Overlaps(q Pin) bool {
	first, last, ok := doc.ParseLines(p.Lines)
	otherFirst, otherLast, otherOK := doc.ParseLines(q.Lines)
	return ok && otherOK && p.Path == q.Path && first <= otherLast && otherFirst <= last
}
