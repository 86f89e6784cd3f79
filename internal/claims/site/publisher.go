package site

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// publisher returns what the project says of a reader that could follow the link, or "".
func (x Failure) publisher(form form) string {
	f := x.File
	// A part's links start from wherever it ends up, and its fragments may be those of the whole.
	fitsPart := form != plain || x.climbs() || x.Page == f
	g, isGenerated := generatorOf(f)
	switch {
	case fitsPart && isPartial(f):
		return "this file is named as a part of other pages, where the link may work"
	case hasKnownSite(f):
		return ""
	case isGenerated && form != plain && (form != respelled || !g.keepsIDs):
		return g.String()
	case fitsPart && isTextInCode(f):
		return "this file has no title and lies among code, so a script may make it part of another page"
	case (x.Page == nil || form != plain) && mayBeGathered(f):
		return "a script gathers the pages of this project's site, and the link may work there"
	case form != plain && form != miscounted && isPageOfSomeSite(f):
		return "this file is written for a site that holdfast cannot read, where the link may work"
	}
	return ""
}

func hasKnownSite(f *record.File) bool {
	return slices.ContainsFunc(sitesOf.Of(f.Tree()).reading(f.Path), func(s *site) bool {
		return !s.gathered && s.reader != unnamed
	})
}

// isOnSomeSite reports whether a site that code can extend shows a file, or may. Obsidian and GitBook are none.
func isOnSomeSite(f *record.File) bool {
	return isWrittenForSite(f) ||
		slices.ContainsFunc(sitesOf.Of(f.Tree()).reading(f.Path), func(s *site) bool {
			return s.reader != obsidian && s.reader != gitbook && (s.reader != unnamed || !isForGitHub(f))
		})
}

// generator is a program that publishes Markdown, of which only the marker is known.
type generator struct {
	name string
	// markers are the names of its settings, in lower case.
	markers []string
	// byName means that it finds a page or a picture by its name alone.
	byName bool
	// keepsIDs means that it spells the ids of headings much as GitHub does.
	keepsIDs bool
}

func (g generator) String() string {
	return g.name + " may publish this file, and the link may work there"
}

var (
	generators = []generator{
		{name: "Doxygen", markers: []string{"doxyfile", "doxyfile.in", "doxyfile.cfg", "doxygen.cfg"}, keepsIDs: true},
		{name: "ExDoc", markers: []string{"mix.exs", "rebar.config"}, byName: true},
		{name: "Writerside", markers: []string{"writerside.cfg", "project.ihp"}, byName: true},
		{name: "Documenter", markers: []string{"make.jl"}},
		{name: "doc-builder", markers: []string{"_toctree.yml"}},
		{name: "the Terraform Registry", markers: []string{"terraform-registry-manifest.json"}},
		{name: "TypeDoc", markers: []string{"typedoc.json", "typedoc.config.js", "typedoc.config.mjs"}, keepsIDs: true},
		{name: "YARD", markers: []string{".yardopts"}},
	}
	docc = generator{name: "DocC", byName: true}
)

// generatorHomes lists, for each of the generators, the folders whose pages it may show.
var generatorHomes = record.NewMemo(func(t *record.Tree) [][]string {
	homes := make([][]string, len(generators))
	for i, g := range generators {
		for _, marker := range g.markers {
			for _, p := range namesOf.Of(t)[marker] {
				homes[i] = append(homes[i], path.Dir(p))
			}
		}
	}
	return homes
})

func generatorOf(f *record.File) (generator, bool) {
	if strings.Contains(f.Path, ".docc/") {
		return docc, true
	}
	for i, homes := range generatorHomes.Of(f.Tree()) {
		if slices.ContainsFunc(homes, func(home string) bool { return pathset.Under(f.Path, home) }) &&
			!isForGitHub(f) {
			return generators[i], true
		}
	}
	return generator{}, false
}

// isForGitHub reports whether a file is one that people read in the repository, whatever else the project publishes.
func isForGitHub(f *record.File) bool {
	return f.Dir() == "." || strings.HasPrefix(f.Path, ".") || f.RecordKind() != nil
}

// isPageOfSomeSite reports whether a file has what only a site has a use for, or lies in a site
// whose way with links is not known.
func isPageOfSomeSite(f *record.File) bool {
	if isWrittenForSite(f) || (f.RecordKind() == nil && f.HasFront() && f.Front().Get("title") != nil) {
		return true
	}
	return !isForGitHub(f) && !strings.EqualFold(f.Stem(), "readme") &&
		slices.ContainsFunc(sitesOf.Of(f.Tree()).all, func(s *site) bool { return s.holds(f.Path) })
}

// mayBeGathered reports whether a file may go into a site whose folder of pages is not in the repository.
func mayBeGathered(f *record.File) bool {
	return !isForGitHub(f) && f.Name() != "README.md" &&
		slices.ContainsFunc(sitesOf.Of(f.Tree()).all, func(s *site) bool { return s.gathered })
}

// isPartial reports whether a site's file is named as one that pages include, in a way that is not known here.
func isPartial(f *record.File) bool {
	isNamed := (strings.HasPrefix(f.Name(), "_") && !slices.Contains(ownPages, strings.Split(f.Name(), ".")[0])) ||
		record.InFolder(f.Path, "_includes", "includes", "_partials", "partials", "_snippets", "snippets", "_common")
	return isNamed && isOnSomeSite(f) && len(sitesOf.Of(f.Tree()).hostsOf(f.Path)) == 0
}

// ownPages are Hugo's and docsify's, which are named as parts and are none.
var ownPages = []string{"_index", "_sidebar", "_navbar", "_coverpage"}

// isTextInCode reports whether a file is text for a program to put somewhere: it has no title, and
// there is source code beside it or around its folder.
func isTextInCode(f *record.File) bool {
	if isForGitHub(f) || f.HasFront() || (!record.InFolder(f.Path, "src") && !hasCode(f.Tree(), f.Dir())) {
		return false
	}
	return isUntitled.Of(f)
}

// minTitledBytes is the least text that could be expected to have a title.
const minTitledBytes = 200

// isUntitled holds for a text that starts with a sentence, or in the middle of an outline. A logo
// or a comment may stand above a title.
var isUntitled = record.NewFact("site/untitled", func(src *doc.Source) bool {
	text, headings := bytes.TrimSpace(src.Text), src.Body().Headings
	if len(text) < minTitledBytes || bytes.HasPrefix(text, []byte("[!")) || text[0] == '<' || text[0] == '!' {
		return false
	}
	return len(headings) == 0 || headings[0].Level > 1 || (text[0] != '#' && headings[0].Line > 1)
})

var codeTypes = []string{".go", ".rs", ".py", ".rb", ".js", ".mjs", ".ts", ".java", ".kt", ".cs", ".c", ".cpp", ".nix"}

func hasCode(tree *record.Tree, dir string) bool {
	return slices.ContainsFunc(tree.Snap.Under(dir), func(e git.Entry) bool {
		return slices.Contains(codeTypes, path.Ext(e.Path)) && !strings.Contains(e.Path[len(dir)+1:], "/")
	})
}
