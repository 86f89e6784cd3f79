package github

import (
	"strings"
	"testing"

	"holdfast/internal/plan/tracker"
)

// FuzzMarker requires that a record, which all trackers keep in one form, is written
// back whole, and that no description can hide it or be changed by it.
func FuzzMarker(f *testing.F) {
	const record = `{"version":1,"bundle":"b","ticket":"T-001","key":"k","path":"a --> b.md","labels":["c"],` +
		`"fields":{"title":{"sent":"d","got":"e","commit":"f","time":1,"past":["g"]}},"blockers":{"h":"2"}}`
	f.Add("Above\r\n"+markerStart+record+markerEnd+"\r\nText", "# Text\n"+markerStart+"{}"+markerEnd)
	f.Fuzz(func(t *testing.T, body, text string) {
		encoded, _ := node{Body: body}.split()
		r, err := tracker.ParseRecord(encoded)
		if r == nil || err != nil {
			return
		}
		encoded, rest := node{Body: marked(*r, text)}.split()
		again, err := tracker.ParseRecord(encoded)
		if err != nil || again == nil || again.Encode() != r.Encode() {
			t.Fatalf("%+v came back as %+v (%v)", r, again, err)
		}
		if rest != strings.ReplaceAll(text, "\r\n", "\n") || strings.ContainsAny(encoded, "<>") {
			t.Fatalf("the body was split into %q and %q", encoded, rest)
		}
	})
}
