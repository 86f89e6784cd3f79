package site

import (
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// Hexo's settings have the same name, and its links are addresses too.
var jekyll = &reader{
	marker: named("_config.y"),
	open: func(s *site) bool {
		s.readSettings()
		s.roots = []root{{dir: s.in(s.value("source", s.value("source_dir", ".")))}}
		s.themed = s.sets("theme", "remote_theme")
		s.generates = s.sets("permalink", "collections", "defaults") || exists(s.tree, s.in("_plugins"))
		s.labelFiles = func() []*record.File {
			return slices.Concat(s.filesIn(s.in("_layouts"), ".html"), s.filesIn(s.in("_includes"), ".html"))
		}
		return !isJupyterBook(s)
	},
	addresses: func(s *site, page *record.File, stem string) []string {
		var addresses []string
		for _, address := range slices.Concat(field(page, "permalink"), field(page, "redirect_from")) {
			addresses = append(addresses, "/"+strings.TrimPrefix(address, "/"))
		}
		if len(field(page, "permalink")) > 0 {
			return addresses
		}
		// A collection's pages are served under its name or, if the settings say so, without it.
		if _, inner, ok := strings.Cut(strings.TrimPrefix(stem, "/"), "/"); ok && strings.HasPrefix(stem, "/_") &&
			s.says("permalink: /:path", `permalink: "/:path`) {
			addresses = append(addresses, asFolder("/"+inner, "index"))
		}
		stem = strings.Replace(stem, "/_", "/", 1)
		folder := asFolder(stem, "index", "README")
		if addresses = append(addresses, stem); folder != stem+"/" || s.says("permalink") {
			addresses = append(addresses, folder)
		}
		return addresses
	},
	resolve: func(q *search) {
		q.ownFile(".md") // as jekyll-relative-links does
		if q.says("post_asset_folder") {
			q.file(asOwnFolder(q.page))
		}
		// The settings give a post its address, at a depth of their choosing.
		isPost := strings.Contains("/"+q.page, "/_")
		q.doubt(isPost && !q.done() && !q.isMarkdown() && !q.wasTracked() && q.Fault(q.asFile()) == Sound &&
			(q.namesPage() || q.endsSomePath(q.root.dir)))
		q.address()
	},
	ids: newIDs("jekyll", idRules{
		slugs: func(heading string) []string { // kramdown's own parser starts at the first letter
			return []string{doc.Slug(strings.TrimLeftFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }))}
		},
		repeat: "-", roughly: true, stems: lazyre.New(`\bid=["']([^"'{]*[^"'{\s])\{\{`),
		unseen: matches(lazyre.New(`\bid=["']\{\{`)),
	}),
}
