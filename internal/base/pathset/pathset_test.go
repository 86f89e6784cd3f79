package pathset_test

import (
	"slices"
	"testing"

	"holdfast/internal/base/pathset"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]pathset.Set{
		"":                         nil,
		"a.go":                     {"a.go"},
		" a.go ,, b.go\r\nc d.go ": {"a.go", "b.go", "c d.go"},
		"a.go, src/{b,{c,d}}.go,e": {"a.go", "src/{b,{c,d}}.go", "e"},
		"{a,b\nc,d":                {"{a,b", "c", "d"},
	} {
		if got := pathset.Split(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
