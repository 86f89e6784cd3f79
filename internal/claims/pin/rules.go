package pin

import (
	"slices"

	"holdfast/internal/base/digraph"
	"holdfast/internal/base/doc"
	"holdfast/internal/claims/successor"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

var (
	changed = &check.Rule{
		ID: "pin/changed", Severity: check.Warning,
		Summary: "pinned content that has changed since the record was written",
		Doc: `It is an error when what is pinned is an ADR or the pin says "strict: ` +
			`true", and a warning otherwise. "holdfast drift" shows what changed. Bring the record up to date, ` +
			`then run "holdfast pin RECORD --reviewed". The pins of a closed record are not judged.`,
	}
	missing = &check.Rule{
		ID: "pin/missing", Severity: check.Error,
		Summary: "a pin on a file or folder that is gone",
		Doc: `Remove the pin, or pin what took its place. If the target was renamed and also changed, ` +
			`"holdfast check --fix" corrects the path and leaves the change for you to review.`,
	}
	moved = &check.Rule{
		ID: "pin/moved", Severity: check.Error,
		Summary: "a pin whose content is unchanged at another path, or whose symbol is unchanged in another file",
		Doc:     `The record is still true, but names the old place. "holdfast check --fix" corrects the path.`,
	}
	pending = &check.Rule{
		ID: "pin/pending", Severity: check.Warning,
		Summary: `a pin whose sha is "pending" or absent`,
		Doc:     `Such a pin holds the record to nothing. "holdfast pin RECORD" fills it in.`,
	}
	unjudged = &check.Rule{
		ID: "pin/unjudged", Severity: check.Warning,
		Summary: "a pin on a symbol that this build cannot read, in a file that has changed",
		Doc: `A holdfast built without cgo reads the symbols of Go alone. It cannot tell whether a pin in another ` +
			`language still holds, unless the whole file is unchanged. Release archives read them all.`,
	}
	cycle = &check.Rule{
		ID: "pin/cycle", Severity: check.Warning,
		Summary: "a pin that can never settle",
		Doc: `Writing a pin changes the record. So a pin on a folder that holds its own record, ` +
			`or on a file that pins it back, is out of date as soon as it is made. ` +
			`Pin a section or a narrower path instead.`,
	}
)

// Analyzer judges the pins of every open Markdown file.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{changed, missing, moved, pending, unjudged, cycle},
	File: func(pass *check.Pass, f *record.File) {
		pins := Of(f)
		if len(pins) == 0 || f.ClosedOrArchived() {
			return
		}
		for _, p := range pins {
			if cycles(f, p) {
				pass.Reportf(cycle, f.Path, p.At, p.Target(), "the pin on %s can never settle, "+
					"because that holds this file or pins it back; pin a section or a narrower path", p.Path)
			} else {
				report(pass, f, p)
			}
		}
	},
}

var loops = record.NewMemo(func(t *record.Tree) map[*record.File]int {
	return digraph.Loops(Pinning(t), func(f *record.File) []*record.File { return pinnedBy(f, nil) })
})

func cycles(f *record.File, p Pin) bool {
	return slices.ContainsFunc(covered(f.Tree(), p, nil), func(other *record.File) bool {
		loop := loops.Of(f.Tree())
		return loop[f] != 0 && loop[f] == loop[other]
	})
}

func report(pass *check.Pass, f *record.File, p Pin) {
	v := Judge(pass.Tree, p)
	reportf := func(rule *check.Rule, format string, args ...any) *check.Finding {
		return pass.Reportf(rule, f.Path, p.At, p.Target(), format, args...)
	}
	switch v.State {
	case Unmade:
		reportf(pending, `the pin on %s is pending; run "holdfast pin %s"`, p.Target(), f.Path)
	case Unknown:
		if v.Unjudged != nil {
			reportf(unjudged, "the pin on %s was not judged: %v", p.Target(), v.Unjudged)
		}
	case Malformed:
		reportf(check.FrontmatterSchema, `the pin on %s has the sha %q; give it %d or more hex digits, or "pending"`,
			p.Target(), p.SHA, minSHA)
	case Changed:
		finding := reportf(changed, `%s has changed since it was pinned; see "holdfast drift %s"`, p.Target(), f.Path)
		if p.IsStrict(pass.Tree) {
			finding.Severity = check.Error
		}
	case Moved, Missing:
		rule, what := missing, v.Fate.String()
		if v.State == Moved {
			rule = moved
		}
		if v.Path != "" && !v.Fate.Tracked {
			what = "is spelled " + v.Path
		}
		if v.Path != "" && v.State == Missing {
			what += " and has changed"
		}
		finding := reportf(rule, "pin on %s, which %s", p.Target(), what)
		if v.Path != "" && p.mayFollow(f, v) {
			finding.Fix = &check.Fix{Then: func(e *doc.Editor) { p.Set(e, "path", v.Path) }}
		}
	}
}

// mayFollow holds the repair of a pin's path to what holds for a link's.
func (p Pin) mayFollow(f *record.File, v Verdict) bool {
	m := successor.Mention{File: f, Span: doc.Span{Start: p.At, End: p.At}, Text: p.Path}
	resolved, _ := f.Tree().Resolve(p.Path)
	// Where the pinned content is there unchanged, it does not matter what else has had the path.
	trail := successor.Trail{Now: []string{v.Path}, Doubtful: v.State == Missing && m.Follow(resolved).Doubtful}
	return m.Repair(resolved, trail) != ""
}

// IsStrict reports whether a change to the pinned content is an error.
func (p Pin) IsStrict(t *record.Tree) bool {
	resolved, _ := t.Resolve(p.Path)
	r := t.Record(resolved)
	return p.Strict || p.IsDecision() || (r != nil && r.Kind.Name == "adr")
}
