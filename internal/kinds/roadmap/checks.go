package roadmap

import (
	"strings"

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
