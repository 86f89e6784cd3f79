package ticket

import (
	"maps"
	"testing"
)

// FuzzStamp requires that a stamp which is written back says what it said.
func FuzzStamp(f *testing.F) {
	f.Add("v1:0a1b:2c3d")
	f.Add("v2:0a1b:title=2c,body=unsettled,later=")
	f.Fuzz(func(t *testing.T, text string) {
		read := ParseStamp(text)
		again := ParseStamp(string(read.Quoted()))
		maps.DeleteFunc(read.Base, func(_, digest string) bool { return digest == "" })
		if again.Step != read.Step || !maps.Equal(again.Base, read.Base) || again.First() {
			t.Fatalf("%+v came back as %+v", read, again)
		}
	})
}
