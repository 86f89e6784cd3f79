package pin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// Drift is how pinned content differs from today's.
type Drift struct {
	Target string `json:"target"`
	Path   string `json:"path"`
	SHA    string `json:"sha"`
	// Line is where the record has the pin.
	Line  int   `json:"line"`
	State State `json:"state"`
	// MovedTo is the target's path today, if that is another.
	MovedTo string `json:"moved_to,omitzero"`
	// Note says what became of a path that is gone, or why there is no diff.
	Note string `json:"note,omitzero"`
	// Diff runs from the pinned content to today's, cut to the pinned part.
	Diff string `json:"diff"`
	// Commits made the difference, the newest first.
	Commits []git.CommitInfo `json:"commits"`
	// Uncommitted means that some of it is in no commit yet.
	Uncommitted bool `json:"uncommitted"`
	// Gone means that nothing is left to pin again.
	Gone bool `json:"gone"`
}

const (
	// maxVersions is how far back the commits of one path are looked at.
	maxVersions = 200
	// maxFolderDiffs is how many files of a folder are shown in full.
	maxFolderDiffs = 30
)

// Explain describes a pin of a file that has drifted.
func Explain(f *record.File, p Pin, v Verdict) Drift {
	t := f.Tree()
	d := Drift{Target: p.Target(), Path: p.Path, SHA: string(p.SHA), Line: p.At.Line, State: v.State}
	if v.State != Changed {
		d.MovedTo, d.Note = v.Path, fmt.Sprintf("%s %s", p.Path, v.Fate)
		d.Uncommitted = v.Fate.Tracked && v.Fate.Commit == ""
	}
	if v.State == Moved && t.File(p.Path) != nil { // only the symbol left
		before, err := t.Snap.Head.ReadFile(p.Path, doc.MaxFileBytes)
		d.Note, d.Uncommitted = fmt.Sprintf("%s %s", p.Target(), v.Fate), err == nil && p.declaredIn(p.Path, before)
	}
	d.Gone = p.IsGone(t, v)
	h := trace{tree: t, pin: p, path: v.Path}
	h.load()
	d.Commits = h.culprits(f)
	if v.State == Moved || v.Path == "" {
		return d
	}
	committed, err := t.Snap.Head.SHA(v.Path, false)
	t.Fail(err)
	d.Uncommitted = committed != t.SHA(v.Path)
	if d.Diff, err = h.diff(); err != nil {
		d.Note = strings.TrimPrefix(d.Note+"; "+err.Error(), "; ")
	}
	return d
}

// IsGone reports, without reading history, whether a drifted pin has nothing left to pin again.
func (p Pin) IsGone(t *record.Tree, v Verdict) bool {
	if p.IsPart() && p.Lines == "" && v.State != Moved && t.File(v.Path) != nil {
		_, err := p.parts(t.File(v.Path).Source())
		return err != nil
	}
	return v.Path == ""
}

// Pinned returns the text that a pin was made on, or nil if git no longer has it.
func Pinned(t *record.Tree, p Pin) *doc.Source {
	h := trace{tree: t, pin: p}
	h.load()
	return h.old
}

// trace is a pinned path's way through history.
type trace struct {
	tree *record.Tree
	pin  Pin
	path string // today's, or ""

	versions []git.PathVersion // newer than the last that held the pin
	reached  bool              // whether that one was found
	old      *doc.Source
}

func (h *trace) read(sha string) *doc.Source {
	content, err := h.tree.Snap.Repo.ReadBlob(sha, doc.MaxFileBytes)
	if err != nil {
		if !errors.Is(err, git.ErrAbsent) && !errors.Is(err, git.ErrTooLarge) {
			h.tree.Fail(err)
		}
		return nil
	}
	return doc.NewSource(content)
}

func (h *trace) load() {
	h.old = h.read(string(h.pin.SHA))
	tip := h.tree.Snap.Head.Commit
	resolved, presence := h.tree.Resolve(h.pin.Path)
	if tip == "" || presence == git.Unknowable {
		return
	}
	names := []string{resolved}
	if h.path != "" && h.path != resolved {
		names = append(append(names, h.path), h.tree.Origins(h.path)...)
	}
	versions, err := h.tree.Snap.Repo.Versions(tip, maxVersions, names...)
	h.tree.Fail(err)
	held := func(v git.PathVersion) bool { return v.Object != "" && h.heldBy(v.Object) }
	at := slices.IndexFunc(versions, held)
	for presence == git.Missing && at == 0 && len(versions) > 1 && held(versions[1]) {
		h.versions, versions = append(h.versions, versions[0]), versions[1:] // the commits that moved it
	}
	if h.reached = at >= 0; h.reached {
		if h.old == nil { // the blob is gone, but another one has the same part
			h.old = h.read(versions[at].Object)
		}
		versions = versions[:at]
	}
	h.versions = append(h.versions, versions...)
}

func (h *trace) heldBy(object string) bool {
	if strings.HasPrefix(object, string(h.pin.SHA)) || !h.pin.IsPart() {
		return strings.HasPrefix(object, string(h.pin.SHA))
	}
	src := h.read(object)
	if src == nil {
		return false
	}
	_, found := h.pin.Find(src)
	return found
}

// culprits returns the commits that changed the pinned part.
func (h *trace) culprits(f *record.File) []git.CommitInfo {
	versions, repo := h.versions, h.tree.Snap.Repo
	if !h.reached && len(versions) > 0 {
		// History was rewritten, so count from the commit that brought the pin.
		tip := h.tree.Snap.Head.Commit
		pinned := repo.LastMention(tip, string(h.pin.SHA), f.Path)
		if pinned == "" {
			return nil
		}
		later, err := repo.CommitsIn([]string{tip}, []string{pinned})
		h.tree.Fail(err)
		versions = slices.DeleteFunc(versions, func(v git.PathVersion) bool { return !slices.Contains(later, v.SHA) })
	}
	var commits []git.CommitInfo
	previous := h.pin.Digest
	for _, v := range slices.Backward(versions) {
		if h.pin.IsPart() && v.Object != "" {
			if src := h.read(v.Object); src != nil {
				part, ok := h.pin.Locate(h.old, src)
				if (ok || h.old != nil) && part.Digest == previous && previous != h.pin.Digest {
					continue
				}
				previous = part.Digest
			}
		}
		commits = append(commits, v.CommitInfo)
	}
	slices.Reverse(commits)
	return commits
}
