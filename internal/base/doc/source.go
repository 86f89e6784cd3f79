// Package doc reads one Markdown or YAML file with positions, and edits it
// without disturbing any other byte.
package doc

import (
	"bytes"
	"cmp"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on input.
const (
	MaxFileBytes  = 16 << 20
	MaxFrontBytes = 1 << 20
	MaxDepth      = 200
	MaxNodes      = 100_000
)

// Pos is a place in a file. Line and Col count from 1, and Col counts
// characters, so a position is the same whatever the BOM and line ends.
type Pos struct {
	Line int `cbor:"1,keyasint,omitempty"`
	Col  int `cbor:"2,keyasint,omitempty"`
}

// Compare orders positions from the top of the file.
func (p Pos) Compare(q Pos) int { return cmp.Or(p.Line-q.Line, p.Col-q.Col) }

// Span is the text from Start up to, and not including, End.
type Span struct {
	Start Pos `cbor:"1,keyasint"`
	End   Pos `cbor:"2,keyasint"`
}

// Decode turns a file as it was saved into text with no BOM and LF line ends.
func Decode(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return []byte(lineEnds.Replace(string(text)))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Source is a file's decoded text. It is safe for concurrent use.
type Source struct {
	Text []byte
	// mdx is set for a file in that dialect.
	mdx func() mdxText

	index  sync.Once
	starts []int // the offset of each line

	// The last position worked out, so that walking along one huge line stays
	// linear.
	mu         sync.Mutex
	lastOffset int
	lastPos    Pos

	blockOnce, frontOnce, treeOnce, bodyOnce, skimOnce, linksOnce sync.Once

	frontBlock  block
	front       Front
	tree        ast.Node
	treeProblem *Problem
	body        atomic.Pointer[Body]
	skimmed     *Body
	linked      *Body // only its Links, Strays and Problem are whole
}

// NewSource decodes a file's bytes.
func NewSource(raw []byte) *Source { return &Source{Text: Decode(raw)} }

func (s *Source) lineStarts() []int {
	s.index.Do(func() {
		s.starts = make([]int, 1, bytes.Count(s.Text, []byte{'\n'})+1)
		for at := 0; ; {
			n := bytes.IndexByte(s.Text[at:], '\n')
			if n < 0 {
				return
			}
			at += n + 1
			s.starts = append(s.starts, at)
		}
	})
	return s.starts
}

// LineCount returns the number of lines, not counting an empty last one.
func (s *Source) LineCount() int {
	starts := s.lineStarts()
	if starts[len(starts)-1] == len(s.Text) {
		return len(starts) - 1
	}
	return len(starts)
}

// Line returns line n without its line end, or "" if there is none.
func (s *Source) Line(n int) string { return strings.TrimSuffix(s.Lines(n, n), "\n") }

// Lines returns lines first to last inclusive, with their line ends.
func (s *Source) Lines(first, last int) string { return s.Slice(LineSpan(first, last)) }

// LineSpan returns the span of lines first to last inclusive, with their line ends.
func LineSpan(first, last int) Span { return Span{Pos{first, 1}, Pos{max(first, last+1), 1}} }

// LineStart returns the byte offset of line n, kept within the text.
func (s *Source) LineStart(n int) int { return s.Offset(Pos{n, 1}) }

// BodyText returns all that follows the frontmatter.
func (s *Source) BodyText() string { return string(s.Text[s.BodyStart():]) }

// Slice returns the text of a span.
func (s *Source) Slice(span Span) string {
	return string(s.Text[s.Offset(span.Start):s.Offset(span.End)])
}

// Span returns the span between two byte offsets into Text.
func (s *Source) Span(start, end int) Span { return Span{s.Pos(start), s.Pos(end)} }

// LineOf returns the line of a byte offset into Text.
func (s *Source) LineOf(offset int) int { return sort.SearchInts(s.lineStarts(), offset+1) }

// Pos returns the position of a byte offset into Text.
func (s *Source) Pos(offset int) Pos {
	line := s.LineOf(offset)
	from, col := s.lineStarts()[line-1], 1
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastPos.Line == line {
		from, col = s.lastOffset, s.lastPos.Col
	}
	if offset >= from {
		col += utf8.RuneCount(s.Text[from:offset])
	} else {
		col -= utf8.RuneCount(s.Text[offset:from])
	}
	s.lastOffset, s.lastPos = offset, Pos{line, col}
	return s.lastPos
}

// Offset returns the byte offset of a position, kept within its line and the
// text.
func (s *Source) Offset(p Pos) int {
	starts := s.lineStarts()
	if p.Line < 1 {
		return 0
	} else if p.Line > len(starts) {
		return len(s.Text)
	}
	offset, col := starts[p.Line-1], 1
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastPos.Line == p.Line && s.lastPos.Col <= p.Col {
		offset, col = s.lastOffset, s.lastPos.Col
	}
	for ; col < p.Col && offset < len(s.Text) && s.Text[offset] != '\n'; col++ {
		_, size := utf8.DecodeRune(s.Text[offset:])
		offset += size
	}
	s.lastOffset, s.lastPos = offset, Pos{p.Line, col}
	return offset
}

// IsBinary reports whether the content is not text, by git's test.
func (s *Source) IsBinary() bool {
	return bytes.IndexByte(s.Text[:min(len(s.Text), 8000)], 0) >= 0
}

// LineSize returns the length of line n in bytes.
func (s *Source) LineSize(n int) int { return s.Offset(Pos{n + 1, 1}) - s.Offset(Pos{n, 1}) }
