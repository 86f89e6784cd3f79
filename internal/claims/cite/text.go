package cite

import (
	"bytes"
	"iter"
	"strings"
)

func isWordByte(c byte) bool {
	return c == '_' || (c|0x20 >= 'a' && c|0x20 <= 'z') || (c >= '0' && c <= '9') || c >= 0x80
}

// occurrences yields the offsets at which some text stands whole: not as a part of
// a longer name, flag or script's name.
func occurrences(text []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			i := bytes.Index(text[from:], []byte(word))
			if i < 0 {
				return
			}
			if i += from; !joins(text, i-1, -1) && !joins(text, i+len(word), 1) && !yield(i) {
				return
			}
			from = i + 1
		}
	}
}

// joins reports whether the byte at an offset carries a word on, backwards or forwards.
func joins(text []byte, i, step int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	next := i + step
	return (isWordByte(text[i]) && text[i] < 0x80) ||
		(text[i] == '-' && next >= 0 && next < len(text) && isWordByte(text[next]))
}

func hasWord(text []byte, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

// wordsIn yields each run of letters, digits and underscores, with its offset.
func wordsIn(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && isWordByte(text[i]) {
				i++
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

// lineAt returns the line that an offset is on, cut short if it is huge, and the
// offset's place in it.
func lineAt(text []byte, offset int) (line string, column int) {
	from, to := max(offset-reachBytes, 0), min(offset+reachBytes, len(text))
	from += bytes.LastIndexByte(text[from:offset], '\n') + 1
	if end := bytes.IndexByte(text[offset:to], '\n'); end >= 0 {
		to = offset + end
	}
	return string(text[from:to]), offset - from
}

// squeezed returns text without its white space, which a formatter may change.
func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

// counterpart returns which of some later things is the earlier thing i, or -1.
// Each must be more like the other than any rival is.
func counterpart(i, earlier, later int, likeness func(earlier, later int) int) int {
	j := likeliest(later, func(j int) int { return likeness(i, j) })
	if j < 0 || likeliest(earlier, func(i int) int { return likeness(i, j) }) != i {
		return -1
	}
	return j
}

// likeliest returns the index with the highest score, or -1 for a tie.
func likeliest(count int, score func(int) int) int {
	best, highest := -1, -1
	for i := range count {
		if s := score(i); s > highest {
			best, highest = i, s
		} else if s == highest {
			best = -1
		}
	}
	return best
}
