package bracket

import "testing"

func TestUnmatchedBrackets(t *testing.T) {
	for _, c := range []struct {
		text, pair         string
		unopened, unclosed int
	}{
		{"", "()", -1, -1},
		{"a (b (c) d) e", "()", -1, -1},
		{"a (b (c) d", "()", -1, 2},
		{"(a (b", "()", -1, 3},
		{"a (b) c) d)", "()", 7, -1},
		{"1) a (b", "()", 1, 5},
		{"[a (b]", "[]", -1, -1},
		{"“a” “b", "“”", -1, 8},
	} {
		unopened, unclosed := Unopened(c.text, c.pair), Unclosed(c.text, c.pair)
		if unopened != c.unopened || unclosed != c.unclosed {
			t.Errorf("%q: got %d and %d, want %d and %d", c.text, unopened, unclosed, c.unopened, c.unclosed)
		}
		if want := c.unopened < 0 && c.unclosed < 0; Balanced(c.text, c.pair) != want {
			t.Errorf("%q: balanced is not %v", c.text, want)
		}
	}
}
