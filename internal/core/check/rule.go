// Package check runs rules over a tree of records, and compares two trees so
// that a change is blamed only for what it broke.
package check

import (
	"fmt"
	"sync"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// Severity is how seriously a finding is taken.
type Severity string

// The severities. A rule that is Off reports nothing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

// Rule is one thing that can be wrong. Its text feeds "holdfast rules" and the
// rule reference.
type Rule struct {
	// ID is "group/name".
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Summary is one line, with no full stop.
	Summary string `json:"summary"`
	// Doc says what is found, what is not, and how to mend it.
	Doc string `json:"doc"`
}

// Analyzer finds the breaches of some rules. It has at least one of File, Tree
// and Change, and sees only its Pass, so it serves the working tree, the index
// and a commit alike.
type Analyzer struct {
	Rules []*Rule
	// File judges one Markdown file, and reports on no other. It runs on many
	// files at once.
	File func(p *Pass, f *record.File)
	// Kind limits File to the records of one kind.
	Kind string
	// Affected reports whether a change could alter what File finds in a file
	// that the change did not touch. It only saves work: when nil, File runs on
	// every file.
	Affected func(c *Change, f *record.File) bool
	// Gained reports whether an edit to a file's body could itself bring a finding. Where it could
	// not, the file counts as untouched, and its old faults cost no history. When nil, any edit could.
	Gained func(before, now *record.File) bool
	// OwnFile means that File looks at nothing but the file, the settings and the
	// clock, so an untouched file is never affected.
	OwnFile bool
	// Tree judges the whole tree, and may report on any path.
	Tree func(p *Pass)
	// Change judges the change itself. It runs only in a comparing run, and its
	// findings are not compared with the base's.
	Change func(p *Pass, c *Change)
	// Excuses reports whether a finding of a comparing run is only what the change was
	// meant to do. It is asked after Change.
	Excuses func(f Finding) bool
}

// Finding is one breach of a rule.
type Finding struct {
	Rule string `json:"rule"`
	// Severity may be set by a rule to depart from its usual one. The settings
	// have the last word.
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	// EndLine and EndColumn are the place just past what the finding is about.
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Message   string `json:"message"`
	// Subject tells the finding from others of its rule in its file. It holds no
	// line number, nothing that depends on history, and not the file's own path,
	// so that moving text or renaming the file makes nothing new.
	Subject string `json:"subject"`
	Fixable bool   `json:"fixable"`

	Fix *Fix `json:"-"`
	// ClosedOrArchived marks a finding in a closed record, which is at most a warning.
	ClosedOrArchived bool `json:"-"`
	// Secret keeps the source line from being shown.
	Secret bool `json:"-"`
	// Content is the file's blob SHA, if it has one, by which copies are known.
	Content string `json:"-"`
	// Excerpt is the source line, filled in for a terminal.
	Excerpt string `json:"-"`
}

// Fix is the one right way to mend a finding.
type Fix struct {
	// Path is the file to edit, if it is not the finding's.
	Path string
	// Edits refer to the file as it was judged.
	Edits []doc.Edit
	// Also returns more such Edits, which would be costly to find in every run.
	Also func() []doc.Edit
	// Then edits fields, after the Edits of every fix to the file.
	Then func(e *doc.Editor)
}

// Pass is one run of the analyzers over one tree.
type Pass struct {
	Tree *record.Tree
	Now  time.Time
	// Before is the tree that the change started from: the base of a comparing
	// run, else HEAD. It serves messages and fixes, and must not decide whether
	// there is a finding.
	Before func() *record.Tree

	levels *Levels
	asides asides

	mu       sync.Mutex
	findings []*Finding
}

// Reportf adds a finding, and returns it for the rule to give it a Fix or
// another Severity.
func (p *Pass) Reportf(rule *Rule, path string, at doc.Pos, subject, format string, args ...any) *Finding {
	f := &Finding{
		Rule: rule.ID, Severity: rule.Severity, Path: path, Line: max(at.Line, 1), Column: max(at.Col, 1),
		Subject: subject, Message: fmt.Sprintf(format, args...),
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.findings = append(p.findings, f)
	return f
}

// Enabled reports whether a rule is on for a path, to spare costly work.
func (p *Pass) Enabled(rule *Rule, path string) bool {
	return p.levels.of(p.Tree, rule.ID, path) != Off
}
