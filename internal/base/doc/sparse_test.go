package doc

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sameAsWhole requires of the quick readings what a whole parse gives.
func sameAsWhole(t *testing.T, text string) {
	t.Helper()
	src, whole := NewSource([]byte(text)), NewSource([]byte(text)).Body()
	if whole.Problem != nil {
		return
	}
	if got, _ := src.Links(); !sameLinks(got, whole.Links) || !sameLinks(src.Strays(), whole.Strays) {
		t.Fatalf("%q has the links %v %v, not %v %v", text, whole.Links, whole.Strays, got, src.Strays())
	}
	if got, _ := src.Anchors(); !slices.Equal(got, whole.anchors()) {
		t.Fatalf("%q has the anchors %q, not %q", text, whole.anchors(), got)
	}
	if got := src.CodeSpans(); !slices.Equal(got, whole.Spans) {
		t.Fatalf("%q has the spans %v, not %v", text, whole.Spans, got)
	}
	if got := src.Title(); got != whole.Title() {
		t.Fatalf("%q has the title %q, not %q", text, whole.Title(), got)
	}
}

func sameLinks(a, b []Link) bool {
	byPlace := func(a, b Link) int { return a.Span.Start.Compare(b.Span.Start) }
	return slices.Equal(slices.SortedFunc(slices.Values(a), byPlace), slices.SortedFunc(slices.Values(b), byPlace))
}

// TestSparseKeepsEveryLinkAndAnchor shuffles the lines that decide what is code.
func TestSparseKeepsEveryLinkAndAnchor(t *testing.T) {
	starts := []string{
		"", "", "", "", "", " ", "  ", "   ", "    ", "     ", "\t", " \t", "- ", "1. ", "> ", "-\t", "* ", "2. ",
	}
	lines := []string{
		"", "", "# H", "# H", "# H", "# [h](i)", "text", "[a](b)", "[a](b)", "[a](b)", "```", "```", "```", "````",
		"~~~", "```go", "``` `", "```\t", "`", "<!-- c -->", "<!--", "-->", "<pre>", "</pre>", "<div>",
		"<a href='c'>", "<a", "href='d'>", "<code>", "---", "a|b", "-|-", "[a](", "b)", "===", "-", "= ", "#", "#\tT",
		"text {#e}", "<a id='f'>", "[r]: s", "[r]", "# [t][r]", "[r]:", "[^n]: [a](b)", "`a/b`", "[x] `c/d`", "~~`e/f`",
		"g~~", "</div>", "<?", "?>", "+++", "a: b", "{", "}", "***", "|a|", "|-|", "|-|-|", "|a|[a](b)|", "|[a](b)|",
	}
	rng, thinned := rand.New(rand.NewPCG(1, 2)), 0
	for range 10_000 {
		var b strings.Builder
		for range 3 + rng.IntN(10) {
			b.WriteString(starts[rng.IntN(len(starts))*rng.IntN(2)] + lines[rng.IntN(len(lines))] + "\n")
		}
		sameAsWhole(t, b.String())
		if thin := NewSource([]byte(b.String())).sparse(mayHoldAnchor); len(thin.Text) < b.Len() &&
			len(thin.Body().Headings) > 0 {
			thinned++
		}
	}
	if thinned < 500 {
		t.Errorf("only %d texts lost a piece and kept a heading", thinned)
	}
}

// TestPlainLinksAreTheParsers shuffles the marks within lines.
func TestPlainLinksAreTheParsers(t *testing.T) {
	parts := []string{
		"[a](b)", "[a](b/c)", "[a](b/c)", "[`a`](é#f)", " ", " ", " ", "\n", "\n", "[", "]", "(", ")", "](x)", "!", "`",
		"`]`", "``", "w", "*", "~~", "|", "\n|-|\n", "# ", "- ", "> ", "1. ", "  ", "[](https://a.b)",
		"[a](C:/d)", "[a]()",
		"\\", "&amp;", "\"", "[^",
	}
	rng, unparsed := rand.New(rand.NewPCG(3, 4)), 0
	for range 20_000 {
		var b strings.Builder
		for range 1 + rng.IntN(8) {
			b.WriteString(parts[rng.IntN(len(parts))])
		}
		before := Parses.Load()
		if links, _ := NewSource([]byte(b.String())).Links(); len(links) > 0 && Parses.Load() == before {
			unparsed++
		}
		sameAsWhole(t, b.String())
	}
	if unparsed < 1000 {
		t.Errorf("only %d texts gave their links without a parse", unparsed)
	}
}

func FuzzSparse(f *testing.F) {
	f.Add("# T\n\n- [a](b) `c/d`\n\n|a|b|\n|-|-|\n|![e](f.png)|g|\n\n```\n[h](i)\n```\n<p>\n\n[j]: k\n")
	f.Fuzz(sameAsWhole)
}
