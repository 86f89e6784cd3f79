package cite

import (
	"testing"
	"unicode/utf8"

	"holdfast/internal/base/doc"
)

// FuzzMentions requires that each mention is written where it is said to be, since a
// repair replaces that text.
func FuzzMentions(f *testing.F) {
	for _, seed := range []string{
		"Run `make -C web test` on src/a.go:40-60, see [é](b.go#L4) and `Store::add(x)`.\n" +
			"~~`old/a.go`~~ <!-- c/d.go -->\n",
		"```sh\n$ cd web && FOO_BAR=1 npm run build \\\n  --flag <name>\n$ python \"$ROOT/a.py\" <<EOF\nx\nEOF\n```\n",
		"```\nsrc/\n├── a.go  # é\n│   └── b/\n```\n\n    ./run.sh -f in.txt\n\n- [x] `done/a.go`\n",
		"---\nglobs: src/**/*.ts, lib/*\npaths:\n  - \"a/*.go\"\n---\n" +
			"| `a\\|b/c.go` | [x](mdc:src/a.ts) @./d/e.md |\n|-|-|\n",
		"> - ```bash\n>   just build\n>   (cd a; task b)\n",
	} {
		f.Add([]byte(seed), false)
	}
	f.Add([]byte("<A b={`c/d.go`}>\n  `src/a.go` {e} f/g.go\n</A>\n"), true)
	f.Fuzz(func(t *testing.T, raw []byte, mdx bool) {
		src := doc.NewSource(raw)
		if mdx {
			src = src.AsMDX()
		}
		for _, m := range readMentions(src) {
			if m.Sort == Line {
				m.lineRange()
			}
			if m.Sort == Glob || !utf8.Valid(src.Text) { // a glob may be quoted, and is not repaired
				continue
			}
			if got := src.Slice(m.span("", m.written()+m.Lines)); got != m.written()+m.Lines {
				t.Fatalf("%q is written at the place of %+v", got, m)
			}
		}
	})
}
