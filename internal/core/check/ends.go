package check

import (
	"path"
	"slices"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// Span returns the text that a finding is about.
func (f Finding) Span() doc.Span {
	return doc.Span{Start: doc.Pos{Line: f.Line, Col: f.Column}, End: doc.Pos{Line: f.EndLine, Col: f.EndColumn}}
}

// withEnds ends each finding where the link, value or word that it starts at ends, unless
// its rule has said where. The findings are sorted.
func (r *Runner) withEnds(t *record.Tree, findings []Finding) []Finding {
	for rest := findings; len(rest) > 0 && !r.StartsOnly; {
		count := slices.IndexFunc(rest, func(f Finding) bool { return f.Path != rest[0].Path })
		if count < 0 {
			count = len(rest)
		}
		endOf := endsIn(t.File(rest[0].Path))
		for i := range rest[:count] {
			if f := &rest[i]; f.EndLine == 0 {
				end := endOf(f.Span().Start)
				f.EndLine, f.EndColumn = end.Line, end.Col
			}
		}
		rest = rest[count:]
	}
	return findings
}

// endsIn reads a file, which may be nil, only for a place that is no link's.
func endsIn(f *record.File) func(doc.Pos) doc.Pos {
	if f == nil {
		return new(doc.Source).EndOfWord
	}
	links := map[doc.Pos]doc.Pos{}
	if f.Checked() {
		for _, l := range slices.Concat(f.Links().List, f.Links().Strays) {
			links[l.Span.Start] = l.Span.End
		}
	}
	bodyStart := sync.OnceValue(func() int { return f.Source().BodyStart() })
	return func(at doc.Pos) doc.Pos {
		if end := links[at]; end.Compare(at) > 0 {
			return end
		}
		src := f.Source()
		if ext := path.Ext(f.Path); ext == ".yaml" || ext == ".yml" ||
			(record.IsMarkdown(f.Path) && src.Offset(at) < bodyStart()) {
			return src.EndOfValue(at)
		}
		return src.EndOfWord(at)
	}
}
