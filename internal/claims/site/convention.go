package site

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"holdfast/internal/core/record"
)

// A mistake is one writer's, in one file, among links of its kind that work. Where several
// files keep writing one kind of link, and that kind hardly ever works for a known reader,
// they are written for another.

const (
	// A convention takes minLinks links to minTargets targets, from minFiles files.
	minLinks, minTargets, minFiles = 5, 3, 3
	// manyTargets in fewer files will do, as when a script writes an index.
	manyTargets = 20
	// maxNeighbours bounds the files that are read to find one.
	maxNeighbours = 100
)

// convention is a shape of link that a folder's files keep writing in vain.
type convention struct {
	area
	shape    string
	failures []Failure
	// files are those that write it.
	files map[*record.File]bool
}

func (c convention) String() string {
	where := c.dir + "/"
	if len(c.files) < minFiles {
		where = c.failures[0].File.Path
	}
	return fmt.Sprintf("%d links in %s fail in one way and never worked, so they may be for a reader that "+
		"holdfast does not know", len(c.failures), where)
}

// covers reports whether it tells of a file in its folder. What one or two files do says nothing of the rest.
func (c convention) covers(f *record.File) bool { return len(c.files) >= minFiles || c.files[f] }

// extendsTo reports whether the reader that it shows may follow a link of another shape too.
func (c convention) extendsTo(x Failure, form form) bool {
	switch form {
	case miscounted:
		return false
	case plain:
		// The folder above may hold more than one manual. A way with paths says nothing of ids, and
		// a known site's headings are known.
		isBeside := slices.ContainsFunc(c.failures, func(y Failure) bool { return y.File.Dir() == x.File.Dir() })
		return isBeside && (x.Page == nil || (c.failures[0].Page != nil && !hasKnownSite(x.File)))
	}
	return true
}

// conventionsAround returns those of a file's folder, or else those of the folder above with all that it holds.
func conventionsAround(f *record.File, before *record.Tree) []convention {
	found := conventions.Of(f.Tree(), area{dir: f.Dir(), before: before})
	if len(found) > 0 || f.Dir() == "." {
		return found
	}
	above := path.Dir(f.Dir())
	if above == "." {
		above = f.Dir()
	}
	return conventions.Of(f.Tree(), area{dir: above, deep: true, before: before})
}

// area is a folder's own files or, if it is deep, all that lie under it.
type area struct {
	dir    string
	deep   bool
	before *record.Tree
}

func (a area) files(tree *record.Tree) []*record.File {
	var files []*record.File
	for _, e := range tree.Snap.Under(a.dir) {
		if !record.IsMarkdown(e.Path) || (!a.deep && path.Dir(e.Path) != a.dir) {
			continue
		}
		if len(files) == maxNeighbours {
			if a.deep { // too wide to be one manual
				return nil
			}
			break
		}
		if f := tree.File(e.Path); f != nil && f.Checked() && f.MayLink() && !isForAgents(f) {
			files = append(files, f)
		}
	}
	return files
}

var conventions = record.NewKeyedMemo(func(tree *record.Tree, a area) []convention {
	files := a.files(tree)
	works, fails := map[string]int{}, map[string][]Failure{}
	for _, f := range files { // so that git is asked about them all at once
		for _, written := range f.Links().List {
			if l := Parse(written); mayShowReader(tree, l) {
				ExpectJudge(f, l)
			}
		}
	}
	for _, f := range files {
		t := tallies.Of(tree, fileSince{f, a.before})
		for shape, n := range t.works {
			works[shape] += n
		}
		for _, x := range t.fails {
			fails[x.shape()] = append(fails[x.shape()], x)
		}
	}
	var found []convention
	for _, shape := range slices.Sorted(maps.Keys(fails)) {
		// Counting comes first, since it is cheap, and rules out nearly all.
		if failures := fails[shape]; isHabit(failures, works[shape], len(files)) {
			failures = slices.DeleteFunc(failures, func(x Failure) bool { return !x.suggestsReader(files) })
			if isHabit(failures, works[shape], len(files)) {
				found = append(found, convention{a, shape, failures, filesOf(failures)})
			}
		}
	}
	return found
})

func filesOf(failures []Failure) map[*record.File]bool {
	files := map[*record.File]bool{}
	for _, x := range failures {
		files[x.File] = true
	}
	return files
}

// isHabit reports whether some failures of one shape, in an area of so many files, are too many to be mistakes.
func isHabit(failures []Failure, works, files int) bool {
	if len(failures) < max(minLinks, 2*works) {
		return false
	}
	targets := map[string]bool{}
	for _, x := range failures {
		targets[x.Dest] = true
	}
	// A site of one page has no other files to agree with it.
	isWholeSite := files == 1 && failures[0].Page == nil && hasKnownSite(failures[0].File)
	return len(targets) >= manyTargets ||
		(len(targets) >= minTargets && (len(filesOf(failures)) >= minFiles || isWholeSite))
}

// suggestsReader reports whether a failure is of a sort that some reader could follow. Writers
// keep making the others too: pages that were only planned, headings that were translated, and
// hyphens miscounted around an emoji.
func (x Failure) suggestsReader(neighbours []*record.File) bool {
	switch x.form() {
	case route:
		return true
	case coined: // a README's table of contributors has such links, for their tooltips alone
		return !isForGitHub(x.File)
	case respelled:
		if !butForHyphens.has(x.Page, x.Fragment) {
			return true
		}
		if hasKnownSite(x.File) {
			return false
		}
	case displaced:
		if x.isPicture() {
			return true
		}
	case plain, miscounted:
		if x.Page != nil {
			return x.Page == x.File && !hasKnownSite(x.File) && x.isInNeighbour(neighbours)
		}
	}
	// A page may come from elsewhere, or be read from there, if the project builds a site at all.
	return buildsSite(x.File.Tree())
}

func buildsSite(tree *record.Tree) bool {
	return slices.ContainsFunc(sitesOf.Of(tree).all, func(s *site) bool { return !s.guessed })
}

// mayShowReader spares the links that suggestsReader would pass over, and their like, the asking of git.
func mayShowReader(tree *record.Tree, l Link) bool {
	return l.isRoute() || l.isPicture() || buildsSite(tree)
}

// isInNeighbour reports whether another page has the fragment, as one does where pages are joined
// into a book. README_ja.md is no other page than README.md.
func (x Failure) isInNeighbour(neighbours []*record.File) bool {
	return slices.ContainsFunc(neighbours, func(other *record.File) bool {
		return other.Dir() == x.File.Dir() && !strings.HasPrefix(x.File.Stem(), other.Stem()) &&
			slices.Contains(Anchors(other), Fold(x.Fragment))
	})
}
