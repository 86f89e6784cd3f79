// Package bundle joins tickets to their manifest, the registry and their
// roadmap. The manifest and the registry follow the tickets. A box and a ticket's
// status follow each other.
package bundle

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// RegistryName is the file that lists the bundles beside it.
const RegistryName = "_registry.yml"

// Bundle is a folder of tickets.
type Bundle struct {
	*ticket.Folder
	// Name is the folder's.
	Name string
	// Manifest is empty if the file is missing or cannot be read.
	Manifest doc.Front
	// Roadmap is nil if it cannot be found.
	Roadmap *record.File
	// Phases are those that have tickets, in order.
	Phases []Phase

	tree *record.Tree
	// roadmapName is what most tickets call the roadmap.
	roadmapName string
	// stepPhase has the tickets that have a step, and contested the markers that do not
	// say by themselves whose they are.
	stepPhase map[*ticket.Ticket]*roadmap.Phase
	contested map[claim]*ticket.Ticket
	rank      map[*ticket.Ticket]int
	// renumbered and phaseKeys go by a phase's folded id.
	renumbered, phaseKeys map[string]string
	// plan and its steps are read only to settle a contest.
	plan  *roadmap.Plan
	steps map[doc.Pos]*roadmap.Step
}

// All returns the bundles of a tree, by path.
func All(tree *record.Tree) []*Bundle { return bundles.Of(tree) }

var bundles = record.NewMemo(func(tree *record.Tree) []*Bundle {
	folders := slices.Clone(ticket.Folders(tree))
	root := tree.Config.Tickets.Dir
	for _, e := range tree.Snap.Under(root) {
		if !strings.HasSuffix(e.Path, "/"+ticket.ManifestName) || !tree.InScope(e.Path) {
			continue
		}
		dir := path.Dir(e.Path)
		if path.Dir(dir) == root && !slices.ContainsFunc(folders, func(f *ticket.Folder) bool { return f.Dir == dir }) {
			folders = append(folders, &ticket.Folder{Dir: dir})
		}
	}
	var all, backlogs []*Bundle
	for _, folder := range folders {
		if folder.Board != nil {
			backlogs = append(backlogs, openBacklog(tree, folder))
		} else {
			all = append(all, open(tree, folder))
		}
	}
	byDir := func(a, b *Bundle) int { return strings.Compare(a.Dir, b.Dir) }
	slices.SortFunc(all, byDir)
	findRoadmaps(all)
	for _, b := range all {
		b.seat()
		b.placeTickets()
	}
	return slices.SortedFunc(slices.Values(append(all, backlogs...)), byDir)
})

func open(tree *record.Tree, folder *ticket.Folder) *Bundle {
	b := &Bundle{Folder: folder, Name: path.Base(folder.Dir), tree: tree}
	b.Manifest = readYAML(tree, b.ManifestPath())
	b.roadmapName = b.commonRoadmapName()
	return b
}

// Start returns the bundle that a roadmap is about to have in a folder.
func Start(f *record.File, dir string) *Bundle {
	b := open(f.Tree(), &ticket.Folder{Dir: dir})
	if existing := At(f.Tree(), dir); existing != nil {
		b = open(f.Tree(), existing.Folder)
	}
	b.Roadmap = f
	b.seat()
	b.placeTickets()
	return b
}

func readYAML(tree *record.Tree, p string) doc.Front {
	if f := tree.File(p); f != nil {
		return f.YAML()
	}
	return doc.Front{}
}

// At returns the bundle in a folder, or nil.
func At(tree *record.Tree, dir string) *Bundle {
	all := All(tree)
	if i, ok := slices.BinarySearchFunc(all, dir,
		func(b *Bundle, dir string) int { return strings.Compare(b.Dir, dir) }); ok {
		return all[i]
	}
	return nil
}

// Of returns a ticket's bundle.
func Of(t *ticket.Ticket) *Bundle { return At(t.Tree(), t.Folder().Dir) }

// Find returns the bundle with a name, or at a path from the root: its folder's,
// its manifest's or its roadmap's.
func Find(tree *record.Tree, name, at string) (*Bundle, error) {
	var found []*Bundle
	var names, dirs []string
	for _, b := range All(tree) {
		if at == b.Dir || at == b.ManifestPath() {
			return b, nil
		}
		if strings.EqualFold(b.Name, name) || (b.Roadmap != nil && at == b.Roadmap.Path) {
			found, dirs = append(found, b), append(dirs, b.Dir)
		}
		names = append(names, b.Name)
	}
	if live := slices.DeleteFunc(slices.Clone(found), (*Bundle).Archived); len(live) > 0 {
		found = live
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fault.New(fault.Usage, "%q is ambiguous; name one by its folder: %s", name, phrase.Or(dirs))
	case len(names) == 0:
		return nil, fault.New(fault.NotFound,
			`there is no bundle %q, nor any other; "holdfast materialize ROADMAP" makes one`, name)
	}
	return nil, fault.New(fault.NotFound, "there is no bundle %q; use %s", name, phrase.Or(names))
}

// ManifestPath returns where the manifest is, or belongs.
func (b *Bundle) ManifestPath() string { return path.Join(b.Dir, ticket.ManifestName) }

// RegistryPath returns where the registry is, or belongs.
func (b *Bundle) RegistryPath() string { return path.Join(path.Dir(b.Dir), RegistryName) }

// Archived reports whether the bundle has been retired.
func (b *Bundle) Archived() bool { return record.IsArchived(b.ManifestPath()) }

// Open reports whether the bundle has work left in it, now or deferred.
func (b *Bundle) Open() bool {
	return slices.ContainsFunc(b.Tickets, func(t *ticket.Ticket) bool { return !t.Closed })
}

// Title returns its roadmap's title, or else its name.
func (b *Bundle) Title() string {
	if b.Board != nil {
		return b.Board.Title
	} else if b.Roadmap == nil {
		return b.Name
	}
	return roadmap.Title(b.Roadmap)
}
