package cite

import "slices"

// numbered is a place where a text has a path with line numbers.
type numbered struct {
	offset int
	lines  string
	surroundings
}

// lineSuffixes is where a text may have line numbers, by the few bytes before them. It
// spares a document with many citations a search for each.
type lineSuffixes struct {
	text []byte
	ends map[string][]int
}

// suffixKeyBytes is how many bytes that is at most.
const suffixKeyBytes = 8

func findLineSuffixes(text []byte) lineSuffixes {
	s := lineSuffixes{text, map[string][]int{}}
	for at := 0; at+1 < len(text); at++ {
		if next := text[at+1]; (text[at] == ':' || text[at] == '#') && (next == 'L' || (next >= '0' && next <= '9')) {
			for size := 1; size <= min(at, suffixKeyBytes); size++ {
				key := string(text[at-size : at])
				s.ends[key] = append(s.ends[key], at)
			}
		}
	}
	return s
}

func (s lineSuffixes) places(written string) (places []numbered) {
	for _, end := range s.ends[written[max(len(written)-suffixKeyBytes, 0):]] {
		at := end - len(written)
		if at < 0 || string(s.text[at:end]) != written || joins(s.text, at-1, -1) {
			continue
		}
		if lines := lineSuffix().Find(s.text[end:]); lines != nil {
			places = append(places, numbered{at, string(lines), surroundingsOf(s.text, at)})
		}
	}
	return places
}

// minContext is how many letters two places must share to be the same sentence.
const minContext = 8

// surroundings are the words on either side of a place, without numbers or layout.
type surroundings struct{ before, after []byte }

func surroundingsOf(text []byte, at int) surroundings {
	letters := func(part []byte) []byte {
		return slices.DeleteFunc(slices.Clone(part), func(c byte) bool { return c <= ' ' || (c >= '0' && c <= '9') })
	}
	const reach = 160
	s := surroundings{letters(text[max(at-reach, 0):at]), letters(text[at:min(at+reach, len(text))])}
	slices.Reverse(s.before)
	return s
}

func (s surroundings) likeness(other numbered) int {
	shared := func(a, b []byte) (n int) {
		for n < len(a) && n < len(b) && a[n] == b[n] {
			n++
		}
		return n
	}
	return shared(s.before, other.before) + shared(s.after, other.after)
}
