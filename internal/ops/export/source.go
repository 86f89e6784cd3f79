package export

import (
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/files"
	"holdfast/internal/plan/tracker/service"
)

// source is a bundle that is fit to export.
type source struct {
	*bundle.Bundle
	content *tracker.Bundle
	// options name the bundle's own tickets, by their ids.
	options tracker.Options
	// finished means that it is not open, and was not asked for by name.
	finished bool
}

// readSources makes every refusal that needs no tracker.
func readSources(w *workspace.Workspace, to *service.Destination, opts Options) ([]*source, error) {
	bundles, err := tickets.Bundles(w, opts.Bundle)
	if err != nil {
		return nil, err
	}
	tree, err := w.Tree()
	if err != nil {
		return nil, err
	}
	var sources []*source
	history := files.NewHistory(tree, heads.Of(tree), w.Noticef)
	for _, b := range bundle.All(tree) {
		s := &source{Bundle: b, finished: !slices.Contains(bundles, b), options: opts.Options}
		s.options.Recreate, s.options.OverwriteTickets, s.options.CloseOnly = nil, nil, s.finished && b.Archived()
		switch {
		case b.Board != nil && b.UID() == "" && opts.Bundle == "" && len(bundle.All(tree)) > 1:
			// A team that exports its bundles has not thereby asked for its backlog.
			w.Noticef(`%s has never been exported, and is left out; name it to export it`, b.Dir)
			continue
		case s.finished && (opts.Bundle != "" || !files.Committed(heads.Of(tree), b.UID())):
			continue
		case s.options.CloseOnly:
			// It is history, so it is not judged, and none of its text is sent.
			s.content, err = read(w, tree, b, to.Cache)
			if err != nil || b.Usable() != nil || twinOf(tree, b) != nil ||
				!slices.ContainsFunc(s.content.Tickets, func(t *tracker.Ticket) bool { return !t.Synced() }) {
				continue
			}
		default:
			if s.content, err = exportable(w, b, to.Cache); err != nil && s.finished {
				w.Noticef("%s", err)
				continue
			} else if err != nil {
				return nil, err
			}
		}
		s.content.Checkout, sources = history.Of(b), append(sources, s)
	}
	if err := distribute(w, sources, opts); err != nil {
		return nil, err
	}
	return sources, requireUIDs(w, tree, sources, opts.Check)
}

// distribute gives each ticket that a flag names to its bundle's options.
func distribute(w *workspace.Workspace, sources []*source, opts Options) error {
	for _, name := range opts.Recreate {
		s, id, err := ticketNamed(w, sources, "--recreate", name)
		if err != nil {
			return err
		}
		s.options.Recreate = append(s.options.Recreate, id)
	}
	for _, name := range opts.OverwriteTickets {
		s, id, err := ticketNamed(w, sources, "--overwrite-ticket", name)
		if err != nil {
			return err
		}
		s.options.OverwriteTickets = append(s.options.OverwriteTickets, id)
	}
	return nil
}

// heads gives the commit that a working tree stands on.
var heads = record.NewMemo(func(tree *record.Tree) *record.Tree { return tree.At(tree.Snap.Head) })

func ticketNamed(w *workspace.Workspace, sources []*source, flag, name string) (*source, string, error) {
	open := slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return s.finished })
	if len(open) == 1 && flag == "--recreate" && strings.EqualFold(name, tracker.EpicName) {
		return open[0], tracker.EpicName, nil
	} else if len(open) == 1 && open[0].Ticket(name) != nil {
		return open[0], open[0].Ticket(name).ID, nil
	}
	t, err := tickets.Named(w, name)
	if err != nil {
		return nil, "", err
	}
	i := slices.IndexFunc(sources, func(s *source) bool { return s.Dir == t.Folder().Dir })
	if i < 0 {
		return nil, "", fault.New(fault.Usage,
			"%s names %s, whose bundle is not being exported; name that bundle", flag, t.Name())
	}
	return sources[i], t.ID, nil
}

// twinOf returns another bundle with the same uid, or nil.
func twinOf(tree *record.Tree, b *bundle.Bundle) *bundle.Bundle {
	for _, other := range bundle.All(tree) {
		if other != b && other.UID() == b.UID() && b.UID() != "" {
			return other
		}
	}
	return nil
}
