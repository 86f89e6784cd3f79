package bundle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// Remark returns the edits that change an id in the markers of some steps.
func Remark(f *record.File, steps []*roadmap.Step, old, id string) []doc.Edit {
	return rename(f, steps, old, id, true)
}

// Reword returns the edits that change an id in the words of some steps.
func Reword(f *record.File, steps []*roadmap.Step, old, id string) []doc.Edit {
	return rename(f, steps, old, id, false)
}

func rename(f *record.File, steps []*roadmap.Step, old, id string, inMarkers bool) []doc.Edit {
	src, outline := f.Source(), roadmap.OutlineOf(f)
	ends := []int{src.LineCount() + 1}
	for _, h := range f.Body().Headings {
		ends = append(ends, h.Line)
	}
	for _, step := range outline.Steps() {
		ends = append(ends, step.Box().At.Line)
	}
	slices.Sort(ends)
	pattern := regexp.MustCompile(`(?i)\bT-0*` + strings.TrimLeft(ticket.ID(ticket.Number(old)), "T-0") + `\b`)
	var edits []doc.Edit
	for _, step := range steps {
		first := step.Box().At.Line
		next, _ := slices.BinarySearch(ends, first+1)
		start, text := src.LineStart(first), src.Lines(first, ends[next]-1)
		markers := markerText().FindAllStringIndex(text, -1)
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			if inMarkers == slices.ContainsFunc(markers, func(m []int) bool { return m[0] < at[0] && at[1] < m[1] }) {
				edits = append(edits, doc.Edit{Span: src.Span(start+at[0], start+at[1]), Text: id})
			}
		}
	}
	return edits
}

// Meant returns which of a ticket and its twins another ticket names by their id: the one
// that was there in the commit that first named it. It is nil if history cannot tell.
func Meant(referrer, t *ticket.Ticket) (*ticket.Ticket, error) {
	candidates := append(t.Twins(), t)
	if len(candidates) == 1 {
		return t, nil
	}
	repo := t.Tree().Snap.Repo
	traces, err := repo.Traces(referrer.Path)
	if err != nil {
		return nil, err
	}
	for _, trace := range slices.Backward(traces) {
		front := doc.NewSource(repo.ReadTrace(trace, doc.MaxFileBytes)).Front()
		named := strings.Join(append(front.Get("blocked_by").Strings(), front.Get("parent").String()), ",")
		if trace.Commit == "" || !hasID(strings.Split(named, ","), t.ID) {
			continue
		}
		then, err := repo.Commit(trace.Commit)
		if err != nil {
			return nil, err
		}
		candidates = slices.DeleteFunc(candidates, func(c *ticket.Ticket) bool {
			_, there := then.Entry(c.Path)
			return !there
		})
		break
	}
	if len(candidates) != 1 {
		return nil, nil
	}
	return candidates[0], nil
}

// Renumber moves what the manifest has about a ticket to its new id.
func (b *Bundle) Renumber(e *doc.Editor, t *ticket.Ticket, id string) {
	twins := t.Twins()
	for _, table := range append(b.trackerStates(), b.Manifest.Get("dependency_graph")) {
		entry := table.Get(t.ID)
		// An entry without a key is that of a ticket whose key is its id.
		key := cmp.Or(entry.Get("key").String(), t.ID)
		if entry == nil || slices.ContainsFunc(twins, func(other *ticket.Ticket) bool {
			return other.Key() == key || key != t.Key() || !isTrackerState(table.Key)
		}) {
			continue
		}
		e.Set(entry, table.Key, id)
		if e.Delete(table.Key, entry.Key); isTrackerState(table.Key) && key == t.Key() {
			e.Set(doc.Quoted(key), table.Key, id, "key")
		}
	}
	if len(twins) > 0 { // the one entry may be either's, so it is no base for a box
		e.Delete("dependency_graph", t.ID)
	}
}
