package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"holdfast/internal/base/fault"
)

// journal is a write of several files, put on disk before the first is touched and
// removed after the last. One that is still there was cut short.
type journal struct {
	Version int     `json:"version"`
	Entries []entry `json:"entries"`
	// Folders are those that the write makes, each after the one that holds it.
	Folders [][]byte `json:"folders,omitzero"`
}

const journalVersion = 1

// entry is a Change. Its content is absent for a file that is not there.
type entry struct {
	Path []byte      `json:"path"` // which need not be UTF-8
	Old  *[]byte     `json:"old,omitzero"`
	New  *[]byte     `json:"new,omitzero"`
	Mode fs.FileMode `json:"mode"`
}

func (r Root) beginJournal(root *os.Root, changes []Change) error {
	// One file is never half done, so its name is enough, to find its temporary file by.
	j, several := journal{Version: journalVersion}, len(changes) > 1
	for _, dir := range missingFolders(root, changes) {
		j.Folders = append(j.Folders, []byte(dir))
	}
	for _, c := range changes {
		e := entry{Path: []byte(c.Path), Mode: c.Mode}
		if c.Old != nil && several {
			e.Old = &c.Old
		}
		if c.New != nil && several {
			e.New = &c.New
		}
		j.Entries = append(j.Entries, e)
	}
	content, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.Journal), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(r.Journal, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = f.Write(content); err == nil && several {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// readJournal gives no changes for a journal that is torn: no file had been touched yet.
func (r Root) readJournal() (changes []Change, folders []string, _ error) {
	content, err := os.ReadFile(r.Journal)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	var j journal
	if whole := json.Unmarshal(content, &j) == nil; j.Version > journalVersion {
		return nil, nil, fault.New(fault.Conflict, "a later holdfast was cut short while writing; "+
			"run a command of that version, or delete %s", r.Journal)
	} else if !whole {
		return nil, nil, nil
	}
	for _, dir := range j.Folders {
		folders = append(folders, string(dir))
	}
	for _, e := range j.Entries {
		c := Change{Path: string(e.Path), Mode: e.Mode}
		if e.Old != nil {
			c.Old = append([]byte{}, *e.Old...)
		}
		if e.New != nil {
			c.New = append([]byte{}, *e.New...)
		}
		changes = append(changes, c)
	}
	return changes, folders, nil
}
