package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

func exists(tree *record.Tree, p string) bool {
	_, presence := tree.Resolve(p)
	return presence == git.File || presence == git.Folder
}

// namesOf lists a tree's files by their names, in lower case.
var namesOf = record.NewMemo(func(t *record.Tree) map[string][]string {
	names := make(map[string][]string, len(t.Snap.Entries)/2)
	for _, e := range t.Snap.Entries {
		name := strings.ToLower(path.Base(e.Path))
		names[name] = append(names[name], e.Path)
	}
	return names
})

// endingIn returns the files whose paths end as a link's does.
func endingIn(tree *record.Tree, l Link) []string {
	tail := "/" + l.tail()
	return slices.DeleteFunc(slices.Clone(namesOf.Of(tree)[strings.ToLower(path.Base(tail))]), func(p string) bool {
		return p != tail[1:] && !strings.HasSuffix(p, tail)
	})
}
