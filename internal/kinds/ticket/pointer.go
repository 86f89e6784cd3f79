package ticket

import (
	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

var pointer = lazyre.New(
	`(?i)\A(\n*)[*_(]*see (?:the )?front[ -]?matter(?: above)?[*_)]*(?:\.[*_)]*(?: +|\n|\z)| *(?:\n\n|\n?\z))`)

// DropPointer removes a "See frontmatter." that opens a section. Neither a
// brief nor an issue has frontmatter, and both list those items themselves.
func DropPointer(text, section string) string {
	source := doc.NewSource([]byte("\n" + text))
	h, found := source.Body().Section(section)
	if !found || h.LastLine == h.Line {
		return text
	}
	start, end := source.LineStart(h.Line+1)-1, source.LineStart(h.LastLine+1)-1
	return text[:start] + pointer().ReplaceAllString(text[start:end], "$1") + text[end:]
}
