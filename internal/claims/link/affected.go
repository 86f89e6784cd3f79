package link

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/claims/site"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// Among the names, anyPath stands for a link whose name says too little, and ownHome for
// one that only an agent can follow.
const (
	anyPath = "/"
	ownHome = "~/"
)

// namesFact is the last part of each link's path, in one string. It rules most
// files out of a comparing run for less than the cost of decoding their links.
var namesFact = record.NewFact("link/names", func(src *doc.Source) string {
	var names []string
	links, _ := src.Links()
	for _, l := range links {
		parsed := site.Parse(l)
		name := path.Base(parsed.Written)
		if names = append(names, name); parsed.Written == "" {
			continue
		}
		if parsed.MayBeRoute() {
			names = append(names, anyPath)
		}
		if parsed.Fragment != "" && !record.IsMarkdown(name) { // it may be a folder
			names = append(names, site.ReadmeNames...)
		}
		if strings.HasPrefix(parsed.Written, "~") {
			names = append(names, ownHome)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\x00")
})

// affected reports whether a change can alter the verdict on any link of a file
// that it did not touch.
func affected(c *check.Change, f *record.File) bool {
	if site.IsImported(f) && site.MayAlterImports(c, f.Tree()) {
		return true
	} else if !f.MayLink() {
		return false
	}
	if site.Affected(c, f) {
		return true
	}
	names := strings.Split(namesFact.Of(f), "\x00")
	if slices.Contains(names, ownHome) && site.MayAlterImports(c, f.Tree()) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return c.TouchesName(name) || (name == anyPath && c.AddsOrRemovesPaths())
	}) && slices.ContainsFunc(f.Links().List, func(l doc.Link) bool { return affectsLink(c, f, site.Parse(l)) })
}

// doubt is a link that GitHub does not find, wherever in its file it stands.
type doubt struct {
	link      site.Link
	lacksPath bool
}

func doubtsIn(f *record.File) []doubt {
	var doubts []doubt
	for _, l := range slices.Concat([]doc.Link(f.Links().List), f.Links().Strays) {
		parsed := site.Parse(l)
		if answer := site.OnGitHub(f, parsed); answer.Verdict == site.Missing {
			doubts = append(doubts, doubt{parsed, len(answer.Targets) == 0})
		}
	}
	return doubts
}

func affectsLink(c *check.Change, f *record.File, l site.Link) bool {
	target := l.Path(f.Path)
	resolved, presence := f.Tree().Resolve(target)
	switch {
	case c.Touches(resolved):
		return site.OnGitHub(f, l).Verdict == site.Missing
	case presence == git.Folder && l.Fragment != "":
		return slices.ContainsFunc(site.ReadmeNames, c.TouchesName) || mayReroute(c, l, target)
	}
	// Another reader may find a file of that name somewhere else.
	return presence == git.Missing && ((c.AddsOrRemovesPaths() && c.TouchesName(path.Base(target))) ||
		(l.MayBeRoute() && mayReroute(c, l, target)))
}

// mayReroute reports whether a change can alter whether a link passes for the route of a
// site that is kept elsewhere. That goes by the folders on the way, by pages that could
// answer, and by history.
func mayReroute(c *check.Change, l site.Link, target string) bool {
	page := strings.TrimSuffix(path.Base(target), ".html")
	return c.AltersFates() || (c.AddsOrRemovesPaths() && path.Base(l.Written) != path.Base(target)) ||
		slices.ContainsFunc(strings.Split(target, "/"), c.TouchesName) ||
		slices.ContainsFunc(site.PageEndings, func(ending string) bool {
			return c.TouchesName(path.Base(page + ending))
		})
}
