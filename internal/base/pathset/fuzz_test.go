package pathset

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// FuzzClashes requires the clashes to hold exactly the pairs that overlap, since they are
// found without comparing pairs.
func FuzzClashes(f *testing.F) {
	names := strings.Fields("a b ab a.go b.go * ** ** a* *b *.go a*.go *a* ? [ab] {a,b}.go A")
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		var text string
		for range 60 {
			text += names[random.IntN(len(names))] + []string{"/", "/", " "}[random.IntN(3)]
		}
		f.Add(text)
	}
	f.Add(". {a/b,c}/d.go a/b/d.go app/[id] app/[id]/page.tsx")
	f.Fuzz(func(t *testing.T, text string) {
		patterns := strings.Fields(text)
		if len(text) > 400 || strings.Count(text, "{") > 12 || Set(patterns).Validate() != nil ||
			slices.ContainsFunc(patterns, func(p string) bool { return !fs.ValidPath(Clean(p)) }) {
			return
		}
		_, shapes := number(patterns, func(p string) Set { return Set{p} })
		found := map[[2]int]bool{}
		for _, c := range findClashes(shapes) {
			for _, a := range c[0] {
				for _, b := range c[1] {
					found[[2]int{a, b}], found[[2]int{b, a}] = true, true
				}
			}
		}
		for i, a := range shapes {
			for j, b := range shapes {
				if found[[2]int{i, j}] != a.overlaps(b) {
					t.Fatalf("%s and %s: Overlap says %v", a.clean, b.clean, a.overlaps(b))
				}
			}
		}
	})
}
