package roadmap

import (
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"
)

// slice returns the text between two offsets, without its markers.
func (p *Plan) slice(start, end int) string {
	var b strings.Builder
	for _, c := range p.comments[sort.Search(len(p.comments), func(i int) bool { return p.comments[i][0] >= start }):] {
		if c[1] > end {
			break
		}
		b.Write(p.src.Text[start:c[0]])
		start = c[1]
	}
	return b.String() + string(p.src.Text[start:end])
}

// markdown returns a block as it is written, moved to the left margin.
func (p *Plan) markdown(block ast.Node) string {
	first := p.src.LineOf(max(block.Pos(), 0))
	start, end := p.src.LineStart(first), p.src.LineStart(max(first, p.src.LastLine(block))+1)
	text := p.slice(start, end)
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	if indent != "" && block.Kind() != ast.KindCodeBlock {
		text = strings.ReplaceAll(text[len(indent):], "\n"+indent, "\n")
	}
	return strings.TrimRight(text, " \t\n")
}

// inline returns a paragraph's Markdown, without the indentation of its lines and
// with plain spaces.
func (p *Plan) inline(block ast.Node) string {
	lines := make([]string, block.Lines().Len())
	for i := range lines {
		line := block.Lines().At(i)
		lines[i] = strings.TrimSpace(p.slice(line.Start, line.Stop))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\u00a0", " ")
}

func isParagraph(node ast.Node) bool {
	return node != nil && (node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock)
}

var bracketPattern = lazyre.New(`\[([^\[\]]+)\]`)

// Definitions returns the roadmap's link definitions that some Markdown uses.
func (p *Plan) Definitions(text string) []string {
	if len(p.definitions) == 0 {
		return nil
	}
	var used []string
	for _, m := range bracketPattern().FindAllStringSubmatch(text, -1) {
		if line := p.definitions[strings.ToLower(m[1])]; line != "" && !slices.Contains(used, line) {
			used = append(used, line)
		}
	}
	return used
}

// Escape writes plain text so that Markdown shows it as it is.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*[]<", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Mark returns the edit that ties a step to a ticket. The marker ends the first
// line that does not end inside code or a link.
func (p *Plan) Mark(step *Step, id string) doc.Edit {
	paragraph := step.item.FirstChild()
	line := p.src.LineOf(paragraph.Lines().At(paragraph.Lines().Len() - 1).Start)
	hardBreak := ""
	_ = ast.Walk(paragraph, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.Link, *ast.Image:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if entering && (node.SoftLineBreak() || node.HardLineBreak()) {
				line, hardBreak = p.src.LineOf(node.Segment.Stop), `\`
				return ast.WalkStop, nil
			}
		}
		return ast.WalkContinue, nil
	})
	text := strings.TrimRight(strings.TrimSuffix(p.src.Line(line), hardBreak), " \t")
	return doc.Insert(p.src.Pos(p.src.LineStart(line)+len(text)), " <!-- ticket: "+id+" -->")
}

// maskCode blanks the code spans of inline Markdown, and keeps its offsets.
func maskCode(text string) string {
	if !strings.Contains(text, "`") {
		return text
	}
	masked := []byte(text)
	for i := 0; i < len(text); i++ {
		if text[i] != '`' {
			continue
		}
		end := 0
		if !strings.HasPrefix(text[i:], "``") {
			end = strings.IndexByte(text[i+1:], '`') + 1
		} else if i+3 < len(text) && strings.Contains(text[i+3:], "``") {
			end = strings.Index(text[i+3:], "``") + len("``x`")
		}
		for end += i; i < end; i++ {
			masked[i] = '`'
		}
	}
	return string(masked)
}

// hasAny spares most paragraphs a pattern, which is slow. The text is in lower case.
func hasAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// oneLine unwraps inline Markdown for a field, where a relative link leads nowhere.
func oneLine(text string) string {
	masked := maskCode(text)
	matches := linkPattern().FindAllStringSubmatchIndex(masked, -1)
	for i := len(matches) - 1; i >= 0; i-- {
		if m := matches[i]; !doc.IsExternal(text[m[4]:m[5]]) {
			text = text[:m[0]] + text[m[2]:m[3]] + text[m[1]:]
		}
	}
	return phrase.OneLine(text)
}

// unemphasized drops the marks of bold text, one of which may have been cut off.
func unemphasized(text string) string {
	masked := maskCode(text)
	for i := strings.LastIndex(masked, "**"); i >= 0; i = strings.LastIndex(masked[:i], "**") {
		text = text[:i] + text[i+2:]
	}
	return text
}
