package render

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"holdfast/internal/core/mask"
)

// Printer writes text for people. Whatever it is given stays text: control
// characters are shown as escapes, and no line can read as a workflow command.
// Secrets are masked in all but a Patch.
type Printer struct {
	// Terminal means that a person is watching.
	Terminal bool

	w     *bufio.Writer
	color bool
	hide  *mask.Mask
}

// NewPrinter colours its output only on a terminal, and obeys NO_COLOR.
func NewPrinter(w io.Writer, hide *mask.Mask) *Printer {
	terminal := IsTerminal(w)
	return &Printer{
		Terminal: terminal,
		hide:     hide,
		w:        bufio.NewWriter(w),
		color:    terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Flush writes what is buffered, and returns the first write error.
func (p *Printer) Flush() error { return p.w.Flush() }

// Styled is text with a colour, for Linef's %s and for Table.
type Styled struct{ code, text string }

// Bold marks a heading or a name.
func Bold(text string) Styled { return Styled{"1", text} }

// Dim marks a detail.
func Dim(text string) Styled { return Styled{"2", text} }

// Red marks a failure.
func Red(text string) Styled { return Styled{"31", text} }

// Green marks a success.
func Green(text string) Styled { return Styled{"32", text} }

// Yellow marks a warning.
func Yellow(text string) Styled { return Styled{"33", text} }

func (s Styled) String() string { return s.text }

// safe masks first, since an escape or a colour next to a secret would hide it from its detector.
func (p *Printer) safe(text string) string { return Escape(p.hide.Text(text)) }

func (p *Printer) paint(safe Styled) string {
	if !p.color || safe.code == "" {
		return safe.text
	}
	return "\x1b[" + safe.code + "m" + safe.text + "\x1b[0m"
}

func (p *Printer) render(arg any) any {
	switch v := arg.(type) {
	case Styled:
		return p.paint(Styled{v.code, p.safe(v.text)})
	case error, fmt.Stringer, []string:
		return p.safe(fmt.Sprint(v))
	}
	if v := reflect.ValueOf(arg); v.Kind() == reflect.String {
		return p.safe(v.String())
	}
	return arg
}

// Linef prints one line. Line ends in its arguments are escaped.
func (p *Printer) Linef(format string, args ...any) {
	rendered := make([]any, len(args))
	for i, arg := range args {
		rendered[i] = p.render(arg)
	}
	p.line(fmt.Sprintf(format, rendered...))
}

func (p *Printer) line(text string) {
	// GitHub's runner obeys a line that starts with "::", and "##[" anywhere.
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	p.Raw(strings.ReplaceAll(text, "##[", `##\[`) + "\n")
}

// Blank prints an empty line.
func (p *Printer) Blank() { p.Raw("\n") }

// Block prints text of several lines, each after the indent.
func (p *Printer) Block(indent, text string) {
	for line := range strings.Lines(p.hide.Text(text)) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			p.Blank()
		} else {
			p.line(indent + Escape(line))
		}
	}
}

// Diff prints a unified diff for reading.
func (p *Printer) Diff(indent, diff string) {
	p.hide.LearnDiffs([]byte(diff), "\n")
	styles := map[byte]func(string) Styled{'+': Green, '-': Red, '@': Dim}
	for line := range strings.Lines(diff) {
		style := styles[line[0]]
		if line = strings.TrimRight(line, "\r\n"); style != nil {
			p.Linef("%s%s", indent, style(line))
		} else {
			p.Linef("%s%s", indent, line)
		}
	}
}

// Raw prints bytes that another program will read, as they are but for secrets.
func (p *Printer) Raw(text string) { p.Patch(p.hide.Whole(text)) }

// Verbatim is Raw for a program, and Block for a terminal, which the bytes could drive.
func (p *Printer) Verbatim(text string) {
	if p.Terminal {
		p.Block("", text)
	} else {
		p.Raw(text)
	}
}

// Patch prints every byte, secrets too. It is for a patch of the user's own
// files, which would not apply otherwise.
func (p *Printer) Patch(text string) { _, _ = p.w.WriteString(text) }

// Table prints rows in aligned columns, under a header if there is one.
func (p *Printer) Table(header []string, rows [][]any) {
	if len(header) > 0 {
		cells := make([]any, len(header))
		for i, name := range header {
			cells[i] = Dim(name)
		}
		rows = append([][]any{cells}, rows...)
	}
	// Masking is dear, so each cell is masked once.
	cells, widths := make([][]Styled, len(rows)), map[int]int{}
	for n, row := range rows {
		for i, value := range row {
			cell, _ := value.(Styled)
			cell.text = p.safe(fmt.Sprint(value))
			cells[n], widths[i] = append(cells[n], cell), max(widths[i], uniseg.StringWidth(cell.text))
		}
	}
	for _, row := range cells {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(p.paint(cell) + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell.text)+2))
		}
		p.line(strings.TrimRight(line.String(), " "))
	}
}

// Escape shows control characters, other than tab, as Go escapes.
func Escape(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isControl) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	return (r < ' ' || r > '~') && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}
