package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sync/errgroup"
)

// write puts all new content on disk, and then replaces the files in order.
func write(root *os.Root, changes []Change) error {
	if err := stage(root, changes); err != nil {
		removeTemps(root, changes)
		return err
	}
	for _, c := range changes {
		if err := replace(root, c); err != nil {
			return err
		}
	}
	return nil
}

// tempName is fixed, so that a later run can find what a killed one left behind.
func tempName(name string) string {
	dir, base := path.Split(name)
	if len(base) > 100 { // it may be as long as the file system allows
		base = fmt.Sprintf("%x", sha256.Sum256([]byte(base)))
	}
	return dir + "." + base + ".holdfast-tmp"
}

func removeTemps(root *os.Root, changes []Change) {
	for _, c := range changes {
		_ = root.Remove(tempName(c.Path)) // most are not there
	}
}

// missingFolders returns, sorted, the folders that some changes would make.
func missingFolders(root *os.Root, changes []Change) []string {
	var missing []string
	seen := map[string]bool{".": true}
	for _, c := range changes {
		for dir := path.Dir(c.Path); c.Old == nil && !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if _, err := root.Lstat(dir); err == nil {
				break
			}
			missing = append(missing, dir)
		}
	}
	slices.Sort(missing)
	return missing
}

// removeEmpty takes away those of some sorted folders that hold nothing.
func removeEmpty(root *os.Root, folders []string) {
	for _, dir := range slices.Backward(folders) {
		if info, err := root.Lstat(dir); err == nil && info.IsDir() {
			_ = root.Remove(dir)
		}
	}
}

// patience is how long a replacement waits for another program to close the file,
// which only Windows requires.
const patience = 2 * time.Second

func replace(root *os.Root, c Change) (err error) {
	for start := time.Now(); ; time.Sleep(patience / 100) {
		if c.New == nil {
			err = root.Remove(c.Path)
		} else {
			err = root.Rename(tempName(c.Path), c.Path)
		}
		if !robustio.IsEphemeralError(err) || time.Since(start) > patience {
			return err
		}
	}
}

func stage(root *os.Root, changes []Change) error {
	var g errgroup.Group
	g.SetLimit(32) // concurrent syncs share one journal commit
	for _, c := range changes {
		if c.New == nil {
			continue
		}
		if err := root.MkdirAll(path.Dir(c.Path), 0o755); err != nil {
			return errors.Join(err, g.Wait())
		}
		g.Go(func() error {
			if err := writeTemp(root, c); err != nil {
				return fmt.Errorf("write %s: %w; nothing was changed", c.Path, err)
			}
			return nil
		})
	}
	return g.Wait()
}

func writeTemp(root *os.Root, c Change) error {
	name, mode := tempName(c.Path), c.Mode
	if mode == 0 {
		mode = 0o644
	}
	_ = root.Remove(name)
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(c.New)
	if err == nil && c.Mode != 0 {
		err = f.Chmod(mode) // undo the umask
	}
	if err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
