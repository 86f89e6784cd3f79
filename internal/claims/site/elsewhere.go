package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// elsewhere judges a link in a file that no site here shows. A site may show it all the
// same: one that a script copies it into, or whose settings are in another repository.
func elsewhere(f *record.File, l Link) Answer {
	tree := f.Tree()
	if isWrittenForSite(f) {
		return sitesOf.Of(tree).anywhere().judge(f.Path, l)
	}
	if l.Written == "" || !l.MayBeRoute() {
		return Answer{}
	}
	resolved, presence := tree.Resolve(l.Path(f.Path))
	switch {
	case presence == git.File:
	case presence == git.Folder: // its page may be another than its README
		if l.Written == "/" || hasPage(tree, resolved) {
			return Answer{Verdict: Unknown}
		}
	case servesPage(f, l), l.FromRoot() && isInStaticFolder(tree, l):
		return Answer{Verdict: Unknown}
	case !tree.Fate(resolved).Tracked && len(tree.Snap.OtherCases(resolved)) == 0 && looksLikeRoute(f, l):
		return Answer{Verdict: Unknown}
	}
	return Answer{}
}

// siteFields are the frontmatter keys that only a site generator has a use for.
var siteFields = []string{
	"slug", "permalink", "layout", "weight", "linkTitle", "menu", "nav", "nav_order", "sidebar", "sidebar_label",
	"sidebar_position", "ms.topic",
}

// mayHaveSiteField spares a comparing run the decoding of nearly every file's frontmatter.
var mayHaveSiteField = record.NewFact("site/fields", func(src *doc.Source) bool {
	front := strings.ToLower(string(src.Text[:src.BodyStart()]))
	return slices.ContainsFunc(siteFields, func(key string) bool {
		return strings.Contains(front, strings.ToLower(key))
	})
})

func isWrittenForSite(f *record.File) bool {
	return strings.EqualFold(path.Ext(f.Path), ".mdx") || f.Name() == "_index.md" ||
		(f.HasFront() && mayHaveSiteField.Of(f) && f.RecordKind() == nil &&
			slices.ContainsFunc(siteFields, func(key string) bool { return f.Front().Get(key) != nil }))
}

// isInStaticFolder reports whether some site's static folder has the file that a link names.
func isInStaticFolder(tree *record.Tree, l Link) bool {
	return slices.ContainsFunc(namesOf.Of(tree)[strings.ToLower(path.Base(l.Written))], func(p string) bool {
		return strings.HasSuffix("/"+p, "/static/"+l.tail()) || strings.HasSuffix("/"+p, "/public/"+l.tail())
	})
}

func looksLikeRoute(f *record.File, l Link) bool {
	tree, target := f.Tree(), l.Path(f.Path)
	if l.FromRoot() { // it is a file's path if it starts in a folder that is here
		top, _, nested := strings.Cut(target, "/")
		return path.Ext(target) == "" || slices.Contains(systemFolders, top) ||
			(!hasTop(tree, target) && (nested || !l.isMarkdown()))
	}
	if slices.Contains(referencePages, l.Written) {
		return true
	}
	_, parent := tree.Resolve(path.Dir(target))
	// A page in a folder that never was here is built, or served beside these.
	return parent == git.Missing && FromAbove(f, l) == "" &&
		(path.Ext(target) != ".html" || (len(sitesOf.Of(tree).all) > 0 && !tree.Fate(path.Dir(target)).Tracked))
}

// FromAbove returns what a link would lead to with the right number of "../", the
// commonest mistake, or "".
func FromAbove(f *record.File, l Link) string {
	for dir, tail := f.Dir(), l.tail(); tail != ""; dir = pathset.Dir(dir) {
		if p := pathset.Join(dir, tail); exists(f.Tree(), p) {
			return p
		} else if dir == "." {
			break
		}
	}
	return ""
}

// referencePages are those that TypeDoc, JSDoc and Doxygen write beside the README that they show.
var referencePages = []string{
	"modules.html", "hierarchy.html", "globals.html", "global.html", "annotated.html", "namespaces.html", "files.html",
}

var systemFolders = []string{"home", "root", "tmp", "etc", "usr", "var", "opt", "mnt", "workspace", "workspaces"}

func hasTop(tree *record.Tree, p string) bool {
	top, _, _ := strings.Cut(p, "/")
	return exists(tree, top)
}

// servesPage reports whether a site generator would find something for the link:
// a page, seen from the file as a folder or from a site root above it, or an asset.
func servesPage(f *record.File, l Link) bool {
	tree := f.Tree()
	if !l.FromRoot() {
		return l.namesPage() &&
			(hasPage(tree, l.Path(f.Path)) || hasPage(tree, path.Join(f.Dir(), f.Stem(), l.Written)))
	}
	for dir := f.Dir(); ; dir = path.Dir(dir) {
		for _, folder := range []string{".", "static", "public"} {
			if p := path.Join(dir, folder, l.tail()); exists(tree, p) || hasPage(tree, p) {
				return true
			}
		}
		if dir == "." {
			return false
		}
	}
}

// PageEndings are what a site may add to an address to find its page.
var PageEndings = []string{".md", ".mdx", ".rst", "/index.md", "/index.mdx", "/_index.md"}

func hasPage(tree *record.Tree, p string) bool {
	return slices.ContainsFunc(PageEndings, func(ending string) bool {
		return exists(tree, withEnding(p, ending))
	})
}
