package pin

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
)

// Part is the lines of a file that a pin selects.
type Part struct {
	First, Last int
	Digest      doc.Quoted
}

// digest is version 1 of a part's digest: the SHA-256 of its text, with LF line
// ends and a final one.
func digest(text []byte) doc.Quoted {
	h := sha256.New()
	h.Write(text)
	if len(text) > 0 && text[len(text)-1] != '\n' {
		h.Write([]byte{'\n'})
	}
	return doc.Quoted(fmt.Sprintf("v1:%x", h.Sum(nil)))
}

func linesPart(src *doc.Source, first, last int) Part {
	return Part{first, last, digest(src.Text[src.LineStart(first):src.LineStart(last+1)])}
}

// Range returns the part's lines as a pin writes them.
func (p Part) Range() string { return fmt.Sprintf("%d-%d", p.First, p.Last) }

// parts returns what a pin's range, heading or symbol selects in a text: more
// than one part only for a repeated name. The error says why there is none.
func (p Pin) parts(src *doc.Source) ([]Part, error) {
	switch {
	case src.IsBinary():
		return nil, fmt.Errorf("%s is not text; pin the whole file", p.Path)
	case p.Symbol != "":
		return symbolParts(p.Path, src, p.Symbol)
	case p.Section != "":
		return sectionParts(p.Path, src, p.Section)
	}
	first, last, ok := doc.ParseLines(p.Lines)
	if !ok {
		return nil, fmt.Errorf("%q is not a range of lines; write it like 40-72", p.Lines)
	} else if last > src.LineCount() {
		return nil, fmt.Errorf("%s has only %s; give a range inside it", p.Path, phrase.Count(src.LineCount(), "line"))
	}
	return []Part{linesPart(src, first, last)}, nil
}

func sectionParts(file string, src *doc.Source, name string) ([]Part, error) {
	var parts []Part
	var known []string
	for _, h := range src.Body().Headings {
		known = append(known, h.Text)
		if doc.Slug(h.Text) != doc.Slug(name) && h.Anchor != name {
			continue
		}
		last := h.LastLine
		for last > h.Line && strings.TrimSpace(src.Line(last)) == "" {
			last--
		}
		parts = append(parts, linesPart(src, h.Line, last))
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("%s has no heading %q%s", file, name, phrase.Suggest(name, known))
	}
	return parts, nil
}

// maxSearchBytes bounds the hashing done to find a range that has moved.
const maxSearchBytes = 1 << 30

// Find returns where the pinned part lies, unchanged, in a text.
func (p Pin) Find(src *doc.Source) (Part, bool) {
	parts, _ := p.parts(src)
	if i := slices.IndexFunc(parts, func(part Part) bool { return part.Digest == p.Digest }); i >= 0 {
		return parts[i], true
	}
	first, last, ok := doc.ParseLines(p.Lines)
	if !ok || p.Digest == "" {
		return Part{}, false
	}
	// Try every window of that length, nearest to the hint first.
	length, lastStart := last-first, src.LineCount()-(last-first)
	first = max(min(first, lastStart), 1)
	budget := maxSearchBytes / ((length + 1) * (len(src.Text)/max(src.LineCount(), 1) + 1))
	for distance := range min(lastStart, budget) {
		for _, start := range []int{first + distance, first - distance - 1} {
			if start >= 1 && start <= lastStart {
				if part := linesPart(src, start, start+length); part.Digest == p.Digest {
					return part, true
				}
			}
		}
	}
	return Part{}, false
}

// Repeats reports whether a range's lines stand in the text more than once, so
// that a change to one copy would leave the pin holding.
func (p Pin) Repeats(src *doc.Source) bool {
	first, last, ok := doc.ParseLines(p.Lines)
	text := "\n" + strings.TrimSuffix(src.Lines(first, last), "\n") + "\n"
	whole := "\n" + string(src.Text) + "\n"
	return ok && strings.Index(whole, text) != strings.LastIndex(whole, text)
}

// ParseTarget reads path, dir/, path:40-72, path#L40-L72, path#Heading or
// path#Symbol. A file whose own name looks like one of those is taken whole.
func ParseTarget(target string, exists func(path string) bool) (Pin, error) {
	if exists(target) {
		return Pin{Path: target}, nil
	}
	if i := strings.LastIndexByte(target, ':'); i > 0 && exists(target[:i]) {
		return rangePin(target[:i], target[i+1:])
	}
	for i, c := range target {
		if c != '#' || !exists(target[:i]) {
			continue
		}
		file, name := target[:i], strings.TrimSpace(target[i+1:])
		switch _, _, isRange := doc.ParseLines(name); {
		case isRange && name[0] == 'L':
			return rangePin(file, name)
		case name == "":
			return Pin{Path: file}, nil
		case record.IsMarkdown(file):
			return Pin{Path: file, Section: name}, nil
		}
		return Pin{Path: file, Symbol: strings.NewReplacer("(", "", ")", "", "*", "", "::", ".").Replace(name)}, nil
	}
	return Pin{Path: target}, nil
}

func rangePin(file, lines string) (Pin, error) {
	first, last, ok := doc.ParseLines(lines)
	if !ok {
		return Pin{}, fmt.Errorf("%q is not a range of lines; write it like %s:40-72", lines, path.Base(file))
	}
	return Pin{Path: file, Lines: Part{First: first, Last: last}.Range()}, nil
}
