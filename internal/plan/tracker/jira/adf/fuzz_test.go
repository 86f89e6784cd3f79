package adf_test

import (
	"testing"

	"holdfast/internal/plan/tracker/jira/adf"

	json "github.com/go-json-experiment/json/v1"
)

// FuzzFromMarkdown requires a document that Jira takes, and that then looks unedited.
func FuzzFromMarkdown(f *testing.F) {
	for _, seed := range []string{
		"## Do\nsome *work*,  \nand **`code`** ~~[a](b)~~ <a@b.io> https://b.io\n\n---\n",
		"3. a\n   - [ ] b\n4. > # c\n   ```go\n   d\n   ```\n",
		"> | a | b |\n> |-|-|\n> | | ![](c) |\n\n<p>\n<!-- d -->\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		if sent, back := adf.FromMarkdown(markdown), stored(t, markdown); sent.String() != back.String() {
			t.Fatalf("it reads back as %q, not %q", back, sent)
		}
	})
}

// FuzzDocument requires that whatever Jira gives has the same text once it is sent back.
func FuzzDocument(f *testing.F) {
	f.Add([]byte(`{"type":"doc","content":[{"type":"orderedList","attrs":{"order":9},"content":[{"type":"listItem",` +
		`"content":[{"type":"heading","attrs":{"level":2},"content":[{"type":"text","text":"a",` +
		`"marks":[{"type":"em"}]},{"type":"mention","attrs":{"id":"b"}}]}]}]}]}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		var given, again adf.Node
		if json.Unmarshal(payload, &given) != nil {
			return
		}
		sent, err := json.Marshal(given)
		if err != nil || json.Unmarshal(sent, &again) != nil || again.String() != given.String() {
			t.Fatalf("%q became %q (%v)", given, again, err)
		}
	})
}
