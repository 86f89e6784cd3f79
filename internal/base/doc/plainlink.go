package doc

import "bytes"

// Nearly every link is written [text](path) on one line of a paragraph, list or table, and the
// parser takes ten times as long over those as it takes to read them off. Anything else is left to it.

// readPlainLinks adds a piece's links, and reports whether it could be sure of them all.
func (r *bodyReader) readPlainLinks(p piece) bool {
	links, strays := r.body.Links, r.body.Strays
	at, pipes := p.end-len(p.prose), 0
	for line := range bytes.Lines(p.prose) {
		// A table's row loses the cells that its header lacks.
		n := bytes.Count(line, []byte{'|'})
		isEven := n == 0 || (line[0] == '|' && bytes.HasSuffix(line, []byte("|\n")) && (pipes == 0 || n == pipes))
		if !isEven || mayBeCode(line) || !r.readPlainLine(line, at) {
			r.body.Links, r.body.Strays = links, strays
			return false
		}
		at, pipes = at+len(line), max(pipes, n)
	}
	return true
}

// mayBeCode looks for a deep indent or a fence, which may follow the marks of quotes and lists.
func mayBeCode(line []byte) bool {
	marks := 0
	for marks < len(line) && opensLine[line[marks]] {
		marks++
	}
	return bytes.Contains(line[:marks], []byte("    ")) || bytes.HasPrefix(line[marks:], []byte("```")) ||
		bytes.HasPrefix(line[marks:], []byte("~~~"))
}

var bearsOnLinks = [256]bool{'`': true, '[': true, ']': true, '|': true, '<': true, '\\': true, '\t': true, '$': true}

// readPlainLine reads a line that lies at an offset.
func (r *bodyReader) readPlainLine(line []byte, offset int) bool {
	opened := -1 // the last "[", if nothing has closed it
	for i := 0; i < len(line); i++ {
		if !bearsOnLinks[line[i]] {
			continue
		}
		switch line[i] {
		case '`':
			size := bytes.IndexByte(line[i+1:], '`')
			if i += 1 + size; size <= 0 || bytes.IndexByte(line[i-size:i], '|') >= 0 ||
				bytes.HasPrefix(line[i:], []byte("``")) {
				return false
			}
		case '[':
			opened = i
		case '|':
			opened = -1
		case ']':
			if rest, isLink := bytes.CutPrefix(line[i+1:], []byte("(")); isLink {
				dest, ok := plainDestination(rest)
				if !ok || opened < 0 || (opened > 0 && isAttached(line[opened-1])) {
					return false
				}
				start := offset + i + len("](")
				if !startsWithURL(dest) {
					r.keepLink(Link{Dest: string(dest), Image: opened > 0 && line[opened-1] == '!'}, start,
						start+len(dest))
				}
				i += len("(") + len(dest)
			}
			opened = -1
		default:
			return false
		}
	}
	return true
}

// plainDestination returns what comes before a ")", if that is all of it, as it is meant.
func plainDestination(rest []byte) ([]byte, bool) {
	for i, c := range rest[:min(len(rest), maxDestination/2)] {
		if c == ')' {
			return rest[:i], i > 0
		} else if c <= ' ' || c == '(' || c == '&' || bearsOnLinks[c] {
			break
		}
	}
	return nil, false
}
