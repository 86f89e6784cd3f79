package editor

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/doc"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/pin"
	"holdfast/internal/claims/site"
	"holdfast/internal/core/record"
)

// reference is a link, a pin, a citation or an id in a Markdown file.
type reference struct {
	span doc.Span
	// targets are what it may lead to, each as a pin on it would name it.
	targets []pin.Pin
	// pin is set if it is one.
	pin *pin.Pin
}

// referenceAt returns the reference at a place, if any. A cited name has targets only
// with search, since all the code must be read for it.
func (v *View) referenceAt(f *record.File, at doc.Pos, search bool) reference {
	if ref, ok := v.pinAt(f, at); ok {
		return ref
	}
	for _, l := range f.Links().List {
		if holds(wholeLink(f.Source(), l), at) {
			return reference{span: l.Span, targets: v.linkTargets(f, l)}
		}
	}
	// Lines come after their path, and say more.
	for _, m := range slices.Backward(cite.Mentions(f)) {
		if !holds(m.Span(), at) {
			continue
		}
		var targets []cite.Target
		if target, ok := cite.Locate(f, m); ok {
			targets = append(targets, target)
		} else if m.Sort == cite.Name && search {
			targets = cite.Declarations(f, m)
		}
		if ref := (reference{span: m.Span()}); len(targets) > 0 {
			for _, target := range targets {
				ref.targets = append(ref.targets, pinOn(target))
			}
			return ref
		}
	}
	return v.idAt(f, at)
}

func pinOn(target cite.Target) pin.Pin {
	p := pin.Pin{Path: target.Path, Symbol: target.Name}
	if target.First > 0 {
		p.Lines = pin.Part{First: target.First, Last: target.Last}.Range()
	}
	return p
}

// pinAt counts every line of a pin's entry as the pin.
func (v *View) pinAt(f *record.File, at doc.Pos) (ref reference, found bool) {
	for _, p := range pin.Of(f) {
		fields := f.Front().Root.Get(p.Keys...).Fields()
		if len(fields) == 0 || at.Line < fields[0].KeyPos.Line || at.Line > fields[len(fields)-1].Where().Line ||
			(found && at.Compare(fields[0].KeyPos) < 0) {
			continue
		}
		ref, found = reference{span: doc.Span{Start: p.At, End: f.Source().EndOfValue(p.At)}, pin: &p}, true
		now := p
		if now.Path = pin.Judge(v.tree, p).Path; now.Path != "" {
			ref.targets = []pin.Pin{now}
		}
	}
	return ref, found
}

// wholeLink adds its text to a link's destination, if they share a line.
func wholeLink(src *doc.Source, l doc.Link) doc.Span {
	span := l.Span
	before := src.Slice(doc.Span{Start: doc.Pos{Line: span.Start.Line, Col: 1}, End: span.Start})
	if text, closed := strings.CutSuffix(strings.TrimRight(before, "<(: "), "]"); closed {
		if at := bracket.Unclosed(text, "[]"); at >= 0 {
			span.Start.Col = utf8.RuneCountInString(text[:at]) + 1
		}
	}
	return span
}

func (v *View) linkTargets(f *record.File, l doc.Link) []pin.Pin {
	parsed := site.Parse(l)
	answer := site.Judge(f, parsed)
	if len(answer.Targets) == 0 {
		return nil
	}
	target := pin.Pin{Path: answer.Targets[len(answer.Targets)-1]}
	if first, last, ok := doc.ParseLines(parsed.Fragment); ok && strings.HasPrefix(parsed.Fragment, "L") {
		target.Lines = pin.Part{First: first, Last: last}.Range()
	} else if file := v.markdown(target.Path); file != nil && parsed.Fragment != "" {
		for _, h := range file.Body().Headings {
			if site.Fold(h.Anchor) == site.Fold(parsed.Fragment) {
				target.Section = h.Anchor
			}
		}
	}
	return []pin.Pin{target}
}

// idAt reads a record's id. In prose, one needs a letter and a digit to stand out from the words.
func (v *View) idAt(f *record.File, at doc.Pos) reference {
	word, span := wordAt(f.Source(), at, "-_/")
	ref := reference{span: span}
	if r := f.Record(); r != nil && r.Kind.Refers != nil {
		for _, named := range r.Kind.Refers(r) {
			if holds(span, named.At) && word != "" {
				ref.targets = append(ref.targets, pin.Pin{Path: named.To.Path})
			}
		}
	}
	const digits = "0123456789"
	inFront := f.Source().Offset(at) < f.Source().BodyStart()
	if len(ref.targets) > 0 || strings.Trim(word, digits+"-_/") == "" ||
		(!inFront && !strings.ContainsAny(word, digits)) {
		return ref
	}
	id := record.FoldID(word)
	for _, r := range v.tree.All() {
		if r.Path != f.Path && (record.FoldID(r.ID) == id ||
			slices.ContainsFunc(r.Aliases, func(alias string) bool { return record.FoldID(alias) == id })) {
			ref.targets = append(ref.targets, pin.Pin{Path: r.Path})
		}
	}
	// Each bundle has its own T-001.
	if i := slices.IndexFunc(ref.targets, func(p pin.Pin) bool { return path.Dir(p.Path) == f.Dir() }); i >= 0 {
		ref.targets = ref.targets[i : i+1]
	}
	return ref
}

// Definitions returns what the link, pin, citation or id at a place leads to.
func (v *View) Definitions(path string, at doc.Pos) []Location {
	f := v.markdown(path)
	if f == nil {
		return nil
	}
	var found []Location
	for _, target := range v.referenceAt(f, at, true).targets {
		if v.tree.File(target.Path) == nil { // an editor cannot open a folder as text
			target = pin.Pin{Path: site.Readme(v.tree, target.Path)}
		}
		if target.Path == "" {
			continue
		}
		start := doc.Pos{Line: 1, Col: 1}
		if src := v.Text(target.Path); target.IsPart() {
			first, _ := linesOf(target, src)
			start = lineSpan(src, first).Start
		}
		found = append(found, Location{target.Path, doc.Span{Start: start, End: start}})
	}
	return found
}

// linesOf returns where a pin's part is in a text, or for a range that has changed, where it was.
func linesOf(p pin.Pin, src *doc.Source) (first, last int) {
	if p.Digest != "" || p.Lines == "" {
		if part, ok := p.Locate(nil, src); ok {
			return part.First, part.Last
		}
	}
	first, last, _ = doc.ParseLines(p.Lines)
	return first, last
}
