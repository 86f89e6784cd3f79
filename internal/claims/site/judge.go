// Package site knows who reads a Markdown file, and what each reader makes of its
// links. GitHub reads every file; a site generator, an editor or an agent may read it
// too. A link is broken only if it is missing for them all.
package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// Verdict is what a reader says of a link.
type Verdict uint8

// The verdicts. Of several readers', the greatest stands.
const (
	Missing Verdict = iota
	Unknown
	Found
)

// Answer is a verdict, with what a message or a repair needs.
type Answer struct {
	Verdict Verdict
	// Targets are the real paths that the link's path leads to. When there are some
	// and the verdict is Missing, what is missing is the fragment.
	Targets []string
	// Sought are the files that a site looked for in vain.
	Sought []Place
}

// Page returns the file that lacks the fragment, or nil if the path leads nowhere. Where a site
// and GitHub find different pages, the site's is the one that was meant.
func (a *Answer) Page(tree *record.Tree) *record.File {
	if len(a.Targets) == 0 {
		return nil
	}
	return tree.File(a.Targets[len(a.Targets)-1])
}

// Place is one way to read a link as a file.
type Place struct {
	// Base is the folder that the link starts from, and Ending what the reader adds to it.
	Base, Ending string
	Path         string
}

// From returns the path that the link would stand for, read in the same way, if its page
// were at another path.
func (p Place) From(l Link, page, other string) string {
	base := path.Dir(other)
	switch {
	case l.FromRoot():
		return p.Path
	case p.Base == asOwnFolder(page):
		base = asOwnFolder(other)
	case p.Base != path.Dir(page):
		return p.Path
	}
	return withEnding(path.Join(base, l.Written), p.Ending)
}

func withEnding(p, ending string) string {
	if ending == "" {
		return p
	}
	return path.Clean(strings.TrimSuffix(p, ".html") + ending)
}

func (a *Answer) add(other Answer) {
	a.Verdict = max(a.Verdict, other.Verdict)
	a.Targets, a.Sought = append(a.Targets, other.Targets...), append(a.Sought, other.Sought...)
}

// Judge asks a file's readers about a link, until one finds it. It may read history.
func Judge(f *record.File, l Link) Answer {
	answer := OnGitHub(f, l)
	if answer.Verdict != Missing {
		return answer
	}
	tree := f.Tree()
	fault := l.Fault(f)
	if fault == OnOwnDisk && l.startsAtHome() && isForAgents(f) {
		return Answer{Verdict: Unknown}
	}
	if fault == Damaged || l.stray {
		return answer
	}
	lacksPath := len(answer.Targets) == 0
	if answer.add(asAgent(f, l)); answer.Verdict == Found {
		return answer
	}
	readers := sitesOf.Of(tree).reading(f.Path)
	for _, s := range readers {
		if answer.add(s.judge(f.Path, l)); answer.Verdict == Found {
			return answer
		}
	}
	// This starts git, so it is asked only of what no reader finds.
	if answer.Verdict == Missing && lacksPath && isBeyondGitHub(f, l) {
		return Answer{Verdict: Unknown}
	}
	// Settings whose pages are not here may be left over from another generator.
	if fault == Sound && !slices.ContainsFunc(readers, func(s *site) bool { return !s.gathered }) {
		answer.add(elsewhere(f, l))
	}
	if answer.Verdict == Missing {
		answer.add(throughHosts(f, l))
	}
	if answer.Verdict == Missing && l.FromRoot() && l.namesPage() && servesAnywhere(tree, f.Path, l) {
		answer.Verdict = Unknown
	}
	return answer
}

// ExpectJudge says that Judge will be asked about a link, which lets git be asked about many at once.
func ExpectJudge(f *record.File, l Link) {
	if resolved, presence := f.Tree().Resolve(l.Path(f.Path)); presence == git.Missing {
		f.Tree().Snap.ExpectIgnored(resolved)
	}
}

// servesAnywhere reports whether one of a tree's sites has a page at a link's address. Text
// from outside a site is often copied into it, or made from it.
func servesAnywhere(tree *record.Tree, page string, l Link) bool {
	return slices.ContainsFunc(sitesOf.Of(tree).all, func(s *site) bool {
		return s.addresses != nil && !s.holds(page) && slices.ContainsFunc(s.served().files[s.key(l.tail())], isPage)
	})
}

// throughHosts reads a link as a part of each page that includes its file.
func throughHosts(f *record.File, l Link) Answer {
	var answer Answer
	if changelog := changelogOf(f.Path); changelog != "" && l.Written != "" && exists(f.Tree(), l.Path(changelog)) {
		return Answer{Verdict: Unknown}
	}
	sites := sitesOf.Of(f.Tree())
	for _, host := range sites.hostsOf(f.Path) {
		for _, s := range sites.reading(host) {
			answer.Verdict = max(answer.Verdict, s.judge(host, l).Verdict)
		}
	}
	return answer
}
