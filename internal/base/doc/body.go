package doc

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

// Body is what rules need to know of a file's Markdown. Nothing inside code or
// a comment is in it.
type Body struct {
	_        struct{} `cbor:",toarray"`
	Headings []Heading
	// Links are those with no scheme or host.
	Links []Link
	// Strays are the links that only seem to have one: see IsStray.
	Strays []Link
	// Spans are the code spans that could name a file.
	Spans []CodeSpan
	// IDs are the anchors that HTML and {#id} attributes add to the headings'.
	IDs     []string
	Ignores []Ignore
	// Problem is set when the body is past a limit, and so was not read.
	Problem *Problem
}

// Heading is a heading, and the section that it opens.
type Heading struct {
	_     struct{} `cbor:",toarray"`
	Level int
	Text  string
	// Anchor is the fragment that GitHub gives it.
	Anchor string
	Line   int
	// LastLine is the end of its section, subsections included.
	LastLine int
}

// Link is an inline, reference, image or HTML link.
type Link struct {
	_ struct{} `cbor:",toarray"`
	// Dest has its backslash escapes and entities resolved, but not its
	// percent-encoding.
	Dest string
	// Span is the destination as written: for a reference, in its definition.
	Span  Span
	Image bool
	// HTML means that it is a tag's attribute, which site generators leave as it is.
	HTML bool
}

// CodeSpan is inline code with no space in it.
type CodeSpan struct {
	_    struct{} `cbor:",toarray"`
	Text string
	Span Span
	// Past means that it lies in a ticked or cancelled step, or is struck out.
	Past bool
	// InLink means that it is a link's text.
	InLink bool
}

// Title returns the text of the first top-level heading.
func (b *Body) Title() string {
	for _, h := range b.Headings {
		if h.Level == 1 {
			return h.Text
		}
	}
	return ""
}

// Section returns the first heading that starts with the name, ignoring letter
// case, punctuation and any number or emoji in front.
func (b *Body) Section(name string) (Heading, bool) {
	want := headingWords(name)
	for _, h := range b.Headings {
		if h.Level == 1 && h == b.Headings[0] && headingWords(h.Text) != want {
			continue // the title
		}
		if strings.HasPrefix(headingWords(h.Text), want) {
			return h, true
		}
	}
	return Heading{}, false
}

// Body reads the Markdown, once.
func (s *Source) Body() *Body {
	s.bodyOnce.Do(func() { s.body.Store(s.readBody(s.Markdown())) })
	return s.body.Load()
}

// skim is Body at about half the cost, and without all of the Spans.
func (s *Source) skim() *Body {
	if body := s.body.Load(); body != nil {
		return body
	}
	if s.BodyStart() == len(s.Text) {
		return new(Body)
	}
	s.skimOnce.Do(func() { s.skimmed = s.readBody(s.parse(skimming())) })
	return s.skimmed
}

func (s *Source) readBody(root ast.Node, problem *Problem) *Body {
	r := bodyReader{src: s, body: &Body{Problem: problem}, anchors: slugger{}, seen: map[int]bool{}}
	r.body.Ignores = s.preambleIgnores()
	_ = ast.Walk(root, r.visit)
	r.closeSections(1, s.LineCount())
	if s.IsMDX() {
		r.body.IDs = append(r.body.IDs, s.mdx().ids...)
	}
	return r.body
}

type bodyReader struct {
	src     *Source
	body    *Body
	anchors slugger
	open    []int        // the headings whose sections have not ended
	seen    map[int]bool // the offsets of destinations already listed
	// How many of each kind of ancestor the current node has.
	past, inLink, inCode int
}

func (r *bodyReader) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	step := -1
	if entering {
		step = 1
	}
	switch n := node.(type) {
	case *ast.ListItem:
		if mark, _, ok := r.src.Box(n); ok && mark != ' ' && mark != '~' {
			r.past += step
		}
	case *extast.Strikethrough:
		r.past += step
	case *ast.Link:
		r.inLink += step
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading, *extast.TableCell:
		r.inCode = 0 // an unclosed <code> ends with its block
	}
	if !entering {
		return ast.WalkContinue, nil
	}
	switch n := node.(type) {
	case *ast.Heading:
		r.heading(n)
	case *ast.Link:
		r.link(n, n.Destination, false)
	case *ast.Image:
		r.link(n, n.Destination, true)
		return ast.WalkSkipChildren, nil
	case *ast.CodeSpan:
		r.codeSpan(n)
		return ast.WalkSkipChildren, nil
	case *ast.HTMLBlock:
		r.htmlBlock(n)
	case *ast.RawHTML:
		r.html(n, n.Segments.At(0).Start, n.Segments.At(n.Segments.Len()-1).Stop)
	case *ast.Text:
		if bytes.IndexByte(n.Segment.Value(r.src.markup()), '{') >= 0 {
			r.body.IDs = append(r.body.IDs, attributeIDs(n.Segment.Value(r.src.markup()))...)
		}
	}
	return ast.WalkContinue, nil
}

func (r *bodyReader) heading(n *ast.Heading) {
	text, line := r.src.PlainText(n), r.src.LineOf(max(n.Pos(), 0))
	r.closeSections(n.Level, line-1)
	r.open = append(r.open, len(r.body.Headings))
	r.body.IDs = append(r.body.IDs, attributeIDs([]byte(text))...)
	r.body.Headings = append(r.body.Headings,
		Heading{Level: n.Level, Text: strings.TrimSpace(text), Anchor: r.anchors.next(text), Line: line})
}

func (r *bodyReader) closeSections(level, lastLine int) {
	for len(r.open) > 0 {
		h := &r.body.Headings[r.open[len(r.open)-1]]
		if h.Level < level {
			return
		}
		h.LastLine, r.open = lastLine, r.open[:len(r.open)-1]
	}
}

func (r *bodyReader) link(n ast.Node, dest []byte, image bool) {
	text, at := r.src.markup(), max(n.Pos(), 0)
	if r.inCode > 0 || len(dest) == 0 || leavesRepository(string(dest)) || isFormula(text, n, dest) {
		return
	}
	// The parser returns a slice of the source, unless a tab made it copy.
	start := cap(text) - cap(dest)
	if start < 0 || start+len(dest) > len(text) || &text[start] != &dest[0] {
		start = at + max(bytes.Index(text[at:], append([]byte{'('}, dest...))+1, 0)
	}
	r.carryIgnores(at, start)
	r.addLink(Link{Dest: string(unescape(dest)), Image: image}, start, min(start+len(dest), len(text)))
}

// addLink lists a definition once, however often it is used.
func (r *bodyReader) addLink(l Link, start, end int) {
	if !r.seen[start] {
		r.seen[start] = r.keepLink(l, start, end)
	}
}

func (r *bodyReader) keepLink(l Link, start, end int) bool {
	if leavesRepository(l.Dest) {
		return false
	}
	if l.Span = r.src.Span(start, end); IsExternal(l.Dest) {
		r.body.Strays = append(r.body.Strays, l)
	} else {
		r.body.Links = append(r.body.Links, l)
	}
	return true
}

// isFormula reports whether what parsed as a link is code or mathematics that
// nobody fenced, such as handlers[i](event) or $f[g](0.5)$.
func isFormula(text []byte, link ast.Node, dest []byte) bool {
	at := link.Pos()
	if at <= 0 || text[at] == '!' || bytes.ContainsAny(dest, "/#") {
		return false
	}
	before := text[max(at-80, 0):at]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	block := link
	for block.Type() == ast.TypeInline {
		block = block.Parent()
	}
	attached := isAttached(text[at-1])
	inMath := bytes.IndexByte(before, '$') >= 0 ||
		(block.Lines().Len() > 0 && bytes.HasPrefix(text[block.Lines().At(0).Start:], []byte("$$")))
	if bytes.IndexByte(dest, '.') >= 0 { // it could well be a file's name
		return attached && inMath && !bytes.HasSuffix(dest, []byte(".md"))
	}
	return attached || inMath
}

// isAttached reports whether a bracket after this byte could be an index.
func isAttached(c byte) bool { return c == ']' || c == ')' || c == '}' || isAlphanumeric(c) }

func isAlphanumeric(c byte) bool { return (c|0x20 >= 'a' && c|0x20 <= 'z') || (c >= '0' && c <= '9') }

// maxSpanBytes is longer than any path that someone would cite.
const maxSpanBytes = 400

func (r *bodyReader) codeSpan(n *ast.CodeSpan) {
	child, ok := n.FirstChild().(*ast.Text)
	if !ok || n.ChildCount() != 1 {
		return
	}
	code := child.Segment.Value(r.src.Text)
	if len(code) <= maxSpanBytes && bytes.ContainsAny(code, "/.") && !bytes.ContainsAny(code, " \t\n") {
		r.body.Spans = append(r.body.Spans, CodeSpan{
			Text: string(code), Span: r.src.Span(child.Segment.Start, child.Segment.Stop), Past: r.past > 0,
			InLink: r.inLink > 0,
		})
	}
}

// MayLink reports, without parsing, whether Body could list any link. Most
// files have none, and are never parsed.
func (s *Source) MayLink() bool { return mayLink(s.Text) }

func mayLink(text []byte) bool {
	for rest := text; ; {
		i := bytes.IndexByte(rest, ']')
		if i < 0 || i+1 == len(rest) {
			break
		}
		rest = rest[i+1:]
		if (rest[0] == '(' || rest[0] == ':') && !startsWithURL(rest[1:]) {
			return true
		}
	}
	for rest := text; ; {
		i := bytes.IndexByte(rest, '<')
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
		if end := bytes.IndexAny(rest[:min(len(rest), 8)],
			" \t\n"); end > 0 && linkAttributes(strings.ToLower(string(rest[:end]))) != nil {
			return true
		}
	}
}

func startsWithURL(text []byte) bool {
	text = bytes.TrimLeft(text, " ")
	return bytes.HasPrefix(text, []byte("https://")) || bytes.HasPrefix(text, []byte("http://"))
}
