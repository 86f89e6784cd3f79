package bundle

import (
	"path"
	"slices"

	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// checkCopies finds the steps that have another step's marker.
func checkCopies(p *check.Pass, b *Bundle) {
	for c, t := range b.contested {
		if t == nil && !b.Roadmap.ClosedOrArchived() {
			id := b.Ticket(c.id).ID
			p.Reportf(check.IDDuplicate, b.Roadmap.Path, c.step, "marker "+id, `this step has the marker of %s, which `+
				`is another step's ticket; remove it, or run "holdfast materialize %s" to give the step its own`,
				id, b.Roadmap.Path)
		}
	}
}

// markerKey is a folded id in a roadmap.
type markerKey struct {
	file *record.File
	id   string
}

// isMarked reports whether a roadmap has a marker with an id.
func isMarked(f *record.File, id string) bool {
	return markers.Of(f.Tree())[markerKey{f, record.FoldID(id)}]
}

var markers = record.NewMemo(func(tree *record.Tree) map[markerKey]bool {
	all := map[markerKey]bool{}
	for _, f := range markedRoadmaps(tree) {
		for _, m := range roadmap.OutlineOf(f).Markers {
			all[markerKey{f, record.FoldID(m.ID)}] = true
		}
	}
	return all
})

// Roadmaps returns the records of that kind, and any other file that has a bundle.
func Roadmaps(tree *record.Tree) []*record.File {
	var files []*record.File
	for _, r := range tree.Records(roadmap.KindName) {
		files = append(files, r.File)
	}
	for _, b := range All(tree) {
		for _, f := range append(b.roadmaps(), b.Roadmap) {
			if f != nil && !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

func markedRoadmaps(tree *record.Tree) []*record.File {
	var files []*record.File
	for _, f := range tree.Markdown() {
		if k := f.RecordKind(); k != nil && k.Name == roadmap.KindName && roadmap.HasMarkers(f) {
			files = append(files, f)
		}
	}
	for _, b := range All(tree) {
		for _, f := range b.roadmaps() {
			if !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

func checkMarkers(p *check.Pass) {
	for _, f := range markedRoadmaps(p.Tree) {
		owners := slices.DeleteFunc(slices.Clone(All(p.Tree)), func(b *Bundle) bool {
			return b.Roadmap != f && !slices.Contains(b.roadmaps(), f)
		})
		if f.ClosedOrArchived() ||
			(len(owners) == 0 &&
				p.Tree.Ignored(path.Join(p.Tree.Config.Tickets.Dir, roadmap.Name(f), ticket.ManifestName))) {
			continue
		}
		for _, m := range roadmap.OutlineOf(f).Markers {
			if !slices.ContainsFunc(owners, func(b *Bundle) bool { return b.Ticket(m.ID) != nil }) {
				p.Reportf(ticket.Unknown, f.Path, m.At, "marker "+m.ID, `the marker names %s, which is no ticket of `+
					`this roadmap; remove it, or run "holdfast materialize %s"`, m.ID, f.Path)
			}
		}
	}
}
