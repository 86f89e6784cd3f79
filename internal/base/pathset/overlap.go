package pathset

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/bracket"

	"github.com/bmatcuk/doublestar/v4"
)

// Overlap reports whether two sets may cover one file, now or once it is made.
// It errs towards yes, and ignores letter case, as some disks do. A name with an
// extension and no final slash is taken for a file.
func Overlap(a, b Set) bool {
	return slices.ContainsFunc(a, func(p string) bool {
		return slices.ContainsFunc(b, func(q string) bool { return newShape(p).overlaps(newShape(q)) })
	})
}

// shape is a pattern taken apart for comparing with another.
type shape struct {
	clean string
	// parts are its segments, ending in "**" unless it names files.
	parts []segment
}

// segment is a name, or a glob with the plain text at its two ends.
type segment struct {
	text, head, tail string
	glob, anyDepth   bool
}

func newSegment(text string) segment {
	return segment{
		text: text, head: head(text), tail: text[strings.LastIndexAny(text, "*?[]{}")+1:],
		glob: IsGlob(text), anyDepth: text == "**",
	}
}

func newShape(pattern string) shape {
	s := shape{clean: strings.ToLower(Clean(pattern))}
	var parts []string
	if s.clean != "." {
		parts = strings.Split(s.clean, "/")
	}
	if i := slices.IndexFunc(parts, func(part string) bool { return bracket.Unclosed(part, "{}") >= 0 }); i >= 0 {
		parts = append(parts[:i], "**") // a choice that spans folders
	} else if !NamesFile(pattern) {
		parts = append(parts, "**")
	}
	for _, part := range parts {
		s.parts = append(s.parts, newSegment(part))
	}
	return s
}

// NamesFile reports whether a pattern ends as a file's name does, in an extension.
func NamesFile(pattern string) bool {
	name := path.Base(Clean(pattern))
	ext := path.Ext(name)
	return !strings.HasSuffix(pattern, "/") && ext != name && ext != ".d" && strings.ContainsFunc(ext, unicode.IsLetter)
}

func (s shape) overlaps(o shape) bool {
	if Under(s.clean, o.clean) || Under(o.clean, s.clean) {
		return true
	}
	// Up to a "**" at either end, segments pair off, and nearly every two patterns differ there.
	a, b := s.parts, o.parts
	for ; len(a) > 0 && len(b) > 0 && !a[0].anyDepth && !b[0].anyDepth; a, b = a[1:], b[1:] {
		if !a[0].meets(&b[0]) {
			return false
		}
	}
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0 && !a[i].anyDepth && !b[j].anyDepth; i, j = i-1, j-1 {
		if !a[i].meets(&b[j]) {
			return false
		}
		a, b = a[:i], b[:j]
	}
	return meet(a, b)
}

// meet reports whether one path could fit two lists of segments.
func meet(a, b []segment) bool {
	failed := make([]bool, (len(a)+1)*(len(b)+1))
	var from func(i, j int) bool
	from = func(i, j int) bool {
		if failed[i*(len(b)+1)+j] {
			return false
		}
		failed[i*(len(b)+1)+j] = true // a success ends the search
		moreA, moreB := i < len(a), j < len(b)
		switch {
		case moreA && a[i].anyDepth, moreB && b[j].anyDepth:
			return (moreA && from(i+1, j)) || (moreB && from(i, j+1))
		case moreA && moreB:
			return a[i].meets(&b[j]) && from(i+1, j+1)
		}
		return !moreA && !moreB
	}
	return from(0, 0)
}

// meets reports whether one name could fit two segments.
func (a *segment) meets(b *segment) bool {
	switch {
	case a.text == b.text:
		return true
	case !a.glob:
		return b.glob && doublestar.MatchUnvalidated(b.text, a.text)
	case !b.glob:
		return doublestar.MatchUnvalidated(a.text, b.text)
	}
	return (strings.HasPrefix(a.head, b.head) || strings.HasPrefix(b.head, a.head)) &&
		(strings.HasSuffix(a.tail, b.tail) || strings.HasSuffix(b.tail, a.tail))
}
