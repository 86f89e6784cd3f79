// Package cite reads the paths, commands, names, lines and globs that documents
// cite, and judges each at two times: it held then, and does it now?
package cite

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// Citation is a path named in prose. Most are not paths of this repository at
// all, so one proves nothing until git has known it.
type Citation struct {
	_ struct{} `cbor:",toarray"`
	// Path is clean, and relative to the root or to the citing file.
	Path string
	// Span is the path as written, without "./" in front, or a final slash, line
	// or symbol after it.
	Span doc.Span
	// Written is what the span holds, if that is not Path.
	Written string
	// Glob means that the path has wildcards.
	Glob bool
}

// Parse reads a code span or a bare word that starts at a position. It takes
// path, dir/, path:42, path#L4 and path::test, and refuses URLs, flags,
// placeholders and paths from outside.
func Parse(text string, at doc.Pos) (Citation, bool) {
	if strings.Contains(text, "://") {
		return Citation{}, false
	}
	for _, prefix := range []string{"@./", "./"} { // "@" imports a file into CLAUDE.md
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			text, at.Col = rest, at.Col+len(prefix)
		}
	}
	if end := strings.IndexAny(text, ":#"); end >= 0 {
		text = text[:end]
	}
	if !strings.ContainsAny(text, "/.") || strings.ContainsAny(text[:1], "/~-$") || strings.ContainsAny(text,
		"<>{}$=|\"'\\ \t,;") || strings.Contains(text, "...") {
		return Citation{}, false
	}
	if text = strings.TrimRight(text, "/"); strings.Trim(text, "./") == "" {
		return Citation{}, false
	}
	span := doc.Span{Start: at, End: doc.Pos{Line: at.Line, Col: at.Col + utf8.RuneCountInString(text)}}
	c := Citation{Path: path.Clean(text), Span: span, Glob: strings.ContainsAny(text, "*?")}
	if text != c.Path {
		c.Written = text
	}
	return c, true
}

func (c Citation) written() string { return cmp.Or(c.Written, c.Path) }

var spansFact = record.NewFact("cite/spans", inSpans)

func inSpans(src *doc.Source) []Citation {
	if src.IsBinary() || !slices.Contains(src.Text, '`') {
		return nil
	}
	var all []Citation
	for _, span := range src.CodeSpans() {
		if c, ok := Parse(span.Text, span.Span.Start); ok && !span.Past && !span.InLink {
			all = append(all, c)
		}
	}
	return all
}

// Of returns the paths in a file's code spans, except in links, struck-out text
// and ticked steps.
func Of(f *record.File) []Citation { return spansFact.Of(f) }

// Readings returns the paths that a citation in a file may mean: from the root,
// and then from the file's folder.
func (c Citation) Readings(f *record.File) []string {
	return slices.DeleteFunc(slices.Compact([]string{c.Path, pathset.Join(f.Dir(), c.Path)}), pathset.Escapes)
}

// Existing returns the real path of what a citation names, if that is here. It
// may be written from the root or from any folder above the file.
func (c Citation) Existing(f *record.File) (string, bool) {
	find := func(p string) (string, bool) {
		resolved, presence := f.Tree().Resolve(p)
		return resolved, presence == git.File || presence == git.Folder
	}
	resolved, ok := find(c.Path)
	for dir := f.Dir(); !ok && dir != "."; dir = pathset.Dir(dir) {
		resolved, ok = find(pathset.Join(dir, c.Path))
	}
	return resolved, ok
}

// Retarget returns the edit that makes a citation name another path, from the
// root or from the file as it did for the reading that was meant.
func (c Citation) Retarget(f *record.File, meant, to string) doc.Edit {
	if meant != c.Path && (pathset.Escapes(c.Path) || pathset.Under(to, f.Dir())) {
		to = pathset.Rel(f.Dir(), to)
	}
	return doc.Edit{Span: c.Span, Text: to}
}
