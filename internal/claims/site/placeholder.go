package site

import (
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// isBeyondGitHub reports whether a path that is not there may never have been meant to
// be: it is a placeholder or one of GitHub's own pages, or git ignores it.
func isBeyondGitHub(f *record.File, l Link) bool {
	tree := f.Tree()
	resolved, _ := tree.Resolve(l.Path(f.Path))
	if l.Fault(f) == OnOwnDisk {
		return isPlaceholder(strings.TrimPrefix(l.Written, "~"))
	}
	return (((isPlaceholder(l.Written) || isFromComment(f, l)) && !tree.Fate(resolved).Tracked) ||
		tree.Ignored(resolved)) &&
		len(tree.Snap.OtherCases(resolved)) == 0
}

var ownPage = lazyre.New(`^(blob|tree|raw|issues|pulls?|wiki|releases|discussions|compare|commits?|labels)(/|$)`)

// isFromComment reports whether a link leads to one of the repository's pages from an issue or
// a pull request, where a template's text, or a bot's, is shown.
func isFromComment(f *record.File, l Link) bool {
	return l.climbs() && strings.HasPrefix(f.Path, ".github/") && ownPage().MatchString(l.tail())
}

func isPlaceholder(written string) bool {
	if written == "" || strings.ContainsAny(written, "{}<>$*|…") || strings.ContainsAny(written[:1], "~@:") {
		return true
	}
	lower := strings.ToLower(written)
	for _, mark := range []string{"...", "%s", "%d", "%v", "path/to/", "placeholder/", "/filename."} {
		if strings.Contains("/"+lower, mark) {
			return true
		}
	}
	if strings.Contains(written, "[") && strings.Contains(written, "]") {
		return true
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })
	isBare := !strings.ContainsAny(written, "/.")
	if isBare && len(words) > 1 && written == strings.ToUpper(written) && // such as ENGLISH_PAGE
		slices.Contains([]string{"page", "path", "file", "here"}, words[len(words)-1]) {
		return true
	}
	return (isBare && slices.Contains([]string{"path", "file", "target", "here", "todo", "tbd"}, lower)) ||
		slices.ContainsFunc(words, func(word string) bool {
			// XXX, NNNN, YYYY
			return (len(word) >= 3 && strings.Count(word, word[:1]) == len(word) && strings.ContainsAny(word, "xny")) ||
				strings.HasPrefix(word, "yyyymm") ||
				(isBare && slices.Contains([]string{"url", "uri", "link", "href"}, word))
		})
}
