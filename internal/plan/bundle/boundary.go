package bundle

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

var boundaryRule = &check.Rule{
	ID: "ticket/boundary", Severity: check.Error,
	Summary: "a change that leaves the boundaries of its ticket",
	Doc: `Runs under "check --staged --ticket ID" and "check --since REV --ticket ID". It is an error to touch ` +
		`must_not_touch, or anything outside must_touch and may_touch but the tests of those files; both ends of a ` +
		`rename count. The boundaries are those that the base has, so a change cannot widen its own: commit that ` +
		`first, by itself. The ticket's status may change, and so may its copies in the manifest, the registry and ` +
		`the roadmap. The ticket's pins on files that it may touch are not reported as drifted.` + "\n\n" +
		`A must_touch that is left untouched is a warning. So is a ticket with neither must_touch nor may_touch, ` +
		`which only must_not_touch binds.`,
}

// Boundary returns the analyzer that holds a change to a ticket, which find looks
// up in the base.
func Boundary(find func(base *record.Tree) (*ticket.Ticket, error)) *check.Analyzer {
	a := &check.Analyzer{Rules: []*check.Rule{boundaryRule}}
	var excused func(check.Finding) bool
	a.Excuses = func(f check.Finding) bool { return excused != nil && excused(f) }
	a.Change = func(p *check.Pass, c *check.Change) {
		t, err := find(c.Base)
		if err == nil && c.Staged && c.Merge {
			err = fault.New(fault.Usage, "a merge brings in other people's changes, which no ticket covers; "+
				"commit it without --ticket, and then use --since")
		}
		if p.Tree.Fail(err); err != nil {
			return
		}
		changed := c.Paths()
		excused = func(f check.Finding) bool { return isOwnEdit(t, p.Tree, changed, f) }
		for _, path := range changed {
			checkPath(p, c, t, path)
		}
		checkBounds(p, t, changed)
	}
	return a
}

func checkPath(p *check.Pass, c *check.Change, t *ticket.Ticket, path string) {
	breach, follows := Breach(t, p.Tree, path), Of(t).Follows(t, path)
	switch {
	case follows && onlyStatus(t, c.Base.File(path), p.Tree.File(path)):
	case path == t.Path && (breach != "" || len(t.Boundaries.Allowed()) == 0):
		p.Reportf(boundaryRule, path, doc.Pos{}, t.ID,
			"more than the status of %s has changed; commit a change to the ticket by itself", t.ID)
	case breach != "" && follows:
		p.Reportf(boundaryRule, path, doc.Pos{}, t.ID,
			"%s %s of %s, and has changed in more than that ticket's status; undo the rest", path, breach, t.ID)
	case breach != "":
		p.Reportf(boundaryRule, path, doc.Pos{}, t.ID,
			"%s %s of %s; undo that change, or widen the ticket in a commit of its own", path, breach, t.ID)
	}
}

// checkBounds warns of boundaries that a change has not met, or that are not there.
func checkBounds(p *check.Pass, t *ticket.Ticket, changed []string) {
	for _, pattern := range t.Boundaries.Must {
		if !slices.ContainsFunc(changed, func(path string) bool { return pathset.Match(pattern, path) }) {
			p.Reportf(boundaryRule, t.Path, t.Where("boundaries"), "untouched "+pattern,
				"%s is in must_touch, and this change does not touch it", pattern).Severity = check.Warning
		}
	}
	if len(t.Boundaries.Allowed()) == 0 {
		p.Reportf(boundaryRule, t.Path, t.Where("boundaries"), "unbounded", "%s has neither must_touch nor "+
			"may_touch, so only must_not_touch was enforced", t.ID).Severity = check.Warning
	}
}

// Breach says why a ticket does not let a path be changed, or returns "" if it does. The
// test of a file that it allows, in the ticket's tree or in now, goes with that file.
func Breach(t *ticket.Ticket, now *record.Tree, path string) string {
	breach := t.Boundaries.Breach(path)
	if breach == "" || t.Boundaries.MustNot.Match(path) || testSubject(path) == "" {
		return breach
	}
	sources := slices.Clone(t.Boundaries.Allowed())
	name := testSubject(path) + "."
	for _, tree := range []*record.Tree{t.Tree(), now} {
		for _, e := range tree.Snap.Under(".") {
			if strings.Contains(e.Path, name) {
				sources = append(sources, e.Path)
			}
		}
	}
	for _, source := range sources {
		if source = pathset.Clean(source); isTestOf(path, source) && t.Boundaries.Breach(source) == "" {
			return ""
		}
	}
	return breach
}

// isOwnEdit reports whether a finding says only that a ticket's work has changed, moved or
// deleted what the ticket pins. A decision counts only if the ticket must touch it.
func isOwnEdit(t *ticket.Ticket, now *record.Tree, changed []string, f check.Finding) bool {
	if f.Path != t.Path || !slices.Contains([]string{"pin/changed", "pin/moved", "pin/missing"}, f.Rule) {
		return false
	}
	return slices.ContainsFunc(pin.Of(t.File), func(p pin.Pin) bool {
		if p.Target() != f.Subject || (p.IsDecision() && !t.Boundaries.Must.Match(p.Path)) {
			return false
		}
		return !slices.ContainsFunc(changed, func(path string) bool {
			return pathset.Match(p.Path, path) && Breach(t, now, path) != ""
		})
	})
}

// Follows reports whether a file holds a ticket's status, or a copy of it.
func (b *Bundle) Follows(t *ticket.Ticket, path string) bool {
	f := b.RoadmapOf(t)
	return path == t.Path || path == b.ManifestPath() || path == b.RegistryPath() || (f != nil && path == f.Path)
}

// onlyStatus compares two versions of a file that Follows a ticket.
func onlyStatus(t *ticket.Ticket, before, after *record.File) bool {
	if before == nil || after == nil {
		return false
	}
	b := Of(t)
	switch before.Path {
	case t.Path:
		return before.Source().BodyText() == after.Source().BodyText() &&
			sameBut(before.Front(), after.Front(), []string{"status"}, []string{ticket.VerifiedField},
				[]string{"updated_date"})
	case b.ManifestPath():
		return sameBut(before.YAML(), after.YAML(), []string{"status"}, []string{"dependency_graph", t.ID})
	case b.RegistryPath():
		return sameBut(before.YAML(), after.YAML(), []string{"bundles", b.Name})
	}
	return bytes.Equal(unticked(before, t.ID), unticked(after, t.ID))
}

// sameBut reports whether two sets of fields differ only at or under some keys.
func sameBut(a, b doc.Front, except ...[]string) bool {
	rest := func(f doc.Front) any {
		fields := f.Root.Plain()
		for _, keys := range except {
			if f.Get(keys...) == nil {
				continue
			}
			parent, _ := fields.(map[string]any)
			for i := 1; i < len(keys); i++ {
				parent, _ = parent[f.Get(keys[:i]...).Key].(map[string]any)
			}
			delete(parent, f.Get(keys...).Key)
		}
		return fields
	}
	return !b.Unreadable() && reflect.DeepEqual(rest(a), rest(b))
}

// unticked returns a roadmap's text without the boxes of one ticket. A step of a numbered
// plan has one only once it is ticked.
func unticked(f *record.File, id string) []byte {
	var text []byte
	src, from := f.Source(), 0
	var boxes []roadmap.Box
	for _, step := range roadmap.OutlineOf(f).Steps() {
		for i, box := range step.Boxes {
			if hasID(box.Tickets, id) {
				boxes = append(boxes, step.Boxes[i:i+1+box.Nested]...)
			}
		}
	}
	slices.SortFunc(boxes, func(a, b roadmap.Box) int { return src.Offset(a.At) - src.Offset(b.At) })
	for _, box := range boxes {
		if at := src.Offset(box.At); !box.Bare && at > from {
			text, from = append(text, src.Text[from:at-len("[")]...), min(at+len("x]"), len(src.Text))
			if bytes.HasPrefix(src.Text[from:], []byte(" ")) {
				from++
			}
		}
	}
	return append(text, src.Text[from:]...)
}
