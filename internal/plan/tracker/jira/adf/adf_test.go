package adf_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"holdfast/internal/plan/tracker/jira/adf"
	"holdfast/internal/test/jirafake"

	json "github.com/go-json-experiment/json/v1"
)

// stored returns a text's document as Jira gives it back, if Jira takes it.
func stored(t *testing.T, markdown string) (back adf.Node) {
	t.Helper()
	text, _ := json.Marshal(adf.FromMarkdown(markdown))
	doc, err := jirafake.ParseDocument(text)
	if err != nil {
		t.Fatalf("%q gives %s: %v", markdown, text, err)
	}
	if text, _ = json.Marshal(doc); json.Unmarshal(text, &back) != nil {
		t.Fatalf("cannot read %s", text)
	}
	return back
}

func TestConversion(t *testing.T) {
	for markdown, want := range map[string]string{
		"":                                     "",
		"## Do\nsome *work*,\nand **`code`**":  "## Do\n\nsome _work_, and `code`",
		"3. a\n   - [ ] b\n4. > # c":           "3. a\n   - [ ] b\n4. **c**",
		`a \* &amp; \&amp; <b>x</b><!-- y -->`: "a * & &amp; <b>x</b>",
		"![alt](p.png) [x](javascript:y)":      "[alt](p.png) x",
		"see https://example.com/a_b":          "see [https://example.com/a_b](https://example.com/a_b)",
		"| a | b |\n|-|-|\n| | ~~d~~ |":        "| a | b\n|  | ~~d~~",
		"a[^b]\n\n[^b]: c d":                   "a[^b]\n\n[^b]:\n\nc d",
		"---\na: b\n---":                       "---\n\n## a: b",
		"```go\nx := `*`\n```":                 "```go\nx := `*`\n```",
	} {
		if got := stored(t, markdown).String(); got != want {
			t.Errorf("%q reads back as %q, want %q", markdown, got, want)
		}
	}
}

func TestAWideTableOfShortRowsIsCode(t *testing.T) {
	table := strings.Repeat("|a", 300) + "\n" + strings.Repeat("|-", 300) + "\n" + strings.Repeat("|b\n", 300)
	if got := stored(t, table).String(); got != "```markdown\n"+table+"\n```" {
		t.Errorf("it reads back as %.100q", got)
	}
}

func TestAnyMarkdownIsValidAndReadsBackAlike(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", "- ", "1. ", "> ", "# ", "  ", "    ", "```", "`", "*", "**", "_", "~~", "[", "](u)", "]()",
		"![", "<a>", "<!--", "-->", "|", "|-|\n", "---", "x", "word ", "\\", "&", "a@b.io ", "https://b.io ", "\xff",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var markdown strings.Builder
		for range random.IntN(25) {
			markdown.WriteString(pieces[random.IntN(len(pieces))])
		}
		if sent, back := adf.FromMarkdown(markdown.String()), stored(t,
			markdown.String()); sent.String() != back.String() {
			t.Fatalf("%q reads back as %q, not %q", markdown.String(), back, sent)
		}
	}
}
