package adf

import (
	"bufio"
	"bytes"
	stdhtml "html"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

// FromMarkdown converts a text. What ADF does not allow where it stands, such as a
// heading in a list, becomes paragraphs. HTML stays text, and an image is a link.
// A text that is past one of the parser's limits is shown as code.
func FromMarkdown(source string) Node {
	c := converter(strings.ToValidUTF8(source, "\uFFFD"))
	root, problem := doc.ParseText(c)
	if problem != nil {
		return Document(Code("markdown", string(c)))
	}
	return Document(c.blocks(root, false)...)
}

// converter is the source.
type converter []byte

var comment = lazyre.New(`(?s)<!--.*?-->`)

// blocks converts a node's children. Nested ones are in a list or a quote, which
// may hold only paragraphs, lists and code.
func (c converter) blocks(parent ast.Node, nested bool) []Node {
	var out []Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch n := child.(type) {
		case *ast.Heading:
			if nested {
				out = append(out, paragraph(c.inlines(n, []Node{{Type: "strong"}})))
			} else {
				out = append(out, Node{Type: "heading", Attrs: Attrs{Level: n.Level}, Content: c.inlines(n, nil)})
			}
		case *ast.FencedCodeBlock:
			out = append(out, Code(string(n.Language(c)), c.lines(n)))
		case *ast.CodeBlock:
			out = append(out, Code("", c.lines(n)))
		case *ast.HTMLBlock:
			raw := c.lines(n)
			if n.HasClosure() {
				raw += "\n" + string(n.ClosureLine.Value(c))
			}
			if raw = strings.TrimSpace(comment().ReplaceAllString(raw, "")); raw != "" {
				out = append(out, Code("html", raw))
			}
		case *ast.ThematicBreak:
			if !nested {
				out = append(out, Node{Type: "rule"})
			}
		case *ast.Blockquote:
			if inner := c.blocks(n, true); nested || len(inner) == 0 {
				out = append(out, inner...)
			} else {
				out = append(out, Node{Type: "blockquote", Content: inner})
			}
		case *ast.List:
			out = append(out, c.list(n))
		case *extast.FootnoteList:
			out = append(out, c.blocks(n, nested)...)
		case *extast.Footnote:
			label := paragraph([]Node{{Type: "text", Text: "[^" + string(n.Ref) + "]:"}})
			out = append(append(out, label), c.blocks(n, nested)...)
		case *extast.Table:
			out = append(out, c.table(n, nested)...)
		default:
			if content := c.inlines(n, nil); len(content) > 0 {
				out = append(out, paragraph(content))
			}
		}
	}
	return out
}

func paragraph(content []Node) Node { return Node{Type: "paragraph", Content: merged(content)} }

func (c converter) lines(n ast.Node) string {
	return strings.TrimSuffix(string(n.Lines().Value(c)), "\n")
}

func (c converter) list(n *ast.List) Node {
	list := Node{Type: "bulletList"}
	if n.IsOrdered() {
		list = Node{Type: "orderedList", Attrs: Attrs{Order: n.Start}}
	}
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		content := c.blocks(item, true)
		if len(content) == 0 || strings.HasSuffix(content[0].Type, "List") { // an item cannot open with a list
			content = slices.Insert(content, 0, paragraph(nil))
		}
		list.Content = append(list.Content, Node{Type: "listItem", Content: content})
	}
	return list
}

func (c converter) table(n *extast.Table, nested bool) []Node {
	var rows []Node
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		kind := "tableCell"
		if row.Kind() == extast.KindTableHeader {
			kind = "tableHeader"
		}
		var cells, line []Node
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			content := c.inlines(cell, nil)
			cells = append(cells, Node{Type: kind, Content: []Node{paragraph(content)}})
			line = append(append(line, Node{Type: "text", Text: " | "}), content...)
		}
		if nested {
			rows = append(rows, paragraph(line[1:]))
		} else {
			rows = append(rows, Node{Type: "tableRow", Content: cells})
		}
	}
	if nested {
		return rows
	}
	return []Node{{Type: "table", Content: rows}}
}

// inlines converts a node's children, which have its marks.
func (c converter) inlines(parent ast.Node, marks []Node) []Node {
	var out []Node
	add := func(text string, marks []Node) {
		if text != "" {
			out = append(out, Node{Type: "text", Text: text, Marks: marks})
		}
	}
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		switch n := child.(type) {
		case *ast.Text:
			if add(unescape(n.Value(c)), marks); n.HardLineBreak() {
				out = append(out, Node{Type: "hardBreak"})
			} else if n.SoftLineBreak() {
				add(" ", marks)
			}
		case *ast.String:
			add(string(n.Value), marks)
		case *ast.CodeSpan:
			var code []byte
			for part := n.FirstChild(); part != nil; part = part.NextSibling() {
				if t, ok := part.(*ast.Text); ok {
					code = append(code, t.Value(c)...)
				}
			}
			// Code goes with no mark but a link.
			links := slices.DeleteFunc(slices.Clone(marks), func(m Node) bool { return m.Type != "link" })
			add(strings.ReplaceAll(string(code), "\n", " "), with(links, Node{Type: "code"}))
		case *ast.Emphasis:
			out = append(out, c.inlines(n, with(marks, Node{Type: []string{"em", "strong"}[n.Level-1]}))...)
		case *extast.Strikethrough:
			out = append(out, c.inlines(n, with(marks, Node{Type: "strike"}))...)
		case *ast.Link:
			out = append(out, c.link(n, n.Destination, marks)...)
		case *ast.Image:
			out = append(out, c.link(n, n.Destination, marks)...)
		case *ast.AutoLink:
			href := string(n.URL(c))
			if n.AutoLinkType == ast.AutoLinkEmail && !strings.HasPrefix(href, "mailto:") {
				href = "mailto:" + href
			}
			add(string(n.Label(c)), linked(marks, href))
		case *ast.RawHTML:
			add(comment().ReplaceAllString(string(n.Segments.Value(c)), ""), marks)
		default:
			out = append(out, c.inlines(n, marks)...)
		}
	}
	return merged(out)
}

func (c converter) link(n ast.Node, destination []byte, marks []Node) []Node {
	href := unescape(destination)
	content := c.inlines(n, linked(marks, href))
	if len(content) == 0 && href != "" {
		return []Node{{Type: "text", Text: href, Marks: linked(marks, href)}}
	}
	return content
}

// linked leaves as text a link that could run a script.
func linked(marks []Node, href string) []Node {
	if href == "" || html.IsDangerousURL([]byte(strings.ToLower(href))) {
		return marks
	}
	return with(marks, Node{Type: "link", Attrs: Attrs{Href: href}})
}

// with adds a mark, unless there is one of its type.
func with(marks []Node, mark Node) []Node {
	if slices.ContainsFunc(marks, func(m Node) bool { return m.Type == mark.Type }) {
		return marks
	}
	return append(slices.Clone(marks), mark)
}

// unescape resolves backslashes and entities in one pass, which goldmark offers only on the way to HTML.
func unescape(source []byte) string {
	if !bytes.ContainsAny(source, `\&`) {
		return string(source)
	}
	var escaped strings.Builder
	w := bufio.NewWriter(&escaped)
	html.DefaultWriter.Write(w, source)
	_ = w.Flush() // a Builder cannot fail
	return stdhtml.UnescapeString(escaped.String())
}
