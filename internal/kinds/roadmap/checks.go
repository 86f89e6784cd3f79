package roadmap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/lazyre"
)

const (
	modal = `(?:must|should|shall|has to|have to|needs? to)(?: (?:still|now|then|also|all|both|not|never))*`
	// outcome is what can be seen to happen or not.
	outcome = `(?:exit|pass|succeed|fail|return|print|output|respond|report|produce|show|list|match|build|compile|` +
		`run clean(?:ly)?|(?:be|stay|remain|go) (?:green|clean|empty))\b`
	success = `(?:pass(?:es|ing)?|succeeds?|exits?(?: with)?(?: code| status)? (?:0|zero)|green|` +
		`(?:runs? )?clean(?:ly)?|(?:0|zero|no) (?:failures|errors|warnings|findings))`
)

var (
	thoughtEndPattern = lazyre.New(`[.!?;][*_]*(?:\s+|$)|\n[*_]*[A-Z][\w -]{1,24}[*_]*:|\s[*_]*(?:` + fieldNames + `|` +
		otherLabels + `)[*_]*:`)
	// The group is a masked code span, or several.
	commandCheckPattern = lazyre.New("(?i)(`+(?:(?:,| and|, and) `+)*)[*_]*\\s+(?:" + modal + ` ` + outcome +
		`|(?:(?:still|now|is|are|stays?|remains?|both|all|keeps)\s+)*` + success + `(?:$|[\s,)*_])` +
		`|(?:prints|outputs|returns|reports)\s)`)
	modalCheckPattern = lazyre.New(`(?i)\b` + modal + `\s+` + outcome +
		`|^[*_]*(?:ensure|confirm|make sure|check)\b.*\b(?:tests?|suite|build|lint|ci|checks)\b(?: \w+)? ` + success +
		"\\b|^[*_]*(?:re-?)?run\\b.*`.*\\b(?:expect|target|confirm|ensure|until|make sure)\\b.*\\b" + success + `\b`)
	subjectlessPattern = lazyre.New(`(?i)^[*_]*(?:it )?` + modal + ` `)
	// conditionPattern fits what makes a check the reason for the work, or its present state.
	conditionPattern = lazyre.New(
		`(?i)\b(?:if|when|whenever|once|after|unless|whether|why|because|since|although|though|` +
			`currently|today|already|out of scope|non-goals?)\b[^,]*$`)
	commandPattern = lazyre.New(
		`^(?:\$ )?(?:(?:[A-Z_]+=\S* )*[a-z][\w./-]* [^=:]|\./\S|(?:make|pytest|tox|rspec|tsc)$)`)
)

// ownChecks returns the sentences of a paragraph that say what must be seen to happen,
// with no label in front. One about a command starts at that command.
func ownChecks(text string) []string {
	var checks []string
	previous := 0
	masked, start := strings.ReplaceAll(maskCode(text), "e.g.", "e,g,"), 0
	for _, end := range append(thoughtEndPattern().FindAllStringIndex(masked, -1), []int{len(text), len(text)}) {
		if subjectlessPattern().MatchString(masked[start:end[0]]) {
			start = previous // "Run the suite. Must exit 0."
		}
		previous = start
		// A label starts the next thought, and a full stop ends this one.
		thought, said := strings.ReplaceAll(masked[start:end[0]], "\n", " "), text[start:end[0]]
		if start = end[1]; strings.HasSuffix(masked[:start], ":") {
			start = end[0]
		}
		for _, check := range checksIn(thought, said) {
			checks = append(checks, strings.Trim(oneLine(unemphasized(check)), " ,:—–"))
		}
	}
	return checks
}

// checkWords has a word of every check.
var checkWords = []string{
	"must", "shall", "should", "has to", "have to", "need", "pass", "succeed", "exit", "green", "clean", "failures",
	"errors", "warnings", "findings", "prints", "outputs", "returns", "reports",
}

func checksIn(masked, text string) []string {
	var checks []string
	var at []int
	for _, m := range commandCheckPattern().FindAllStringSubmatchIndex(masked, -1) {
		command := strings.Trim(codePattern().FindString(text[m[2]:m[3]]), "` ")
		if commandPattern().MatchString(command) && !conditionPattern().MatchString(masked[:m[0]]) {
			at = append(at, m[0])
		}
	}
	for i, from := range at {
		to := len(text)
		if i+1 < len(at) {
			to = at[i+1]
		}
		check := text[from:to]
		if end := bracket.Unopened(masked[from:to], "()"); end >= 0 {
			check = check[:end]
		}
		checks = append(checks, strings.TrimSuffix(strings.TrimSpace(check), " and"))
	}
	if m := modalCheckPattern().FindStringIndex(masked); m != nil && checks == nil &&
		!conditionPattern().MatchString(masked[:m[0]]) {
		return []string{
			strings.TrimLeft(labelPattern().ReplaceAllString(unemphasized(strings.TrimSpace(text)), ""), " "),
		}
	}
	return checks
}

// unemphasized drops the marks of bold text, one of which may have been cut off.
func unemphasized(text string) string {
	masked := maskCode(text)
	for i := strings.LastIndex(masked, "**"); i >= 0; i = strings.LastIndex(masked[:i], "**") {
		text = text[:i] + text[i+2:]
	}
	return text
}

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
	for ; s != nil && s != p.top() && s.parent != nil; s = s.parent {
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
