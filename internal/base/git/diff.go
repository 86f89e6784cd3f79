package git

import (
	"slices"
	"sync"
)

// Diff is the difference between two snapshots. Each list is sorted by path.
type Diff struct {
	Old, New *Snapshot
	// Modified holds the new entries. Deleted and Added include both ends of a
	// rename.
	Added, Deleted, Modified []Entry

	moves   func() (map[string][]string, error)
	renames func() (map[string]string, error)
}

func newDiff(old, next *Snapshot) *Diff {
	d := &Diff{Old: old, New: next}
	d.moves, d.renames = sync.OnceValues(d.findMoves), sync.OnceValues(d.findRenames)
	return d
}

// Compare returns what turns one snapshot into another.
func Compare(old, next *Snapshot) (*Diff, error) {
	d := newDiff(old, next)
	var unhashed []Entry
	for a, b := old.Entries, next.Entries; len(a)+len(b) > 0; {
		switch {
		case len(a) > 0 && len(b) > 0 && a[0].Path == b[0].Path:
			if b[0].Blob == "" && a[0].Mode == b[0].Mode && b[0].Mode != Submodule {
				unhashed = append(unhashed, b[0])
			} else if a[0].Blob != b[0].Blob || a[0].Mode != b[0].Mode {
				d.Modified = append(d.Modified, b[0])
			}
			a, b = a[1:], b[1:]
		case len(b) == 0 || (len(a) > 0 && a[0].Path < b[0].Path):
			d.Deleted, a = append(d.Deleted, a[0]), a[1:]
		default:
			d.Added, b = append(d.Added, b[0]), b[1:]
		}
	}
	// An edit in the working tree may have put back what the old side has.
	shas, err := next.SHAs(unhashed)
	for i, sha := range shas {
		if before, _ := old.Entry(unhashed[i].Path); before.Blob != sha {
			d.Modified = append(d.Modified, unhashed[i])
		}
	}
	slices.SortFunc(d.Modified, byPath)
	return d, err
}

// Paths returns every path that was added, deleted or modified, sorted.
func (d *Diff) Paths() []string {
	var paths []string
	for _, e := range slices.Concat(d.Added, d.Deleted, d.Modified) {
		paths = append(paths, e.Path)
	}
	slices.Sort(paths)
	return paths
}
