package site

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// No list of readers is whole. A link that worked and broke is a proof whoever reads it, but one
// that never worked is a proof only where nothing shows a reader that is not on the list. Two
// things do: what the project says of the file (publisher.go), and how the pages around it
// write their links (convention.go). Such a link is still reported, as a warning.

// Failure is a link that is missing for every known reader.
type Failure struct {
	File *record.File
	Link
	// Dest is the destination as it is written.
	Dest string
	// Page is the file that lacks the fragment. It is nil if the path is missing.
	Page *record.File
}

// Doubt returns the evidence that an unknown reader follows a link that never worked, or "".
// before is the tree that the change started from, since a change cannot vouch for itself.
func (x Failure) Doubt(before func() *record.Tree) string {
	if isForAgents(x.File) || (x.isSpelledOut() && !x.mayBeWritten(before)) {
		return ""
	}
	if evidence := x.otherIDs(before); evidence != "" {
		return evidence
	}
	// A new link with nothing foreign about it is a mistake, unless its neighbours are written just so.
	form := x.form()
	isFresh := (form == plain || form == miscounted) && !stoodBefore(x.File, x.Dest, before())
	if evidence := x.publisher(form); evidence != "" && !isFresh {
		return evidence
	}
	for _, c := range conventionsAround(x.File, before()) {
		if c.covers(x.File) && (c.shape == x.shape() || (!isFresh && c.extendsTo(x, form))) {
			return c.String()
		}
	}
	return ""
}

// DoubtDespiteHistory is Doubt for a path that was once tracked. History says nothing of a
// site's address, which a folder of built pages may once have shared, or to a reader that finds
// a file by its name wherever it has gone.
func (x Failure) DoubtDespiteHistory(before func() *record.Tree) string {
	resolved, _ := x.File.Tree().Resolve(x.Path(x.File.Path))
	if g, ok := generatorOf(x.File); ok && x.isBare() && (g.byName || strings.Contains(x.Written, "/")) &&
		x.hasNamesake() {
		return g.String()
	}
	if x.FromRoot() && x.namesPage() && !hasKnownSite(x.File) && !exists(before(), resolved) {
		return x.Doubt(before)
	}
	return ""
}

// isSpelledOut reports whether a link is like ./gone.md, which every reader takes literally. A
// folder that is not here may be one that a build writes.
func (x Failure) isSpelledOut() bool {
	return x.Page == nil && strings.HasPrefix(x.Written, "./") && !x.climbs() && x.namesFileType() &&
		exists(x.File.Tree(), path.Dir(x.Path(x.File.Path)))
}

// mayBeWritten reports whether another page expects the file too, in a site that a script gathers.
func (x Failure) mayBeWritten(before func() *record.Tree) bool {
	if !mayBeGathered(x.File) || !stoodBefore(x.File, x.Dest, before()) {
		return false
	}
	target := x.Path(x.File.Path)
	return slices.ContainsFunc(area{dir: x.File.Dir()}.files(x.File.Tree()), func(other *record.File) bool {
		return other != x.File && slices.ContainsFunc(other.Links().List, func(l doc.Link) bool {
			return Parse(l).Path(other.Path) == target
		})
	})
}

// form is how a failing link might yet be followed.
type form uint8

const (
	// plain leaves nothing to go by: no file ends in the path, or no heading is like the fragment.
	plain form = iota
	// route is written as an address, and not as a file's path.
	route
	// miscounted would work with another number of "../", and displaced from some other folder.
	miscounted
	displaced
	// respelled differs from a heading in punctuation, and coined is no id that GitHub could make.
	respelled
	coined
)

func (x Failure) form() form {
	switch {
	case x.Page != nil && isRespelled(x.Fragment, x.Page):
		return respelled
	case x.Page != nil && isCoined(x.Fragment):
		return coined
	case x.Page != nil:
		return plain
	case x.isRoute():
		return route
	case FromAbove(x.File, x.Link) != "":
		return miscounted
	case x.hasNamesake():
		return displaced
	}
	return plain
}

// isRoute tells guide, guide.html and crate::Router from LICENSE.
func (l Link) isRoute() bool {
	name := path.Base(l.Written)
	return (l.namesPage() && (name != strings.ToUpper(name) || l.FromRoot())) || strings.Contains(name, "`")
}

// hasNamesake reports whether the path of some other file ends as the link's does.
func (x Failure) hasNamesake() bool {
	return slices.ContainsFunc(endingIn(x.File.Tree(), x.Link), func(p string) bool { return p != x.File.Path })
}

func isCoined(fragment string) bool {
	return strings.ContainsFunc(fragment, func(r rune) bool {
		return unicode.IsUpper(r) || strings.ContainsRune(".:/()[]=+", r)
	})
}

// spelledOut are the words that some converters write for punctuation, or before an id that starts with no letter.
var spelledOut = []string{
	"and", "at", "dot", "slash", "plus", "star", "equals", "percent", "number", "less", "greater", "than",
	"sect", "section", "id",
}

// isRespelled reports whether a page has a heading that differs from a fragment only in
// punctuation, which may be written as words.
func isRespelled(fragment string, page *record.File) bool {
	return butForPunctuation.has(page, fragment)
}

// likeness compares fragments with a page's anchors once both are evened out.
type likeness struct {
	even    func(string) string
	anchors record.KeyedMemo[*record.File, map[string]bool]
}

func newLikeness(even func(string) string) likeness {
	return likeness{even, record.NewKeyedMemo(func(_ *record.Tree, page *record.File) map[string]bool {
		evened := map[string]bool{}
		for _, anchor := range Anchors(page) {
			evened[even(anchor)] = true
		}
		return evened
	})}
}

func (l likeness) has(page *record.File, fragment string) bool {
	want := l.even(Fold(fragment))
	return want != "" && l.anchors.Of(page.Tree(), page)[want]
}

var (
	butForHyphens     = newLikeness(func(anchor string) string { return hyphenated(anchor, isHyphen) })
	butForPunctuation = newLikeness(func(anchor string) string {
		words := slices.DeleteFunc(strings.Split(anchor, "-"), func(word string) bool {
			return slices.Contains(spelledOut, word)
		})
		return lettersOf(strings.Join(words, ""))
	})
)

// stoodBefore reports whether a file had a link before the change.
func stoodBefore(f *record.File, dest string, before *record.Tree) bool {
	if before.SHA(f.Path) == f.Tree().SHA(f.Path) {
		return true
	}
	old := before.File(f.Path)
	return old != nil && slices.ContainsFunc(old.Links().List, func(l doc.Link) bool { return l.Dest == dest })
}
