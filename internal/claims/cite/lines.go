package cite

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
)

func lineStanding(_ *judge, c *claim) standing {
	if first, last := c.lineRange(); first < 1 || last < first {
		return noClaim
	}
	return inQuestion
}

// linesOf returns a file's lines without their indentation, which a formatter may change.
func linesOf(text []byte) [][]byte {
	var lines [][]byte
	for line := range bytes.Lines(text) {
		lines = append(lines, bytes.TrimSpace(line))
	}
	return lines
}

// cited returns the lines that a claim is about, or nil if a file has no such lines.
func (c *claim) cited(lines [][]byte) [][]byte {
	first, last := c.lineRange()
	// many count the end of the last line as one more
	if first < 1 || last < first || first > len(lines) || last > len(lines)+1 {
		return nil
	}
	return lines[first-1 : min(last, len(lines))]
}

func sameLines(a, b [][]byte) bool { return slices.EqualFunc(a, b, sameLine) }

func sameLine(a, b []byte) bool {
	return bytes.Equal(a, b) || (len(a) > 0 && len(b) > 0 && a[0] == b[0] && squeezed(string(a)) == squeezed(string(b)))
}

func lookUpLines(v *view, c *claim) string {
	file := v.locate(c.then.Doc, c)
	if file == "" || !slices.ContainsFunc(c.cited(linesOf(v.Text(file))), func(l []byte) bool { return len(l) > 0 }) {
		return ""
	}
	file, _ = v.resolve(file)
	return file
}

func explainLines(j *judge, c *claim) *lapse {
	file := c.then.Path
	if !j.now.has(file) {
		file = j.tree.Fate(file).MovedTo()
	}
	text := j.now.Text(file)
	if file == "" || text == nil {
		return &lapse{moot: true} // the file is gone, which is another rule's to say
	}
	earlier := j.viewAt(c.then.Commit).Text(c.then.Path)
	if bytes.Equal(earlier, text) {
		return nil
	}
	then, now := linesOf(earlier), linesOf(text)
	block := c.cited(then)
	if block == nil { // a partial clone has lost it
		return &lapse{moot: true}
	}
	first, last := c.lineRange()
	stays := func(lines [][]byte) bool {
		if !sameLines(block, c.cited(lines)) {
			return false
		}
		shift, moved := displacement(then, lines, first-1, len(block)) // a twin may have taken the place
		return !moved || shift == 0
	}
	if stays(now) {
		return nil
	}
	isInPlace := func(e git.Entry) bool { return stays(linesOf(j.text(e))) }
	step, _, _ := j.departure(file, isInPlace)
	if step == nil && file != c.then.Path {
		step, _, _ = j.departure(c.then.Path, isInPlace)
	}
	l := &lapse{Subject: c.then.Path + ":" + numbers(first, last)}
	shift, moved := displacement(then, now, first-1, len(block))
	if !moved {
		l.Message = "cites " + l.Subject + ", whose text " + happened(step, "changed", "this change alters")
		return l
	}
	to := "line " + numbers(first+shift, last+shift)
	if first != last {
		to = "lines" + strings.TrimPrefix(to, "line")
	}
	l.Message = "cites " + l.Subject + ", which " + happened(step, "moved", "this change moves")
	if step == nil || step.Commit == "" {
		l.Message += " to " + to
	} else {
		l.Message += " and is at " + to
	}
	if !moreLines().MatchString(wordingOf(c.file, c.Mention).after) { // which would be left behind
		l.Edits = c.renumber(shift, then, now)
	}
	return l
}

func numbers(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

const (
	// maxTwins bounds the copies of some lines that are told apart.
	maxTwins = 200
	// telling is how many bytes of text it takes to know a place by.
	telling = 12
)

// displacement returns how far some lines have moved, unchanged. Where a file has
// the same lines more than once, as it does a closing brace, their neighbours decide.
func displacement(then, now [][]byte, start, count int) (shift int, ok bool) {
	block := then[start : start+count]
	places := func(lines [][]byte) (starts []int) {
		for i := 0; i+count <= len(lines); i++ {
			if sameLines(lines[i:i+count], block) {
				starts = append(starts, i)
			}
		}
		return starts
	}
	old, fresh := places(then), places(now)
	if len(fresh) == 0 || len(old) > maxTwins || len(fresh) > maxTwins {
		return 0, false
	}
	neighbours := func(i, j int) (shared int) {
		const reach = 50
		for a, b := old[i]-1, fresh[j]-1; min(a, b) >= 0 && old[i]-a < reach && sameLine(then[a],
			now[b]); a, b = a-1, b-1 {
			shared += len(then[a])
		}
		for n := count; n < count+reach && old[i]+n < len(then) && fresh[j]+n < len(now) &&
			sameLine(then[old[i]+n], now[fresh[j]+n]); n++ {
			shared += len(then[old[i]+n])
		}
		return shared
	}
	i := slices.Index(old, start)
	j := counterpart(i, len(old), len(fresh), neighbours)
	if j < 0 {
		return 0, false
	}
	evidence := neighbours(i, j)
	if len(old)+len(fresh) == 2 {
		evidence += len(bytes.Join(block, nil))
	}
	isWord := len(old)+len(fresh) == 2 && slices.ContainsFunc(block[0], isWordByte)
	return fresh[j] - start, evidence >= telling || isWord
}

// renumber returns the edits that move a citation's numbers, and those that a
// link's text repeats. There are none if that text names more lines, which did not move along.
func (c *claim) renumber(shift int, then, now [][]byte) []doc.Edit {
	add := func(text string) string {
		return digits().ReplaceAllStringFunc(text, func(number string) string {
			n, _ := strconv.Atoi(number)
			return strconv.Itoa(n + shift)
		})
	}
	edits := []doc.Edit{{Span: c.span(c.written(), c.Lines), Text: add(c.Lines)}}
	if c.Form != inLink {
		return edits
	}
	src := c.file.Source()
	start := src.LineStart(c.At.Line)
	if m := numberedLabel().FindSubmatchIndex(src.Text[start:src.Offset(c.At)]); m != nil {
		label := string(src.Text[start+m[2] : start+m[3]])
		shown, moved := claim{Mention: Mention{Lines: label}}, claim{Mention: Mention{Lines: add(label)}}
		if first, _ := shown.lineRange(); first+shift < 1 || shown.cited(then) == nil || !sameLines(shown.cited(then),
			moved.cited(now)) {
			return nil
		}
		edits = append(edits, doc.Edit{Span: src.Span(start+m[2], start+m[3]), Text: moved.Lines})
	}
	return edits
}

// moreLines follows the first of a list, as in a.go:4,19.
var moreLines = lazyre.New(`^(?:, ?|/|\.\.|[-–—+]):?\d`)

var numberedLabel = lazyre.New("(?:[:#]L?|\\bL|\\b[Ll]ines? )(\\d+(?:[-–]L?\\d+)?)[`)*]*\\]\\(<?$")
