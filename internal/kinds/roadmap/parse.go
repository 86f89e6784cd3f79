package roadmap

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"
)

// Plan is an outline that still has its text.
type Plan struct {
	Outline

	src *doc.Source
	// phased means that some heading names a phase.
	phased bool
	// sections are in order, and the first is what comes before any heading.
	sections []*section
	// comments are the byte ranges of the markers, in order.
	comments [][2]int
	// items maps each step's list item to it, and every block around one to nil.
	items map[ast.Node]*Step
	// definitions are the lines that define reference links, by label.
	definitions map[string]string
	labels      map[string][]*Step
	// bare are the steps of a numbered plan that have no box, and passed the numbered lists
	// that are not steps, and may have been meant as some.
	bare   map[*ast.ListItem]bool
	passed []*ast.List
	// standing is the definition of done of each phase, and under nil that of all.
	standing map[*Phase][]string
}

// section is a heading and the blocks up to the next one, of any level.
type section struct {
	title    string
	level    int
	parent   *section
	children []*section
	blocks   []ast.Node
	steps    []*Step
	// holdsSteps means that it or a section in it has some.
	holdsSteps bool
	// unphased means that it has open boxes, and lies in no phase.
	unphased bool
	// opens is the phase whose heading it is.
	opens *Phase
	text  *sectionText
}

// place is where a step lies. A cached outline does not have it.
type place struct {
	item *ast.ListItem
	// in is the section that holds it, and phase the one that opens its phase.
	in, phase *section
	of        *Phase
	// nth is its place in its phase, from 1.
	nth int
}

var markerPattern = lazyre.New(`(?i)<!--\s*tickets?\s*:\s*(T-\d{3,}(?:[\s,]+T-\d{3,})*)\s*-->`)

// Parse reads a file's phases, steps and markers.
func Parse(src *doc.Source) *Plan {
	p := parseBoxes(src, nil)
	work, passed := p.numberedLists()
	if !p.isNumbered(work) {
		p.passed = work
		if !p.phased { // any numbered list is a candidate, and few of them are meant as steps
			p.passed = slices.DeleteFunc(work, func(list *ast.List) bool { _, mixed := p.items[list]; return !mixed })
		}
		return p
	}
	bare := map[*ast.ListItem]bool{}
	for _, list := range work {
		for _, item := range p.bareItems(list) {
			bare[item] = true
		}
	}
	p = parseBoxes(src, bare)
	p.passed = passed
	return p
}

// GoalOf returns the goal of a document that is no plan, such as a proposal.
func GoalOf(src *doc.Source) string { return parseBoxes(src, nil).Goal() }

// parseBoxes takes boxes for steps, and also the items in bare.
func parseBoxes(src *doc.Source, bare map[*ast.ListItem]bool) *Plan {
	p := &Plan{
		src: src, sections: []*section{{}}, items: map[ast.Node]*Step{}, definitions: map[string]string{}, bare: bare,
	}
	root, _ := src.Markdown()
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		current := p.sections[len(p.sections)-1]
		if heading, ok := block.(*ast.Heading); ok {
			for current.level >= heading.Level {
				current = current.parent
			}
			next := &section{title: phrase.OneLine(src.PlainText(heading)), level: heading.Level, parent: current}
			current.children, p.sections = append(current.children, next), append(p.sections, next)
			current = next
		} else {
			current.blocks = append(current.blocks, block)
		}
		p.scan(block, current, nil, -1)
	}
	p.findPhases()
	return p
}

// scan finds the boxes and markers in a node, which lies in a step's nth box.
func (p *Plan) scan(node ast.Node, in *section, step *Step, n int) {
	switch node := node.(type) {
	case *ast.Blockquote:
		return // a quotation
	case *ast.HTMLBlock:
		if lines := node.Lines(); lines.Len() > 0 {
			p.readMarkers(lines.At(0).Start, max(lines.At(lines.Len()-1).Stop, node.ClosureLine.Stop), step, n)
		}
	case *ast.LinkReferenceDefinition:
		if label := strings.ToLower(string(node.Label)); p.definitions[label] == "" {
			p.definitions[label] = "[" + string(node.Label) + "]: <" + string(node.Destination) + ">"
		}
	case *ast.RawHTML:
		p.readMarkers(node.Segments.At(0).Start, node.Segments.At(node.Segments.Len()-1).Stop, step, n)
	case *ast.ListItem:
		if box, ok := p.boxOf(node); ok {
			if step == nil {
				step = &Step{place: place{item: node, in: in}}
				in.steps = append(in.steps, step)
			}
			n, step.Boxes = len(step.Boxes), append(step.Boxes, box)
			defer func() { step.Boxes[n].Nested = len(step.Boxes) - n - 1 }()
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		p.scan(child, in, step, n)
	}
}

func (p *Plan) boxOf(item *ast.ListItem) (Box, bool) {
	mark, offset, ok := p.src.Box(item)
	switch {
	case ok:
		rest, starred := bytes.CutPrefix(bytes.TrimPrefix(p.src.Text[offset+len(" ]"):], []byte(`\`)), []byte("*"))
		return Box{
			Mark: Mark(unicode.ToLower(rune(mark))), At: p.src.Pos(offset),
			Optional: starred && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\n'),
		}, true
	case p.bare[item]:
		return p.bareBox(item), true
	}
	return Box{}, false
}

func (p *Plan) readMarkers(start, end int, step *Step, n int) {
	for _, m := range markerPattern().FindAllSubmatchIndex(p.src.Text[start:end], -1) {
		from := start + m[0]
		if before := bytes.TrimRight(p.src.Text[:from], " \t"); len(before) > 0 && before[len(before)-1] != '\n' {
			from = len(before) // the space in front came with it
		}
		p.comments = append(p.comments, [2]int{from, start + m[1]})
		ids := strings.ToUpper(string(p.src.Text[start+m[2] : start+m[3]]))
		for id := range strings.FieldsSeq(strings.ReplaceAll(ids, ",", " ")) {
			p.Markers = append(p.Markers, Marker{ID: id, At: p.src.Pos(start + m[2])})
			if step != nil {
				step.Boxes[n].Tickets = append(step.Boxes[n].Tickets, id)
			}
		}
	}
}
