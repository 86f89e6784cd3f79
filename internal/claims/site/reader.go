package site

import (
	"path"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// reader is a program that shows the Markdown in some folders.
type reader struct {
	// marker returns the folder that a file may be the reader's settings for. It goes
	// by the path alone, which it is given as its folder, with a final slash, and name.
	marker func(dir, name string) (home string, ok bool)
	// open reads the settings, sets the site's roots, and reports whether there is a site.
	open func(s *site) bool
	// addresses returns where a page is served, under its root. A final slash counts.
	// It is nil for a reader with no addresses.
	addresses func(s *site, page *record.File, stem string) []string
	// resolve looks for what a link's path leads to.
	resolve func(q *search)
	// ids are the anchors that it gives a page.
	ids *record.Fact[pageIDs]
	// mayKnow reports whether a fragment may come from something that is not on the page.
	mayKnow func(q *search) bool
}

var readers = []*reader{
	docusaurus, hugo, gitbook, docsify, obsidian, myst, mkdocs, jekyll, vitepress, mdbook, starlight, unnamed,
}

// site is one reader's part of one tree.
type site struct {
	*reader
	tree *record.Tree
	// home is the folder that the markers are for.
	home    string
	markers []string
	// settings is the markers' text, without its comment lines.
	settings string
	values   map[string][]string
	keys     map[string]bool

	roots []root
	// static are the folders whose files are served at "/".
	static []string
	// generates means that code adds or moves pages, themed that it may add other
	// files, and ownSlugs that it makes the ids of headings.
	generates, themed, ownSlugs bool
	// gathered means that the folder of its pages is not in the repository.
	gathered bool
	// guessed means that there are only signs of it, or of how it reads links.
	guessed bool
	// anyCase means that addresses are lower-cased, with "-" for a space.
	anyCase bool
	// labelFiles holds the files whose ids every page may link to.
	labelFiles func() []*record.File

	served    func() *addressBook
	redirects func() string
	labels    func() map[string]bool
}

// root is a folder of pages.
type root struct {
	dir string
	// address is where it is served, with no final slash.
	address string
	// originals are the roots that a translation may fall back on.
	originals []string
}

// sites is all of a tree's.
type sites struct {
	all   []*site
	hosts func() hosts
	// anywhere is a site that nothing marks.
	anywhere func() *site
}

var sitesOf = record.NewMemo(func(t *record.Tree) *sites {
	type key struct {
		*reader
		home string
	}
	found, byKey := new(sites), map[key]*site{}
	for _, e := range t.Snap.Entries {
		eachMarker(e.Path, func(r *reader, home string) {
			s := byKey[key{r, home}]
			if s == nil {
				s = &site{reader: r, tree: t, home: home}
				byKey[key{r, home}], found.all = s, append(found.all, s)
			}
			s.markers = append(s.markers, e.Path)
		})
	}
	found.all = slices.DeleteFunc(found.all, func(s *site) bool { return !s.start() })
	found.hosts = sync.OnceValue(found.findHosts)
	found.anywhere = sync.OnceValue(func() *site {
		s := &site{reader: unnamed, tree: t, home: "."}
		s.start()
		// The likeliest is one that is here, into which a script copies the page.
		if i := slices.IndexFunc(found.all, func(here *site) bool { return here.addresses != nil }); i >= 0 {
			guess := *unnamed
			guess.ids = found.all[i].ids
			s.reader, s.ownSlugs = &guess, found.all[i].ownSlugs
		}
		return s
	})
	return found
})

// eachMarker visits the readers whose settings a file may be.
func eachMarker(p string, visit func(r *reader, home string)) {
	dir, name := path.Split(p)
	if !mayBeMarker(dir, name) {
		return
	}
	for _, r := range readers {
		if home, ok := r.marker(dir, name); ok && !record.InFolder(p, "node_modules", "workflows") {
			visit(r, path.Clean(home))
		}
	}
}

// mayBeMarker spares nearly every file of a repository the readers' own tests.
func mayBeMarker(dir, name string) bool {
	if strings.Contains(dir, ".obsidian/") || strings.Contains(dir, "press/") { // .vitepress and .vuepress
		return true
	}
	switch path.Ext(name) {
	case ".yml", ".yaml", ".toml", ".json", ".html":
		return true
	}
	return strings.Contains(name, "onf") || name == "SUMMARY.md" || name == "_sidebar.md" ||
		strings.HasPrefix(name, ".")
}

// named returns the marker of files whose names start so.
func named(prefixes ...string) func(dir, name string) (string, bool) {
	return func(dir, name string) (string, bool) {
		return dir, slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}

// above returns the folder that holds a folder of that name, if dir is in one.
func above(dir, folder string) (string, bool) {
	i := strings.Index(dir, folder+"/")
	return dir[:max(i, 0)], i == 0 || (i > 0 && dir[i-1] == '/')
}

func (s *site) start() bool {
	if !s.open(s) {
		return false
	}
	// A script may gather the pages, or the settings name their folder in a way of their own.
	s.roots = slices.DeleteFunc(s.roots, func(r root) bool { return !exists(s.tree, r.dir) })
	if len(s.roots) == 0 {
		s.roots, s.generates, s.gathered = []root{{dir: s.home}}, true, true
	}
	s.served, s.redirects, s.labels = sync.OnceValue(s.listAddresses), sync.OnceValue(s.readRedirects),
		sync.OnceValue(s.readLabels)
	return true
}

// reading returns the sites that show the file at a path.
func (ss *sites) reading(p string) []*site {
	var reading []*site
	for _, s := range ss.all {
		if _, ok := s.rootOf(p); ok {
			reading = append(reading, s)
		}
	}
	// A generator that is known by its settings knows better than a guess.
	if slices.ContainsFunc(reading, func(s *site) bool { return !s.guessed && s.reader != obsidian }) {
		return slices.DeleteFunc(reading, func(s *site) bool { return s.guessed })
	}
	return reading
}

// rootOf returns the innermost root that holds a path.
func (s *site) rootOf(p string) (root, bool) {
	var best root
	for _, r := range s.roots {
		if pathset.Under(p, r.dir) && (best.dir == "" || pathset.Under(r.dir, best.dir)) {
			best = r
		}
	}
	return best, best.dir != ""
}
