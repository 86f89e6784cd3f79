package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// search is one site's search for one link's target.
type search struct {
	*site
	Link
	// page is the path that the link is read on, and root the one that holds it.
	page string
	root root

	found  []string
	sought []Place
	// unseen means that something which cannot be read here may answer.
	unseen bool
}

func (s *site) judge(page string, l Link) Answer {
	q := &search{site: s, Link: l, page: page}
	if q.root, _ = s.rootOf(page); l.Written == "" {
		resolved, _ := s.tree.Resolve(page)
		q.found = []string{resolved}
	}
	s.resolve(q)
	answer := Answer{Targets: q.found, Sought: q.sought}
	switch {
	case slices.ContainsFunc(q.found, q.hasFragment):
		answer.Verdict = Found
	case q.unseen, len(q.found) > 0 && q.mayKnowFragment(), len(q.found) == 0 && q.mayBeBuilt():
		answer.Verdict = Unknown
	}
	return answer
}

func (q *search) mayKnowFragment() bool {
	return q.labels()[Fold(q.Fragment)] || (q.mayKnow != nil && q.mayKnow(q))
}

// mayBeBuilt reports whether git ignores one of the files that were sought.
func (q *search) mayBeBuilt() bool {
	return slices.ContainsFunc(q.sought, func(p Place) bool { return q.tree.Ignored(p.Path) })
}

// settled reports whether no other reading of the link could change the verdict. One that
// leads to a page without the fragment may not be the reading that counts.
func (q *search) settled() bool { return q.unseen || slices.ContainsFunc(q.found, q.hasFragment) }

// done reports whether the link's path leads somewhere, or may.
func (q *search) done() bool { return len(q.found) > 0 || q.unseen }

// doubt gives up a search that has found nothing, if there is reason to.
func (q *search) doubt(reason bool) { q.unseen = q.unseen || (reason && len(q.found) == 0) }

func (q *search) dir() string { return path.Dir(q.page) }

// take accepts a path if a file is there.
func (q *search) take(p string) bool {
	resolved, presence := q.tree.Resolve(p)
	if presence == git.File && !slices.Contains(q.found, resolved) {
		q.found = append(q.found, resolved)
	}
	q.doubt(presence == git.Unknowable && !pathset.Escapes(resolved)) // in a submodule
	return presence != git.Missing
}

// file reads the link as a path from a folder, as it is or, if it names no type of
// file, with one of the endings.
func (q *search) file(base string, endings ...string) {
	if q.namesFileType() {
		endings = nil
	}
	for _, ending := range append([]string{""}, endings...) {
		if q.settled() || (q.Written == "" && q.done()) {
			return
		}
		p := withEnding(path.Join(base, q.Written), ending)
		if !q.take(p) && (ending != "" || !q.namesPage()) {
			q.sought = append(q.sought, Place{Base: base, Ending: ending, Path: p})
		}
	}
}

// ownFile reads the link from the page or, if it starts with a slash, from the page's root.
func (q *search) ownFile(endings ...string) {
	if q.FromRoot() {
		q.file(q.root.dir, endings...)
	} else {
		q.file(q.dir(), endings...)
	}
}

// namesakes returns the files under a folder that have the name that the link ends in.
func (q *search) namesakes(dir string, endings ...string) []string {
	var paths []string
	for _, ending := range append(endings, "") {
		for _, p := range namesOf.Of(q.tree)[strings.ToLower(path.Base(q.Written)+ending)] {
			if pathset.Under(p, dir) {
				paths = append(paths, p)
			}
		}
	}
	return paths
}

// endsSomePath reports whether the path of a file under a folder ends as the link's does.
func (q *search) endsSomePath(dir string) bool {
	return slices.ContainsFunc(endingIn(q.tree, q.Link), func(p string) bool { return pathset.Under(p, dir) })
}

// wasTracked reports whether history has the link's target, as GitHub reads it.
func (q *search) wasTracked() bool {
	resolved, presence := q.tree.Resolve(q.Path(q.page))
	return presence == git.Missing && q.tree.Fate(resolved).Tracked
}

// soughtWasTracked reports whether history has one of the files that were sought.
func (q *search) soughtWasTracked() bool {
	return slices.ContainsFunc(q.sought, func(p Place) bool { return q.tree.Fate(p.Path).Tracked })
}

// differsInCase reports whether a relative path would be there in another letter case.
func (q *search) differsInCase() bool {
	resolved, presence := q.tree.Resolve(q.Path(q.page))
	return presence == git.Missing && (!q.FromRoot() || !q.namesPage()) && len(q.tree.Snap.OtherCases(resolved)) > 0
}

// leavesRoot reports whether a relative path leads out of the page's root.
func (q *search) leavesRoot() bool {
	return !q.FromRoot() && !pathset.Under(q.Path(q.page), q.root.dir)
}

// inOtherLanguage looks for the original of a file that is not translated: in a
// folder named for another language, or with another language before its extension.
func (q *search) inOtherLanguage() {
	if q.done() || q.namesPage() {
		return
	}
	want := withoutLanguage(q.Path(q.page))
	stem := strings.TrimSuffix(path.Base(want), q.ext())
	for _, e := range q.tree.Snap.Entries {
		if strings.Contains(e.Path, stem) && withoutLanguage(e.Path) == want {
			q.unseen = true // its headings are in that language too
		}
	}
}

func withoutLanguage(p string) string {
	parts := strings.Split(p, "/")
	name := parts[len(parts)-1]
	ext := path.Ext(name)
	if language := path.Ext(strings.TrimSuffix(name, ext)); language != "" && isLanguage(language[1:]) {
		name = strings.TrimSuffix(name, language+ext) + ext
	}
	return path.Join(append(slices.DeleteFunc(parts[:len(parts)-1], isLanguage), name)...)
}

// isLanguage reports whether a name has the shape of fr, pt-BR or zh_Hans.
func isLanguage(name string) bool {
	return len(name) >= 2 && len(name) <= len("zh-Hans") && strings.Trim(name[:2],
		"abcdefghijklmnopqrstuvwxyz") == "" &&
		(len(name) == 2 || name[2] == '-' || name[2] == '_')
}

func (q *search) hasFragment(target string) bool {
	return q.Fragment == "" || !record.IsMarkdown(target) || q.hasID(target, q.Fragment, maxIncludeDepth)
}
