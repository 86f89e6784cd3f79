package cite

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"holdfast/internal/base/doc"
)

// isTicked reports whether an item is a step that is done or cancelled.
func isTicked(src *doc.Source, item *ast.ListItem) bool {
	mark, _, ok := src.Box(item)
	return ok && strings.IndexByte("xX-", mark) >= 0
}

// passage is one block as it is written, with spaces in place of what does not
// count. The parsed text would not do: it takes __init__.py for bold.
type passage struct {
	src *doc.Source
	// start is the offset of text in the source.
	start int
	text  []byte
	// code is the bounds in text of each code span.
	code [][2]int
}

func newPassage(src *doc.Source, block ast.Node) *passage {
	lines := block.Lines()
	p := &passage{src: src, start: lines.At(0).Start}
	p.text = bytes.Repeat([]byte{' '}, lines.At(lines.Len()-1).Stop-p.start)
	for _, line := range lines.Sliced(0, lines.Len()) {
		copy(p.text[line.Start-p.start:], src.Text[line.Start:line.Stop])
	}
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.CodeSpan:
			p.code = append(p.code, p.bounds(n))
		case *ast.RawHTML:
			blank(p.text, [2]int{n.Segments.At(0).Start - p.start, n.Segments.At(n.Segments.Len()-1).Stop - p.start})
		case *extast.Strikethrough:
			blank(p.text, p.bounds(n))
		case *ast.Link, *ast.Image:
			bounds := p.bounds(n)
			if _, after, _ := bytes.Cut(p.text[bounds[1]:], []byte("]")); bytes.HasPrefix(after, []byte("(")) {
				bounds[1] = len(p.text) - len(after) + bytes.IndexByte(after, ')')
			}
			blank(p.text, bounds)
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return p
}

// bounds returns where the text inside a node lies.
func (p *passage) bounds(node ast.Node) [2]int {
	start, end := -1, 0
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if text, ok := n.(*ast.Text); ok && entering {
			if end = text.Segment.Stop - p.start; start < 0 {
				start = text.Segment.Start - p.start
			}
		}
		return ast.WalkContinue, nil
	})
	if start < 0 {
		start = min(max(node.Pos()-p.start, 0), len(p.text))
		end = start
	}
	return [2]int{start, end}
}

func blank(text []byte, bounds [2]int) {
	for i := bounds[0]; i < bounds[1]; i++ {
		text[i] = ' '
	}
}

func eachWord(text string, visit func(word string, offset int)) {
	offset := 0
	for word := range strings.FieldsFuncSeq(text,
		func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`\"',;‘’“”—–→", r) }) {
		offset += strings.Index(text[offset:], word)
		visit(word, offset)
		offset += len(word)
	}
}

// trimBare takes a word out of its punctuation, emphasis and escapes.
func trimBare(word string) string {
	const closers = ".:!?)]"
	word = strings.TrimRight(strings.TrimLeft(word, "(["), closers)
	if strings.HasPrefix(word, "_") && strings.HasSuffix(word, "_") {
		word = strings.Trim(word, "_")
	}
	if bare := strings.Trim(word, "*"); !strings.HasSuffix(bare, "/") && !strings.HasPrefix(bare,
		"/") && !strings.HasPrefix(bare, ".") {
		word = strings.TrimRight(bare, closers)
	}
	return strings.NewReplacer(`\_`, "_", `\*`, "*", `\[`, "[", `\]`, "]").Replace(word)
}

// isFileName tells main.go from "e.g" and "1.5".
func isFileName(word string) bool {
	name, _, _ := strings.Cut(strings.ReplaceAll(word, "#", ":"), ":")
	ext := path.Ext(name)
	return len(ext) > 1 && len(name) > len("e.g") && unicode.IsLower(rune(ext[1]))
}
