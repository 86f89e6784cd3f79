package cite

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// needle is one way in which code may spell a word: a flag has several.
type needle struct{ text, word string }

// needles finds many words in one pass over a text.
type needles struct {
	byStart map[string][]needle
	// sieve rules out most of a text's words for less than a map costs.
	sieve [1 << 16]bool
}

func sieveIndex(word []byte) uint16 {
	return uint16(len(word))*7919 + uint16(word[0])*251 + uint16(word[len(word)/2])*31 + uint16(word[len(word)-1])*1543
}

func newNeedles(words []string) *needles {
	n := &needles{byStart: map[string][]needle{}}
	for _, word := range words {
		for _, text := range spellingsOf(word) {
			for _, start := range wordsIn([]byte(text)) {
				n.byStart[string(start)], n.sieve[sieveIndex(start)] = append(n.byStart[string(start)],
					needle{text, word}), true
				break
			}
		}
	}
	return n
}

// spellingsOf returns a word or, for a flag, its name as a string and as an identifier.
func spellingsOf(word string) []string {
	name, isFlag := strings.CutPrefix(word, "--")
	if !isFlag {
		return []string{word}
	}
	all := []string{name}
	for _, name := range slices.Compact([]string{name, strings.TrimPrefix(name, "no-")}) {
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' })
		snake, camel := strings.Join(parts, "_"), ""
		for _, part := range parts {
			camel += string(unicode.ToUpper(rune(part[0]))) + part[1:]
		}
		all = append(all, name, snake, camel, name[:1]+camel[1:])
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// each visits the places where a needle stands whole.
func (n *needles) each(text []byte, visit func(found needle, offset int)) {
	if bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 {
		return
	}
	for offset, word := range wordsIn(text) {
		if !n.sieve[sieveIndex(word)] {
			continue
		}
		for _, found := range n.byStart[string(word)] {
			rest, ok := bytes.CutPrefix(text[offset:], []byte(found.text))
			if ok && (len(rest) == 0 || !isWordByte(rest[0])) &&
				(found.word[0] != '-' || !goesOn(string(rest[:min(len(rest), 2)]), '-')) {
				visit(found, offset)
			}
		}
	}
}
