package roadmap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/lazyre"
)

// sectionText is what a section says apart from its steps.
type sectionText struct {
	prose, exit []string
	// criteria are the exit criteria, one by one.
	criteria []string
}

const exitNames = `exit(?: criteri(?:a|on)| gate| conditions?)?|acceptance(?: criteria)?|success criteria|` +
	`definition of done|done when|checkpoint|independent test`

var exitPattern = lazyre.New(`(?i)^[*_]*(?:phase \S+ )?(?:` + exitNames + `)(?: \([^)]*\))?` +
	`(?:[*_]*\s*[:—–]|\.?[*_]+|$)[*_]*\s*`)

func (p *Plan) textOf(s *section) *sectionText {
	if s.text != nil {
		return s.text
	}
	s.text = new(sectionText)
	allExit := !s.holdsSteps && exitPattern().MatchString(s.title)
	inExit := false // after a label whose criteria are the block that follows it
	for _, block := range s.blocks {
		if _, hasSteps := p.items[block]; hasSteps {
			s.text.prose, inExit = append(s.text.prose, p.otherItems(block)...), false
			continue
		}
		text := p.markdown(block)
		if isSilent(block, text) || p.stepBefore(block) != nil {
			continue
		}
		label := ""
		if isParagraph(block) {
			label = exitPattern().FindString(text)
		}
		if !allExit && !inExit && label == "" {
			s.text.prose = append(s.text.prose, text)
			continue
		}
		s.text.exit, inExit = append(s.text.exit, text), label != "" && (label == text || strings.HasSuffix(text, ":"))
		if !isParagraph(block) {
			s.text.criteria = append(s.text.criteria, p.listed(block)...)
		} else if !inExit {
			s.text.criteria = append(s.text.criteria, oneLine(text[len(label):]))
		}
	}
	return s.text
}

// otherItems returns the items of a list of steps that are only remarks.
func (p *Plan) otherItems(list ast.Node) []string {
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if _, hasSteps := p.items[item]; !hasSteps {
			items = append(items, p.markdown(item))
		}
	}
	return items
}

func isSilent(block ast.Node, text string) bool {
	html, isHTML := block.(*ast.HTMLBlock)
	return text == "" || block.Kind() == ast.KindThematicBreak || block.Kind() == ast.KindLinkReferenceDefinition ||
		(isHTML && html.HTMLBlockType == ast.HTMLBlockType2) // a comment
}

// stepBefore returns the step that an unindented "Acceptance:" paragraph is
// about, which is clear only when that step is a list by itself.
func (p *Plan) stepBefore(block ast.Node) *Step {
	list := block.PreviousSibling()
	if !isParagraph(block) || list == nil || list.ChildCount() != 1 || p.items[list.FirstChild()] == nil {
		return nil
	}
	text := p.inline(block)
	if m := criterionPattern().FindStringSubmatchIndex(text); m == nil || m[0] > 0 || m[1] == len(text) || m[8] < 0 ||
		// those are the phase's
		strings.EqualFold(text[m[6]:m[7]], "success criteria") || standingPattern().MatchString(text) {
		return nil
	}
	return p.items[list.FirstChild()]
}

// gather adds what a section says, and what those in it that have no steps say.
func (p *Plan) gather(into *sectionText, s *section, titled bool) {
	text := p.textOf(s)
	if titled && (len(text.prose) > 0 || s.holdsSteps) {
		into.prose = append(into.prose, "**"+Escape(s.title)+"**")
	}
	into.prose = append(into.prose, text.prose...)
	for _, child := range s.children {
		if !child.holdsSteps && p.belowTop(s) {
			p.gather(into, child, true)
		}
	}
}

// Context returns the prose of a phase that bears on some of its steps: that of
// the headings above them.
func (p *Plan) Context(steps []*Step) string {
	var all sectionText
	seen := map[*section]bool{}
	for _, step := range steps {
		var chain []*section
		for s := step.in; s != step.phase.parent && !seen[s]; s = s.parent {
			chain, seen[s] = append(chain, s), true
		}
		for _, s := range slices.Backward(chain) {
			p.gather(&all, s, s != step.phase)
		}
	}
	return clip(all.prose)
}

// Exit returns what must hold when a step's phase ends, as it is written and one
// criterion at a time.
func (p *Plan) Exit(step *Step) (text string, criteria []string) {
	var blocks []string
	var visit func(s *section)
	visit = func(s *section) {
		blocks, criteria = append(blocks, p.textOf(s).exit...), append(criteria, p.textOf(s).criteria...)
		for _, child := range s.children {
			opensOther := phasePattern().MatchString(child.title) && child.holdsSteps &&
				!slices.ContainsFunc(step.of.Steps, func(other *Step) bool { return other.in == child })
			if p.belowTop(s) && !opensOther {
				visit(child)
			}
		}
	}
	visit(step.phase)
	return clip(blocks), criteria
}

// outside returns the first section that lies in no phase and has such a title.
func (p *Plan) outside(titled func(string) bool) string {
	inPhase := func(s *section) bool {
		for ; p.belowTop(s); s = s.parent {
			if phasePattern().MatchString(s.title) || (s.holdsSteps && !slices.ContainsFunc(s.children,
				func(c *section) bool { return phasePattern().MatchString(c.title) })) {
				return true
			}
		}
		return false
	}
	for _, s := range p.sections {
		if s != p.top() && titled(s.title) && !inPhase(s) {
			return clip(p.whole(s, false))
		}
	}
	return ""
}

func (p *Plan) whole(s *section, titled bool) []string {
	var blocks []string
	if titled {
		blocks = append(blocks, "**"+Escape(s.title)+"**")
	}
	for _, block := range s.blocks {
		if text := p.markdown(block); !isSilent(block, text) {
			blocks = append(blocks, text)
		}
	}
	for _, child := range s.children {
		if !child.holdsSteps {
			blocks = append(blocks, p.whole(child, true)...)
		}
	}
	return blocks
}

// Goal returns the roadmap's goal, or else what it says under its title.
func (p *Plan) Goal() string {
	goal := p.outside(func(title string) bool {
		return slices.Contains([]string{
			"goal", "goals", "purpose", "objective", "objectives", "mission", "why", "summary", "overview",
		}, plainTitle(title))
	})
	if top := p.top(); len(top.steps) == 0 {
		return cmp.Or(goal, clip(slices.Concat(p.textOf(top).prose, p.textOf(top).exit)))
	}
	return goal
}

// Acceptance returns the roadmap's own acceptance list.
func (p *Plan) Acceptance() string { return p.outside(isAcceptance) }

// maxContext bounds the text that is repeated in every ticket of a phase.
const maxContext = 12 << 10

func clip(blocks []string) string {
	size := 0
	for i, block := range blocks {
		if size += len(block); size > maxContext {
			return strings.Join(append(blocks[:i:i], "*The roadmap has more.*"), "\n\n")
		}
	}
	return strings.Join(blocks, "\n\n")
}
