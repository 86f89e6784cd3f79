package ticket

import (
	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

var pointer = lazyre.New(
	`(?i)\A(\n*)[*_(]*see (?:the )?front[ -]?matter(?: above)?[*_)]*(?:\.[*_)]*(?: +|\n|\z)| *(?:\n\n|\n?\z))`)

// Shown returns some of the ticket's body for a brief or an issue. Those have no frontmatter,
// and list the acceptance and the boundaries themselves.
func (t *Ticket) Shown(text string) string {
	if t.Board != nil {
		text = taskMarkerPattern().ReplaceAllString(text, "")
	}
	return dropPointer(dropPointer(text, "Acceptance"), "Boundaries")
}

// dropPointer removes a "See frontmatter." that opens a section.
func dropPointer(text, section string) string {
	source := doc.NewSource([]byte("\n" + text))
	h, found := source.Body().Section(section)
	if !found || h.LastLine == h.Line {
		return text
	}
	start, end := source.LineStart(h.Line+1)-1, source.LineStart(h.LastLine+1)-1
	return text[:start] + pointer().ReplaceAllString(text[start:end], "$1") + text[end:]
}
