package doc

import (
	"bytes"
	"strings"
	"sync/atomic"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parses counts the runs of the Markdown parser, for tests of how much work a command does.
var Parses atomic.Int64

// Markdown parses the body, once. The nodes' offsets are into Text. Past a
// limit, the tree is empty and the problem says why.
func (s *Source) Markdown() (ast.Node, *Problem) {
	s.treeOnce.Do(func() { s.tree, s.treeProblem = s.parse(parser.NewContext()) })
	return s.tree, s.treeProblem
}

func (s *Source) parse(context parser.Context) (ast.Node, *Problem) {
	if s.IsMDX() {
		return s.parseWith(mdxParser(), context)
	}
	return s.parseWith(markdownParser(), context)
}

func (s *Source) parseWith(dialect parser.Parser, context parser.Context) (ast.Node, *Problem) {
	return s.parseFrom(s.BodyStart(), dialect, context)
}

func (s *Source) parseFrom(start int, dialect parser.Parser, context parser.Context) (root ast.Node, problem *Problem) {
	defer func() {
		if r := recover(); r != nil {
			limit, ok := r.(limitReached)
			if !ok {
				panic(r)
			}
			root, problem = ast.NewDocument(), limit.problem
		}
	}()
	if s.tooDense() {
		return ast.NewDocument(), limitProblem(Pos{1, 1}, "density",
			"the body has over 300,000 lines and marks of Markdown, which is the limit; split the file")
	}
	Parses.Add(1)
	reader := text.NewReader(s.markup())
	for range bytes.Lines(s.Text[:start]) {
		reader.AdvanceLine()
	}
	return dialect.Parse(reader, parser.WithContext(context)), nil
}

// maxMarks bounds the syntax tree, whose nodes take a hundred times the bytes
// that make them.
const maxMarks = 300_000

var isMark = [256]bool{'[': true, '`': true, '|': true, '<': true, '>': true, '*': true, '_': true, '~': true}

func (s *Source) tooDense() bool {
	if len(s.Text) <= maxMarks {
		return false
	}
	marks, before := 0, byte('\n')
	for _, c := range s.Text[s.BodyStart():] {
		endsListMarker := c == ' ' && (before == '-' || before == '+' || before == '.' || before == ')')
		if (c == '\n' && before != '\n') || endsListMarker || isMark[c] {
			if marks++; marks > maxMarks {
				return true
			}
		}
		before = c
	}
	return false
}

// PlainText returns what a reader sees of a node's inline content: no markup,
// tags or images, and a space for each line break.
func (s *Source) PlainText(node ast.Node) string {
	var b strings.Builder
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.AutoLink:
			b.Write(n.Label(s.Text))
		case *ast.String:
			b.Write(n.Value)
		case *ast.Text:
			value := n.Segment.Value(s.markup())
			if s.IsMDX() {
				value = bytes.ReplaceAll(value, []byte{filler}, nil)
			}
			if n.IsRaw() {
				b.Write(bytes.ReplaceAll(value, []byte{'\n'}, []byte{' '}))
			} else {
				b.Write(unescape(value))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte(' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return b.String()
}

func unescape(text []byte) []byte {
	return util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(text)))
}

// LastLine returns the line before whatever block follows this one, which takes
// in any blank lines between them.
func (s *Source) LastLine(block ast.Node) int {
	for n := block; n != nil; n = n.Parent() {
		for next := n.NextSibling(); next != nil; next = next.NextSibling() {
			if next.Pos() > block.Pos() {
				return s.LineOf(next.Pos()) - 1
			}
		}
	}
	return s.LineCount()
}

// Box returns the mark in a list item's checkbox, such as ' ', 'x', '~' or '-',
// and the offset of that mark in Text.
func (s *Source) Box(item *ast.ListItem) (mark byte, offset int, ok bool) {
	first := item.FirstChild()
	if first == nil || (first.Kind() != ast.KindTextBlock && first.Kind() != ast.KindParagraph) ||
		first.Lines().Len() == 0 {
		return 0, 0, false
	}
	line := first.Lines().At(0)
	t := s.Text[line.Start:line.Stop]
	if len(t) < 3 || t[0] != '[' || t[2] != ']' || !strings.ContainsRune(" xX~-", rune(t[1])) ||
		(len(t) > 3 && t[3] == '(') {
		return 0, 0, false
	}
	return t[1], line.Start + 1, true
}

// Title returns the text of the first top-level heading. That is nearly always the first
// heading of all, and then the rest of the file is not parsed.
func (s *Source) Title() string {
	if s.IsMDX() {
		return s.Body().Title()
	}
	for p := range s.pieces() {
		if !mayHoldHeading(p.prose) {
			continue
		}
		line, _, _ := bytes.Cut(s.Text[p.start:p.end], []byte{'\n'})
		switch {
		case !bytes.HasPrefix(line, []byte("# ")) || bytes.IndexByte(line, '[') >= 0:
			return s.Outline().skim().Title()
		case bytes.ContainsAny(line[1:], "#*_~`<&\\\x00"):
			return (&Source{Text: line}).Body().Title()
		}
		return strings.TrimSpace(string(line[1:]))
	}
	return ""
}

// MayNestTooDeep reports, without parsing, whether some line opens with enough
// indentation and markers to be past the nesting limit.
func (s *Source) MayNestTooDeep() bool {
	for line := range bytes.Lines(s.Text) {
		if len(line) > MaxDepth/2 && opensLine[line[0]] && opensLine[line[MaxDepth/4]] &&
			len(bytes.TrimLeft(line[:MaxDepth/2], " \t>-+*.)0123456789")) == 0 {
			return true
		}
	}
	return false
}
