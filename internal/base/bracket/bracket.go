// Package bracket pairs the brackets in plain text. A pair is two characters, such as "()".
// Text in which quotes or comments can hide a bracket needs its own scanner.
package bracket

// unmatched returns the offsets of the first bracket that closes nothing, and of the last that
// is left open. Either may be -1.
func unmatched(text, pair string) (closer, opener int) {
	brackets, closer := []rune(pair), -1
	open := []int{-1}
	for i, c := range text {
		switch {
		case c == brackets[0]:
			open = append(open, i)
		case c == brackets[1] && len(open) > 1:
			open = open[:len(open)-1]
		case c == brackets[1] && closer < 0:
			closer = i
		}
	}
	return closer, open[len(open)-1]
}

// Unopened returns where a bracket closes that was opened before the text, or -1.
func Unopened(text, pair string) int {
	closer, _ := unmatched(text, pair)
	return closer
}

// Unclosed returns where the bracket opens that the text ends inside, or -1.
func Unclosed(text, pair string) int {
	_, opener := unmatched(text, pair)
	return opener
}

// Balanced reports whether every bracket has its partner.
func Balanced(text, pair string) bool {
	closer, opener := unmatched(text, pair)
	return closer < 0 && opener < 0
}
