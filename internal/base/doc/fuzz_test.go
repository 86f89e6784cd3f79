package doc

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

// FuzzMDX requires that masking keeps every position, that a link is where it is
// said to be, and that one written after the text is found if Markdown would find it.
func FuzzMDX(f *testing.F) {
	for _, seed := range []string{
		"import A from './a'\nexport const b = {\n\n c: [1] }\n\n# T {#id}\n\n<A id=\"x\" y={{z: '}'}}>\n" +
			"  [a](b.md)\n</A>\n",
		"<Tabs>\n    ```js\n    [a](b)\n    ```\n</Tabs>\n\n{/* holdfast-ignore link/missing: why */}\n" +
			"[c](d#e) `{` \\{ {f}\n",
		"---\na: b\n---\n<!-- x\ny -->\n> ~~~\n> [a](b)\n\n[r]: s.md\n| a |\n|-|\n| [r] <b/> |\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		plain := NewSource(raw)
		src := plain.AsMDX()
		lineLengths := func(text []byte) (lengths []int) {
			for line := range bytes.Lines(text) {
				lengths = append(lengths, len(line))
			}
			return lengths
		}
		if !slices.Equal(lineLengths(src.markup()), lineLengths(src.Text)) {
			t.Fatalf("it is masked as %q", src.markup())
		}
		links, _ := src.Links()
		anchors, _ := src.Anchors()
		if body := src.Body(); !slices.Equal(links, body.Links) || !slices.Equal(anchors, body.anchors()) {
			t.Fatalf("a skim found %+v and %q, and a full parse %+v", links, anchors, body)
		}
		if len(links) > 0 && !src.MayLink() {
			t.Fatalf("the quick test missed %+v", links)
		}
		for _, l := range links {
			written := src.Slice(l.Span)
			if l.Span.Start != l.Span.End && isASCIIWord(l.Dest) && !strings.ContainsAny(written, `\&`) &&
				strings.TrimSpace(written) != l.Dest {
				t.Fatalf("%q is written at the place of %+v", written, l)
			}
		}
	})
}

func isASCIIWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// FuzzFrontmatter requires that no dialect's frontmatter is read as Markdown, and that
// quoting a value which a comment cuts short mends it.
func FuzzFrontmatter(f *testing.F) {
	for _, seed := range []string{
		"<!-- note -->\n---\na: Tell the #b room\n---\n# T\n", "---json\n{\"a\": [1]}\n---\n[a](b)\n",
		";;;\n{\"a\": 1}\n;;;\n", "{\n\"a\": {\"b\": null}\n}\nText\n", "---toml\na = 1\n---\n",
		"+++\n[a]\nb = 'c'\n+++\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		src := NewSource(raw)
		if start := src.BodyStart(); start > len(src.Text) {
			t.Fatalf("the body starts at %d", start)
		}
		root, _ := src.Markdown()
		_ = ast.Walk(root, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			if text, ok := n.(*ast.Text); ok && text.Segment.Start < src.BodyStart() {
				t.Fatalf("the frontmatter's %q is read as Markdown", text.Value(src.Text))
			}
			return ast.WalkContinue, nil
		})
		for _, cut := range src.Front().Cuts {
			e := NewEditor(raw)
			e.Replace(cut.Edits...)
			if _, err := e.Bytes(); err == nil && len(cut.Edits) > 0 &&
				((e.Front().Problem != nil && src.Front().Problem == nil) ||
					len(e.Front().Cuts) >= len(src.Front().Cuts)) {
				t.Fatalf("the fix of %+v left %+v", cut, e.Front())
			}
		}
	})
}
