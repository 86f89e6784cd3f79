package pathset

import (
	"math/rand/v2"
	"path"
	"testing"
)

func TestJoinAndDirAreThoseOfPath(t *testing.T) {
	rng, parts := rand.New(rand.NewPCG(1, 2)), []string{"../", "../", "./", "/", "a/", "b.md", ".c", "..", "."}
	random := func() (text string) {
		for range rng.IntN(6) {
			text += parts[rng.IntN(len(parts))]
		}
		return text
	}
	for range 20_000 {
		dir, rel := path.Clean(random()), random()
		if got, want := Join(dir, rel), path.Join(dir, rel); got != want {
			t.Fatalf("Join(%q, %q) is %q, not %q", dir, rel, got, want)
		}
		if got, want := Dir(dir), path.Dir(dir); got != want {
			t.Fatalf("Dir(%q) is %q, not %q", dir, got, want)
		}
	}
}
