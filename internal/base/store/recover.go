package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Recovery is what settling a write that was cut short comes to.
type Recovery struct {
	// Finishes means that the write is carried to its end. Otherwise it is undone,
	// so that the command can be run again as if for the first time.
	Finishes bool
	// Changes are what that takes. There are none if the write got all or none of its way.
	Changes []Change
	// Edited are the files that someone has changed since, which are left as they are.
	Edited []string

	begun   []Change
	folders []string
}

func (r Root) hasJournal() bool {
	_, err := os.Lstat(r.Journal)
	return r.Journal != "" && err == nil
}

// Unfinished says what Recover would do, and does nothing. While another process is
// writing, nothing is unfinished.
func (r Root) Unfinished() (Recovery, error) {
	if !r.hasJournal() {
		return Recovery{}, nil
	}
	lock, err := TryAcquire(r.lockFile())
	if lock == nil {
		return Recovery{}, err
	}
	defer lock.Release()
	return within(r, r.planRecovery)
}

// Recover settles a write that was cut short. Call it before reading the files
// that a new write is worked out from.
func (r Root) Recover() (done Recovery, err error) {
	if !r.hasJournal() {
		return done, nil
	}
	err = WithLock(r.lockFile(), func() error {
		done, err = within(r, r.settle)
		return err
	})
	return done, err
}

// settle keeps the journal until the end, so it can itself be cut short.
func (r Root) settle(root *os.Root) (Recovery, error) {
	plan, err := r.planRecovery(root)
	if err != nil {
		return plan, err
	}
	if err := write(root, plan.Changes); err != nil {
		return plan, fmt.Errorf("a write was cut short, and cannot be settled (%w); mend that, "+
			"or delete %s to leave the files as they are", err, r.Journal)
	}
	removeTemps(root, plan.begun)
	removeEmpty(root, plan.folders)
	if err := os.Remove(r.Journal); !errors.Is(err, fs.ErrNotExist) {
		return plan, err
	}
	return plan, nil
}

func (r Root) planRecovery(root *os.Root) (Recovery, error) {
	changes, folders, err := r.readJournal()
	plan := Recovery{begun: changes, folders: folders}
	var done, pending []Change
	var editedOld, editedNew bool
	for _, c := range changes {
		current, readErr := read(root, c.Path)
		_, staged := root.Lstat(tempName(c.Path))
		switch {
		case readErr != nil: // someone has put a folder there, or a link that leads away
			editedOld, plan.Edited = true, append(plan.Edited, c.Path)
		case same(current, c.Old):
			pending = append(pending, c)
		// Files are replaced in order, so one that is gone before its turn was not deleted by the write.
		case same(current, c.New) && (c.New != nil || len(pending) == 0):
			done = append(done, c)
		case staged == nil || c.New == nil || len(pending) > 0:
			editedOld, plan.Edited = true, append(plan.Edited, c.Path)
		default:
			editedNew, plan.Edited = true, append(plan.Edited, c.Path)
		}
	}
	switch {
	case len(pending) == 0 && !editedOld, len(done) == 0 && !editedNew:
		plan.Edited = nil
	case editedNew && !editedOld: // someone has built on it
		plan.Finishes, plan.Changes = true, pending
	default:
		for _, c := range slices.Backward(done) {
			plan.Changes = append(plan.Changes, Change{Path: c.Path, Old: c.New, New: c.Old, Mode: c.Mode})
		}
	}
	return plan, err
}
