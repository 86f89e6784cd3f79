package link

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/site"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// maxCompared bounds the comparing of a fragment with every anchor of a file.
const maxCompared = 500

func reportAnchor(p *check.Pass, f *record.File, l doc.Link, t Target, target *record.File) *check.Finding {
	subject, where := "#"+t.Fragment, "this file"
	if target != f {
		subject, where = t.Path+subject, target.Path
	}
	finding := p.Reportf(anchor, f.Path, l.Span.Start, subject, "link to #%s, which is no heading or anchor of %s",
		t.Fragment, where)
	before := p.Before().File(target.Path)
	if before == nil {
		if origins := p.Tree.Origins(target.Path); len(origins) > 0 {
			before = p.Before().File(origins[0])
		}
	}
	if now, ok := reworded(before, target, t.Fragment); ok {
		finding.Message += "; the heading is now #" + now
		if edit, ok := Refragment(l, now); ok {
			finding.Fix = &check.Fix{Edits: []doc.Edit{edit}}
		}
		return finding
	}
	x := site.Failure{File: f, Link: site.Parse(l), Dest: l.Dest, Page: target}
	worked := before != nil && site.HasAnchor(before, t.Fragment)
	if !worked && excuse(finding, x.Doubt(p.Before)) {
		return finding
	}
	if names := site.Anchors(target); len(names) <= maxCompared {
		finding.Message += phrase.Suggest(t.Fragment, names)
	}
	return finding
}

// reworded returns the anchor that a heading has now, if it is the one that had
// the fragment before: at the same level, between the same neighbours, and with
// a word of its title or the start of its text unchanged.
func reworded(before, now *record.File, fragment string) (string, bool) {
	if before == nil || before.Tree().SHA(before.Path) == now.Tree().SHA(now.Path) {
		return "", false
	}
	old, current := before.Body().Headings, now.Body().Headings
	at := slices.IndexFunc(old, func(h doc.Heading) bool { return site.Fold(h.Anchor) == site.Fold(fragment) })
	if at < 0 || len(old) > maxCompared {
		return "", false
	}
	indexIn := func(headings []doc.Heading, h doc.Heading) int {
		return slices.IndexFunc(headings, func(other doc.Heading) bool { return other.Anchor == h.Anchor })
	}
	first, last := at, at // the run of headings that are gone
	for first > 0 && indexIn(current, old[first-1]) < 0 {
		first--
	}
	for last+1 < len(old) && indexIn(current, old[last+1]) < 0 {
		last++
	}
	from, to := 0, len(current)
	if first > 0 {
		from = indexIn(current, old[first-1]) + 1
	}
	if last+1 < len(old) {
		to = indexIn(current, old[last+1])
	}
	if to-from != last+1-first {
		return "", false
	}
	was, is := old[at], current[from+at-first]
	sharesWord := slices.ContainsFunc(strings.Split(was.Anchor, "-"), func(word string) bool {
		return len(word) > 3 && strings.Contains(is.Anchor, word)
	})
	return is.Anchor, was.Level == is.Level && indexIn(old,
		is) < 0 && (sharesWord || opening(before, was) == opening(now, is))
}

// opening returns the first line of text under a heading.
func opening(f *record.File, h doc.Heading) string {
	line, _, _ := strings.Cut(strings.TrimLeft(f.Source().Lines(h.Line+1, h.LastLine), "\n=-"), "\n")
	return line
}
