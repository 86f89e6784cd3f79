package design

import (
	"io/fs"
	"os"
	"path"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/claims/pin"
	"holdfast/internal/kinds/surface"
	"holdfast/internal/ops/workspace"
)

// OutOfBounds is the code of a design with a file that may not land.
const OutOfBounds fault.Code = "out_of_bounds"

// LandOptions name a design's folder, and the surface that it is for.
type LandOptions struct {
	Dir, Surface string
	// Into, if set, is the folder of the surface that takes all the files.
	Into string
	// Force replaces files that have changed here.
	Force bool
}

// Landed is what a design changed.
type Landed struct {
	workspace.Written
	// Path is the surface's record.
	Path    string    `json:"path"`
	LeftOut []LeftOut `json:"left_out"`
}

// Land writes a design's files within a surface's folders, or none if any would
// lie outside them or replace someone's work. It deletes nothing.
func Land(w *workspace.Workspace, opts LandOptions) (*Landed, error) {
	s, into, err := landingPlace(w, opts)
	if err != nil {
		return nil, err
	}
	h, err := readHandoff(w.Abs(opts.Dir))
	if err != nil {
		return nil, err
	}
	result := &Landed{Path: s.Path}
	changes, err := plan(w, s, h, h.layout(s, into), result)
	if err != nil {
		return nil, err
	}
	if !opts.Force {
		if err := refuseToLose(s.Tree().Snap, h, changes); err != nil {
			return nil, err
		}
	}
	pins, err := repin(w, s, changes)
	if err != nil {
		return nil, err
	}
	result.Written, err = w.Write(append(changes, pins...)...)
	return result, err
}

func landingPlace(w *workspace.Workspace, opts LandOptions) (s surface.Surface, into string, _ error) {
	if err := workspace.Required("surface", opts.Surface, "name the surface that the design is for"); err != nil {
		return s, "", err
	}
	r, err := w.Record(opts.Surface, surface.KindName)
	if err != nil {
		return s, "", err
	}
	if s, err = usable(r); err != nil {
		return s, "", err
	} else if s.ClosedOrArchived() {
		return s, "", fault.Refuse(fault.Input, "%s is closed; reopen it, or name another surface", s.Path)
	}
	if from, err := w.RepoPath(opts.Dir); err == nil && (s.Owns(from) ||
		slices.ContainsFunc(s.Folders(), func(dir string) bool { return pathset.Under(dir, from) })) {
		return s, "", fault.New(fault.Usage, "%s holds, or is in, the surface's own folders; name the design's folder",
			opts.Dir)
	}
	if opts.Into == "" {
		return s, "", nil
	}
	if into, err = w.RepoPath(opts.Into); err == nil && !s.Owns(into) {
		err = fault.New(fault.Usage, "--into is %s; give a folder within %s", into, phrase.Or(s.Folders()))
	}
	return s, into, err
}

// plan leaves alone what the tool did not touch, whatever has become of it here.
func plan(
	w *workspace.Workspace, s surface.Surface, h *handoff, place func(string) string, result *Landed,
) ([]store.Change, error) {
	var changes []store.Change
	var outside []string
	from := map[string]string{}
	for _, name := range h.names() {
		c := store.Change{Path: place(name), New: h.files[name]}
		switch mine := s.Owns(c.Path) && c.Path != s.Path; {
		case h.exported(name) == digest(c.New):
			continue
		case !mine && h.covers(name):
			result.LeftOut = append(result.LeftOut, LeftOut{name, "it is new or edited, but is not this surface's"})
			continue
		case !mine:
			outside = append(outside, name)
			continue
		case from[c.Path] != "":
			return nil, fault.Refuse(fault.Conflict, "%s and %s would both land at %s; rename one",
				from[c.Path], name, c.Path)
		}
		from[c.Path] = name
		err := direct(w, c.Path)
		if err == nil {
			c.Old, err = w.Files().Read(c.Path)
		}
		if err != nil {
			return nil, err
		} else if !c.Empty() {
			changes = append(changes, c)
		}
	}
	if len(outside) > 0 {
		return nil, fault.Refuse(OutOfBounds,
			"nothing was landed, since %s would lie outside %s; take out what does not "+
				"belong, or if all paths are from one of those folders, name it with --into", phrase.Few(outside, 5),
			phrase.And(s.Folders()))
	}
	return changes, nil
}

// direct refuses a path that leads somewhere else than it says.
func direct(w *workspace.Workspace, target string) error {
	for p := target; p != "."; p = path.Dir(p) {
		info, err := os.Lstat(w.Repo.Abs(p))
		_, noRepository := os.Lstat(w.Repo.Abs(p + "/.git"))
		var flaw string
		switch {
		case err != nil:
			continue
		case info.Mode()&fs.ModeSymlink != 0:
			flaw = "is a link"
		case noRepository == nil:
			flaw = "is another repository"
		case info.IsDir() == (p == target):
			flaw = "is in the way"
		default:
			continue
		}
		return fault.Refuse(OutOfBounds, "%s cannot land, since %s %s, so nothing was landed; move one of them", target,
			p, flaw)
	}
	return nil
}

// refuseToLose holds each file to the export. With no export to go by, what a
// commit has may be replaced, since git can bring it back.
func refuseToLose(snap *git.Snapshot, h *handoff, changes []store.Change) error {
	diff, err := git.Compare(snap.Head, snap)
	if err != nil {
		return err
	}
	dirty, since := diff.Paths(), "the last commit"
	if h.manifest != nil {
		since = "the export"
	}
	var changed []string
	for _, c := range changes {
		_, committed := snap.Head.Entry(c.Path)
		differs := c.Old != nil && (!committed || slices.Contains(dirty, c.Path))
		if h.manifest != nil {
			differs = digest(c.Old) != h.exported(c.Path)
		}
		if differs {
			changed = append(changed, c.Path)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return fault.Refuse(fault.Conflict, "nothing was landed, since %s changed here after %s; commit that work, "+
		"see the difference with --force --dry-run, and pass --force to replace it", phrase.Few(changed, 5), since)
}

// repin moves the surface's pins that held, and adds those that it lacks. A pin
// that had drifted is left for review.
func repin(w *workspace.Workspace, s surface.Surface, changes []store.Change) ([]store.Change, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	after, err := workspace.Preview(s.Tree(), changes...)
	if err != nil {
		return nil, err
	}
	edit, err := w.Edit(s.File, func(e *doc.Editor) {
		for _, old := range pin.Of(s.File) {
			if old.IsPart() || pin.Judge(s.Tree(), old).State != pin.Holds || pin.Judge(after, old).State == pin.Holds {
				continue
			}
			if next, err := pin.Make(after, old); err == nil {
				old.Update(e, next)
			}
		}
		if r := after.Record(s.Path); r != nil {
			for _, missing := range surface.Of(r).Unpinned() {
				e.Append(missing, "pins")
			}
		}
	})
	return []store.Change{edit}, err
}
