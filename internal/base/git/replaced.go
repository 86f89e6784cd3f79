package git

import "slices"

// Replaced returns the diff with each file that another has taken the place of as
// deleted and added, so that a rename may start or end there. It looks only at the
// wanted files, and returns nil if none of them was replaced.
func (d *Diff) Replaced(wanted func(path string) bool) (*Diff, error) {
	if len(d.Added)+len(d.Deleted)+len(d.Modified) < 2 {
		return nil, nil
	}
	next := newDiff(d.Old, d.New)
	for _, e := range d.Modified {
		old, _ := d.Old.Entry(e.Path)
		if !wanted(e.Path) {
			next.Modified = append(next.Modified, e)
		} else if replaced, err := d.replaces(old, e, wanted); err != nil {
			return nil, err
		} else if replaced {
			next.Deleted, next.Added = append(next.Deleted, old), append(next.Added, e)
		} else {
			next.Modified = append(next.Modified, e)
		}
	}
	if len(next.Added) == 0 {
		return nil, nil
	}
	next.Added, next.Deleted = append(next.Added, d.Added...), append(next.Deleted, d.Deleted...)
	slices.SortFunc(next.Added, byPath)
	slices.SortFunc(next.Deleted, byPath)
	return next, nil
}

// replaces reports whether a file is unlike its old self, or more like a deleted one.
func (d *Diff) replaces(old, now Entry, wanted func(path string) bool) (bool, error) {
	after, err := d.New.fingerprint(now)
	if err != nil {
		return false, err
	}
	before, err := d.Old.fingerprint(old)
	kept := before.similarity(after)
	if err != nil || kept < minSimilarity {
		return true, err
	}
	for _, e := range d.Deleted {
		if !wanted(e.Path) || len(d.Deleted)*len(d.Modified) > maxPairs {
			continue
		}
		if other, err := d.Old.fingerprint(e); err != nil || other.similarity(after) > kept {
			return true, err
		}
	}
	return false, nil
}
