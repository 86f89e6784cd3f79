package merge

import (
	"bytes"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
)

// Hunk is a conflict that git has left in a file.
type Hunk struct {
	// First and Last are the lines of its outer markers.
	First, Last  int
	Ours, Theirs []string
}

// Hunks returns a file's conflicts. One that lies wholly in a code fence is an example.
func Hunks(src *doc.Source) []Hunk {
	if !bytes.Contains(src.Text, []byte("<<<<<<<")) {
		return nil
	}
	var hunks []Hunk
	var open *Hunk
	var side *[]string
	var fence doc.FenceScanner
	for n := 1; n <= src.LineCount(); n++ {
		switch line := src.Line(n); {
		case open == nil:
			if !fence.Inside(line) && isMarker(line, "<<<<<<<") {
				open = &Hunk{First: n}
				side = &open.Ours
			}
		case isMarker(line, "|||||||"):
			side = new([]string)
		case line == "=======" && side != &open.Theirs:
			side = &open.Theirs
		case isMarker(line, ">>>>>>>"):
			for _, kept := range open.Ours {
				fence.Inside(kept)
			}
			open.Last = n
			hunks, open = append(hunks, *open), nil
		default:
			*side = append(*side, line)
		}
	}
	return hunks
}

func isMarker(line, marker string) bool { return line == marker || strings.HasPrefix(line, marker+" ") }

// Settle returns the edit that puts some lines in the place of the conflict.
func (h Hunk) Settle(lines []string) doc.Edit {
	edit := doc.Edit{Span: doc.LineSpan(h.First, h.Last)}
	for _, line := range lines {
		edit.Text += line + "\n"
	}
	return edit
}

// ByLine settles a conflict that comes only of edits to lines that are neighbours. Pick
// is asked about each pair that differs, and may decline.
func (h Hunk) ByLine(pick func(ours, theirs string) (string, bool)) (doc.Edit, bool) {
	if len(h.Ours) != len(h.Theirs) {
		return doc.Edit{}, false
	}
	lines := slices.Clone(h.Ours)
	for i, theirs := range h.Theirs {
		ok := lines[i] == theirs
		if !ok {
			lines[i], ok = pick(lines[i], theirs)
		}
		if !ok {
			return doc.Edit{}, false
		}
	}
	return h.Settle(lines), true
}
