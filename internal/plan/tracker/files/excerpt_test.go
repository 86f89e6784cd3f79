package files

import (
	"strings"
	"testing"

	"holdfast/internal/base/doc"
	"holdfast/internal/plan/tracker"
)

func TestPutInLinesAgreesWithPut(t *testing.T) {
	const lines = "github_state:\n  T-1: {number: 1, mine: x}\n  T-2: {in_doubt: true}\n  T-3: {number: 3}\n"
	c := Cache{Key: "github_state", IDKey: "number", Repo: "a/b", Doubts: true}
	entries := map[string]Entry{
		"T-1": {
			Cached: tracker.Cached{ID: "1", Digest: "d"},
		}, "T-2": {Cached: tracker.Cached{ID: "2", URL: "https://a/2"}},
		"T-4": {Cached: tracker.Cached{InDoubt: true}},
	}
	for manifest, inLines := range map[string]bool{
		"uid: a\n" + lines + "status: ready # mine\n":         true,
		strings.ReplaceAll("uid: a\n"+lines, "\n", "\r\n"):    true,
		strings.TrimSuffix(lines, "\n"):                       true,
		lines + "\n  T-4: {number: 4}\n":                      false,
		lines + "  T-4:\n    number: 4\n":                     false,
		lines + "  'T-4': {number: 4}\n":                      false,
		"github_state:\n  T-1: {number: &n 1}\nfirst: *n\n":   false,
		"github_state: {}\nlinear_state:\n  T-1: {id: one}\n": false,
	} {
		e := doc.NewYAMLEditor([]byte(manifest))
		c.Put(e, entries)
		want, _ := e.Bytes()
		if got := c.PutInLines([]byte(manifest), entries); (got != nil) != inLines ||
			(inLines && string(got) != string(want)) {
			t.Errorf("%q gives %q, and Put %q", manifest, got, want)
		}
	}
}
