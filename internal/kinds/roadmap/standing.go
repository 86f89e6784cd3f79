package roadmap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/lazyre"
)

var (
	standingPattern = lazyre.New(`(?i)^[^\pL]*(?:(?:our|the|team|shared|global) )?(?:definition of done|DoD)\b` +
		`(?: for [\w ]+| \([^)]*\))?(?:[*_]*\s*[:—–]|\.?[*_]+|$)[*_]*\s*`)
	everyStepPattern = lazyre.New(`(?i)\b(?:each|every|per|all)[ -](?:step|task|ticket|item|PR)s?\b`)
)

// DefinitionOfDone returns what the roadmap asks of every step of a phase. One that lies
// in a phase is about that phase as a whole, unless it says that it is for each step.
func (p *Plan) DefinitionOfDone(phase *Phase) []string {
	if p.standing == nil {
		p.standing = map[*Phase][]string{}
		for _, s := range p.sections {
			if opener := p.phaseAround(s); opener == nil || opener.opens != nil {
				of := cmp.Or(opener, new(section)).opens
				p.standing[of] = append(p.standing[of], p.definedIn(s, opener != nil)...)
			}
		}
	}
	return slices.Concat(p.standing[phase], p.standing[nil])
}

// definedIn returns the definition of done that a section is, or has under a label.
func (p *Plan) definedIn(s *section, inPhase bool) []string {
	var criteria []string
	applies := func(label string) bool { return !inPhase || everyStepPattern().MatchString(label) }
	if standingPattern().MatchString(s.title) && applies(s.title) {
		return p.criteriaOf(s)
	}
	for _, block := range s.blocks {
		if !isParagraph(block) || p.stepBefore(block) != nil {
			continue
		}
		text := p.inline(block)
		switch label := standingPattern().FindString(text); {
		case label == "" || !applies(text):
		case label == text || strings.HasSuffix(text, ":"):
			if _, hasSteps := p.items[block.NextSibling()]; !hasSteps {
				criteria = append(criteria, p.listed(block.NextSibling())...)
			}
		default:
			criteria = append(criteria, oneLine(text[len(label):]))
		}
	}
	return criteria
}

// phaseAround returns the heading of the phase that a section lies in, or nil.
func (p *Plan) phaseAround(s *section) *section {
	for ; p.belowTop(s); s = s.parent {
		if (s.opens != nil && !standingPattern().MatchString(s.title)) || phasePattern().MatchString(s.title) {
			return s
		}
	}
	return nil
}

// criteriaOf returns the items and commands of a section and those in it or, if it has
// none, its paragraphs.
func (p *Plan) criteriaOf(s *section) []string {
	var items, paragraphs []string
	for _, block := range s.blocks {
		if items = append(items, p.listed(block)...); block.Kind() == ast.KindParagraph {
			paragraphs = append(paragraphs, oneLine(p.inline(block)))
		}
	}
	for _, child := range s.children {
		items = append(items, p.criteriaOf(child)...)
	}
	if len(items) == 0 {
		return paragraphs
	}
	return items
}
