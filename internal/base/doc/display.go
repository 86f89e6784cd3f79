package doc

import (
	"bytes"
	"sync"

	emoji "github.com/yuin/goldmark-emoji"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// ForDisplay parses the body as GitHub shows it: with bare addresses as links,
// emoji codes, and the footnotes that are referred to, numbered and last. The tree
// is the caller's to change. It is empty if the Body has a Problem.
func (s *Source) ForDisplay() (ast.Node, *Body) {
	dialect := displayParser
	if bytes.Count(s.Text, []byte("[^")) > maxFootnoteMarks {
		dialect = textParser
	}
	root, problem := s.parseWith(dialect(), parser.NewContext())
	return root, s.readBody(root, problem)
}

// maxFootnoteMarks is how many a file may have and get them numbered, which takes quadratic time.
const maxFootnoteMarks = 4000

var displayParser = sync.OnceValue(func() parser.Parser {
	p := newParser(parser.DefaultBlockParsers())
	p.AddOptions(
		parser.WithInlineParsers(
			util.Prioritized(extension.NewFootnoteParser(), 101),
			util.Prioritized(emojiWithCode{emoji.NewParser()}, 998),
			util.Prioritized(addressGuard{extension.NewLinkifyParser()}, 999),
		),
		parser.WithASTTransformers(util.Prioritized(extension.NewFootnoteASTTransformer(), 999)),
	)
	return p
})

// ParseText parses Markdown that has no frontmatter, with bare addresses as links. Past a
// limit, the tree is empty and the problem says why.
func ParseText(markdown []byte) (ast.Node, *Problem) {
	return (&Source{Text: markdown}).parseFrom(0, textParser(), parser.NewContext())
}

var textParser = sync.OnceValue(func() parser.Parser {
	p := newParser(parser.DefaultBlockParsers())
	p.AddOptions(parser.WithInlineParsers(util.Prioritized(addressGuard{extension.NewLinkifyParser()}, 999)))
	return p
})

// addressGuard keeps the search for an address from reading a long line once for
// each of its words.
type addressGuard struct{ parser.InlineParser }

func (g addressGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return g.InlineParser.Parse(parent, shortSight{block}, pc)
}

// emojiWithCode keeps the code as the emoji's child, since a heading's anchor is
// made of it.
type emojiWithCode struct{ parser.InlineParser }

func (e emojiWithCode) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	_, before := block.Position()
	node := e.InlineParser.Parse(parent, block, pc)
	if node != nil {
		_, after := block.Position()
		node.AppendChild(node, ast.NewTextSegment(before.WithStop(after.Start)))
	}
	return node
}
