package ticket

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// Gates returns the commands that verify the ticket: those that its acceptance says must
// succeed, and then those under its Quality gates heading.
func (t *Ticket) Gates() []string {
	commands, replaced := gatesIn(t.Acceptance), gatesIn(t.ReplacedAcceptance())
	if len(commands) > 0 {
		commands = slices.DeleteFunc(commands, creditFact.Of(t.File).proposed)
	}
	for _, command := range gatesFact.Of(t.File) {
		if !slices.Contains(commands, command) && !slices.Contains(replaced, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// gatePattern fits a criterion that is only that a command succeeds.
var gatePattern = lazyre.New("^(?i:(?:verify(?: that| with)? )?(?:run(?:ning)? )?)`([^`]+)`" +
	`(?i:(?: must| should| shall| has to)?(?: still)? (?:pass(?:es)?|succeeds?|` +
	`exits?(?: with)?(?: code| status)? (?:0|zero)|(?:is |be |stays? )?(?:green|clean)))?\.?$`)

func gatesIn(acceptance []string) []string {
	var commands []string
	for _, criterion := range acceptance {
		m := gatePattern().FindStringSubmatch(criterion)
		if m == nil {
			continue
		}
		// One word is more often the name of a test or a file.
		command := strings.TrimPrefix(m[1], "$ ")
		if (strings.Contains(command, " ") || strings.HasPrefix(command, "./") || command == "make" ||
			command == "pytest") && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// gatesFact has each code span that opens a list item or paragraph or follows "run", and
// each line of a shell block.
var gatesFact = record.NewFact("gates", func(src *doc.Source) []string {
	section, ok := src.Body().Section("Quality gates")
	if !ok {
		return nil
	}
	var commands []string
	root, _ := src.Markdown()
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if line := src.LineOf(max(node.Pos(), 0)); !entering || line <= section.Line || line > section.LastLine {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			commands = append(commands, src.Commands(node)...)
		case *ast.Paragraph, *ast.TextBlock:
			commands = append(commands, spannedCommands(src, node)...)
		}
		return ast.WalkContinue, nil
	})
	return commands
})

// spannedCommands reads "`a`, `b` and `c` pass", but not the spans of what a
// command should print.
func spannedCommands(src *doc.Source, block ast.Node) []string {
	var commands []string
	lead := ""
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindCodeSpan {
			lead += src.PlainText(node)
			continue
		}
		lead = strings.ToLower(strings.TrimSpace(lead))
		isLabel := len(commands) == 0 && strings.HasSuffix(lead, ":")
		if !isLabel && !slices.Contains([]string{"", "x", "run", "x run", "and", "then", "and then"},
			strings.Join(strings.FieldsFunc(lead, isFiller), " ")) {
			break
		}
		commands, lead = append(commands, strings.TrimPrefix(strings.TrimSpace(src.PlainText(node)), "$ ")), ""
	}
	return commands
}

func isFiller(r rune) bool { return strings.ContainsRune(" []+,;", r) }

// VerifiedField holds a Verification.
const VerifiedField = "verified"

// Verification is where a ticket's gates passed.
type Verification struct {
	Commit doc.Quoted `yaml:"commit" json:"commit"`
	// Uncommitted means that they ran with changes on top of that commit.
	Uncommitted bool `yaml:"uncommitted,omitempty" json:"uncommitted"`
}
