package ticket

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// Boundaries are the files that building a ticket changes, and may not.
type Boundaries struct {
	Must    pathset.Set `yaml:"must_touch" json:"must_touch"`
	May     pathset.Set `yaml:"may_touch" json:"may_touch"`
	MustNot pathset.Set `yaml:"must_not_touch" json:"must_not_touch"`
}

// patternsIn reads one list of boundaries. "a.go, b.go" is two, unless a file has that name.
func patternsIn(r *record.Record, key string) pathset.Set {
	var patterns pathset.Set
	for _, item := range r.Front().Get("boundaries", key).Strings() {
		if _, exists := r.Tree().Snap.Entry(item); exists {
			patterns = append(patterns, item)
		} else {
			patterns = append(patterns, pathset.Split(item)...)
		}
	}
	return patterns
}

// Allowed returns must_touch and may_touch.
func (b Boundaries) Allowed() pathset.Set { return slices.Concat(b.Must, b.May) }

// Breach says why a path may not be changed, or returns "" if it may. A ticket
// that allows nothing in particular is bound only by must_not_touch.
func (b Boundaries) Breach(path string) string {
	for _, pattern := range b.MustNot {
		if pathset.Match(pattern, path) {
			return "is in must_not_touch (" + pattern + ")"
		}
	}
	if len(b.Must)+len(b.May) > 0 && !b.Must.Match(path) && !b.May.Match(path) {
		return "is outside must_touch and may_touch"
	}
	return ""
}

// Lines gives each list that has anything as a line of Markdown.
func (b Boundaries) Lines() []string {
	var lines []string
	for i, patterns := range []pathset.Set{b.Must, b.May, b.MustNot} {
		spans := make([]string, len(patterns))
		for n, pattern := range patterns {
			spans[n] = doc.Code(pattern)
		}
		if len(spans) > 0 {
			lines = append(lines, []string{"Must", "May", "Must not"}[i]+" touch: "+strings.Join(spans, ", "))
		}
	}
	return lines
}
