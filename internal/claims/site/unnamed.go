package site

import (
	"path"
	"slices"
	"strings"
)

// unnamed stands for the generators that have no reader of their own. It knows only what
// most of them do.
var unnamed = &reader{
	marker: named("astro.config.", "docfx.json", "mint.json", "docs.json", "antora.y", "next.config.", "nuxt.config.",
		"eleventy.config.", ".eleventy.", "_quarto.y", "gatsby-config.", "rspress.config.", "retype.y", "vocs.config.",
		"_pkgdown.y", ".openpublishing.publish.config"),
	open: func(s *site) bool {
		s.roots, s.ownSlugs, s.guessed = []root{{dir: s.home}}, true, true
		return true
	},
	resolve: func(q *search) {
		if q.Written == "" {
			return
		}
		if !q.FromRoot() {
			q.file(q.dir())
		}
		if q.done() {
			return
		}
		f := q.asFile()
		if q.Fault(f) == OnOwnDisk { // "~/" is the project's folder to DocFX, and to a bundler
			q.doubt(q.startsAtHome() && (q.image || q.endsInProject() || slices.ContainsFunc(q.markers, isDocFX)))
			return
		}
		q.doubt(len(q.markers) > 0 && q.hasOtherExtension())
		q.doubt(servesPage(f, q.Link) || (q.FromRoot() && q.endsSomePath(".")) ||
			(!q.isMarkdown() && q.servesAsset()) ||
			(q.MayBeRoute() && !q.wasTracked() && !q.differsInCase() && (!q.isMarkdown() || !hasTop(q.tree, q.tail()))))
	},
	ids: newIDs("unnamed", idRules{repeat: "-", roughly: true, titles: quotedAttribute, unseen: hasComponent}),
	// Such as pkg.Type, made from source code, and DocFX's tabs.
	mayKnow: func(q *search) bool {
		return strings.Contains(q.Fragment, ".") || strings.HasPrefix(q.Fragment, "tab/")
	},
}

// hasOtherExtension reports whether a link to a.md has an a.mdx, or the reverse. A plugin that
// makes addresses of paths drops either.
func (q *search) hasOtherExtension() bool {
	page := asOwnFolder(q.Path(q.page))
	return q.isMarkdown() && (exists(q.tree, page+".md") || exists(q.tree, page+".mdx"))
}

func isDocFX(marker string) bool {
	return strings.Contains(marker, "docfx") || strings.Contains(marker, "publish")
}

func (q *search) endsInProject() bool {
	return exists(q.tree, q.in(strings.TrimPrefix(q.Written, "~")))
}

// servesAsset reports whether a file is there when read from the page's address, or from a static folder.
func (q *search) servesAsset() bool {
	return slices.ContainsFunc([]string{
		path.Join(asOwnFolder(q.page), q.Written), q.in("public", q.tail()),
		q.in("static", q.tail()),
	}, func(p string) bool { return exists(q.tree, p) })
}
