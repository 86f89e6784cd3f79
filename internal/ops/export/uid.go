package export

import (
	"cmp"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/tracker/files"
)

// UIDUncommitted is the code of an export that waits for a commit.
const UIDUncommitted fault.Code = "uid_uncommitted"

// requireUIDs holds an export back until every clone would derive the same ids.
// A dry run can show its plan all the same.
func requireUIDs(w *workspace.Workspace, tree *record.Tree, sources []*source, checking bool) error {
	var changes []store.Change
	var waiting []string
	for _, s := range sources {
		if twin := twinOf(tree, s.Bundle); twin != nil {
			return fault.New(fault.Input, "%s and %s have the same uid, and would share their issues; "+
				"delete the uid and the tracker state from the copy's manifest",
				s.Dir, twin.Dir)
		}
		if files.Committed(heads.Of(tree), s.UID()) {
			continue
		}
		if s.Board != nil {
			if err := startBacklog(w, tree, s); err != nil {
				return err
			}
			continue
		}
		if waiting = append(waiting, s.ManifestPath()); s.UID() != "" {
			continue
		}
		derived, err := bundle.DeriveUID(w.Repo, s.Name)
		if err != nil {
			return err
		}
		s.content.UID = cmp.Or(bundle.UIDAt(heads.Of(tree), s.ManifestPath()), derived)
		manifest := tree.File(s.ManifestPath())
		if s.content.UID == "" || manifest == nil {
			return fault.New(UIDUncommitted,
				"%s is not committed; commit the bundle with its manifest, and export again", s.ManifestPath())
		}
		change, err := w.Edit(manifest, func(e *doc.Editor) { e.Set(doc.Quoted(s.content.UID), "uid") })
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	if len(waiting) == 0 {
		return nil
	} else if w.DryRun && !checking {
		w.Noticef("a real export will first ask you to commit a uid in %s", phrase.And(waiting))
		return nil
	}
	written, err := w.Write(changes...)
	if err == nil && !w.DryRun && len(changes) > 0 {
		w.Noticef("wrote a uid to %s", phrase.And(written.Changed))
	}
	return cmp.Or(err, fault.New(UIDUncommitted, "the uid in %s is not committed, and issues are derived from it; "+
		"commit the manifest, and export again", phrase.And(waiting)))
}

// startBacklog gives a Backlog.md folder the manifest that export keeps its cache in. It need
// not wait for a commit: the folder's place is committed, and the uid is derived from that.
func startBacklog(w *workspace.Workspace, tree *record.Tree, s *source) error {
	if s.UID() != "" {
		return nil
	}
	derived, err := bundle.DeriveUID(w.Repo, "Backlog.md in "+s.Dir)
	if s.content.UID = cmp.Or(bundle.UIDAt(heads.Of(tree), s.ManifestPath()), derived); err != nil {
		return err
	} else if s.content.UID == "" {
		return fault.New(UIDUncommitted, "this clone has neither an origin nor its first commit, "+
			"and issues are derived from one of those; commit, and export again")
	}
	d := draft.New(w, tree)
	if _, err := d.Edit(s.ManifestPath(), func(e *doc.Editor) { e.Set(doc.Quoted(s.content.UID), "uid") }); err != nil {
		return err
	}
	if _, err = w.Write(d.List()...); err == nil && !w.DryRun {
		w.Noticef("%s remembers the issues; commit it", s.ManifestPath())
	}
	return err
}
