package doc

import (
	"strings"

	"holdfast/internal/base/lazyre"
)

var cursorField = lazyre.New(`^([\w-]+):[ \t]*(.*?)[ \t]*$`)

// CursorFront reads the frontmatter of a Cursor rule. Cursor takes each value as
// the rest of its line, so what is not YAML, such as "globs: *.ts,*.tsx", is no fault.
func (s *Source) CursorFront() Front {
	front, b := s.Front(), s.block()
	if front.Problem == nil || front.Problem.Limit || !b.closed || b.open > 0 ||
		conflictLine().Match(s.Text[b.start:b.end]) {
		return front
	}
	root := &Value{Kind: Map, Pos: s.Pos(b.start)}
	for line := s.LineOf(b.start); line < s.LineOf(b.end); line++ {
		text := s.Line(line)
		if m := cursorField().FindStringSubmatchIndex(text); m != nil {
			root.Items = append(root.Items, &Value{
				Kind: Text, Key: text[:m[3]], KeyPos: Pos{line, 1}, Pos: Pos{line, m[4] + 1}, Literal: text[m[4]:m[5]],
			})
		} else if len(root.Items) > 0 { // a list's items, or more of a long value
			root.Items[len(root.Items)-1].Literal += "\n" + strings.TrimSpace(text)
		}
	}
	return Front{Root: root}
}
