package check

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// Change is what a comparing run judges: the step from a base to the new tree.
type Change struct {
	*git.Diff
	Base *record.Tree
	// Staged means that the new side is the index, and Merge that it has more
	// than one base. The Diff is against the first.
	Staged, Merge bool
	// BaseCommits holds the commit of every base.
	BaseCommits []string
	// AffectsAllFiles means that the change alters how paths are read, as a new symlink
	// or .gitignore does, so that any file may be affected.
	AffectsAllFiles bool

	removesBetween func() bool
	addsMarkdown   bool

	changed map[string]bool
	touched map[string]bool // changed paths, and folders that came or went, in lower case
	names   map[string]bool // the last part of each of those
}

func newChange(base, next *record.Tree) *Change {
	diff, err := git.Compare(base.Snap, next.Snap)
	next.Fail(err)
	c := &Change{
		Diff: diff, Base: base, changed: map[string]bool{}, touched: map[string]bool{}, names: map[string]bool{},
	}
	c.removesBetween = sync.OnceValue(func() bool {
		return !next.ReadsHistory() || next.Snap.Repo.RemovesBetween(c.Old.Commit, c.New.Head.Commit)
	})
	c.addsMarkdown = slices.ContainsFunc(diff.Added, func(e git.Entry) bool { return record.IsMarkdown(e.Path) })
	markers := []string{".gitignore"}
	for _, k := range next.Kinds {
		markers = append(markers, k.Markers...)
	}
	folders := map[string]bool{".": true} // those already looked at
	isInBoth := func(dir string) bool { return len(base.Snap.Under(dir)) > 0 && len(next.Snap.Under(dir)) > 0 }
	for _, p := range diff.Paths() {
		c.changed[p] = true
		for above := p; above == p || (!folders[above] && !isInBoth(above)); above = path.Dir(above) {
			lower := strings.ToLower(above)
			folders[above], c.touched[lower], c.names[path.Base(lower)] = true, true, true
		}
		before, was := base.Snap.Entry(p)
		after, is := next.Snap.Entry(p)
		moved := was != is || before.Mode.IsFile() != after.Mode.IsFile() || before.Mode == git.Symlink ||
			after.Mode == git.Symlink
		if slices.Contains(markers, path.Base(p)) ||
			(moved && (!before.Mode.IsFile() || !after.Mode.IsFile() || record.DecidesScope(p))) {
			c.AffectsAllFiles = true
		}
	}
	for _, e := range next.Snap.Entries {
		if e.Mode == git.Symlink && !c.AffectsAllFiles {
			if resolved, _ := next.Resolve(e.Path); c.Touches(resolved) {
				c.names[strings.ToLower(path.Base(e.Path))] = true
			}
		}
	}
	return c
}

// Changed reports whether the file at exactly this path was added, deleted or
// modified.
func (c *Change) Changed(path string) bool { return c.changed[path] }

// mayGain reports whether what was done to a file could itself bring one of an analyzer's findings.
func (c *Change) mayGain(a *Analyzer, now *record.File) bool {
	// The old content may have moved to a new path, and taken its faults along.
	if a.Gained == nil || c.addsMarkdown {
		return true
	}
	before := c.Base.File(now.Path)
	return before == nil || a.Gained(before, now)
}

// Gains reports whether a file has more of some doubt than its earlier version, or may be judged
// otherwise than that. It reads the earlier one only if there are doubts.
func Gains[Doubt comparable](before, now *record.File, doubtsIn func(*record.File) []Doubt) bool {
	doubts := doubtsIn(now)
	if len(doubts) == 0 {
		return false
	}
	if !before.Checked() || before.RecordKind() != now.RecordKind() || len(before.Ignores()) > 0 ||
		before.ClosedOrArchived() != now.ClosedOrArchived() || !reflect.DeepEqual(before.Front(), now.Front()) {
		return true
	}
	had := map[Doubt]int{}
	for _, doubt := range doubtsIn(before) {
		had[doubt]++
	}
	return slices.ContainsFunc(doubts, func(doubt Doubt) bool {
		had[doubt]--
		return had[doubt] < 0
	})
}

// Touches reports whether the file at a real path changed, or a folder there came
// or went, in any letter case.
func (c *Change) Touches(path string) bool { return c.touched[strings.ToLower(path)] }

// TouchesName is Touches for any file or folder of this name, wherever it lies,
// and for what is behind a symlink of this name.
func (c *Change) TouchesName(name string) bool { return c.names[strings.ToLower(name)] }

// AddsOrRemovesPaths reports whether the set of paths that are, or ever were, tracked may
// differ between the two sides.
func (c *Change) AddsOrRemovesPaths() bool {
	return len(c.Added)+len(c.Deleted) > 0 || c.AltersFates()
}

// AltersFates reports whether history may tell the two sides different things of a missing
// path. One can have come and gone without showing in the Diff.
func (c *Change) AltersFates() bool { return c.Merge || (c.SpansCommits() && c.removesBetween()) }

// SpansCommits reports whether the two sides have different histories.
func (c *Change) SpansCommits() bool { return c.Merge || c.Old.Commit != c.New.Head.Commit }
