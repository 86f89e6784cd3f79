package doc

import (
	"bytes"
	"fmt"

	"holdfast/internal/base/lazyre"
)

// Front is a file's frontmatter, or the whole of a YAML file.
type Front struct {
	_ struct{} `cbor:",toarray"`
	// Root is nil when there is none, or it could not be read. When quoting a
	// value is all that it needs, Root is what it would then hold.
	Root    *Value
	Problem *Problem
	// Cuts are the values that parse, but likely not as they were meant.
	Cuts []Problem
}

// Get follows keys from the root.
func (f Front) Get(path ...string) *Value { return f.Root.Get(path...) }

// Unreadable reports whether there is frontmatter whose fields are unknown.
func (f Front) Unreadable() bool { return f.Root == nil && f.Problem != nil }

// Problem is what is wrong with a file's syntax or size.
type Problem struct {
	Pos     Pos
	Message string
	// Subject tells one problem from another, wherever in the file it lies.
	Subject string
	// Limit means that the input is past a limit, not malformed.
	Limit bool
	// Doubtful means that the block may not be meant as frontmatter at all.
	Doubtful bool
	// Edits mend the problem, when there is only one way to.
	Edits []Edit
}

func limitProblem(pos Pos, subject, format string, args ...any) *Problem {
	return &Problem{Pos: pos, Limit: true, Subject: subject, Message: fmt.Sprintf(format, args...)}
}

// block is where the frontmatter lies, in byte offsets.
type block struct {
	fence      string // what closes it, or "" for no frontmatter
	syntax     syntax
	open       int // the opening fence
	start, end int // the content
	body       int // the first byte after the closing fence
	closed     bool
}

type syntax uint8

const (
	yamlSyntax syntax = iota
	tomlSyntax
	jsonSyntax
	scriptSyntax // JavaScript, whose fields only running it would show
)

var (
	fieldLine    = lazyre.New(`\A(\s*#.*\n)*\s*["']?[\pL_$][\pL\pN_.$-]*["']?[ \t]*[:=]`)
	conflictLine = lazyre.New(`(?m)^(<{7}|>{7})( |$)`)
)

func findBlock(text []byte) block {
	open, comments := preamble(text)
	if open == len(text) || (open > 0 && text[open-1] != '\n') {
		return block{}
	}
	first, _, _ := bytes.Cut(text[open:], []byte{'\n'})
	var b block
	switch string(bytes.TrimRight(first, " \t")) {
	case "---", "---yaml":
		b = findFenced(text, block{fence: "---", open: open, start: open + len(first) + 1})
	case "+++":
		b = findFenced(text, block{fence: "+++", syntax: tomlSyntax, open: open, start: open + len(first) + 1})
	default:
		if text[open] == '{' {
			return findObject(text, open)
		}
		return findTagged(text, open, first)
	}
	if len(comments) > 0 && (!b.closed || !holdsOnlyData(text[b.start:b.end])) {
		return block{}
	}
	return b
}

// findFenced is not left to a library: the usual ones take an indented "---"
// inside a block scalar for the closing fence, and an unclosed block for none.
func findFenced(text []byte, b block) block {
	b.start = min(b.start, len(text))
	b.end = b.start
	for line := range bytes.Lines(text[b.start:]) {
		if l := bytes.TrimRight(line, " \t\n"); string(l) == b.fence || (b.fence == "---" && string(l) == "...") {
			b.closed, b.body = true, b.end+len(line)
			break
		}
		b.end += len(line)
	}
	// Anything but a closed block on line 1 must open with a field to be more
	// than a horizontal rule.
	if (b.open > 0 || !b.closed) && !opensWithField(text[b.start:b.end]) {
		return block{}
	}
	return b
}

func opensWithField(content []byte) bool {
	head := content[:min(len(content), 4096)]
	return fieldLine().Match(head) || bytes.HasPrefix(head, []byte("<<<<<<<"))
}

func (s *Source) block() block {
	s.blockOnce.Do(func() { s.frontBlock = findBlock(s.Text) })
	return s.frontBlock
}

// HasFront reports, without parsing it, whether the file has frontmatter.
func (s *Source) HasFront() bool { return s.block().fence != "" }

// BodyStart returns the offset in Text at which the Markdown starts.
func (s *Source) BodyStart() int { return s.block().body }

// Front parses the frontmatter of a Markdown file, once.
func (s *Source) Front() Front {
	s.frontOnce.Do(func() { s.front = s.parseFront() })
	return s.front
}

func (s *Source) parseFront() Front {
	b := s.block()
	switch {
	case b.fence == "":
		return Front{}
	case !b.closed:
		return Front{Problem: &Problem{Pos: s.Pos(b.open), Subject: "unclosed",
			Message: fmt.Sprintf("the frontmatter is never closed; add a %s line after its last field", b.fence)}}
	case b.end-b.start > MaxFrontBytes:
		return Front{
			Problem: limitProblem(s.Pos(b.open), "frontmatter size",
				"the frontmatter is over the limit of 1 MiB; move the bulk of it to another file"),
		}
	}
	front := s.parseData(b)
	switch front.Cuts = s.cutValues(b); {
	case front.Unreadable():
		// A page may as well open with a rule, or with a sample of JSON.
		front.Problem.Doubtful = b.fence == "}" || (b.syntax != jsonSyntax && !opensWithField(s.Text[b.start:b.end]))
	case b.open > 0 && front.Problem == nil:
		front.Problem = s.preambleProblem(b)
	}
	return front
}

// YAML parses the whole file as one YAML map.
func (s *Source) YAML() Front { return s.parseData(block{fence: "---", end: len(s.Text)}) }

func (s *Source) parseData(b block) Front {
	content := s.Text[b.start:b.end]
	if bytes.Contains(content, []byte("<<<<<<<")) || bytes.Contains(content, []byte(">>>>>>>")) {
		if at := conflictLine().FindIndex(content); at != nil {
			return Front{Problem: &Problem{Pos: s.Pos(b.start + at[0]), Subject: "conflict markers",
				Message: "merge conflict markers are still here; keep one side and remove them"}}
		}
	}
	firstLine := 1 + bytes.Count(s.Text[:b.start], []byte{'\n'})
	switch b.syntax {
	case tomlSyntax:
		return parseTOML(string(content), firstLine)
	case jsonSyntax:
		return s.parseJSON(b)
	case scriptSyntax:
		return Front{Root: &Value{Kind: Map, Pos: Pos{firstLine, 1}}}
	default:
		return parseYAML(content, firstLine)
	}
}
