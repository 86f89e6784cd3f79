package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// Claude Code follows the words of CLAUDE.md that start with "@".

// maxImportHops is as far as Claude Code follows imports.
const maxImportHops = 5

var mentionsFact = record.NewFact("site/mentions", func(src *doc.Source) []doc.Link {
	if src.IsBinary() {
		return nil
	}
	return src.Mentions()
})

// importedOf gives each CLAUDE.md, and each file that one imports, with the paths that
// it is read by. They differ from its own where there is a symlink.
var importedOf = record.NewMemo(func(t *record.Tree) map[string][]string {
	var next []string
	for _, e := range t.Snap.Entries {
		name := e.Path[strings.LastIndexByte(e.Path, '/')+1:]
		if (strings.EqualFold(name, "CLAUDE.md") || strings.EqualFold(name, "CLAUDE.local.md")) && t.InScope(e.Path) {
			next = append(next, e.Path)
		}
	}
	imported := map[string][]string{}
	for range maxImportHops + 1 {
		current := next
		next = nil
		for _, p := range current {
			resolved, presence := t.Resolve(p)
			if presence != git.File || !record.IsMarkdown(resolved) || slices.Contains(imported[resolved], p) {
				continue
			}
			imported[resolved] = append(imported[resolved], p)
			for _, m := range mentionsFact.Of(t.File(resolved)) {
				next = append(next, importPath(p, m), importPath(resolved, m))
			}
		}
	}
	return imported
})

func importPath(from string, m doc.Link) string {
	written, _, _ := strings.Cut(m.Dest, "#")
	return path.Join(path.Dir(from), written)
}

// IsImported reports whether Claude Code follows a file's imports: it is a CLAUDE.md, or
// one imports it.
func IsImported(f *record.File) bool { return importedOf.Of(f.Tree())[f.Path] != nil }

// MayAlterImports reports whether a change can alter which files are imported, or whether
// an import is there.
func MayAlterImports(c *check.Change, t *record.Tree) bool {
	for p := range importedOf.Of(t) {
		if c.Changed(p) {
			return true
		}
	}
	return c.AddsOrRemovesPaths()
}

// AbsentImports returns the words after an "@" in such a file that lead to nothing. Most
// name people or packages: IsImport tells.
func AbsentImports(f *record.File) []doc.Link {
	names := importedOf.Of(f.Tree())[f.Path]
	if names == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(mentionsFact.Of(f)), func(m doc.Link) bool {
		return m.Dest == "" || slices.ContainsFunc(append([]string{f.Path}, names...), func(from string) bool {
			_, presence := f.Tree().Resolve(importPath(from, m))
			return presence != git.Missing
		})
	})
}

// IsImport reports whether a word that leads to nothing surely names a file, as
// @docs/gone.md does, and @someone and @types/node do not. It may read history.
func IsImport(f *record.File, m doc.Link) bool {
	tree, l, target := f.Tree(), Parse(m), importPath(f.Path, m)
	switch {
	case l.FromRoot(): // @/lib/db is a bundler's alias, and a system's files are not known here
		return l.Fault(f) == OnOwnDisk && !isPlaceholder(l.Written)
	case l.stray || l.startsAtHome() || l.Written == "" || tree.Ignored(target):
		return false
	case l.ext() != "" && tree.Fate(target).Tracked:
		return true
	case isPlaceholder(l.Written):
		return false
	}
	top, _, nested := strings.Cut(l.Written, "/")
	if nested && l.isBare() && !l.isMarkdown() { // @scope/package/style.css
		return l.namesFileType() && exists(tree, path.Join(f.Dir(), top))
	}
	return !l.isBare() || l.isMarkdown() || slices.Contains([]string{".txt", ".json", ".toml", ".yml", ".yaml"},
		l.ext())
}
