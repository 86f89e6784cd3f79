// Package link holds a Markdown file's links to the files and anchors that they
// name, and rewrites them.
package link

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/site"
)

// Target is where a link points, before symlinks are followed.
type Target struct {
	// Path is clean and relative to the root. It may lie outside the repository.
	Path     string
	Fragment string
	// Written is the path as the link has it, decoded. It is "" for a link within
	// the file.
	Written string
}

// Parse reads a destination in the file at from.
func Parse(from, dest string) Target {
	l := site.Parse(doc.Link{Dest: dest})
	return Target{Path: l.Path(from), Written: l.Written, Fragment: l.Fragment}
}

// Retarget returns the edit that points a link, in a file at from, to another
// path. It keeps the fragment and the style: root-relative, "./", a final slash
// and percent-encoding. It fails for an HTML link written with entities, and for
// a fragment that would have to be escaped again.
func Retarget(l doc.Link, from, to string) (doc.Edit, bool) {
	written, rest := site.Split(l.Dest)
	next := pathset.Rel(path.Dir(from), to)
	switch {
	case strings.HasPrefix(written, "/"):
		next = path.Join("/", to)
	case strings.HasPrefix(written, "./") && !pathset.Escapes(next) && next != ".",
		doc.IsExternal(encodeLike(next, written)):
		next = "./" + next
	}
	if strings.HasSuffix(written, "/") && next != "/" {
		next += "/"
	}
	edit := doc.Edit{Span: l.Span, Text: encodeLike(next, written)}
	if l.Image { // in a srcset, a comma may start the next picture
		edit.Text = strings.ReplaceAll(edit.Text, ",", "%2C")
	}
	if verbatim(l) {
		edit.Span.End.Col = l.Span.Start.Col + utf8.RuneCountInString(written)
		return edit, l.Span.Start != l.Span.End && bracket.Balanced(rest, "()")
	}
	edit.Text += rest
	return edit, l.Span.Start != l.Span.End && !strings.ContainsFunc(rest, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("\"&'()<>\\|`", r)
	})
}

// Refragment returns the edit that changes a link's fragment.
func Refragment(l doc.Link, fragment string) (doc.Edit, bool) {
	before, old, _ := strings.Cut(l.Dest, "#")
	span := l.Span
	span.Start.Col += utf8.RuneCountInString(before) + 1
	return doc.Edit{Span: span, Text: encodeLike(fragment, old)}, verbatim(l)
}

// verbatim reports whether the link is written with no escape or entity.
func verbatim(l doc.Link) bool {
	return l.Span.End.Col-l.Span.Start.Col == utf8.RuneCountInString(l.Dest)
}

// encodeLike percent-encodes what a destination cannot hold, and what the old
// one chose to encode.
func encodeLike(text, old string) string {
	encodesLetters := strings.ContainsFunc(site.Decode(old), isWide) && !strings.ContainsFunc(old, isWide)
	var b strings.Builder
	for _, c := range []byte(text) {
		raw := c > ' ' && strings.IndexByte("\"#%&'()<=>?\\|`", c) < 0
		if c == ' ' {
			raw = b.Len() > 0 && strings.Contains(old, " ") // so it is in <…> or quotes
		} else if c >= utf8.RuneSelf {
			raw = !encodesLetters
		}
		if raw {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

func isWide(r rune) bool { return r >= utf8.RuneSelf }
