package doc

import (
	"bytes"
	"slices"
)

// Links returns what Body has as Links and Problem, for a fraction of the cost.
func (s *Source) Links() ([]Link, *Problem) { return s.withLinks().Links, s.withLinks().Problem }

// Strays returns what Body has as Strays, at no more cost than Links.
func (s *Source) Strays() []Link { return s.withLinks().Strays }

func (s *Source) withLinks() *Body {
	s.linksOnce.Do(func() {
		if s.linked = s.body.Load(); s.linked != nil {
			return
		}
		plain := bodyReader{src: s, body: new(Body)}
		parsed := s.sparse(func(p piece) bool {
			// A definition can make a link of any bracket.
			if p.mayRefer {
				return bytes.IndexByte(p.prose, ']') >= 0 || mayLink(p.prose)
			}
			return mayLink(p.prose) && !plain.readPlainLinks(p)
		}).skim()
		s.linked = &Body{
			Links: inOrder(plain.body.Links, parsed.Links), Strays: inOrder(plain.body.Strays, parsed.Strays),
			Problem: parsed.Problem,
		}
	})
	return s.linked
}

func inOrder(plain, parsed []Link) []Link {
	if len(plain) == 0 {
		return parsed
	}
	all := slices.Concat(plain, parsed)
	slices.SortStableFunc(all, func(a, b Link) int { return a.Span.Start.Line - b.Span.Start.Line })
	return all
}

// Anchors returns what Body has as its headings' anchors, IDs and Problem, for a
// fraction of the cost.
func (s *Source) Anchors() ([]string, *Problem) {
	body := s.body.Load()
	if body == nil {
		body = s.sparse(mayHoldAnchor).skim()
	}
	return body.anchors(), body.Problem
}

func (b *Body) anchors() []string {
	names := make([]string, 0, len(b.Headings)+len(b.IDs))
	for _, h := range b.Headings {
		names = append(names, h.Anchor)
	}
	return append(names, b.IDs...)
}

// CodeSpans returns what Body has as Spans, for a fraction of the cost.
func (s *Source) CodeSpans() []CodeSpan {
	if body := s.body.Load(); body != nil {
		return body.Spans
	}
	return s.sparse(func(p piece) bool { return bytes.IndexByte(p.prose, '`') >= 0 }).Body().Spans
}

// Outline returns the source with its headings, and of the rest only the blocks that have a mark.
func (s *Source) Outline(marks ...string) *Source {
	return s.sparse(func(p piece) bool {
		return mayHoldHeading(p.prose) ||
			slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(p.prose, []byte(mark)) })
	})
}

// Between returns the source as far as one offset, without the blocks that end before another.
func (s *Source) Between(start, end int) *Source {
	return (&Source{Text: s.Text[:end]}).sparse(func(p piece) bool { return p.end > start })
}

// mayHoldAnchor looks for a heading, an {#id} or a tag.
func mayHoldAnchor(p piece) bool {
	return mayHoldHeading(p.prose) || bytes.IndexByte(p.prose, '<') >= 0 ||
		(bytes.IndexByte(p.prose, '{') >= 0 && bytes.IndexByte(p.prose, '#') >= 0)
}

func mayHoldHeading(prose []byte) bool {
	for line := range bytes.Lines(prose) {
		at := 0
		for at < len(line) && opensLine[line[at]] {
			at++
		}
		if at == len(line) && !isBlank(line) { // it may be an underline
			return true
		}
		if rest := line[at:]; len(rest) > 0 && (rest[0] == '#' || bytes.HasPrefix(rest, []byte("[^"))) {
			return true
		}
	}
	return false
}

// opensLine has the marks of quotes, lists and underlines.
var opensLine = [256]bool{
	' ': true, '\t': true, '\n': true, '>': true, '-': true, '+': true, '*': true, '=': true, '.': true, ')': true,
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
}

// sparse returns the source with only the wanted pieces and the definitions, and the other
// lines left empty, so that the parser has little to read and positions stay the same. A text
// that may be past a limit is kept whole.
func (s *Source) sparse(wanted func(piece) bool) *Source {
	if s.IsMDX() || s.MayNestTooDeep() || s.tooDense() || s.mayLackCells() {
		return s
	}
	done, defines := s.BodyStart(), false
	if bytes.Contains(s.Text[done:], []byte("]:")) {
		for p := range s.pieces() {
			defines = defines || p.mayDefine()
		}
	}
	text := s.Text[:done:done]
	for p := range s.pieces() {
		if p.mayRefer = defines; wanted(p) || (defines && p.mayDefine()) {
			for range bytes.Count(s.Text[done:p.start], []byte{'\n'}) {
				text = append(text, '\n')
			}
			text, done = append(text, s.Text[p.start:p.end]...), p.end
		}
	}
	thin := &Source{Text: text}
	thin.blockOnce.Do(func() { thin.frontBlock = s.block() }) // what is left could pass for frontmatter
	return thin
}
