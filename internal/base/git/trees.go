package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"strings"
)

// Trees makes snapshots of many commits. It reads each folder's tree once, where
// Repo.Commit would list every file of every commit. It is not safe for
// concurrent use.
type Trees struct {
	repo    *Repo
	folders map[folderKey][]Entry
	largest int
}

type folderKey struct{ tree, prefix string }

// treeMode is that of a folder in a tree object.
const treeMode Mode = "40000"

// Trees returns a reader that knows no tree yet.
func (r *Repo) Trees() *Trees { return &Trees{repo: r, folders: map[folderKey][]Entry{}} }

// Commit returns the snapshot of a resolved commit.
func (t *Trees) Commit(sha string) (*Snapshot, error) {
	entries, err := t.list(make([]Entry, 0, t.largest), folderKey{tree: sha + "^{tree}"})
	t.largest = max(t.largest, len(entries))
	return t.repo.newSnapshot(sha, entries), err
}

func (t *Trees) list(entries []Entry, key folderKey) ([]Entry, error) {
	children, ok := t.folders[key]
	var err error
	if !ok {
		if children, err = t.read(key); err != nil {
			return nil, err
		}
		t.folders[key] = children
	}
	for _, child := range children {
		if child.Mode != treeMode {
			entries = append(entries, child)
		} else if entries, err = t.list(entries, folderKey{child.Blob, child.Path}); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// read returns what lies directly in a folder. A folder's path ends in a slash.
func (t *Trees) read(key folderKey) ([]Entry, error) {
	content, err := t.repo.readObject(key.tree, "tree", math.MaxInt32)
	if errors.Is(err, ErrAbsent) {
		sha := strings.TrimSuffix(key.tree, "^{tree}")
		return nil, t.repo.absent("the tree "+Short(sha), sha)
	} else if err != nil {
		return nil, err
	}
	children := t.repo.parseTree(content, key.prefix)
	for i, child := range children {
		if child.Mode == treeMode {
			children[i].Path += "/"
		}
	}
	return children, nil
}

// parseTree reads a tree object, and puts a prefix before each name.
func (r *Repo) parseTree(content []byte, prefix string) []Entry {
	var children []Entry
	for shaBytes := len(r.emptyBlob()) / 2; ; { // mode SP name NUL sha
		head, rest, _ := bytes.Cut(content, []byte{0})
		if len(rest) < shaBytes {
			return children
		}
		mode, name, _ := strings.Cut(string(head), " ")
		children = append(children,
			Entry{Path: prefix + name, Mode: Mode(mode), Blob: hex.EncodeToString(rest[:shaBytes])})
		content = rest[shaBytes:]
	}
}
