package site

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// otherIDs returns the evidence that a site gives a page an id which is no heading's, or "".
func (x Failure) otherIDs(before func() *record.Tree) string {
	if x.Page == nil || !isOnSomeSite(x.File) {
		return ""
	}
	if isNamedOn(x.Page, x.Fragment) {
		return "a line of the page reads so, and the site may give it that id"
	}
	tree, words := x.File.Tree(), strings.ReplaceAll(strings.ToLower(x.Fragment), "-", " ")
	for _, s := range sitesOf.Of(tree).reading(x.File.Path) {
		for _, plugin := range pluginsOf.Of(tree, s) {
			// One word may be in any program.
			hasWords := strings.Contains(words, " ") && strings.Contains(plugin.text, words)
			if hasWords || (makesIDs().MatchString(path.Base(plugin.path)) && stoodBefore(x.File, x.Dest, before())) {
				return "the site's own " + plugin.path + " may make that id"
			}
		}
	}
	return ""
}

// isNamedOn reports whether a line that is no heading has a fragment's words and no others, or is
// led by them. Themes and extensions give ids to such terms, tabs and steps.
func isNamedOn(page *record.File, fragment string) bool {
	want := []string{lettersOf(fragment), lettersOf(repeatNumber().ReplaceAllString(fragment, ""))}
	return want[1] != "" && page.Recall([]string{"named on", fragment}, func() (yes, sure bool) {
		lines := linesByLetters.Of(page.Tree(), page)
		return slices.ContainsFunc(slices.Concat(lines[want[0]], lines[want[1]]), func(length int) bool {
			return length >= len(want[1]) && length <= len(fragment)+maxMarkup
		}), true
	})
}

// linesByLetters has the lengths of a page's short lines and bold leads, by their letters.
var linesByLetters = record.NewKeyedMemo(func(_ *record.Tree, page *record.File) map[string][]int {
	lengths := map[string][]int{}
	add := func(text []byte) {
		if len(text) <= maxNameBytes {
			if key := lettersOf(string(markup().ReplaceAll(text, nil))); !slices.Contains(lengths[key], len(text)) {
				lengths[key] = append(lengths[key], len(text))
			}
		}
	}
	for line := range bytes.Lines(withoutCode(page.Source().Text)) {
		if line = bytes.TrimSpace(line); !bytes.HasPrefix(line, []byte("#")) {
			add(line)
		}
		if term, isBold := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("- ")), []byte("**")); isBold {
			term, _, _ = bytes.Cut(term, []byte("**"))
			add(term)
		}
	}
	return lengths
})

// maxNameBytes is the longest line that could be a term, a tab or a step.
const maxNameBytes = 300

// maxMarkup is how much longer than its words such a line may be.
const maxMarkup = 40

var (
	repeatNumber = lazyre.New(`[-_]\d+$`)
	markup       = lazyre.New(`<[^>]*>|\{\{[^}]*\}\}`)
	makesIDs     = lazyre.New(`(?i)anchor|slug|heading`)
)

// plugin is a project's own code that a site runs over its pages. Its text is in lower case.
type plugin struct{ path, text string }

var pluginFolders = []string{"_plugins", "_ext", "plugins", "src/plugins", "src/remark", ".vitepress/plugins"}

var pluginsOf = record.NewKeyedMemo(func(tree *record.Tree, s *site) []plugin {
	if s.guessed {
		return nil
	}
	paths := s.scripts()
	for _, folder := range pluginFolders {
		for _, e := range tree.Snap.Under(s.in(folder)) {
			// A project's product may have plugins too, in folders of their own.
			if slices.Contains(codeTypes, path.Ext(e.Path)) && !strings.Contains(pathset.Rel(s.in(folder), e.Path),
				"/") {
				paths = append(paths, e.Path)
			}
		}
	}
	plugins := make([]plugin, len(paths))
	for i, p := range paths {
		plugins[i] = plugin{p, strings.ToLower(s.text(p))}
	}
	return plugins
})
