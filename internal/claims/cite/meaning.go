package cite

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/record"
)

// Span returns where the mention is written, with its lines.
func (m Mention) Span() doc.Span { return m.span("", m.written()+m.Lines) }

// Word returns the last part of a name, which its declaration has too.
func (m Mention) Word() string { return m.Text[strings.LastIndexByte(m.Text, '.')+1:] }

// Means reports whether a mention may be of a declaration in a file, and whether it is
// spelled so that it could hardly be of anything else, as a plain word could.
func (m Mention) Means(file string, d symbol.Decl) (may, surely bool) {
	may = m.Sort == Name && m.Form == inSpan && m.names(file, d)
	return may, may && IsDistinctive(m.Text)
}

// Locate returns the file, folder or lines that one of a file's mentions leads to as it
// is written. It reads neither history nor code.
func Locate(f *record.File, m Mention) (Target, bool) {
	if m.Sort != Path && m.Sort != Line {
		return Target{}, false
	}
	v := presentOf(f.Tree())
	target := Target{Line: m.At.Line}
	if target.Path = v.locate(f.Path, &claim{Mention: m, file: f}); target.Path == "" {
		return Target{}, false
	}
	if target.Path, _ = v.resolve(target.Path); m.Sort == Line {
		target.First, target.Last = m.lineRange()
	}
	return target, true
}

// Declarations returns those that a mention of a name may mean. It searches all the code.
func Declarations(f *record.File, m Mention) []Target {
	c := &claim{Mention: m, file: f}
	return slices.Compact(newJudge(f.Tree(), nil).declaredNow([]*claim{c})[c])
}

// presentOf returns a view that can only look paths up.
func presentOf(t *record.Tree) *view {
	v := &view{j: &judge{tree: t}, snap: t.Snap}
	v.j.now, v.j.name = v, func() string { return "" }
	return v
}
