package search

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"holdfast/internal/base/lazyre"
)

// Keywords is the telling words of some text, each cut to its stem.
type Keywords map[string]bool

// filler is the words, of English and of any task or path, that say nothing of a subject.
var filler = lazyre.New(
	`^(a|about|add|after|again|all|also|always|an|and|any|app|are|as|at|be|been|before|bug|but|by|can|card|change|` +
		`clear|cmd|code|do|doc|does|done|each|every|file|fix|for|from|get|has|have|how|if|implement|in|index|` +
		`internal|` +
		`into|is|issue|it|item|its|lib|main|make|may|md|more|must|need|never|new|no|not|note|of|on|once|one|only|or|` +
		`other|our|out|over|pass|pattern|pkg|run|see|set|should|so|some|src|task|test|than|that|the|their|them|then|` +
		`there|these|they|this|ticket|to|two|up|update|use|using|was|we|were|what|when|where|which|while|will|with|` +
		`without|work|you|your)(s|es|d|ed|ing)?$`)

var humps = lazyre.New(`(\p{Ll})(\p{Lu})`)

// KeywordsOf reads prose, names and paths alike.
func KeywordsOf(texts ...string) Keywords {
	words := Keywords{}
	for _, text := range texts {
		// Both ways, since OAuth and GitHub are one word and parseDate is two.
		text = strings.ToLower(text + " " + humps().ReplaceAllString(text, "$1 $2"))
		for word := range strings.FieldsFuncSeq(text,
			func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
			if len(word) > 1 && strings.ContainsFunc(word, unicode.IsLetter) && !filler().MatchString(word) {
				words[stem(word)] = true
			}
		}
	}
	return words
}

// stem makes cache, caches, cached and caching one word.
func stem(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"ied", "y"}, {"ss", "ss"}, {"s", ""}} {
		if rest, ok := strings.CutSuffix(word, ending[0]); ok && len(rest) > 2 {
			word = rest + ending[1]
			break
		}
	}
	for _, ending := range []string{"ing", "ed", "er", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) > 2 {
			word = rest
			break
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] < utf8.RuneSelf { // as in logging
		word = word[:n-1]
	}
	return word
}

// Shared returns, in order, the words that both have.
func (k Keywords) Shared(other Keywords) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k)), func(word string) bool { return !other[word] })
}
