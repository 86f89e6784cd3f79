package proc

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzWords requires that Split reads back what Join wrote, and what it has read before.
func FuzzWords(f *testing.F) {
	f.Add(`go test -run 'A B' "c\"d" e\ f *.go x=y`)
	f.Add("a $b | c > ~/d\n\x01é if")
	f.Fuzz(func(t *testing.T, command string) {
		if !utf8.ValidString(command) || strings.ContainsAny(command, "\x00\r") { // a record holds none of these
			return
		}
		read, _ := Split(command)
		for _, words := range [][]string{read, append([]string{"run"}, strings.Split(command, " ")...)} {
			if again, err := Split(Join(words)); len(words) > 0 && (err != nil || !slices.Equal(again, words)) {
				t.Fatalf("%q is written %q, and read as %q (%v)", words, Join(words), again, err)
			}
		}
	})
}
