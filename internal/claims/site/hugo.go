package site

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// Zola's sites have the same shape, and are read as Hugo's with ids of their own.
var hugo = &reader{
	marker: func(dir, name string) (string, bool) {
		ext := path.Ext(name)
		isData := ext == ".toml" || ext == ".yaml" || ext == ".yml" || ext == ".json"
		if home, ok := above(dir, "config/_default"); ok {
			return home, isData
		}
		stem := strings.TrimSuffix(name, ext)
		return dir, isData && (stem == "hugo" || stem == "config" || stem == "zola")
	},
	open:      openHugo,
	addresses: hugoAddresses,
	resolve: func(q *search) {
		// What a link or image hook finds. A theme may bring one, and so does a second language.
		if !q.FromRoot() {
			q.file(q.dir(), ".md", "/_index.md", "/index.md")
		}
		if q.FromRoot() || q.isBare() {
			q.file(q.root.dir, ".md", "/_index.md", "/index.md")
			q.file(q.in("assets"))
		}
		if q.themed && !q.done() {
			inAssets := len(q.namesakes(q.in("assets")))+len(q.namesakes(q.in("static"))) > 0
			q.doubt(q.isBare() &&
				(inAssets || (!strings.Contains(q.Written, "/") && len(q.namesakes(q.root.dir, ".md")) > 0)))
		}
		if q.sets("languages") || len(q.roots) > 1 {
			q.inOtherLanguage()
		}
		isMounted := q.says("mounts") && (q.FromRoot() || q.says("/"+path.Base(q.Written)))
		q.doubt(isMounted && !q.done() && !q.wasTracked())
		q.address()
	},
	ids: newIDs("hugo", idRules{repeat: "-", titles: shortcodeArgument, unseen: hasShortcode}),
	mayKnow: func(q *search) bool {
		return q.givesTermsIDs() && slices.ContainsFunc(q.found, func(page string) bool {
			return isNamedOn(q.tree.File(page), q.Fragment)
		})
	},
}

func (s *site) givesTermsIDs() bool { return s.says("autoDefinitionTermID") }

func openHugo(s *site) bool {
	isOwn := slices.ContainsFunc(s.markers, func(p string) bool { return !strings.HasPrefix(path.Base(p), "config.") })
	if !isOwn && !exists(s.tree, s.in("content")) && !exists(s.tree, s.in("archetypes")) {
		return false
	}
	s.readSettings()
	s.anyCase, s.static = true, []string{s.in("static"), s.in(s.value("staticdir", "static"))}
	s.static = slices.Compact(s.static)
	s.themed = s.sets("theme", "module", "imports") || exists(s.tree, s.in("themes")) ||
		exists(s.tree, s.in("layouts/_markup")) || exists(s.tree, s.in("layouts/_default/_markup"))
	s.generates = s.sets("permalinks", "uglyurls") || s.says("mounts") ||
		len(s.filesIn(s.in("content"), ".gotmpl")) > 0
	s.ownSlugs = s.says("base_url", "autoHeadingIDType", "autoIDType", "blackfriday")
	s.labelFiles = func() []*record.File { return s.filesIn(s.in("layouts"), ".html") }
	dirs := s.values["contentdir"]
	if s.says("mounts") {
		dirs = append(dirs, slices.DeleteFunc(slices.Clone(s.values["source"]), func(dir string) bool {
			return strings.Contains(dir, "node_modules") || len(s.filesIn(s.in(dir), ".md")) == 0
		})...)
	}
	if len(s.values["contentdir"]) == 0 {
		dirs = append(dirs, "content")
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		r := root{dir: s.in(dir)}
		if language := path.Base(dir); isLanguage(language) && language != s.value("defaultcontentlanguage", "en") {
			r.address = "/" + language
		}
		s.roots = append(s.roots, r)
	}
	return true
}

func hugoAddresses(_ *site, page *record.File, stem string) []string {
	stems := []string{stem}
	if language := path.Ext(stem); language != "" && isLanguage(language[1:]) {
		stems = append(stems, strings.TrimSuffix(stem, language))
	}
	var addresses []string
	for _, stem := range stems {
		own := asFolder(stem, "index", "_index")
		if slug := field(page, "slug"); len(slug) > 0 {
			own = path.Join(path.Dir(path.Clean(own)), slug[0]) + "/"
		}
		if url := field(page, "url"); len(url) > 0 {
			if own = path.Join("/", url[0]); path.Ext(own) == "" {
				own += "/"
			}
		}
		addresses = append(addresses, own)
	}
	for _, alias := range field(page, "aliases") {
		if !strings.HasPrefix(alias, "/") {
			addresses = append(addresses, path.Join(path.Dir(stem), alias)+"/")
		}
		addresses = append(addresses, path.Join("/", alias)+"/")
	}
	return addresses
}

var (
	shortcode         = lazyre.New(`\{\{[<%]\s*([\w./-]+)`)
	shortcodeArgument = lazyre.New(`\{\{[<%][^"}]*"([^"\n]+)"`)
)

// hasShortcode reports whether a page has a shortcode that makes its own content. One that
// is closed again only wraps Markdown.
func hasShortcode(text []byte) bool {
	names := groups(shortcode, withoutCode(text))
	return slices.ContainsFunc(names, func(name string) bool {
		return name[0] != '/' && !slices.Contains(names, "/"+name) && !bytes.Contains(text, []byte("/ "+name)) &&
			!isOrnament(name)
	})
}
