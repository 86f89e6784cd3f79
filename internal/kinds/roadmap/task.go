package roadmap

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/config"
	"holdfast/internal/base/lazyre"
)

// Task is all that a step says.
type Task struct {
	// Title is short plain text, and "" for a box with nothing after it.
	Title string
	// Text is the whole list item, in Markdown.
	Text string
	// Tags are its labels, and spec-kit's such as US1.
	Tags []string
	// Owner and Estimate are as written, and Priority is 0 or from 1, urgent, to 4, low.
	Owner, Estimate string
	Priority        int
	Tier            config.Tier
	Acceptance      []string
	// Requirements are the numbers that it cites in Kiro's requirements.md.
	Requirements []string
	Words        []*Word
	// Images are destinations.
	Images []string
	// Unread says which of its fields have a value that means nothing here.
	Unread []string

	after []reference
}

// OptionalTag is the tag of a step that Kiro's star makes optional.
const OptionalTag = "optional"

// Read takes a step apart.
func (p *Plan) Read(step *Step) *Task {
	t := &Task{Text: p.markdown(step.item)}
	if box := step.Box(); box.Bare { // so that ticking it changes no more than ticking any other
		t.Text = itemStartPattern().ReplaceAllString(t.Text, "${0}["+string(box.Written(box.Mark))+"] ")
	}
	if parent := step.item.Parent().Parent(); parent.Kind() == ast.KindListItem && isParagraph(parent.FirstChild()) {
		t.Text = oneLine(p.inline(parent.FirstChild())) + "\n\n" + t.Text
	}
	if _, t.Tags, t.Title = p.headline(step); step.Box().Optional {
		t.Tags = append(t.Tags, OptionalTag)
	}
	blocks := []ast.Node{step.item}
	if next := step.item.Parent().NextSibling(); next != nil && p.stepBefore(next) == step {
		blocks, t.Text = append(blocks, next), t.Text+"\n\n"+p.markdown(next)
	}
	r := &reader{Plan: p, task: t}
	for _, block := range blocks {
		_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering || (!isParagraph(node) && node.Kind() != ast.KindHeading) {
				return ast.WalkContinue, nil
			}
			r.readParagraph(node, node == step.item.FirstChild())
			return ast.WalkSkipChildren, nil
		})
	}
	t.Words = r.words
	return t
}

func (r *reader) readParagraph(node ast.Node, opensStep bool) {
	t, text := r.task, boxPattern().ReplaceAllString(r.inline(node), "")
	lower := strings.ToLower(text)
	if isParagraph(node) && hasAny(lower, "depend", "blocked by", "after") {
		t.after = append(t.after, references(text)...)
	}
	if outOfScope := r.readWords(node); outOfScope {
		return
	}
	var labelled []string
	if hasAny(lower, "acceptance", "verif", "done", "success") {
		labelled = r.criteria(node, text, opensStep)
	}
	t.Acceptance = append(t.Acceptance, labelled...)
	if (len(labelled) != 1 || len(labelled[0])+len("**Acceptance:** ") < len(text)) && hasAny(lower, checkWords...) {
		t.addChecks(ownChecks(text))
	}
	t.Requirements = append(t.Requirements, citedRequirements(text)...)
	if hasAny(lower, "owner", "assignee", "priority", "estimate", "effort", "label", "tag") {
		t.readFields(text, func() []string { return r.listed(node.NextSibling()) })
	}
	if hasAny(lower, "tier") {
		if m := tierPattern().FindStringSubmatch(maskCode(text)); m != nil {
			t.Tier, _ = config.ParseTier(m[1])
		}
	}
}

// addChecks leaves out those that a label has already brought in.
func (t *Task) addChecks(checks []string) {
	for _, check := range checks {
		if !slices.ContainsFunc(t.Acceptance, func(stated string) bool {
			stated = strings.TrimRight(unemphasized(stated), ".")
			return strings.Contains(stated, check) || strings.HasSuffix(check, stated)
		}) {
			t.Acceptance = append(t.Acceptance, check)
		}
	}
}

const idSyntax = `(?:[A-Za-z]{1,3}-?)?\d+(?:\.\d+)*[a-z]?`

var (
	boxPattern       = lazyre.New(`^\[[ xX~-]\](?:\\?\*(?: |$))?\s*(?:\d+(?:\.\d+)+\.?\s+)?`)
	itemStartPattern = lazyre.New(`^\d+[.)]\s+`)
	tierPattern      = lazyre.New(
		`(?im)(?:^|[(\[]|\.\s)[*_]*(?:model[_ ])?tier[*_]*:[*_]*\s*(lite|medium|high|frontier)\b`)
)
