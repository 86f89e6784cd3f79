// Package mask keeps secrets out of what is shown: on a terminal, on a page or to an agent.
//
// A detector knows a secret only whole and in its place. By the time it is in a
// result, it may have been cut short in a message, put in lower case as a status,
// or parted from the YAML key that gave it away. So a Mask learns the secrets from
// the files, and then hides any piece of them.
package mask

import (
	"bytes"
	"strings"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/secret"
	"holdfast/internal/core/record"
)

// Stars stand for what is hidden.
const Stars = "****"

// piece is the shortest run of a secret that is hidden, in lower case. Ordinary
// text does not hold one by chance.
type piece [12]byte

// pieceAt fails on a run that spans the parts of a secret, such as a URL's scheme
// and user, and on one that could be JSON's own syntax or a number.
func pieceAt(text string, at int) (p piece, ok bool) {
	if at+len(p) > len(text) {
		return p, false
	}
	for i := range p {
		c := text[at+i]
		if c <= ' ' || c > '~' || strings.IndexByte(`"\:@,`, c) >= 0 {
			return p, false
		}
		if lower := c | 0x20; lower >= 'a' && lower <= 'z' {
			c, ok = lower, true
		}
		p[i] = c
	}
	return p, ok
}

// Mask hides secrets. The zero Mask hides what any detector finds. It is safe for
// concurrent use.
type Mask struct {
	// Obeys leaves alone what a detector finds that the repository has turned off.
	Obeys bool

	mu     sync.RWMutex
	pieces map[piece]bool
	// starts rules out most places in a text by their first bytes.
	starts *[1 << 15]bool
}

func startOf(a, b, c byte) int { return int(a&31)<<10 | int(b&31)<<5 | int(c&31) }

// Located is a secret in a file.
type Located struct {
	Hit secret.Hit
	Pos doc.Pos
}

// Locate returns what every detector finds in a text.
func Locate(src *doc.Source) []Located {
	var found []Located
	for _, hit := range secret.Find(src.Text) {
		found = append(found, Located{hit, src.Pos(hit.Start)})
	}
	return found
}

// Secrets is Locate for a file, which is read only if it has any.
func Secrets(f *record.File) []Located {
	if !f.MayHoldSecret() {
		return nil
	}
	return Locate(f.Source())
}

// Of returns a Mask that has learnt the secrets of some files.
func Of(files ...*record.File) *Mask {
	m := new(Mask)
	m.LearnFiles(files...)
	return m
}

// LearnFiles reads only those of the files that hold a secret.
func (m *Mask) LearnFiles(files ...*record.File) {
	record.Each(files, func(f *record.File) {
		if f.MayHoldSecret() {
			m.Learn(f.Source().Text)
		}
	})
}

func (m *Mask) find(text []byte) []secret.Hit {
	if m.Obeys {
		return secret.Stopped(text)
	}
	return secret.Find(text)
}

// Learn remembers the secrets in a text.
func (m *Mask) Learn(text []byte) {
	for _, hit := range m.find(text) {
		value := hit.Private(text)
		m.mu.Lock()
		if m.pieces == nil {
			m.pieces, m.starts = map[piece]bool{}, new([1 << 15]bool)
		}
		for at := range len(value) {
			if p, ok := pieceAt(value, at); ok {
				m.pieces[p], m.starts[startOf(p[0], p[1], p[2])] = true, true
			}
		}
		m.mu.Unlock()
	}
}

// LearnDiffs learns from each side of the diffs in a text whose lines end so. The
// marks and the other side's lines hide a private key from its detector.
func (m *Mask) LearnDiffs(text []byte, lineEnd string) {
	if !bytes.Contains(text, []byte("PRIVATE KEY")) {
		return
	}
	for mark, other := range map[string]string{"-": "+", "+": "-"} {
		var side []byte
		for line := range bytes.SplitSeq(text, []byte(lineEnd)) {
			if !bytes.HasPrefix(line, []byte(other)) {
				side = append(append(side, bytes.TrimPrefix(line, []byte(mark))...), '\n')
			}
		}
		m.Learn(side)
	}
}

// Whole masks only the secrets that a text holds whole, and so spoils nothing else in it.
func (m *Mask) Whole(text string) string { return secret.Hide(text, m.find([]byte(text))) }

// Text masks a text.
func (m *Mask) Text(text string) string { return m.hidePieces(m.Whole(text)) }

// Fields returns a masked copy of some frontmatter.
func (m *Mask) Fields(v *doc.Value) *doc.Value {
	if v == nil {
		return nil
	}
	masked := &doc.Value{Kind: v.Kind, Key: m.Text(v.Key), Literal: m.Text(v.Literal)}
	for _, item := range v.Items {
		masked.Items = append(masked.Items, m.Fields(item))
	}
	return masked
}

// hidePieces never splits an escape, so JSON stays JSON.
func (m *Mask) hidePieces(text string) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if len(m.pieces) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for at := 0; at+len(piece{}) <= len(text); at++ {
		if strings.HasPrefix(text[at:], `\u`) {
			at += len("u0000")
		} else if text[at] == '\\' {
			at++
		} else if !m.starts[startOf(text[at], text[at+1], text[at+2])] {
			continue
		} else if p, ok := pieceAt(text, at); ok && m.pieces[p] {
			if at >= done {
				out.WriteString(text[done:at] + Stars)
			}
			done = at + len(p)
		}
	}
	return out.String() + text[done:]
}
