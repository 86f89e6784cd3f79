package draft

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/store"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/link"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
)

// Move edits a record and puts it at plan.Path. The links, pins and cited paths
// that lead to it follow, and so do its own links.
func (d *Draft) Move(r *record.Record, plan record.Draft, edit func(*doc.Editor)) error {
	to := func(path string) string {
		if path == r.Path {
			return plan.Path
		}
		return path
	}
	others := slices.DeleteFunc(slices.Clone(d.Start.Markdown()), func(f *record.File) bool {
		return f.Path == r.Path || d.Start.Config.Generated.Match(f.Path)
	})
	for _, f := range append(others, r.File) {
		if follow := Retarget(f, to, renumbered(f, r, plan)...); follow != nil {
			if _, err := d.Edit(f.Path, follow); err != nil {
				return err
			}
		}
	}
	if _, err := d.Edit(r.Path, edit); err != nil {
		return err
	}
	return d.rename(r.File, plan.Path)
}

func (d *Draft) rename(f *record.File, to string) error {
	change, edited := d.changes[f.Path]
	info, err := os.Stat(d.w.Repo.Abs(f.Path))
	if err == nil && !edited {
		change, err = d.w.Edit(f, func(*doc.Editor) {})
	}
	if err != nil {
		return err
	}
	if to != f.Path {
		d.changes[to] = store.Change{Path: to, New: change.New, Mode: info.Mode().Perm()}
		d.changes[f.Path], d.renamed[f.Path] = store.Change{Path: f.Path, Old: change.Old}, to
	}
	return d.Advance()
}

// Retarget returns the edit that points a file's links, citations and pins at where
// each path is going, or nil. Of the edits in more, it makes those that touch no other.
func Retarget(f *record.File, to func(path string) string, more ...doc.Edit) func(*doc.Editor) {
	edits := link.Follow(f, to)
	for _, edit := range append(cite.Follow(f, to), more...) {
		// A path, or an id in it, may be a link's text too.
		if !slices.ContainsFunc(edits, func(other doc.Edit) bool {
			return other.Span.Start.Compare(edit.Span.Start) <= 0 && edit.Span.Start.Compare(other.Span.End) < 0
		}) {
			edits = append(edits, edit)
		}
	}
	pins := slices.DeleteFunc(slices.Clone(pin.Of(f)), func(p pin.Pin) bool {
		return to(p.Path) == p.Path || pathset.Escapes(p.Path)
	})
	if len(edits)+len(pins) == 0 {
		return nil
	}
	return func(e *doc.Editor) {
		e.Replace(edits...)
		for _, p := range pins {
			p.Set(e, "path", to(p.Path))
		}
	}
}

// renumbered returns the edits to a file that a record's new id calls for: in its
// mentions, and in the texts and anchors of links to it.
func renumbered(f *record.File, r *record.Record, plan record.Draft) []doc.Edit {
	edits := slices.Clone(plan.Mentions[f.Path])
	for _, l := range f.Links().List {
		t := link.Parse(f.Path, l.Dest)
		if t.Path != r.Path {
			continue
		}
		if t.Written != "" && plan.ID != r.ID {
			edits = append(edits, relabel(f.Source(), l, r.ID, plan.ID)...)
		}
		if anchor := plan.Anchors[strings.ToLower(t.Fragment)]; anchor != "" {
			if edit, ok := link.Refragment(l, anchor); ok {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// relabel changes the number that opens a link's text, as in [ADR-7](…) and
// [7. Title](…), keeping its padding.
func relabel(src *doc.Source, l doc.Link, oldID, newID string) []doc.Edit {
	number := func(id string) string { return strings.TrimLeft(id[strings.LastIndexByte(id, '-')+1:], "0") }
	start, end := src.LineStart(l.Span.Start.Line), src.Offset(l.Span.Start)
	label := regexp.MustCompile(
		`\[[*` + "`" + `]*(?:[A-Za-z]+[- ]?)?(0*` + regexp.QuoteMeta(number(oldID)) + `)\b[^\[\]]*\]\(<?$`)
	m := label.FindSubmatchIndex(src.Text[start:end])
	if m == nil || m[2] == m[3] {
		return nil
	}
	padding := strings.Repeat("0", max(m[3]-m[2]-len(number(newID)), 0))
	return []doc.Edit{{Span: src.Span(start+m[2], start+m[3]), Text: padding + number(newID)}}
}
