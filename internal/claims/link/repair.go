package link

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/site"
	"holdfast/internal/claims/successor"
	"holdfast/internal/core/check"
)

// story is what history says of a broken link's target.
type story struct {
	// what completes "link to a.md, which …".
	what string
	// from is the path that the target had.
	from  string
	trail successor.Trail
	// places are the sites' readings of the link that once led to a file.
	places []site.Place
	// neverWorked means that history has nothing to say.
	neverWorked bool
}

func (b broken) mention() successor.Mention {
	written, _ := site.Split(b.link.Dest)
	return successor.Mention{File: b.file, Span: b.link.Span, Text: written}
}

// trace follows every reading of the link through history: GitHub's, the sites', and
// those from where its own file has been.
func (b broken) trace(resolved string) story {
	tree, m := b.file.Tree(), b.mention()
	fate := tree.Fate(resolved)
	s := story{what: fate.String(), from: resolved, trail: m.Follow(resolved)}
	readings := b.sought
	// Whoever leaves out an extension may mean a page, whatever the readers make of that.
	if path.Ext(b.path) == "" && !b.parsed.FromRoot() && !strings.HasSuffix(b.parsed.Written, "/") {
		if page := b.path + ".md"; tree.File(page) != nil {
			s.trail.Doubtful = true
		} else {
			readings = append(slices.Clip(readings), site.Place{Base: b.file.Dir(), Ending: ".md", Path: page})
		}
	}
	for _, place := range readings {
		other := tree.Fate(place.Path)
		if !other.Tracked {
			continue
		}
		if !fate.Tracked {
			fate, s.from, s.what = other, place.Path, "stands for "+place.Path+", which "+other.String()
		}
		trail := m.Follow(place.Path)
		trail.Doubtful = trail.Doubtful || len(trail.Now) == 0 || len(fate.Now) == 0
		s.trail, s.places = s.trail.Join(trail), append(s.places, place)
	}
	known := len(s.trail.Now)
	s.trail = s.trail.Join(m.BeforeMoves(b.parsed.Path))
	for _, place := range readings {
		trail := m.BeforeMoves(func(from string) string { return place.From(b.parsed, b.file.Path, from) })
		if s.trail = s.trail.Join(trail); len(trail.Now) > 0 {
			s.places = append(s.places, place)
		}
	}
	if len(s.trail.Now) > known {
		s.what = "does not exist; before this file moved, the link led to what is now " + phrase.Or(s.trail.Now)
	}
	switch {
	case s.trail.Doubtful && len(s.trail.Now) > 0:
		s.what += "; the link may also mean another file, so see which"
	case !fate.Tracked && len(s.trail.Now) == 0 && !s.trail.Doubtful:
		s.what, s.neverWorked = s.what+b.hint(), true
	}
	return s
}

// fix points the link at a path, spelled as a site read it or else as GitHub does. A
// spelling is kept only if a reader then finds that very path.
func (b broken) fix(to string, places []site.Place) *check.Fix {
	var edits []doc.Edit
	add := func(edit doc.Edit, ok bool) {
		if ok {
			edits = append(edits, edit)
		}
	}
	for _, place := range places {
		page, ok := strings.CutSuffix(to, place.Ending)
		if place.Ending != "" && strings.HasSuffix(b.parsed.Written, ".html") {
			page += ".html"
		}
		if ok && (!b.parsed.FromRoot() || pathset.Under(page, place.Base)) {
			add(Retarget(b.link, ".", pathset.Rel(place.Base, page)))
			add(Retarget(b.link, b.file.Path, page))
		}
	}
	add(Retarget(b.link, b.file.Path, to))
	target, _ := b.file.Tree().Resolve(to)
	for _, edit := range edits {
		mended := b.link
		mended.Dest, _ = site.Split(edit.Text)
		answer := site.Judge(b.file, site.Parse(mended))
		// An import is not percent-encoded.
		if answer.Verdict == site.Found && slices.Equal(slices.Compact(answer.Targets), []string{target}) &&
			(!b.isImport || !strings.Contains(edit.Text, "%")) {
			return &check.Fix{Edits: []doc.Edit{edit}, Also: func() []doc.Edit { return b.relabel(to, edit.Text) }}
		}
	}
	return nil
}

// relabel mends a label, bare or in backticks, that repeats its link's old path.
func (b broken) relabel(target, written string) []doc.Edit {
	src := b.file.Source()
	for _, label := range [][2]string{{b.path, target}, {b.link.Dest, written}} {
		for _, tick := range []string{"", "`"} {
			at, tail := src.Offset(b.link.Span.Start), tick+"]("
			// A bare name may still be right, and a word is no path.
			if label[0] != path.Base(target) && strings.ContainsAny(label[0], "/.") &&
				bytes.HasSuffix(src.Text[:at], []byte("["+tick+label[0]+tail)) {
				return []doc.Edit{{Span: src.Span(at-len(tail)-len(label[0]), at-len(tail)), Text: label[1]}}
			}
		}
	}
	return nil
}
