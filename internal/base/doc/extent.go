package doc

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/lazyre"
)

// maxExtent keeps many places on one huge line from each reading it to its end.
const maxExtent = 1000

// around returns the text of a place's line, before and from it.
func (s *Source) around(at Pos) (before, rest string) {
	offset := s.Offset(at)
	head := s.Text[max(offset-maxExtent, 0):offset]
	tail, _, _ := bytes.Cut(s.Text[offset:min(offset+maxExtent, len(s.Text))], []byte{'\n'})
	return string(head[bytes.LastIndexByte(head, '\n')+1:]), string(tail)
}

// past returns the place after some text that starts at another, and at least one column on.
func past(at Pos, text string) Pos {
	return Pos{at.Line, at.Col + max(utf8.RuneCountInString(strings.TrimRight(text, " \t")), 1)}
}

var quotedValue = lazyre.New(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*(?:$|[#:,\]}])`)

// EndOfValue returns where the field or the value that starts at a place ends, or
// where its first line does.
func (s *Source) EndOfValue(at Pos) Pos {
	before, rest := s.around(at)
	if quoted := quotedValue().FindStringSubmatch(rest); quoted != nil {
		return past(at, quoted[1])
	}
	rest, _, _ = strings.Cut(rest, " #")
	if bracket.Unclosed(before, "[]") >= 0 || bracket.Unclosed(before, "{}") >= 0 {
		if end := strings.IndexAny(rest, ",]}"); end >= 0 {
			rest = rest[:end]
		}
	}
	return past(at, rest)
}

// EndOfWord returns where the code span, the path or the word that starts at a place
// ends. From markup, such as a heading's or a box's, it gives the end of the line.
func (s *Source) EndOfWord(at Pos) Pos {
	before, rest := s.around(at)
	if code, _, closed := strings.Cut(rest, "`"); closed && strings.HasSuffix(before, "`") {
		return past(at, code)
	}
	word := rest
	if end := strings.IndexFunc(rest, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`\"'<>()[]|*", r)
	}); end >= 0 {
		word = rest[:end]
	}
	if !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) ||
		at == (Pos{1, 1}) { // which stands for the whole file
		return past(at, rest)
	}
	return past(at, strings.TrimRight(word, ".,;:!?"))
}
