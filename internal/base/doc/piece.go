package doc

import (
	"bytes"
	"iter"
)

// piece is a run of lines that parses the same whatever comes before it, links' definitions aside.
type piece struct {
	start, end int
	// prose is its text, less a code fence that it opens with.
	prose []byte
	// mayRefer means that the file may have a definition.
	mayRefer bool
}

func (p piece) mayDefine() bool { return bytes.Contains(p.prose, []byte("]:")) }

// pieces cuts the body before each line at the margin that ends every paragraph, list and
// quote, unless it lies in a fence or in HTML. Where that is in any doubt, the rest is one piece.
func (s *Source) pieces() iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var open openBlocks
		at := s.BodyStart()
		start, prose := at, at
		ended := true // the line before leaves no paragraph to go on with
		for line := range bytes.Lines(s.Text[at:]) {
			free, inCode := open.isFree(), open.fence != nil && open.indent == 0
			if !open.read(line) {
				break
			}
			opensCode := free && open.fence != nil && open.indent == 0
			if c := line[0]; free && at > start && c != ' ' && c != '\t' && c != '\n' &&
				(ended || opensCode || isMarginHeading(line) || isMarginBullet(line)) {
				if !yield(piece{start: start, end: at, prose: s.Text[prose:at]}) {
					return
				}
				start, prose = at, at
			}
			if at += len(line); inCode || opensCode {
				prose = at
			}
			ended = inCode || isBlank(line) || (free && isMarginHeading(line))
		}
		yield(piece{start: start, end: len(s.Text), prose: s.Text[prose:]})
	}
}

func isBlank(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' && c != '\n' {
			return false
		}
	}
	return true
}

func isMarginHeading(line []byte) bool {
	level := 0
	for level < len(line) && line[level] == '#' {
		level++
	}
	return level > 0 && level <= 6 && level < len(line) && line[level] == ' '
}

func isMarginBullet(line []byte) bool {
	return len(line) > 2 && (line[0] == '-' || line[0] == '*' || line[0] == '+') && line[1] == ' ' && line[2] > ' '
}

// openBlocks is what a line may lie in that hides the meaning of its marks.
type openBlocks struct {
	// fence is the marks that opened some code, at an indent.
	fence  []byte
	indent int
	// inTags lasts until a blank line, and inComment until "-->".
	inTags, inComment bool
}

func (o *openBlocks) isFree() bool { return o.fence == nil && !o.inTags && !o.inComment }

// read takes in the next line, and reports whether it is still certain what is code.
func (o *openBlocks) read(line []byte) bool {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	rest := line[indent:]
	switch {
	case len(rest) == 0 || rest[0] == '\n':
		o.inTags = false
		return true
	case o.fence != nil && indent < o.indent: // the end of a list item, or just more code
		return false
	case rest[0] == '`' || rest[0] == '~':
		if !o.readMarks(rest, indent) {
			return false
		}
	case o.fence == nil && indent < 4 && rest[0] == '<':
		if bytes.HasPrefix(rest, []byte("<!--")) {
			o.inComment = true
		} else if o.inTags = true; outlastsBlankLines(rest[1:]) {
			return false
		}
	}
	o.inComment = o.inComment && !bytes.Contains(line, []byte("-->"))
	return true
}

func (o *openBlocks) readMarks(rest []byte, indent int) bool {
	after := bytes.TrimLeft(rest, string(rest[:1]))
	marks := rest[:len(rest)-len(after)]
	switch {
	case o.fence == nil && indent < 4 && len(marks) >= 3 && (rest[0] == '~' || bytes.IndexByte(after, '`') < 0):
		if !o.isFree() { // what looked like HTML may be a paragraph, which a fence would end
			return false
		}
		o.fence, o.indent = marks, indent
	case o.fence != nil && bytes.HasPrefix(marks, o.fence) && isBlank(after) && indent < o.indent+4:
		o.fence, o.indent = nil, 0
		return indent < 4 // else it closes the fence only in a list item
	}
	return true
}

// outlastsBlankLines reports whether what follows a "<" may open HTML that only its own end closes.
func outlastsBlankLines(tag []byte) bool {
	for _, name := range []string{"?", "!", "pre", "script", "style", "textarea"} {
		if len(tag) >= len(name) && bytes.EqualFold(tag[:len(name)], []byte(name)) {
			return true
		}
	}
	return false
}
