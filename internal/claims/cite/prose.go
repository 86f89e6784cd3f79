package cite

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"holdfast/internal/base/doc"
)

// Prose is all that a body names in its sentences, in or out of backticks. Code
// blocks, comments, links, struck-out text and ticked steps are not in it.
type Prose struct {
	Paths   []Citation
	Commits []Commit
}

// ReadProse reads a body.
func ReadProse(src *doc.Source) Prose {
	var prose Prose
	if src.IsBinary() {
		return prose
	}
	root, _ := src.Markdown()
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *ast.ListItem:
			if isTicked(src, n) {
				return ast.WalkSkipChildren, nil
			}
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading, *extast.TableCell:
			if entering && n.Lines().Len() > 0 {
				prose.read(newPassage(src, n))
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return prose
}

// maxPathBytes is longer than any path that someone would cite.
const maxPathBytes = 400

func (prose *Prose) read(p *passage) {
	prose.Commits = append(prose.Commits, p.commits()...)
	add := func(word string, offset int) {
		if c, ok := Parse(word, p.src.Pos(p.start+offset)); ok && len(word) <= maxPathBytes {
			prose.Paths = append(prose.Paths, c)
		}
	}
	for _, span := range p.code {
		code := string(p.text[span[0]:span[1]])
		blank(p.text, span)
		// It may be a path with spaces in it, or a command that names some.
		if c, ok := Parse(strings.ReplaceAll(code, " ", "\x00"), p.src.Pos(p.start+span[0])); ok &&
			strings.Contains(c.Path, "\x00") && len(code) <= maxPathBytes {
			c.Path = strings.ReplaceAll(c.Path, "\x00", " ")
			prose.Paths = append(prose.Paths, c)
		}
		eachWord(code, func(word string, offset int) {
			if word == code || strings.Contains(word, "/") {
				add(word, span[0]+offset)
			}
		})
	}
	eachWord(string(p.text), func(word string, offset int) {
		if word = trimBare(word); strings.Contains(word, "/") || isFileName(word) {
			add(word, offset)
		}
	})
}
