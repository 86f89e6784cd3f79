package lsp

import (
	"strings"
	"testing"
	"unicode/utf8"

	"holdfast/internal/base/doc"
)

// FuzzPositions requires that the editor and holdfast mean one place by a position, in
// each encoding and whatever the BOM and the line ends.
func FuzzPositions(f *testing.F) {
	f.Add("\ufeffa😀é\r\nb\rc\n", 0, 4, uint8(0))
	f.Add("a\r\n😀", 1, 1, uint8(1))
	f.Add("a\nb", 7, 9, uint8(2))
	f.Fuzz(func(t *testing.T, text string, line, character int, which uint8) {
		if !utf8.ValidString(text) { // JSON cannot carry it
			return
		}
		r := ruler{[]encoding{inUTF8, inUTF16, inUTF32}[which%3], doc.NewSource([]byte(text)), text}
		at := position{Line: line, Character: character}
		offset, pos := r.offset(text, at), r.pos(at)
		before := string(r.src.Text[:r.src.Offset(pos)])
		if inEditor := string(doc.Decode([]byte(text[:offset]))); inEditor != before {
			t.Fatalf("the editor has %q before it, and holdfast %q", inEditor, before)
		}
		if back := r.offset(text, r.position(pos)); back != offset && (offset > 0 || !strings.HasPrefix(text, bom)) {
			t.Fatalf("byte %d came back as %d", offset, back)
		}
	})
}
