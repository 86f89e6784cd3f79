package doc

import (
	"strconv"
	"strings"

	"holdfast/internal/base/lazyre"
)

var peopleField = lazyre.New(`^((?:assignee|reporter):[ \t]*)([^\s"'-].*?)[ \t]*$`)

// QuotePeople returns the edits that make YAML of a Backlog.md task's frontmatter. That
// tool takes a bare "@ann" or "[@ann, @bob]" as an assignee or a reporter.
func (s *Source) QuotePeople() []Edit {
	b := s.block()
	if !b.closed || s.Front().Problem == nil {
		return nil
	}
	var edits []Edit
	for line := s.LineOf(b.start); line < s.LineOf(b.end); line++ {
		m := peopleField().FindStringSubmatch(s.Line(line))
		if m == nil {
			continue
		}
		quoted := strconv.Quote(m[2])
		if list, isList := strings.CutPrefix(m[2], "["); isList {
			quoted = "[" + bareHandle().ReplaceAllString(list, `$1"$2"`)
		}
		start := s.Offset(Pos{line, 1}) + len(m[1])
		edits = append(edits, Edit{s.Span(start, start+len(m[2])), quoted})
	}
	return edits
}

var bareHandle = lazyre.New(`(^\s*|,\s*)(@[^,\]"\\]*[^,\]"\\\s])`)

// BacklogFront reads frontmatter as Backlog.md does.
func (s *Source) BacklogFront() Front {
	e := NewEditor(s.Text)
	edits := s.QuotePeople()
	if e.Replace(edits...); len(edits) == 0 {
		return s.Front()
	}
	return e.Front()
}
