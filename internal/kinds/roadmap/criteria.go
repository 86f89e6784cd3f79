package roadmap

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

var (
	// Its groups are what comes before, the emphasis, the word, and a colon.
	criterionPattern = lazyre.New(`(?i)(^|\n|[.;!)—–][*_]*\s+|\s)([*_]*)(acceptance(?: ` +
		`criteri(?:a|on)| tests?)?|verify|verification|done when|definition of done|success ` +
		`criteria)\b[*_]*\s*(:[*_]*\s*)?`)
	// nextLabelPattern finds the label, such as "Rollback:", that ends a criterion.
	nextLabelPattern = lazyre.New(`\n[*_]*[A-Z][\w -]{1,24}[*_]*:[\s*_]|\s\*\*[A-Z][\w -]{1,24}(?::\*\*|\*\*:)|` +
		`\s\(?(?:Depends on|Blocked by)\b|\s\((?:depends on|blocked by|after)\s|\s(?:Model t|T)ier:|` +
		`\s\(?[*_]*(?:` + fieldNames + `|Out of [Ss]cope)[*_]*:`)
	verifyCommentPattern = lazyre.New(`(?i)\s<!--\s*verify:(.+?)-->`)
	codePattern          = lazyre.New("(?s)``.+?``|`[^`]+`")
	linkPattern          = lazyre.New(`!?\[([^\]]*)\]\(([^)\s]*)[^)]*\)`)
)

// criteria returns the acceptance in a paragraph of a step, and in the list or
// shell block that a bare label leads to.
func (p *Plan) criteria(paragraph ast.Node, text string, opensStep bool) []string {
	// A comment that names a command reads as a label in front of that command.
	text = verifyCommentPattern().ReplaceAllStringFunc(text, func(comment string) string {
		command := strings.Trim(verifyCommentPattern().FindStringSubmatch(comment)[1], "` ")
		return "\nVerify: " + doc.Code(command)
	})
	masked := maskCode(text)
	type label struct{ start, content int }
	var labels []label
	for _, m := range criterionPattern().FindAllStringSubmatchIndex(masked, -1) {
		before, word := masked[m[2]:m[3]], masked[m[6]:m[7]]
		hasColon, bold, midSentence := m[8] >= 0, m[5] > m[4], before == " " || before == "\t"
		capital := word[0] < 'a'
		switch word = strings.ToLower(word); {
		case opensStep && !hasColon && labelsOnly(masked[:m[4]]):
			// The step is itself to verify something.
		case hasColon && (bold || capital || !midSentence), (m[0] == 0 || before == "\n" && capital) &&
			m[1] == len(masked):
			labels = append(labels, label{m[4], m[1]})
		case word == "done when" && (bold || (capital && !midSentence) || (!midSentence && before != "\n")):
			labels = append(labels, label{m[4], m[1]})
		case word == "verify" && capital && !midSentence:
			labels = append(labels, label{m[4], m[4]})
		}
	}
	var found []string
	for i, l := range labels {
		end := len(text)
		if i+1 < len(labels) {
			end = labels[i+1].start
		}
		if m := nextLabelPattern().FindStringIndex(masked[l.content:end]); m != nil {
			end = l.content + m[0]
		}
		criterion := strings.TrimRight(oneLine(text[l.content:end]), " ;—–")
		if criterion != "" && !strings.HasSuffix(criterion, ":") {
			found = append(found, criterion)
		} else if end == len(text) {
			found = append(found, p.listed(paragraph.NextSibling())...)
		}
	}
	return found
}

// labelsOnly reports whether the start of a step holds no more than its name.
func labelsOnly(text string) bool {
	text = strings.ReplaceAll(text, "*", "")
	return strings.TrimSpace(labelPattern().ReplaceAllString(text, "")) == ""
}

// listed returns a list's items, or a shell block's commands as code spans.
func (p *Plan) listed(block ast.Node) []string {
	var items []string
	switch block := block.(type) {
	case *ast.List:
		for item := block.FirstChild(); item != nil; item = item.NextSibling() {
			if isParagraph(item.FirstChild()) {
				items = append(items, oneLine(boxPattern().ReplaceAllString(p.inline(item.FirstChild()), "")))
			}
		}
	case *ast.FencedCodeBlock:
		for _, command := range p.src.Commands(block) {
			items = append(items, doc.Code(command))
		}
	}
	return items
}
