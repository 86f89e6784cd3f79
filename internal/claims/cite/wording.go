package cite

import (
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// wording is what a document says around a mention, in lower case and without
// emphasis. History says that something is gone, and the wording whether the
// document claims otherwise. It is read only for the few mentions that lapsed.
type wording struct {
	// before and after are the rest of its sentence, table row or command line.
	before, after string
	// lead is what brings in its list, table or code block.
	lead string
	// headings are those that it lies under, the innermost last.
	headings []string
}

var (
	startsBlock = lazyre.New("^[\\s>]*([-*+] |\\d+[.)] |#+ |\\||```|~~~|$)")
	endsBlock   = lazyre.New("^[\\s>]*(#+ |\\||```|~~~|$)")
	sentenceEnd = lazyre.New(`[^.][.!?]\s`)
	plainly     = strings.NewReplacer("**", "", "\n", " ", "e.g.", "eg", "i.e.", "ie", "’", "'")
)

// reach bounds, in lines and in bytes, how far from a mention its wording is read.
const reachLines, reachBytes = 40, 600

func plain(text string) string { return plainly.Replace(strings.ToLower(text)) }

func wordingOf(f *record.File, m Mention) wording {
	src, span := f.Source(), m.Span()
	first, last := m.At.Line, m.At.Line
	if m.Fence == 0 {
		first = blockStart(src, first)
		for last-m.At.Line < reachLines && !endsBlock().MatchString(src.Line(last)) &&
			!startsBlock().MatchString(src.Line(last+1)) {
			last++
		}
	}
	start, end := src.Offset(span.Start), src.Offset(span.End)
	before := sentenceEnd().Split(plain(string(
		src.Text[max(src.LineStart(first), start-reachBytes):start])), -1)
	after := plain(string(src.Text[end:max(end, min(src.LineStart(last+1), end+reachBytes))]))
	if at := sentenceEnd().FindStringIndex(after); at != nil {
		after = after[:at[0]+1]
	}
	w := wording{before: before[len(before)-1], after: after, lead: plain(leadOf(src, first, m.Fence))}
	if m.Form == inCommand && m.Fence == 0 { // the words are about the whole command
		w.before = w.before[:strings.LastIndexByte(w.before, '`')+1]
		w.after = w.after[max(strings.IndexByte(w.after, '`'), 0):]
	}
	for _, h := range f.Body().Headings {
		if h.Line <= m.At.Line && m.At.Line <= h.LastLine {
			w.headings = append(w.headings, plain(h.Text))
		}
	}
	return w
}

func blockStart(src *doc.Source, line int) int {
	for stop := max(line-reachLines, 1); line > stop && !startsBlock().MatchString(src.Line(line)) &&
		!endsBlock().MatchString(src.Line(line-1)); {
		line--
	}
	return line
}

// leadOf returns the text that ends in a colon above a list, the heading row of a
// table, or the text above a code block with the comment above the line.
func leadOf(src *doc.Source, line, fence int) string {
	text := func(n int) string { return strings.TrimSpace(src.Line(n)) }
	if fence > 0 {
		above := fence - 1
		for above > 1 && text(above) == "" {
			above--
		}
		lead := src.Lines(blockStart(src, above), above)
		for n := line - 1; n > fence && text(n) != ""; n-- {
			if strings.HasPrefix(text(n), "#") {
				return lead + " " + text(n)
			}
		}
		return lead
	}
	if strings.HasPrefix(text(line), "|") {
		for stop := line - 10*reachLines; line > max(stop, 1) && strings.HasPrefix(text(line-1), "|"); {
			line--
		}
		return text(line)
	}
	indent := func(n int) int { return len(src.Line(n)) - len(strings.TrimLeft(src.Line(n), " \t")) }
	for n := line - 1; n > max(line-reachLines, 0) && startsBlock().MatchString(src.Line(line)); n-- {
		isItem := startsBlock().MatchString(src.Line(n))
		if text(n) != "" && (indent(n) < indent(line) || (!isItem && indent(n) == indent(line)) || text(n)[0] == '#') {
			if strings.HasSuffix(strings.TrimRight(text(n), "*_"), ":") {
				return text(n)
			}
			break
		}
	}
	return ""
}
