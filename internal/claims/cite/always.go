package cite

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/claims/successor"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// judgeSpans is the part of cite/gone that every run of check has. It asks only
// that a path was once tracked, which needs no document's history.
func judgeSpans(p *check.Pass, f *record.File) {
	if !GuidesAgents(f) || p.Tree.KnowsNoRemovals() || f.ClosedOrArchived() || !p.Enabled(goneRule, f.Path) {
		return
	}
	if candidates := candidatesFact.Of(f); candidates != "" {
		check.InBackground(p, []string{candidates}, func(candidates string) {
			if !mayCiteWhatWent(f, candidates) {
				return
			}
			for _, c := range Of(f) {
				if isGone(f, c) {
					reportSpan(p, f, c)
				}
			}
			f.Release()
		})
	}
}

// mayCiteWhatWent spares most files their parse.
func mayCiteWhatWent(f *record.File, candidates string) bool {
	for p := range strings.SplitSeq(candidates, " ") {
		if isGone(f, Citation{Path: p}) {
			return true
		}
	}
	return false
}

// isGone reports whether a citation names nothing now, and once did.
func isGone(f *record.File, c Citation) bool {
	if name := path.Base(c.Path); c.Glob || (name != ".." && !f.Tree().MayHaveRemoved(name)) {
		return false
	}
	_, exists := c.Existing(f)
	return !exists && onceTracked(f, c) != ""
}

// gainedSpans weighs the wording of every absent path, which pays only to spare git its log.
func gainedSpans(before, now *record.File) bool {
	return now.Tree().HistoryIsAtHand() || check.Gains(before, now, func(f *record.File) (paths []string) {
		if !GuidesAgents(f) || f.ClosedOrArchived() {
			return nil
		}
		for _, c := range Of(f) {
			if _, exists := c.Existing(f); !exists && !c.Glob && !isExcused(f, c) {
				paths = append(paths, c.Path)
			}
		}
		return paths
	})
}

func spansAffected(c *check.Change, f *record.File) bool {
	if len(c.Deleted)+len(c.Modified) > 0 {
		wordsFact.Of(f) // for judgeChange, which with a cold cache would have to read the file again
	}
	if !c.AddsOrRemovesPaths() || !GuidesAgents(f) {
		return false
	}
	for p := range strings.SplitSeq(candidatesFact.Of(f), " ") {
		if c.TouchesName(path.Base(p)) {
			return true
		}
	}
	return c.AltersFates()
}

// candidatesFact is the paths that stand between two backticks, in one string. It is made without
// parsing, and so has those of the code spans and a few more.
var candidatesFact = record.NewFact("cite/candidates", func(src *doc.Source) string {
	var paths []string
	for part := range bytes.SplitSeq(src.Text, []byte("`")) {
		if part = bytes.Trim(part, " \n"); len(part) > maxPathBytes || bytes.IndexByte(part, ' ') >= 0 ||
			!bytes.ContainsAny(part, "/.") {
			continue
		}
		if c, ok := Parse(string(part), doc.Pos{}); ok && !c.Glob {
			paths = append(paths, c.Path)
		}
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), " ")
})

// onceTracked returns the first reading of a citation that git has known, or "".
func onceTracked(f *record.File, c Citation) string {
	for _, reading := range c.Readings(f) {
		if f.Tree().Fate(reading).Tracked {
			return reading
		}
	}
	return ""
}

// isAlwaysChecked reports whether a mention of a missing path is judgeSpans's.
func isAlwaysChecked(f *record.File, m Mention) bool {
	return m.Form == inSpan && GuidesAgents(f) && onceTracked(f, Citation{Path: m.Text}) != ""
}

func reportSpan(p *check.Pass, f *record.File, c Citation) {
	reading := onceTracked(f, c)
	if reading == "" {
		return
	}
	fate := p.Tree.Fate(reading)
	if _, presence := p.Tree.Resolve(reading); presence != git.Missing || p.Tree.Ignored(reading) ||
		isShorthand(p.Tree, c, fate) || isExcused(f, c) {
		return
	}
	finding := p.Reportf(goneRule, f.Path, c.Span.Start, reading, "%s", goneMessage(reading, fate))
	finding.EndLine, finding.EndColumn = c.Span.End.Line, c.Span.End.Col
	m := successor.Mention{File: f, Span: c.Span, Text: c.written()}
	if to := m.Repair(reading, m.Follow(reading)); to != "" {
		finding.Fix = &check.Fix{Edits: []doc.Edit{c.Retarget(f, reading, to)}}
	}
}

func isExcused(f *record.File, c Citation) bool {
	kind := ""
	if k := f.RecordKind(); k != nil {
		kind = k.Name
	}
	return f.Recall([]string{"excused", f.Path, kind, fmt.Sprint(c.Span)}, func() (yes, sure bool) {
		m := Mention{Sort: Path, Text: c.Path, Written: c.written(), At: c.Span.Start}
		return excused(f, m, ""), true
	})
}

// isShorthand reports whether a bare name, such as package.json, may well mean
// another file than the one that is gone.
func isShorthand(t *record.Tree, c Citation, fate record.Fate) bool {
	return !strings.Contains(c.Path, "/") &&
		slices.ContainsFunc(pathsByName.Of(t)[c.Path], func(p string) bool { return !slices.Contains(fate.Now, p) })
}
