// Package tickets has the operations that take a roadmap to tickets, and a ticket to done.
package tickets

import (
	"maps"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// BundleNamed returns the bundle that a user named: by its name, or by the path of its
// folder, manifest or roadmap.
func BundleNamed(w *workspace.Workspace, name string) (*bundle.Bundle, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	at, _ := w.RepoPath(name) // a name need not be a path
	b, err := bundle.Find(t, name, at)
	if err != nil {
		return nil, err
	}
	return b, b.Usable()
}

// Bundles returns the named bundle or, for "", those that have work left.
func Bundles(w *workspace.Workspace, name string) ([]*bundle.Bundle, error) {
	if name != "" {
		b, err := BundleNamed(w, name)
		return []*bundle.Bundle{b}, err
	}
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(slices.Clone(bundle.All(t)), func(b *bundle.Bundle) bool { return !b.Open() })
	for _, b := range open {
		if err := b.Usable(); err != nil {
			return nil, err
		}
	}
	return open, nil
}

// Named returns the ticket that a user named.
func Named(w *workspace.Workspace, name string) (*ticket.Ticket, error) {
	r, err := w.Record(name, ticket.KindName)
	if err != nil {
		return nil, err
	}
	t := ticket.Of(r)
	if problem := t.Front().Problem; t.Front().Unreadable() {
		return nil, fault.New(fault.Input, "%s:%d: %s", t.Path, problem.Pos.Line, problem.Message)
	}
	return t, bundle.Of(t).Usable()
}

// Edits maps some tickets of the working tree to what is done to each.
type Edits map[*ticket.Ticket]func(e *doc.Editor)

// Edit returns the changes that edit some tickets, and that carry their
// status and blockers to the manifest, the registry and the roadmap. The tickets come first.
func Edit(w *workspace.Workspace, edits Edits) ([]store.Change, error) {
	return editAndFollow(w, edits, (*bundle.Bundle).LagsBehind)
}

func editAndFollow(
	w *workspace.Workspace, edits Edits, lags func(b *bundle.Bundle, ids []string) []bundle.Lag,
) ([]store.Change, error) {
	tree, err := w.Tree()
	if err != nil {
		return nil, err
	}
	d, byDir := draft.New(w, tree), map[string][]string{}
	for t, edit := range edits {
		if _, err := d.Edit(t.Path, t.Editing(w.Now(), edit)); err != nil {
			return nil, err
		}
		byDir[t.Folder().Dir] = append(byDir[t.Folder().Dir], t.ID)
	}
	changes := d.List()
	if err := d.Advance(); err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		if b := bundle.At(d.Tree, dir); b != nil {
			if err := d.Follow(lags(b, byDir[dir])); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range d.List() {
		if ticket.Of(tree.Record(c.Path)) == nil {
			changes = append(changes, c)
		}
	}
	return changes, nil
}
