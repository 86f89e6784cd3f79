package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// tally is how the links of one file fare.
type tally struct {
	// works is by shape.
	works map[string]int
	// fails are those that never worked.
	fails []Failure
}

type fileSince struct {
	*record.File
	before *record.Tree
}

var tallies = record.NewKeyedMemo(func(tree *record.Tree, since fileSince) tally {
	f, t := since.File, tally{works: map[string]int{}}
	for _, written := range f.Links().List {
		l := Parse(written)
		answer := OnGitHub(f, l)
		if answer.Verdict == Missing && len(answer.Targets) == 0 && !mayShowReader(tree, l) {
			continue
		} else if answer.Verdict == Missing {
			answer = Judge(f, l)
		}
		x := Failure{File: f, Link: l, Dest: written.Dest, Page: answer.Page(tree)}
		switch {
		case answer.Verdict == Found:
			if l.Written != "" {
				t.works[l.pathShape()]++
			}
			if l.Fragment != "" {
				t.works[l.fragmentShape()]++
			}
		case answer.Verdict == Unknown && !x.passesAsRoute():
		case x.neverWorked(answer.Sought, since.before) && stoodBefore(f, x.Dest, since.before):
			t.fails = append(t.fails, x)
		}
	}
	return t
})

// passesAsRoute reports whether a link was let pass only because it looks like an address.
func (x Failure) passesAsRoute() bool {
	_, presence := x.File.Tree().Resolve(x.Path(x.File.Path))
	return presence == git.Missing && x.Page == nil && x.isRoute() && !hasKnownSite(x.File) &&
		!isBeyondGitHub(x.File, x.Link)
}

// neverWorked reports whether neither history nor the link's spelling shows a plain mistake.
func (x Failure) neverWorked(sought []Place, before *record.Tree) bool {
	tree := x.File.Tree()
	if x.Page != nil {
		old := before.File(x.Page.Path)
		return old == nil || !HasAnchor(old, x.Fragment)
	}
	resolved, _ := tree.Resolve(x.Path(x.File.Path))
	wasTracked := func(p string) bool { return tree.Fate(p).Tracked }
	return !x.isSpelledOut() && x.Fault(x.File) == Sound && !wasTracked(resolved) &&
		!slices.ContainsFunc(sought, func(p Place) bool { return wasTracked(p.Path) }) &&
		!slices.ContainsFunc(tree.Origins(x.File.Path), func(origin string) bool {
			return exists(tree, x.Path(origin)) || wasTracked(x.Path(origin))
		})
}

// shape is what a link has in common with others that are written in the same way.
func (x Failure) shape() string {
	switch {
	case x.Page == nil:
		// A site's build may fill a folder of its own, however many links to its other folders work.
		if dir := path.Dir(x.Path(x.File.Path)); !x.FromRoot() && hasKnownSite(x.File) && !exists(x.File.Tree(), dir) {
			return "into " + dir
		}
		return x.pathShape()
	case x.form() == respelled:
		return "respelled"
	}
	return x.fragmentShape()
}

// pathShape is where a path starts and what it ends in.
func (l Link) pathShape() string {
	start := "name"
	switch {
	case l.FromRoot():
		start = "root"
	case l.climbs():
		start = "above"
	case strings.Contains(l.tail(), "/"):
		start = "below"
	}
	switch {
	case l.isPicture():
		return start + " picture"
	case l.isMarkdown():
		return start + " page"
	case l.isRoute():
		return start + " route" + l.ext()
	}
	return start + " file"
}

func (l Link) fragmentShape() string {
	switch {
	case isCoined(l.Fragment):
		return "coined"
	case l.Written == "":
		return "own fragment"
	}
	return "fragment"
}
