// Package phrase builds the small phrases that messages share.
package phrase

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Count returns "1 file" or "2 files", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Or returns "a, b or c".
func Or(items []string) string { return join(items, "or", maxListed) }

// And returns "a, b and c".
func And(items []string) string { return join(items, "and", maxListed) }

// Few is And for a list that is cut to "a, b and 7 more" sooner. It never leaves out only one.
func Few(items []string, shown int) string {
	if len(items) == shown+1 {
		shown++
	}
	return join(items, "and", shown)
}

// maxListed keeps a message on one readable line.
const maxListed = 12

func join(items []string, last string, shown int) string {
	if len(items) > shown {
		return fmt.Sprintf("%s %s %d more", strings.Join(items[:shown], ", "), last, len(items)-shown)
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}

// Nearest returns the candidate with the fewest edits from word, ignoring
// letter case, and whether it is near enough to be a likely typo.
func Nearest(word string, candidates []string) (nearest string, likely bool) {
	word = strings.ToLower(Clip(word, 200))
	best := -1
	for _, c := range candidates {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(Clip(c, 200))); best < 0 || d < best {
			nearest, best = c, d
		}
	}
	return nearest, best >= 0 && best <= max(2, len(word)/3)
}

// Suggest returns `; did you mean "x"?`, or nothing when no candidate is near.
func Suggest(word string, candidates []string) string {
	if nearest, likely := Nearest(word, candidates); likely {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// Clip cuts s to at most n characters, ending in an ellipsis when it does.
func Clip(s string, n int) string {
	count, cut := 0, 0
	for i := range s {
		if count++; count == n {
			cut = i
		} else if count > n {
			return s[:cut] + "…"
		}
	}
	return s
}

// OneLine makes each run of white space one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
