package queue

import (
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/link"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
)

// bodyClaims is what a body cites, outside the notes of its validations.
type bodyClaims struct {
	Prose cite.Prose
	Links []doc.Link
	// Names are the code spans that could be a file with no extension, such as Makefile.
	Names []cite.Citation
}

var bareName = lazyre.New(`^([\pL\pN_][\pL\pN_-]*)(?::\d[\d:-]*|#L\d[\dL-]*)?$`)

var bodyFact = record.NewFact("queue/claims", readClaims)

func readClaims(src *doc.Source) bodyClaims {
	if src.IsBinary() {
		return bodyClaims{}
	}
	notes := map[int]bool{}
	for _, h := range src.Body().Headings {
		for line := h.Line + 1; strings.EqualFold(h.Text, validatedHeading) && line <= h.LastLine; line++ {
			text := strings.TrimLeft(src.Line(line), "-* ")
			_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
			notes[line] = err == nil
		}
	}
	prose := cite.ReadProse(src)
	for _, span := range src.Body().Spans {
		if strings.Contains(span.Text, `\`) && !span.Past && !span.InLink { // as Windows spells it
			if c, ok := cite.Parse(strings.ReplaceAll(span.Text, `\`, "/"), span.Span.Start); ok {
				prose.Paths = append(prose.Paths, c)
			}
		}
	}
	prose.Paths = slices.DeleteFunc(prose.Paths, func(c cite.Citation) bool { return notes[c.Span.Start.Line] })
	prose.Commits = slices.DeleteFunc(prose.Commits, func(c cite.Commit) bool { return notes[c.Line] })
	return bodyClaims{
		prose, slices.DeleteFunc(slices.Clone(src.Body().Links), func(l doc.Link) bool {
			return notes[l.Span.Start.Line]
		}), slices.DeleteFunc(bareNames(src), func(c cite.Citation) bool { return notes[c.Span.Start.Line] }),
	}
}

// bareNames leaves out links, struck-out text and ticked steps, as paths do.
func bareNames(src *doc.Source) (names []cite.Citation) {
	root, _ := src.Markdown()
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *ast.ListItem:
			if mark, _, ok := src.Box(n); !ok || mark == ' ' || mark == '~' {
				return ast.WalkContinue, nil
			}
		case *ast.CodeSpan:
			if text, ok := n.FirstChild().(*ast.Text); ok && entering && n.ChildCount() == 1 {
				if m := bareName().FindSubmatch(text.Segment.Value(src.Text)); m != nil {
					names = append(names,
						cite.Citation{Path: string(m[1]), Span: src.Span(text.Segment.Start, text.Segment.Stop)})
				}
			}
		case *ast.Link, *extast.Strikethrough:
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return names
}

// citation is a path that an item names.
type citation struct {
	// readings are what it may mean, the likeliest first.
	readings []string
	line     int
	// certain means that it can only be a path, and not a word that looks like one.
	certain bool
	// word means that it has neither a slash nor a dot, and is likelier a name in the code.
	word bool
}

func (it Item) citedCommits() []cite.Commit { return bodyFact.Of(it.File).Prose.Commits }

func (it Item) citations() []citation {
	var all []citation
	add := func(line int, certain bool, readings ...string) {
		if readings = slices.DeleteFunc(readings,
			func(p string) bool { return p == "." || pathset.Escapes(p) }); len(readings) > 0 {
			all = append(all, citation{readings: readings, line: line, certain: certain})
		}
	}
	for _, v := range it.spelled("files_touched").List() {
		for _, p := range it.listedPaths(v) {
			add(v.Where().Line, true, p)
		}
	}
	for _, v := range it.Field("entities").List() {
		for _, p := range it.listedPaths(v) {
			if _, isPath := cite.Parse(p, v.Where()); isPath {
				add(v.Where().Line, false, p)
			} else if _, isFile := it.Tree().Snap.Entry(p); isFile {
				add(v.Where().Line, true, p)
			} else if bareName().MatchString(p) {
				all = append(all, citation{readings: []string{p}, line: v.Where().Line, word: true})
			}
		}
	}
	for _, p := range pin.Of(it.File) {
		add(p.At.Line, true, p.Path)
	}
	body := bodyFact.Of(it.File)
	for _, l := range body.Links {
		// Many write a link from the root, though no renderer follows it.
		if target := link.Parse(it.Path, l.Dest); target.Written != "" {
			add(l.Span.Start.Line, true, target.Path, pathset.Clean(target.Written))
		}
	}
	for _, c := range body.Prose.Paths {
		add(c.Span.Start.Line, false, c.Readings(it.File)...)
	}
	for _, c := range body.Names {
		all = append(all, citation{readings: []string{c.Path}, line: c.Span.Start.Line, word: true})
	}
	return all
}

// remark is a note after a listed path, as in "a.go (new)" or "a.go - the parser".
// The dash of "Notes - old.md" follows no extension, and starts none.
var remark = lazyre.New(`\s+\([^()]*\)(,|$)|(\.\w\S*)\s+[-–—]\s.*`)

// listedPaths reads one entry of a list of paths. As people type it, it may hold
// several between commas, each in backticks or with a line, a symbol or a remark.
func (it Item) listedPaths(v *doc.Value) []string {
	text := v.String()
	if whole := pathset.Clean(text); strings.ContainsAny(text, " ,") && it.Tree().Snap.OnDisk(whole) {
		return []string{whole}
	}
	return splitPaths(text)
}

func splitPaths(text string) []string {
	var paths []string
	for line := range strings.Lines(text) {
		for _, p := range pathset.Split(remark().ReplaceAllString(strings.TrimSpace(line), "$1$2")) {
			p = strings.ReplaceAll(strings.Trim(p, " \t`"), `\`, "/")
			if c, ok := cite.Parse(p, doc.Pos{}); ok {
				paths = append(paths, c.Path)
			} else if !doc.MeansNothing(p) && !strings.Contains(p, "://") {
				paths = append(paths, pathset.Clean(p))
			}
		}
	}
	return paths
}
