package bundle

import (
	"reflect"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/merge"
)

var conflictFact = record.NewFact("conflict", func(src *doc.Source) int {
	if hunks := merge.Hunks(src); len(hunks) > 0 {
		return hunks[0].First
	}
	return 0
})

// Conflicted reports whether a file has git's conflict markers in it.
func Conflicted(f *record.File) bool { return ConflictLine(f) > 0 }

// ConflictLine returns where a file's first conflict starts, or 0.
func ConflictLine(f *record.File) int {
	if f == nil {
		return 0
	}
	return conflictFact.Of(f)
}

// reportConflict offers to settle what is derived in a file that a merge has stopped at.
func reportConflict(p *check.Pass, f *record.File, settle func(base *doc.Source) *check.Fix) bool {
	if !Conflicted(f) {
		return false
	}
	var base *doc.Source
	if content := p.Tree.Snap.Repo.MergeBase(f.Path, doc.MaxFileBytes); content != nil {
		base = doc.NewSource(content)
	}
	fix, advice := settle(base), `"holdfast check --fix" settles it`
	if fix == nil {
		advice = `settle it by hand, and then run "holdfast check --fix"`
	}
	finding := p.Reportf(syncRule, f.Path, doc.Pos{Line: ConflictLine(f)}, "conflict",
		"a merge left a conflict here; %s",
		advice)
	finding.Severity, finding.Fix = check.Error, fix
	return true
}

// settleLines settles each conflict of a file in which pick can settle every line.
func settleLines(f *record.File, pick func(ours, theirs string) (string, bool)) *check.Fix {
	var edits []doc.Edit
	for _, hunk := range merge.Hunks(f.Source()) {
		if edit, ok := hunk.ByLine(pick); ok {
			edits = append(edits, edit)
		}
	}
	if edits == nil {
		return nil
	}
	return &check.Fix{Edits: edits}
}

var (
	boxedLine  = lazyre.New(`^(\s*(?:[-*+]|\d+[.)])\s+\[)([ xX~-])(\].*)$`)
	markerText = lazyre.New(`(?i)\s*<!--\s*tickets?\s*:\s*(T-\d+).*?-->`)
)

// boxLine is a line with its mark and its marker apart from its words.
type boxLine struct{ head, mark, words, id string }

func splitBox(line string) (l boxLine, ok bool) {
	m := boxedLine().FindStringSubmatch(line)
	if m == nil {
		return boxLine{words: line}, false
	}
	l = boxLine{head: m[1], mark: m[2], words: m[3]}
	if marker := markerText().FindStringSubmatch(l.words); marker != nil {
		l.id = record.FoldID(marker[1])
	}
	return l, true
}

// same reports whether two lines are versions of one step.
func (l boxLine) same(other boxLine) bool {
	bare := func(words string) string { return markerText().ReplaceAllString(words, "") }
	return l.head != "" && other.head != "" && ((l.id != "" && l.id == other.id) ||
		((l.id == "" || other.id == "") && bare(l.words) == bare(other.words)))
}

// choose merges one value, or declines.
func choose(base, ours, theirs string) (string, bool) {
	outcome := merge.Values(base, ours, theirs)
	if outcome == merge.Theirs {
		return theirs, true
	}
	return ours, outcome != merge.Conflict
}

// settleRoadmap merges the box of each line apart from its words.
func (b *Bundle) settleRoadmap(f *record.File, base *doc.Source) *check.Fix {
	var before []boxLine
	for n := 1; base != nil && n <= base.LineCount(); n++ {
		if l, ok := splitBox(base.Line(n)); ok {
			before = append(before, l)
		}
	}
	return settleLines(f, func(oursText, theirsText string) (string, bool) {
		ours, _ := splitBox(oursText)
		theirs, _ := splitBox(theirsText)
		if !ours.same(theirs) {
			return "", false
		}
		was := slices.DeleteFunc(slices.Clone(before), func(l boxLine) bool { return !l.same(ours) })
		if len(was) == 0 || slices.ContainsFunc(was, func(l boxLine) bool { return l != was[0] }) {
			// With no base, a tick stands unless the ticket says that it was taken back.
			if t := b.Ticket(ours.id); t != nil && t.Pending() {
				return "", false
			}
			was = []boxLine{{mark: " "}}
		}
		mark, ticked := choose(was[0].mark, ours.mark, theirs.mark)
		words, worded := choose(was[0].words, ours.words, theirs.words)
		return ours.head + mark + words, ticked && worded
	})
}

// settleTicket merges the fields that have a line each. Of two stamps, it keeps what either
// has learnt since the base, and has the ticket compared with its step again.
func settleTicket(f *record.File, base *doc.Source) *check.Fix {
	return settleLines(f, func(ours, theirs string) (string, bool) {
		key, _, found := strings.Cut(ours, ": ")
		if base == nil || !found || !strings.HasPrefix(theirs, key+": ") {
			return "", false
		}
		field := base.Front().Get(key)
		if field == nil {
			return "", false
		} else if key != ticket.StampField {
			return choose(base.Line(field.KeyPos.Line), ours, theirs)
		}
		stampIn := func(line string) ticket.Stamp { return ticket.ParseStamp(strings.Trim(line[len(key)+1:], ` "'`)) }
		was, merged, other := ticket.ParseStamp(field.String()), stampIn(ours), stampIn(theirs)
		if merged.Base == nil || other.Base == nil {
			return "", false
		}
		for _, names := range []map[string]string{merged.Base, other.Base} {
			for name := range names {
				digest, agreed := choose(was.Base[name], merged.Base[name], other.Base[name])
				if merged.Base[name] = digest; !agreed && name != ticket.PhasePart {
					merged.Base[name] = ticket.Unsettled
				}
			}
		}
		merged.Step = ticket.Unsettled
		return key + `: "` + string(merged.Quoted()) + `"`, true
	})
}

// settleYAML merges a manifest or a registry entry by entry. Where both sides have changed
// something that is derived, either will do, since it is then brought in step.
func settleYAML(f *record.File, base *doc.Source, b *Bundle) *check.Fix {
	var keepOurs, keepTheirs []doc.Edit
	for _, hunk := range merge.Hunks(f.Source()) {
		for _, line := range hunk.Theirs {
			if strings.Contains(" "+line, " # ") && !slices.Contains(hunk.Ours, line) {
				return nil // the comment would be lost
			}
		}
		keepOurs, keepTheirs = append(keepOurs, hunk.Settle(hunk.Ours)), append(keepTheirs, hunk.Settle(hunk.Theirs))
	}
	side := func(edits []doc.Edit) doc.Front {
		e := doc.NewYAMLEditor(f.Source().Text)
		e.Replace(edits...)
		return e.Front()
	}
	s := yamlSides{ours: side(keepOurs), theirs: side(keepTheirs), bundle: b}
	if base != nil {
		s.base = base.YAML()
	}
	if s.ours.Problem != nil || s.theirs.Problem != nil || !s.merge(nil) {
		return nil
	}
	return &check.Fix{Edits: keepOurs, Then: func(e *doc.Editor) {
		for _, keys := range s.take {
			if value := s.theirs.Get(keys...); value == nil {
				e.Delete(keys...)
			} else {
				e.Set(value, keys...)
			}
		}
	}}
}

type yamlSides struct {
	base, ours, theirs doc.Front
	// bundle is nil for a registry.
	bundle *Bundle
	// take are the paths at which their side stands.
	take [][]string
}

func (s *yamlSides) merge(keys []string) bool {
	base, ours, theirs := s.base.Get(keys...), s.ours.Get(keys...), s.theirs.Get(keys...)
	equal := func(a, b *doc.Value) bool { return (a == nil) == (b == nil) && reflect.DeepEqual(a.Plain(), b.Plain()) }
	switch {
	case equal(ours, theirs) || equal(base, theirs):
	case equal(base, ours):
		s.take = append(s.take, keys)
	case len(keys) == 2 && isTrackerState(keys[0]): // a cache, but for a request that may have arrived
		if ours == nil || theirs.Get("in_doubt").True() {
			s.take = append(s.take, keys)
		}
	case ours.Is(doc.Map) && theirs.Is(doc.Map):
		seen := map[string]bool{}
		for _, field := range slices.Concat(ours.Items, theirs.Items) {
			if !seen[field.Key] && !s.merge(append(slices.Clip(keys), field.Key)) {
				return false
			}
			seen[field.Key] = true
		}
	case len(keys) == 3 && keys[0] == "dependency_graph" && keys[2] == "status" && s.bundle != nil:
		if t := s.bundle.Ticket(keys[1]); t != nil && t.Status == theirs.Word() {
			s.take = append(s.take, keys)
		}
	default:
		return len(keys) > 0 && (keys[0] == "dependency_graph" ||
			slices.Contains([]string{"status", "manifest_path", "source_roadmap"}, keys[len(keys)-1]))
	}
	return true
}
