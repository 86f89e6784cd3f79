package cite

import (
	"cmp"
	"strconv"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// Sort is what a mention would cite.
type Sort uint8

// The sorts of citation.
const (
	Path Sort = iota
	Command
	Name
	Line
	Glob
)

// form is how a mention is written.
type form uint8

const (
	inSpan    form = iota // the whole of a code span
	inProse               // a bare word
	inLink                // a link's destination
	inCommand             // a word of a command line, in a span or a fence
	inDrawing             // an entry of a drawn folder tree
	inFront
)

// Mention is a piece of a document that may cite something in the repository.
// Most do not, and only history can tell.
type Mention struct {
	_    struct{} `cbor:",toarray"`
	Sort Sort
	Form form
	// Text is a clean path, a command's name, a name such as "Store.add", "HOME" or
	// "--force", or a glob.
	Text string
	// At is where it is written, and Written how, if that is not Text.
	At      doc.Pos
	Written string
	// Dir is the folder that a command runs in, or the top line of a drawing.
	Dir string
	// Program is what runs a command, or is given a flag.
	Program string
	// Fence is the line that opens the code block that it is in, or 0.
	Fence int
	// Lines follows the path of a Line, as in ":40-60" or "#L42".
	Lines string
}

func (m Mention) written() string { return cmp.Or(m.Written, m.Text) }

// span returns where some text lies that follows the mention's start by a prefix.
func (m Mention) span(prefix, text string) doc.Span {
	start := doc.Pos{Line: m.At.Line, Col: m.At.Col + len([]rune(prefix))}
	return doc.Span{Start: start, End: doc.Pos{Line: start.Line, Col: start.Col + len([]rune(text))}}
}

// respell returns the edit that puts other text in the mention's place.
func (m Mention) respell(text string) []doc.Edit {
	return []doc.Edit{{Span: m.span("", m.written()), Text: text}}
}

var digits = lazyre.New(`\d+`)

// lineRange returns the first and the last line of a Line.
func (m Mention) lineRange() (first, last int) {
	numbers := digits().FindAllString(m.Lines, 2)
	first, _ = strconv.Atoi(numbers[0])
	last, _ = strconv.Atoi(numbers[len(numbers)-1])
	return first, last
}

var mentionsFact = record.NewFact("cite/mentions", readMentions)

// Mentions returns all that a file may cite, in its order. Comments, struck-out
// text and ticked steps have none.
func Mentions(f *record.File) []Mention { return mentionsFact.Of(f) }
