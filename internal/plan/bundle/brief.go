package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/kinds/ticket"
)

// Drifted is the code of a refusal to brief from decisions that have changed.
const Drifted fault.Code = "drifted"

// Brief is all that a builder needs, as one page.
type Brief struct {
	Markdown string `json:"markdown"`
	// Tokens is an estimate, at four bytes each.
	Tokens  int        `json:"tokens"`
	Omitted []Omission `json:"omitted"`
	Issues  []Issue    `json:"issues"`
}

// Omission is a part that a brief left out.
type Omission struct {
	Name string `json:"name"`
	// Reason says why, such as "about 1200 tokens".
	Reason string `json:"reason"`
}

const bytesPerToken = 4

func tokensIn(size int) int { return (size + bytesPerToken - 1) / bytesPerToken }

// part is a piece of a brief that is either all there or named as left out.
type part struct {
	name, text string
	// rank is the order in which parts get what room there is.
	rank int
	// absent says why it has no text.
	absent string
	kept   bool
}

// The ranks.
const (
	rankTask = iota
	rankBody
	rankDecision
	rankSource
	rankKnowledge
	rankBackground
)

func (p *part) omission() Omission {
	return Omission{p.name, cmp.Or(p.absent, fmt.Sprintf("about %d tokens", tokensIn(len(p.text))))}
}

func (o Omission) line() string { return "- " + o.Name + " (" + o.Reason + ")\n" }

const leftOut = "## Left out\n\n"

// Section is something else that a builder should know, if there is room for it.
type Section struct{ Name, Markdown string }

// NewBrief writes a ticket's brief in at most maxTokens, or whole for 0. It refuses
// when an ADR pin has drifted.
func NewBrief(t *ticket.Ticket, maxTokens int, known ...Section) (*Brief, error) {
	if problems := driftOf(t); len(problems) > 0 && !t.Closed {
		return nil, fault.Refuse(Drifted, `%s was written against decisions that have changed: %s; `+
			`see "holdfast drift %s", bring the ticket up to date, and pin it again`,
			t.ID, strings.Join(problems, ", and "), t.Name())
	}
	brief := &Brief{Issues: Of(t).Issues(t)}
	head, parts := briefHead(t, brief.Issues), slices.Concat(bodyParts(t), pinParts(t), neighbourParts(t))
	own := len(parts)
	for _, s := range known {
		parts = append(parts, &part{name: s.Name, text: s.Markdown, rank: rankKnowledge})
	}
	if fit(parts, len(head), maxTokens) != nil { // there is no room even to say that those are left out
		parts = parts[:own]
		if err := fit(parts, len(head), maxTokens); err != nil {
			return nil, err
		}
	}
	var page, omitted strings.Builder
	page.WriteString(head)
	for _, p := range parts {
		if p.kept {
			page.WriteString(p.text)
		} else {
			brief.Omitted = append(brief.Omitted, p.omission())
			omitted.WriteString(p.omission().line())
		}
	}
	if omitted.Len() > 0 {
		page.WriteString(leftOut + omitted.String())
	}
	brief.Markdown = strings.TrimRight(page.String(), "\n") + "\n"
	brief.Tokens = tokensIn(len(brief.Markdown))
	return brief, nil
}

// fit starts from a page that leaves every part out, and takes in those that there
// is room for. Half a decision would mislead, so no part is cut short.
func fit(parts []*part, head, maxTokens int) error {
	growth := func(p *part) int { return len(p.text) - len(p.omission().line()) }
	size, whole := head+len(leftOut), head
	for _, p := range parts {
		size += len(p.omission().line())
		if whole += len(p.text); p.absent != "" {
			whole += len(leftOut) + len(p.omission().line())
		}
		if p.kept = p.absent == "" && (p.rank == rankTask || growth(p) <= 0); p.kept {
			size += growth(p)
		}
	}
	unlimited := maxTokens == 0 || tokensIn(whole) <= maxTokens
	if !unlimited && tokensIn(size) > maxTokens {
		return fault.New(fault.Usage, "the task, its acceptance and its boundaries alone take %d tokens; "+
			"raise --max-tokens to at least that", tokensIn(size))
	}
	for _, p := range slices.SortedStableFunc(slices.Values(parts), func(a, b *part) int { return a.rank - b.rank }) {
		if !p.kept && p.absent == "" && (unlimited || tokensIn(size+growth(p)) <= maxTokens) {
			p.kept, size = true, size+growth(p)
		}
	}
	return nil
}
