package htmlreport

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"holdfast/internal/core/mask"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/test/gittest"
)

// FuzzProse requires that no text gives a tag, an attribute or an address off the list,
// even in a browser with no sanitizer.
func FuzzProse(f *testing.F) {
	for _, seed := range []string{
		"# T\n> [!NOTE]\n> [a](javascript:b) ![c](d.png) <https://e.io> f@g.io :+1: [^h]\n\n[^h]: i\n\n- [x] `j`\n\n" +
			"|k|\n|:-|\n",
		"<details open onclick=a><a href=' data:b' name=c>d</a><img src=e alt='\"f'><script>g</script>\n\n" +
			"<svg><style></style><textarea><!-- h --> <a href=#i/> ```\n<b>\n```\n",
	} {
		f.Add([]byte(seed))
	}
	gittest.Isolate()
	f.Setenv("HOLDFAST_NO_CACHE", "1")
	repo := gittest.New(f)
	env, err := workspace.NewEnv(repo.Dir)
	repo.Must(err)
	w, err := env.Open()
	repo.Must(err)
	f.Cleanup(func() { repo.Must(w.Close()) })
	w.Loader().NoHistory = true
	base, err := w.Tree()
	repo.Must(err)
	f.Fuzz(func(t *testing.T, raw []byte) {
		snap, err := base.Snap.With(map[string][]byte{"a.md": append([]byte{}, raw...)})
		if err != nil {
			t.Fatal(err)
		}
		file := base.Scratch(snap).File("a.md")
		p := prose{
			places: &places{map[string]int{"a.md": 0}, func(string) string { return "" }}, file: file,
			src: masked(new(mask.Mask), file.Source()), faulted: map[int]bool{2: true},
		}
		body, err := p.render()
		if err != nil {
			t.Fatal(err)
		}
		tokens := html.NewTokenizer(strings.NewReader(body))
		for tokens.Next() != html.ErrorToken {
			if token := tokens.Token(); token.Type != html.TextToken && !isAllowed(token) {
				t.Fatalf("%s is in %s", token, body)
			}
		}
	})
}

func isAllowed(token html.Token) bool {
	list := allowed()
	return token.Type != html.CommentToken && slices.Contains(list.Elements, token.Data) &&
		!slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
			if scheme, _, _ := strings.Cut(strings.ToLower(a.Val), ":"); a.Key == "href" {
				return !strings.HasPrefix(a.Val, "#") && !slices.Contains([]string{"http", "https", "mailto"}, scheme)
			}
			return !slices.Contains(list.Attributes, a.Key) && !strings.HasPrefix(a.Key, "data-")
		})
}
