package site

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// reach is how far a change can alter what sites make of links.
type reach uint8

const (
	noSite        reach = iota
	editedPages         // as far as the edits to some pages reach
	siteFragments       // only those links of sitePages that have a fragment
	sitePages
	everyFile
)

// Affected reports whether a change can alter what a site makes of the links in a file
// that it did not touch. A page's address and ids can depend on any other page, so
// it goes by what changed, and not by where a link leads.
func Affected(c *check.Change, f *record.File) bool {
	reach := reachByPaths.Of(f.Tree(), c)
	switch {
	case reach == everyFile || reach == noSite:
		return reach == everyFile
	case !isWrittenForSite(f) && !isShown(f.Tree(), f.Path) && !isShown(c.Base, f.Path):
		return false
	case reach == editedPages:
		reach = reachByEdits.Of(f.Tree(), c)
	}
	return reach == sitePages || (reach == siteFragments &&
		slices.ContainsFunc(f.Links().List, func(l doc.Link) bool { return strings.Contains(l.Dest, "#") }))
}

// The reach of a change. Reading its edits may start git, so that waits for a site's page.
var (
	reachByPaths = record.NewKeyedMemo(reachOf)
	reachByEdits = record.NewKeyedMemo(reachOfEdits)
)

func isShown(t *record.Tree, p string) bool {
	sites := sitesOf.Of(t)
	return len(sites.all) > 0 && (len(sites.hostsOf(p)) > 0 || hasRootLink(t.File(p)) ||
		slices.ContainsFunc(sites.all, func(s *site) bool { return pathset.Under(p, s.home) || s.holds(p) }))
}

// hasRootLink reports whether a file has a link that may be the address of any site.
func hasRootLink(f *record.File) bool {
	return f != nil && slices.ContainsFunc(f.Links().List, func(l doc.Link) bool {
		return strings.HasPrefix(l.Dest, "/")
	})
}

func reachOf(t *record.Tree, c *check.Change) reach {
	reach := noSite
	if c.AddsOrRemovesPaths() {
		reach = sitePages
	}
	for _, p := range c.Paths() {
		if eachMarker(p, func(*reader, string) { reach = everyFile }); reach == everyFile {
			break
		}
		if mayRedirect(p) || isSiteScript(t, p) || slices.Contains([]string{".yml", ".yaml"}, path.Ext(p)) {
			reach = sitePages
		} else if isPage(p) {
			reach = max(reach, editedPages)
		}
	}
	if reach == everyFile && len(sitesOf.Of(t).all)+len(sitesOf.Of(c.Base).all) == 0 {
		return sitePages // it only had the name of a site's settings
	}
	return reach
}

func reachOfEdits(t *record.Tree, c *check.Change) reach {
	reach := noSite
	for _, p := range c.Paths() {
		if reach < sitePages && isPage(p) {
			reach = max(reach, reachOfEdit(c.Base.File(p), t.File(p)))
		}
	}
	return reach
}

func isSiteScript(t *record.Tree, p string) bool {
	return path.Ext(p) == ".py" &&
		slices.ContainsFunc(sitesOf.Of(t).all, func(s *site) bool { return slices.Contains(s.scripts(), p) })
}

// reachOfEdit compares all that a site reads of a page when it judges the links of others.
// Most edits change none of it.
func reachOfEdit(before, now *record.File) reach {
	switch {
	case before == nil || now == nil:
		return sitePages
	case slices.Contains([]string{".js", ".jsx", ".tsx", ".astro"}, path.Ext(now.Path)): // only their names are read
		return noSite
	case !record.IsMarkdown(now.Path):
		return sitePages
	}
	if frontOf(before) != frontOf(now) || differs(includesFact, before, now) || differs(wikiLinkFact, before, now) {
		return sitePages
	}
	sites := sitesOf.Of(now.Tree()).all
	if differs(labelsFact, before, now) && len(sites) > 0 { // a label may stand for a path
		return sitePages
	}
	if differs(anchorsFact, before, now) || differs(unnamed.ids, before, now) ||
		slices.ContainsFunc(sites, func(s *site) bool { return s.givesTermsIDs() || differs(s.ids, before, now) }) {
		return siteFragments
	}
	return noSite
}

func differs[T any](fact *record.Fact[T], a, b *record.File) bool {
	// An empty list may come from the cache as nil, which this spelling evens out.
	return fmt.Sprint(fact.Of(a)) != fmt.Sprint(fact.Of(b))
}

// frontOf returns a page's text up to the end of its frontmatter, or "".
func frontOf(f *record.File) string {
	src := f.Source()
	return string(src.Text[:src.BodyStart()])
}
