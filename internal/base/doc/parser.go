package doc

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser reads CommonMark with GitHub's tables, strikethrough and
// footnotes. Bare URLs and task boxes stay plain text. The guards keep goldmark
// from taking quadratic time, on input far from anything that people write.
var markdownParser = sync.OnceValue(func() parser.Parser { return newParser(parser.DefaultBlockParsers()) })

func newParser(blocks []util.PrioritizedValue) parser.Parser {
	blocks = append(blocks, util.Prioritized(extension.NewFootnoteBlockParser(), 999))
	for i, p := range blocks {
		if block := p.Value.(parser.BlockParser); bytes.ContainsAny(block.Trigger(), ">+[") {
			blocks[i].Value = depthGuard{block}
		}
	}
	blocks = append(blocks, util.Prioritized(paragraphBreak{parser.NewParagraphParser()}, 1001))
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(
			util.Prioritized(skimmer{}, 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(linkGuard{parser.NewLinkParser()}, 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
			util.Prioritized(delimiterGuard{parser.NewEmphasisParser()}, 500),
			util.Prioritized(delimiterGuard{extension.NewStrikethroughParser()}, 500),
		),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(),
			util.Prioritized(tableGuard{extension.NewTableParagraphTransformer()}, 200))...),
	)
}

// depthGuard stops quotes, lists and footnotes from nesting past the limit.
type depthGuard struct{ parser.BlockParser }

func (g depthGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) < MaxDepth {
		return g.BlockParser.Open(parent, reader, pc)
	}
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() != ast.KindList {
			depth++
		}
	}
	if depth <= MaxDepth {
		return g.BlockParser.Open(parent, reader, pc)
	}
	line, _ := reader.Position()
	node, _ := g.BlockParser.Open(parent, reader, pc)
	if node != nil {
		panic(limitReached{tooDeep(Pos{line + 1, 1})})
	}
	return nil, parser.NoChildren
}

// limitReached unwinds the parser, which has no other way to stop.
type limitReached struct{ problem *Problem }

// paragraphBreak cuts a very long run of link definitions into several.
type paragraphBreak struct{ parser.BlockParser }

const maxDefinitionRun = 500

func (paragraphBreak) Trigger() []byte             { return []byte{'['} }
func (paragraphBreak) CanInterruptParagraph() bool { return true }

func (b paragraphBreak) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if last := pc.LastOpenedBlock().Node; ast.IsParagraph(last) && last.Lines().Len() < maxDefinitionRun {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

// linkGuard shows the link parser only so much of a line. A longer destination,
// which can only be a URL, is left as text.
type linkGuard struct{ parser.InlineParser }

const maxDestination = 2048

func (g linkGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return g.InlineParser.Parse(parent, shortSight{block}, pc)
}

func (g linkGuard) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	g.InlineParser.(parser.CloseBlocker).CloseBlock(parent, block, pc)
}

type shortSight struct{ text.Reader }

func (r shortSight) PeekLine() ([]byte, text.Segment) {
	line, segment := r.Reader.PeekLine()
	return line[:min(len(line), maxDestination)], segment
}

// Value spares the search through the block's lines where it can.
func (r shortSight) Value(segment text.Segment) []byte {
	const maxLabel = 999 // CommonMark's
	if value := segment.Value(r.Source()); len(value) > maxLabel || bytes.IndexByte(value, '\n') < 0 {
		return value
	}
	return r.Reader.Value(segment)
}

// delimiterGuard leaves a block's emphasis marks as text after the first few
// hundred.
type delimiterGuard struct{ parser.InlineParser }

const maxDelimiters = 500

type delimiterCount struct {
	block ast.Node
	count int
}

var delimiterKey = parser.NewContextKey()

func (g delimiterGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	seen := pc.ComputeIfAbsent(delimiterKey, func() any { return new(delimiterCount) }).(*delimiterCount)
	if seen.block != parent {
		*seen = delimiterCount{block: parent}
	}
	if seen.count++; seen.count > maxDelimiters {
		return nil
	}
	return g.InlineParser.Parse(parent, block, pc)
}

// tableGuard counts the empty cells that short rows are filled up with. They take no
// bytes of the file, so a wide header could make millions of them.
type tableGuard struct{ parser.ParagraphTransformer }

const maxFilledCells = 50_000

// mayLackCells reports, without parsing, whether the lines times the widest row are past that limit.
func (s *Source) mayLackCells() bool {
	lines := bytes.Count(s.Text, []byte{'\n'}) + 1
	if lines*(bytes.Count(s.Text, []byte{'|'})+1) <= maxFilledCells {
		return false
	}
	for line := range bytes.Lines(s.Text) {
		if lines*len(line) > maxFilledCells && lines*(bytes.Count(line, []byte{'|'})+1) > maxFilledCells {
			return true
		}
	}
	return false
}

var filledCellsKey = parser.NewContextKey()

func (g tableGuard) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	columns, filled := 0, 0
	for i := 1; i < node.Lines().Len(); i++ {
		segment := node.Lines().At(i)
		row := bytes.Trim(segment.Value(reader.Source()), "| \t\n")
		cells := bytes.Count(segment.Value(reader.Source()), []byte{'|'}) + 1
		if filled += max(columns-cells, 0); len(bytes.TrimLeft(row, "-:| \t\v\f")) == 0 {
			columns = max(columns, bytes.Count(row, []byte{'|'})+1)
		}
	}
	if filled > 0 {
		before, _ := pc.Get(filledCellsKey).(int)
		if pc.Set(filledCellsKey, before+filled); before+filled > maxFilledCells {
			line := bytes.Count(reader.Source()[:node.Lines().At(0).Start], []byte{'\n'}) + 1
			panic(limitReached{limitProblem(Pos{line, 1}, "cells",
				"table rows lack over 50,000 of their headers' cells, which is the limit; shorten the header")})
		}
	}
	g.ParagraphTransformer.Transform(node, reader, pc)
}
