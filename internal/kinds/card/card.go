// Package card reads knowledge cards, which cache what is known of an outside
// system or record a lesson, and keeps the user's global store of them.
package card

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

const (
	negativeSection = "Negative facts"
	positiveSection = "Positive structure"
)

// Card is what a card's file says.
type Card struct {
	Front doc.Front
	Lines int
	// Dates, Versions and Sources are each keyed observed_at, source_version and
	// source, wherever they stand.
	Dates, Versions, Sources []Keyed
	Negatives                []Negative
	// Positives are the lines of positive structure.
	Positives []string
}

// Keyed is a value from a line such as "observed_at: 2026-03-02".
type Keyed struct {
	Text string
	Pos  doc.Pos
}

// Negative is a claim that something does not exist.
type Negative struct {
	Claim, Searched, RevalidateIf string
	// ObservedAt counts towards the card's age, but not its seven days: a
	// negative fact is meant to outlast the positive ones.
	ObservedAt string
	Pos        doc.Pos
}

// isExperience tells a lesson from a card about an outside system.
func isExperience(front doc.Front) bool { return front.Get("kind").Word() == "experience" }

var keyedValue = lazyre.New(`(?i)\b(observed_at|source_version)\s*[:=]\s*["'“]?([^"'”·|;\n]{0,80})|(?:^|` +
	`[\s·(])source=(?:"([^"]+)"|([^\s"'·|;,]+))`)

// Read reads a card. Fences and comments hold samples, not data.
func Read(src *doc.Source) *Card {
	c := &Card{Front: src.Front(), Lines: src.LineCount()}
	if date := c.Front.Get("observed_at"); !date.IsNothing() {
		c.Dates = append(c.Dates, Keyed{date.String(), date.Where()})
	}
	within := func(section string) func(doc.Pos) bool {
		h, found := src.Body().Section(section)
		return func(pos doc.Pos) bool { return found && pos.Line > h.Line && pos.Line <= h.LastLine }
	}
	negative, positive := within(negativeSection), within(positiveSection)
	root, _ := src.Markdown()
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n.Kind() {
		case ast.KindParagraph, ast.KindTextBlock:
			text, pos := src.PlainText(n), start(src, n)
			c.readKeyed(text, pos)
			if n.Parent().Kind() == ast.KindListItem && positive(pos) {
				c.Positives = append(c.Positives, text)
			}
			return ast.WalkSkipChildren, nil
		case extast.KindTableRow:
			row, pos := cells(src, n), start(src, n.FirstChild())
			c.readKeyed(strings.Join(row, " | "), pos)
			if negative(pos) {
				c.readNegative(cells(src, n.Parent().FirstChild()), row, pos)
			} else if positive(pos) {
				c.Positives = append(c.Positives, strings.Join(row, " · "))
			}
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	return c
}

func start(src *doc.Source, block ast.Node) doc.Pos {
	if block.Lines().Len() > 0 {
		return src.Pos(block.Lines().At(0).Start)
	}
	return src.Pos(max(block.Parent().Pos(), 0))
}

func cells(src *doc.Source, row ast.Node) []string {
	var texts []string
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		texts = append(texts, strings.TrimSpace(src.PlainText(cell)))
	}
	return texts
}

func (c *Card) readKeyed(text string, pos doc.Pos) {
	for text != "" {
		m := keyedValue().FindStringSubmatchIndex(text)
		if m == nil {
			return
		}
		if m[2] < 0 {
			c.Sources = append(c.Sources, Keyed{strings.TrimRight(text[max(m[6], m[8]):max(m[7], m[9])], ".)"), pos})
			text = text[m[1]:]
			continue
		}
		isDate, value := strings.EqualFold(text[m[2]:m[3]], "observed_at"), strings.TrimSpace(text[m[4]:m[5]])
		// Only a date spelled in words runs past its first space.
		word, _, _ := strings.Cut(value, " ")
		if _, err := doc.ParseDate(value); err != nil || !isDate {
			value = strings.TrimRight(word, ".,)")
		}
		if isDate && value != "" {
			c.Dates = append(c.Dates, Keyed{value, pos})
		} else if value != "" {
			c.Versions = append(c.Versions, Keyed{value, pos})
		}
		text = text[m[4]+len(word):]
	}
}

func (c *Card) readNegative(header, row []string, pos doc.Pos) {
	column := func(name string) string {
		for i, title := range header {
			if strings.EqualFold(strings.NewReplacer(" ", "_", "-", "_").Replace(title), name) && i < len(row) {
				return row[i]
			}
		}
		return ""
	}
	if claim := cmp.Or(column("claim"), row[0]); !doc.MeansNothing(claim) {
		c.Negatives = append(c.Negatives,
			Negative{claim, column("searched"), column("revalidate_if"), column("observed_at"), pos})
	}
}

// Observed returns the card's newest date, which is zero if it has none.
func (c *Card) Observed() (newest time.Time, pos doc.Pos) {
	consider := func(text string, at doc.Pos) {
		if date, err := doc.ParseDate(text); err == nil && date.After(newest) {
			newest, pos = date, at
		}
	}
	for _, date := range c.Dates {
		consider(date.Text, date.Pos)
	}
	for _, n := range c.Negatives {
		consider(n.ObservedAt, n.Pos)
	}
	return newest, pos
}

func (c *Card) expired(now time.Time) bool {
	expiry, err := c.Front.Get("expiry").Date()
	return err == nil && daysBetween(expiry, now) > 0
}

// Aged reports whether the card is past its expiry or, with none, was last observed long ago.
func (c *Card) Aged(now time.Time) bool {
	if _, err := c.Front.Get("expiry").Date(); err == nil {
		return c.expired(now)
	}
	observed, _ := c.Observed()
	return !observed.IsZero() && daysBetween(observed, now) >= HypothesisDays
}

// Source returns what the card is about: its authoritative pointer.
func (c *Card) Source() string {
	return cmp.Or(c.Front.Get("links", "authoritative").String(), c.Front.Get("url").String())
}

// Subject is the same for two cards about one outside system, and does not name it. It is
// "" for a card with no URL.
func (c *Card) Subject() string {
	if subject := subjectOf(c.Source()); subject != "" {
		return fmt.Sprintf("%.8x", sha256.Sum256([]byte(subject)))
	}
	return ""
}

// Tier returns how freely the card may be shared.
func (c *Card) Tier() Tier { return tierOf(c.Front.Get("tier").String(), c.Source()) }

// Hypotheses returns what the card offers a plan: its positive structure, or a
// lesson's strategy.
func (c *Card) Hypotheses() []string {
	if strategy := c.Front.Get("strategy").String(); strategy != "" {
		return append([]string{strategy}, c.Positives...)
	}
	return c.Positives
}
