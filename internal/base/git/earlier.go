package git

import (
	"errors"
	"strings"
)

// maxEarlierBytes bounds what is read of an earlier file or folder.
const maxEarlierBytes = 16 << 20

// NamesAt returns what a folder held at a revision. It reads no file, so a blobless clone
// can answer too.
func (r *Repo) NamesAt(rev, dir string) ([]string, error) {
	if dir == "." {
		dir = ""
	}
	tree, err := r.objectAt(rev, dir, "tree")
	var names []string
	for _, child := range r.parseTree(tree, "") {
		names = append(names, child.Path)
	}
	return names, err
}

// FileAt returns what a file held at a revision, or nil if it was not there or
// this clone lacks it.
func (r *Repo) FileAt(rev, p string) ([]byte, error) { return r.objectAt(rev, p, "blob") }

func (r *Repo) objectAt(rev, p, kind string) ([]byte, error) {
	if strings.ContainsAny(p, "\x00\r\n") || strings.HasPrefix(p+"/", "../") {
		return nil, nil
	}
	content, err := r.readObject(rev+":"+p, kind, maxEarlierBytes)
	if errors.Is(err, ErrAbsent) || errors.Is(err, ErrTooLarge) {
		return nil, nil
	}
	return content, err
}
