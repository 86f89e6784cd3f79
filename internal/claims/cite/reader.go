package cite

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

// reader gathers the mentions in one source. Its offsets are into the source's text.
type reader struct {
	src   *doc.Source
	found []Mention
	fence int
}

func (r *reader) add(m Mention, offset int) {
	if m.At, m.Fence = r.src.Pos(offset), r.fence; m.Written == m.Text {
		m.Written = ""
	}
	r.found = append(r.found, m)
}

func readMentions(src *doc.Source) []Mention {
	if src.IsBinary() {
		return nil
	}
	r := &reader{src: src}
	r.globs()
	root, _ := src.Markdown()
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.ListItem:
			if isTicked(src, n) {
				return ast.WalkSkipChildren, nil
			}
		case *ast.FencedCodeBlock:
			r.block(n, strings.ToLower(string(n.Language(src.Text))))
		case *ast.CodeBlock:
			r.block(n, "")
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading, *extast.TableCell:
			if n.Lines().Len() > 0 {
				r.passage(n)
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	slices.SortStableFunc(r.found, func(a, b Mention) int { return a.At.Compare(b.At) })
	return r.found
}

// codeLine is a line of a code block, and its offset.
type codeLine struct {
	text   string
	offset int
}

// mayHoldCitations reports whether a block in a language may be commands or a drawing.
func mayHoldCitations(language string) bool {
	return slices.Contains(shellLanguages, language) ||
		slices.Contains([]string{"text", "txt", "plain", "plaintext", "tree", "ascii", "none"}, language)
}

func (r *reader) block(n ast.Node, language string) {
	var lines []codeLine
	for _, segment := range n.Lines().Sliced(0, n.Lines().Len()) {
		lines = append(lines,
			codeLine{strings.TrimRight(string(r.src.Text[segment.Start:segment.Stop]), "\n"), segment.Start})
	}
	if len(lines) == 0 || !mayHoldCitations(language) {
		return
	}
	r.fence = max(r.src.LineOf(lines[0].offset)-1, 1)
	defer func() { r.fence = 0 }()
	if !r.drawing(lines) && slices.Contains(shellLanguages, language) {
		r.script(lines)
	}
}

func (r *reader) passage(block ast.Node) {
	p := newPassage(r.src, block)
	for _, span := range p.code {
		r.codeSpan(string(p.text[span[0]:span[1]]), p.start+span[0])
		blank(p.text, span)
	}
	eachWord(string(p.text), func(word string, offset int) {
		if !strings.ContainsAny(word, "/:") {
			return
		}
		bare := strings.TrimPrefix(trimBare(word), "@")
		if at := strings.Index(word, bare); at >= 0 && isFileName(bare) {
			r.path(bare, p.start+offset+at, inProse)
		}
	})
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *extast.Strikethrough:
			return ast.WalkSkipChildren, nil
		case *ast.Link:
			if entering {
				r.link(n)
			}
		}
		return ast.WalkContinue, nil
	})
}

func (r *reader) codeSpan(code string, offset int) {
	switch {
	case len(code) > maxPathBytes || strings.Contains(code, "\n"):
	case strings.ContainsAny(code, " \t="):
		r.name(code, offset)
		r.script([]codeLine{{code, offset}})
	default:
		r.name(code, offset)
		r.path(code, offset, inSpan)
	}
}

var lineSuffix = lazyre.New(`^(?::L?\d{1,7}(?:[-–]L?\d{1,7})?|#L\d{1,7}(?:-L?\d{1,7})?)`)

var (
	rootPrefix = lazyre.New(`^(?:\$\{?\w*(?:ROOT|PROJECT_DIR|SKILL_DIR)\}?"?)?/`)
	// fixedPart is the folder before a wildcard or a placeholder.
	fixedPart = lazyre.New(`^([\w.@/-]+)/[\w.-]*[*<{]`)
)

// innerPath returns the bounds of the plain path in a word such as /src/a.go,
// $PROJECT_ROOT/src/a.go, src/api/*.go or src/api/<name>.go.
func innerPath(word string) (start, end int) {
	if word != "" && (word[0] == '/' || word[0] == '$') {
		start = len(rootPrefix().FindString(word))
	}
	if start == 1 && !strings.ContainsAny(path.Base(word), ".*") && !strings.HasSuffix(word, "/") {
		return 0, len(word) // as likely a route
	}
	if strings.ContainsAny(word[start:], "*<{") {
		if m := fixedPart().FindStringSubmatch(word[start:]); m != nil {
			return start, start + len(m[1])
		}
	}
	return start, len(word)
}

// path adds a word as a path, and as lines of one if it has them.
func (r *reader) path(word string, offset int, how form) {
	if start, end := innerPath(word); end-start < len(word) {
		if word, offset = word[start:end], offset+start; !strings.Contains(word, "/") {
			return
		} else if how == inSpan {
			how = inProse
		}
	}
	c, ok := Parse(word, doc.Pos{})
	if !ok || c.Glob || len(word) > maxPathBytes || !utf8.ValidString(word) {
		return
	}
	start := c.Span.Start.Col
	written := string([]rune(word[start:])[:c.Span.End.Col-start])
	m := Mention{Sort: Path, Form: how, Text: c.Path, Written: written}
	lines := lineSuffix().FindString(word[start+len(written):])
	if how != inProse || lines != "" || strings.Contains(c.Path, "/") {
		r.add(m, offset+start)
	}
	if lines != "" {
		m.Sort, m.Lines = Line, lines
		r.add(m, offset+start)
	}
}

// link reads a link to lines, and Cursor's link to a file. The rest are the link rules'.
func (r *reader) link(n *ast.Link) {
	dest := string(n.Destination)
	file, fragment, _ := strings.Cut(dest, "#")
	lines := lineSuffix().FindString("#" + fragment)
	cursor, isCursor := strings.CutPrefix(dest, "mdc:")
	if !isCursor && (lines != "#"+fragment || file == "" || doc.IsExternal(dest)) {
		return
	}
	offset := cap(r.src.Text) - cap(n.Destination) // the parser returns a slice of the source
	if offset < 0 || offset+len(dest) > len(r.src.Text) || string(r.src.Text[offset:offset+len(dest)]) != dest {
		return
	}
	if isCursor {
		r.path(cursor, offset+len("mdc:"), inProse)
		return
	}
	name, _, _ := strings.Cut(file, "?") // such as ?plain=1
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	r.add(Mention{Sort: Line, Form: inLink, Text: path.Clean(name), Written: file, Lines: lines}, offset)
}

var (
	// A name may be qualified, and called with any arguments.
	namePattern   = lazyre.New(`^(?:\$\{?)?([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*){0,3})\}?(?:\(.*\);?)?$`)
	flagPattern   = lazyre.New(`^--[a-zA-Z][\w-]*\w`)
	fileExtension = lazyre.New(`\.(mdx?|txt|jsonl?|ya?ml|toml|lock|html|css|sh|go|py|rs|rb|java|[cm]?[jt]sx?)$`)
	separators    = strings.NewReplacer("::", ".", "#", ".")
)

// name adds a code span that is a name, a variable, or a flag with its value.
func (r *reader) name(code string, offset int) {
	if flag := flagPattern().FindString(code); flag != "" {
		r.add(Mention{Sort: Name, Text: flag}, offset)
	} else if m := namePattern().FindStringSubmatchIndex(code); m != nil && m[3]-m[2] > 2 &&
		!fileExtension().MatchString(code) {
		written := code[m[2]:m[3]]
		r.add(Mention{Sort: Name, Text: separators.Replace(written), Written: written}, offset+m[2])
	}
}
