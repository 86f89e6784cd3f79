// Package store holds the one way that holdfast locks, writes and appends to
// files.
package store

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"holdfast/internal/base/fault"
)

// Root is a folder that no read or write can leave, by ".." or by a link.
// Names are relative to it, with forward slashes.
type Root struct {
	Dir string
	// Lock is the file that Apply locks. It defaults to ".lock" in Dir.
	Lock string
	// Journal, if set, is the file that lets a write be settled after a kill. See Recover.
	Journal string
}

// Change is one file to create, replace or delete.
type Change struct {
	Path string
	// Old is the content that was read, or nil for a file that must not exist.
	Old []byte
	// New is the content to leave, or nil to delete the file.
	New []byte
	// Mode is the permission of a new file, 0o644 if zero. A file that exists
	// keeps its own.
	Mode fs.FileMode
}

// Empty reports whether the change would leave the file as it is.
func (c Change) Empty() bool { return same(c.Old, c.New) }

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Read returns a file's content, or nil if it does not exist: what Change.Old
// expects.
func (r Root) Read(name string) ([]byte, error) {
	root, err := os.OpenRoot(r.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	return read(root, name)
}

func read(root *os.Root, name string) ([]byte, error) {
	data, err := root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Apply makes the changes under the root's lock, or none of them if any file
// differs from its Old. All new content is on disk before the first file is
// replaced, so a full disk changes nothing. Files are then replaced in the
// order given, each atomically.
func (r Root) Apply(changes ...Change) error {
	return r.Update(func() ([]Change, error) { return changes, nil })
}

// Update is Apply for changes that must be worked out while the lock is held,
// so that concurrent writers queue instead of conflicting.
func (r Root) Update(plan func() ([]Change, error)) error {
	return WithLock(r.lockFile(), func() error {
		if r.hasJournal() { // a writer was killed while this one worked
			if _, err := within(r, r.settle); err != nil {
				return err
			}
		}
		changes, err := plan()
		if err == nil {
			err = Screen(changes...)
		}
		if err != nil {
			return err
		}
		_, err = within(r, func(root *os.Root) (struct{}, error) { return struct{}{}, r.apply(root, changes) })
		return err
	})
}

func (r Root) lockFile() string { return cmp.Or(r.Lock, filepath.Join(r.Dir, ".lock")) }

func within[T any](r Root, fn func(*os.Root) (T, error)) (none T, _ error) {
	if err := os.MkdirAll(r.Dir, 0o755); err != nil {
		return none, err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return none, err
	}
	defer root.Close()
	return fn(root)
}

func (r Root) apply(root *os.Root, changes []Change) error {
	var todo []Change
	for _, c := range changes {
		if c.Empty() {
			continue
		}
		current, err := read(root, c.Path)
		if err != nil {
			return err
		}
		if !same(current, c.Old) {
			return fault.New(fault.Conflict,
				"%s changed while holdfast was working; nothing was written, so run the command again", c.Path)
		}
		if current != nil && c.New != nil {
			if c, err = throughLink(root, c); err != nil {
				return err
			}
		}
		if info, err := root.Lstat(c.Path); err == nil && c.New == nil {
			c.Mode = info.Mode().Perm() // for an undo
		}
		todo = append(todo, c)
	}
	if r.Journal == "" || len(todo) == 0 {
		folders := missingFolders(root, todo)
		err := write(root, todo)
		if err != nil {
			removeTemps(root, todo)
			removeEmpty(root, folders)
		}
		return err
	}
	err := r.beginJournal(root, todo)
	if err == nil {
		err = write(root, todo)
	}
	if err != nil {
		_, undoErr := r.settle(root)
		return errors.Join(err, undoErr)
	}
	return os.Remove(r.Journal)
}

// throughLink aims a change at the real file behind an existing path, so that a
// symlink stays one, and takes that file's mode.
func throughLink(root *os.Root, c Change) (Change, error) {
	for {
		info, err := root.Lstat(c.Path)
		if err != nil {
			return c, err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			c.Mode = info.Mode().Perm()
			return c, nil
		}
		target, err := root.Readlink(c.Path)
		if err != nil {
			return c, err
		}
		// Not cleaned: ".." after a linked folder is for the system to resolve.
		dir, _ := path.Split(c.Path)
		c.Path = dir + filepath.ToSlash(target)
	}
}
