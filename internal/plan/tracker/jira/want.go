package jira

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/jira/adf"

	json "github.com/go-json-experiment/json/v1"
)

// Jira's limits, in UTF-16 code units.
const (
	maxSummary = 255
	maxLabel   = 255
	// maxDescription is taken to count the document's JSON.
	maxDescription = 32767
	// footerRoom is what a description leaves free for its footer.
	footerRoom = 200
)

func length(text string) int { return len(utf16.Encode([]rune(text))) }

func summary(title string) string {
	text := phrase.Clip(title, maxSummary)
	for n := maxSummary - 1; length(text) > maxSummary; n-- {
		text = phrase.Clip(title, n)
	}
	return text
}

// spell makes a label one that Jira takes, which has no spaces.
func spell(label string) string {
	return tracker.CutTo(maxLabel)(strings.Join(strings.Fields(label), "-"))
}

// slug keeps what is safe in a label and in JQL.
func slug(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(text))
}

func phaseLabel(m tracker.Milestone) string { return spell("phase-" + slug(m.ID)) }

// document converts a description. One whose ADF is too long goes as one block of Markdown, which is shorter.
func document(markdown string) (doc adf.Node, fits bool) {
	size := func(doc adf.Node) int {
		text, _ := json.Marshal(doc) // strings and numbers
		return length(string(text))
	}
	plain := adf.Document(adf.Code("markdown", markdown))
	if length(markdown) > maxDescription {
		return plain, false
	} else if doc = adf.FromMarkdown(markdown); size(doc) <= maxDescription {
		return doc, true
	}
	return plain, size(plain) <= maxDescription
}

func stored(markdown string) string {
	doc, _ := document(markdown)
	return doc.String()
}

// priorityNames has Jira's usual names for each of a ticket's priorities, the best first.
var priorityNames = [][]string{
	{"Highest", "Urgent", "Blocker", "Critical"}, {"High", "Major"}, {"Medium", "Normal"},
	{"Low", "Minor", "Lowest", "Trivial"},
}

func priorityOf(p named) string {
	if i := slices.IndexFunc(priorityNames,
		func(names []string) bool { return tracker.HasLabel(names, p.Name) }); i >= 0 {
		return strconv.Itoa(i + 1)
	}
	return p.Name
}

// priority returns the project's for a Priority value, and its default for none.
func (p *Project) priority(value string) (found named) {
	f := p.task.screen.find("priority")
	if f == nil {
		return found
	}
	n, err := strconv.Atoi(value)
	if err != nil {
		_ = json.Unmarshal(f.DefaultValue, &found) // there may be none
		return found
	}
	for _, name := range priorityNames[n-1] {
		if i := slices.IndexFunc(f.AllowedValues,
			func(v named) bool { return strings.EqualFold(v.Name, name) }); i >= 0 {
			return f.AllowedValues[i]
		}
	}
	return found
}

func (b *board) Want(t *tracker.Ticket, issue *tracker.Issue) tracker.Want {
	want := tracker.Want{
		Values: tracker.Values{tracker.Title: summary(t.Title), tracker.State: t.Progress()},
		Labels: append(t.LabelsAs(spell), b.label()), Spell: spell, Stored: stored, Reserved: b.reserved,
		Refusal: b.fit(t),
	}

	for _, m := range b.bundle.Milestones {
		if m.Key == t.Phase && m.ID != "" && !tracker.HasLabel(want.Labels, phaseLabel(m)) {
			want.Labels = append(want.Labels, phaseLabel(m))
		}
	}
	switch level := strconv.Itoa(t.Priority); {
	case t.PriorityName() != "" && b.priority(level).ID != "":
		want.Values[tracker.Priority] = level
	case t.PriorityName() == "" && b.task.screen.find("priority") != nil:
		want.Values[tracker.Priority] = ""
	default:
		want.InFooter = append(want.InFooter, tracker.Priority)
	}
	if _, isNumber := points(t.Estimate); b.points != "" && (isNumber || t.Estimate == "") {
		want.Values[tracker.Estimate] = t.Estimate
	} else {
		want.InFooter = append(want.InFooter, tracker.Estimate)
	}
	b.wantParent(&want, t, issue)
	return want
}

func points(estimate string) (float64, bool) {
	n, err := strconv.ParseFloat(estimate, 64)
	return n, err == nil && strings.Trim(estimate, "0123456789.") == ""
}

func (b *board) reserved(label string) bool {
	return label == b.label() || strings.EqualFold(label, cancelledLabel) ||
		slices.ContainsFunc(b.bundle.Milestones, func(m tracker.Milestone) bool { return phaseLabel(m) == label })
}

// fit refuses a description that is too long. It is asked many times for one text.
func (b *board) fit(t *tracker.Ticket) error {
	err, known := b.fits[t.Path+t.Body]
	if !known {
		if _, fits := document(t.Render(nil) + strings.Repeat(" ", footerRoom)); !fits {
			err = fault.New(tracker.Rejected, "%s makes a description of more than the %d characters that Jira has "+
				"room for; move some of it to a file, and link to that", t.Path, maxDescription)
		}
		b.fits[t.Path+t.Body] = err
	}
	return err
}

// wantParent holds a parent only at the create: the API cannot make a sub-task of an issue, or the reverse.
func (b *board) wantParent(want *tracker.Want, t *tracker.Ticket, issue *tracker.Issue) {
	if issue == nil && (t.Parent == "" || b.nests(t, 0)) {
		return
	}
	want.Unlinked = []string{string(tracker.Parent)}
	var parent string
	if above := b.issues[t.Parent]; above != nil {
		parent = above.ID
	}
	switch {
	case issue != nil && issue.Values[tracker.Parent] == parent:
	case t.Parent != "" && !b.nests(t, 0):
		want.Notes = append(want.Notes, "it is under the epic and not under "+b.bundle.Label(t.Parent)+
			", which cannot have sub-tasks in Jira")
	case issue != nil:
		want.Notes = append(want.Notes, "its parent differs from the issue's, which only a person can move in Jira")
	}
}

// nests reports whether a ticket can be a sub-task: Jira has one level of them.
func (b *board) nests(t *tracker.Ticket, depth int) bool {
	if t.Parent == "" || b.subtask == nil || depth > len(b.bundle.Tickets) {
		return false
	} else if issue := b.issues[t.Parent]; issue != nil {
		return !b.subtasks[issue.ID]
	}
	parent := b.bundle.Ticket(t.Parent)
	return parent != nil && !b.nests(parent, depth+1)
}
