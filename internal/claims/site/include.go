package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// A page that includes a file has its headings, and is where its links are read.

const maxIncludeDepth = 4

var includeLine = lazyre.New(`(?m)` + strings.Join([]string{
	`<!--\s*@include:\s*([^\s#{]+?)(?:[\s#{]|-->)`,               // VitePress
	`\{\{\s*#include\s+([^\s:}]+)`,                               // mdBook
	`-8<-+[ \t]+["']((?:https?:)?[^"':\n]+)`,                     // MkDocs
	`\{%-?\s*include[\w-]*\s+["']?([^\s"'%]+)`,                   // Liquid, Jinja and GitBook
	`\{!\s*([^\s!]+)\s*!\}`,                                      // markdown-include
	`!!!\s*include\s*\(([^\s)]+)\)`,                              // markdown-it-include
	`(?:\{(?:md)?include\}|^\.\. (?:md)?include::)[ \t]+(\S+)`,   // MyST and reST
	`\]\(([^\s)]+)\s+["']:include`,                               // docsify
	`(?i:\[!include)\s*\[[^\]]*\]\(([^\s)]+)`,                    // DocFX
	`^import\s[^;'"]*?from\s+["']([^"'\n]+\.mdx?)["']`,           // MDX
	`\{\{[<%]\s*(?:include|readfile)[\w-]*\s+(?:\w+=)?"([^"]+)"`, // Hugo's themes
}, "|"))

var includesFact = record.NewFact("site/includes", func(src *doc.Source) []string {
	names := groups(includeLine,
		linesWith(src.Text, "nclude", "NCLUDE", "8<", "{!", ".md'", `.md"`, ".mdx", "readfile"))
	return slices.Compact(slices.Sorted(slices.Values(names)))
})

// included returns the Markdown that a page includes by some name, or "" for source
// code, which has no headings. It is not known if it is neither.
func (s *site) included(page, written string) (part string, known bool) {
	l := Link{Written: strings.TrimPrefix(strings.TrimPrefix(written, "@site"), "@")}
	if !l.isMarkdown() {
		return "", l.namesFileType() && !slices.Contains([]string{".txt", ".rst"}, l.ext())
	}
	r, _ := s.rootOf(page)
	for _, base := range []string{path.Dir(page), r.dir, s.home, s.in("_includes"), "."} {
		if resolved, presence := s.tree.Resolve(path.Join(base, l.Written)); presence == git.File {
			return resolved, record.IsMarkdown(resolved)
		}
	}
	return "", false
}

// hosts is where sites show files besides at their own paths.
type hosts struct {
	// includers is by the included file.
	includers map[string][]string
	// symlinks holds each symlink in a root, and its target.
	symlinks [][2]string
}

func (ss *sites) findHosts() hosts {
	h := hosts{includers: map[string][]string{}}
	for _, s := range ss.all {
		for _, r := range s.roots {
			for _, e := range s.tree.Snap.Under(r.dir) {
				if e.Mode == git.Symlink {
					target, _ := s.tree.Resolve(e.Path)
					h.symlinks = append(h.symlinks, [2]string{e.Path, target})
				} else if e.Mode.IsFile() && (record.IsMarkdown(e.Path) || path.Ext(e.Path) == ".rst") {
					for _, written := range includesFact.Of(s.tree.File(e.Path)) {
						if part, _ := s.included(e.Path, written); part != "" {
							h.includers[part] = append(h.includers[part], e.Path)
						}
					}
				}
			}
		}
	}
	return h
}

// hostsOf returns the other paths as which a file is shown.
func (ss *sites) hostsOf(p string) []string {
	h, paths := ss.hosts(), []string{p}
	for _, symlink := range h.symlinks {
		if pathset.Under(p, symlink[1]) {
			paths = append(paths, path.Join(symlink[0], pathset.Rel(symlink[1], p)))
		}
	}
	paths = append(paths, ss.originalsOf(p)...)
	for i := 0; i < len(paths); i++ {
		for _, host := range h.includers[paths[i]] {
			if !slices.Contains(paths, host) {
				paths = append(paths, host)
			}
		}
	}
	return paths[1:]
}

// originalsOf returns the pages that a file outside every site may be a translation of, which
// a script lays over them: i18n/de/pages/a.md over docs/a.md.
func (ss *sites) originalsOf(p string) []string {
	parts := strings.Split(p, "/")
	language := slices.IndexFunc(parts[:len(parts)-1], isLanguage)
	if language < 0 || len(ss.reading(p)) > 0 ||
		!record.InFolder(p, "i18n", "l10n", "locales", "locale", "translations", "docs") {
		return nil
	}
	var originals []string
	for _, s := range ss.all {
		for _, r := range s.roots {
			for _, rest := range [][]string{parts[language+1:], parts[min(language+2, len(parts)-1):]} {
				if original := path.Join(r.dir, path.Join(rest...)); s.tree.File(original) != nil {
					originals = append(originals, original)
				}
			}
		}
	}
	return originals
}

// changelogOf returns the changelog that a release will put a file into, or "".
func changelogOf(p string) string {
	dir := path.Dir(p)
	if !slices.Contains([]string{".changeset", "changelog.d", "newsfragments"}, path.Base(dir)) {
		return ""
	}
	return path.Join(path.Dir(dir), "CHANGELOG.md")
}
