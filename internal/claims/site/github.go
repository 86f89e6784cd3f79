package site

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// OnGitHub returns what GitHub makes of a link. It is quick, and reads neither history
// nor settings. Missing is no last word: Judge has that.
func OnGitHub(f *record.File, l Link) Answer {
	if l.stray {
		return Answer{}
	}
	tree := f.Tree()
	resolved, presence := tree.Resolve(l.Path(f.Path))
	switch presence {
	case git.Missing:
		return Answer{}
	case git.Unknowable:
		return Answer{Verdict: Unknown}
	}
	answer := Answer{Verdict: Found, Targets: []string{resolved}}
	if l.Fragment == "" {
		return answer
	}
	if presence == git.Folder {
		if resolved = Readme(tree, resolved); resolved == "" {
			return answer
		}
	}
	if record.IsMarkdown(resolved) && !HasAnchor(tree.File(resolved), l.Fragment) {
		return Answer{Targets: []string{resolved}}
	}
	return answer
}

// ReadmeNames are the files, in lower case, that GitHub may show under a folder's listing.
var ReadmeNames = []string{"readme.md", "readme.markdown", "readme.mdx"}

// Readme returns the real path of the Markdown that GitHub shows for a folder, or "".
func Readme(tree *record.Tree, dir string) string {
	folders := []string{dir}
	if dir == "." {
		folders = []string{".github", ".", "docs"}
	}
	for _, folder := range folders {
		for _, name := range ReadmeNames {
			for _, p := range namesOf.Of(tree)[name] {
				if resolved, presence := tree.Resolve(p); path.Dir(p) == folder && presence == git.File {
					return resolved
				}
			}
		}
	}
	return ""
}

// anchors is the sorted, folded fragments that lead somewhere in a file.
type anchors struct {
	_     struct{} `cbor:",toarray"`
	Names []string
	// Unknown means that the file could not be read.
	Unknown bool
}

var anchorsFact = record.NewFact("site/github", func(src *doc.Source) anchors {
	// Git holds only a pointer to what Git LFS stores.
	if src.IsBinary() || bytes.HasPrefix(src.Text, []byte("version https://git-lfs.github.com/spec/")) {
		return anchors{Unknown: true}
	}
	names, problem := src.Anchors()
	a := anchors{Unknown: problem != nil}
	for _, name := range names {
		a.Names = append(a.Names, Fold(name))
	}
	slices.Sort(a.Names)
	return a
})

// Anchors returns the folded anchors that GitHub gives a file.
func Anchors(f *record.File) []string { return anchorsFact.Of(f).Names }

// Fold evens out what a browser on GitHub does not tell apart, and the invisible
// selectors that an emoji leaves in an anchor.
func Fold(fragment string) string {
	fragment = strings.TrimPrefix(strings.ToLower(fragment), "user-content-")
	return strings.Map(func(r rune) rune {
		if r == '\ufe0f' || r == '\u200d' {
			return -1
		}
		return r
	}, fragment)
}

// alwaysThere matches the top of a page, lines, footnotes, the parts of GitHub's
// own page, text fragments and the hash routes of an application.
var alwaysThere = lazyre.New(`^(top|readme|start-of-content|repo-content-[a-z-]+|repository-container-header|` +
	`l\d+(c\d+)?(-l?\d+(c\d+)?)?|fn(ref)?[-:].*|.*-ov-file|.*:~:.*|[/!].*|)$`)

// HasAnchor reports whether a fragment leads somewhere in a file on GitHub, or may.
func HasAnchor(target *record.File, fragment string) bool {
	a, folded := anchorsFact.Of(target), Fold(fragment)
	if _, ok := slices.BinarySearch(a.Names, folded); ok || a.Unknown || target.TooLarge() {
		return true
	}
	return alwaysThere().MatchString(folded) || strings.ContainsAny(fragment, "{}<>$")
}
