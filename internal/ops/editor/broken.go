package editor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/claims/pin"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// Weigh works out which documents each open file has made false, by its edits since HEAD.
// That is done once for each reading of the working tree, and so after each save.
func (v *View) Weigh() {
	var all []check.Finding
	judged := false
	for path := range v.buffers {
		if _, weighed := v.s.broken[path]; weighed {
			continue
		}
		v.s.broken[path] = nil
		if !v.edited(path) {
			continue
		}
		if !judged {
			all, judged = v.sinceHead(v.tree), true
		}
		v.s.broken[path] = v.causedBy(path, all)
	}
}

// Weighed reports whether Weigh has nothing to do.
func (v *View) Weighed() bool {
	for path := range v.buffers {
		if _, weighed := v.s.broken[path]; !weighed {
			return false
		}
	}
	return true
}

func (v *View) edited(path string) bool {
	committed, ok := v.tree.Snap.Head.Entry(path)
	return ok && v.tree.File(path) != nil && committed.Blob != v.tree.SHA(path)
}

// sinceHead returns what "check --since HEAD" finds in the open documents of a tree.
func (v *View) sinceHead(t *record.Tree) []check.Finding {
	findings := v.runner.Compare(check.Comparison{Tree: t, Bases: []*record.Tree{t.At(t.Snap.Head)}})
	return slices.DeleteFunc(findings, func(f check.Finding) bool { return !record.IsMarkdown(f.Path) })
}

// committed returns a file as HEAD has it.
func (v *View) committed(path string) []byte {
	content, err := v.tree.Snap.Head.ReadFile(path, doc.MaxFileBytes)
	if !errors.Is(err, git.ErrTooLarge) {
		v.tree.Fail(err)
	}
	return content
}

// causedBy returns those of the findings since HEAD that would go if one file were put back.
func (v *View) causedBy(path string, all []check.Finding) []check.Finding {
	all = slices.DeleteFunc(slices.Clone(all), func(f check.Finding) bool {
		return f.Path == path || f.ClosedOrArchived
	})
	if len(all) == 0 {
		return nil
	}
	snap, err := v.tree.Snap.With(map[string][]byte{path: v.committed(path)})
	if v.tree.Fail(err); err != nil {
		return nil
	}
	otherwise := v.sinceHead(v.tree.At(snap))
	return slices.DeleteFunc(all, func(f check.Finding) bool {
		// A pin may have been made on a version that was never committed.
		p, isPin := v.pinOf(f)
		return (!isPin || p.Path != path) && slices.ContainsFunc(otherwise, sameAs(f))
	})
}

func sameAs(f check.Finding) func(check.Finding) bool {
	return func(other check.Finding) bool {
		return other.Rule == f.Rule && other.Path == f.Path && other.Subject == f.Subject
	}
}

// pinOf returns the pin that a finding is about.
func (v *View) pinOf(f check.Finding) (pin.Pin, bool) {
	if file := v.markdown(f.Path); file != nil && strings.HasPrefix(f.Rule, "pin/") {
		for _, p := range pin.Of(file) {
			if p.Target() == f.Subject {
				return p, true
			}
		}
	}
	return pin.Pin{}, false
}

// blame returns a note for each finding that a file has caused, at the edit that did it.
func (v *View) blame(path string, findings []check.Finding) []Note {
	if len(findings) == 0 {
		return nil
	}
	old, now := doc.NewSource(v.committed(path)), v.Text(path)
	var hunks []hunk
	for _, edit := range now.EditsTo(old) {
		lines := now.Lines(edit.Span.Start.Line, edit.Span.End.Line)
		before := now.Slice(doc.Span{Start: doc.Pos{Line: edit.Span.Start.Line, Col: 1}, End: edit.Span.Start})
		was := before + edit.Text + lines[min(len(before)+len(now.Slice(edit.Span)), len(lines)):]
		hunks = append(hunks, hunk{edit.Span.Start.Line, edit.Span.End.Line, was})
	}
	notes := make([]Note, len(findings))
	for i, f := range findings {
		notes[i] = noteOf(f)
		notes[i].Span = lineSpan(now, v.culprit(path, f, old, now, hunks))
		notes[i].Elsewhere = &Location{f.Path, f.Span()}
		notes[i].Message = fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Message)
	}
	return notes
}

// hunk is some lines that differ from HEAD's, and what HEAD has there.
type hunk struct {
	first, last int
	was         string
}

// culprit returns the first edited line in what was pinned or cited, or that had the name.
func (v *View) culprit(path string, f check.Finding, old, now *doc.Source, hunks []hunk) int {
	name := f.Subject[strings.LastIndexAny(f.Subject, "#.: ")+1:]
	if p, ok := v.pinOf(f); ok && p.IsPart() {
		if part, ok := p.Locate(old, now); ok {
			inPart := func(h hunk) bool { return h.last >= part.First && h.first <= part.Last }
			if i := slices.IndexFunc(hunks, inPart); i >= 0 {
				return max(hunks[i].first, part.First)
			}
			return part.First
		}
	} else if _, first, _ := doc.SplitLines(f.Subject); first > 0 {
		if i := slices.IndexFunc(hunks, func(h hunk) bool { return h.last >= first }); i >= 0 &&
			hunks[i].first <= first {
			return hunks[i].first
		}
		name = ""
	}
	declared, _ := symbol.Declarations(path, old.Text)
	if i := slices.IndexFunc(declared, func(d symbol.Decl) bool { return lastPart(d.Name) == name }); i >= 0 {
		name = strings.TrimSpace(old.Line(declared[i].Line)) // and not a comment or a call that has it
	}
	for _, h := range hunks {
		for n, line := range strings.Split(h.was, "\n") {
			if strings.Contains(line, name) || strings.Contains(doc.Slug(line), name) {
				return min(h.first+n, h.last)
			}
		}
	}
	if len(hunks) > 0 {
		return hunks[0].first
	}
	return 1
}
