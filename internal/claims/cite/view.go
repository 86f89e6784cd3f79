package cite

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"holdfast/internal/base/git"
	"holdfast/internal/claims/cite/runner"
	"holdfast/internal/core/record"
)

// view is a snapshot in which claims are looked up.
type view struct {
	j    *judge
	snap *git.Snapshot
	// instead stands in for one of its files, to learn what an edit of that file did.
	instead git.Entry
	// sources holds, once a name is looked up, the files that have each word in question.
	sources map[string][]git.Entry
	// loaded holds the commands of each file that was asked about.
	loaded map[string]*runner.Commands
	// variants are the views that with has made.
	variants map[git.Entry]*view
}

func (j *judge) newView(snap *git.Snapshot) *view { return &view{j: j, snap: snap} }

func (j *judge) viewAt(commit string) *view {
	if j.change != nil && commit == j.change.Old.Commit {
		if j.base == nil {
			j.base = j.newView(j.change.Old)
		}
		return j.base
	}
	if j.latest == nil || j.latest.snap.Commit != commit {
		snap, err := j.trees.Commit(commit)
		j.tree.Fail(err)
		j.latest = j.newView(snap)
	}
	return j.latest
}

// with returns the view as it would be with another version of one file.
func (v *view) with(e git.Entry) *view {
	if v.variants == nil {
		v.variants = map[git.Entry]*view{}
	}
	if v.variants[e] == nil {
		v.variants[e] = &view{j: v.j, snap: v.snap, instead: e}
	}
	return v.variants[e]
}

func (v *view) resolve(p string) (string, git.Presence) {
	resolved, presence, err := v.snap.Resolve(p)
	if err != nil { // a symlink whose target a partial clone lacks
		return p, git.Unknowable
	}
	return resolved, presence
}

func (v *view) has(p string) bool {
	_, presence := v.resolve(p)
	return presence == git.File || presence == git.Folder
}

func (v *view) isFile(p string) bool {
	_, presence := v.resolve(p)
	return presence == git.File
}

// Text returns a file's decoded text, or nil if it is not there.
func (v *view) Text(file string) []byte {
	resolved, presence := v.resolve(file)
	if resolved == v.instead.Path {
		return v.j.text(v.instead)
	} else if presence != git.File {
		return nil
	}
	e, _ := v.snap.Entry(resolved)
	return v.j.text(e)
}

// Glob returns the files that match a pattern.
func (v *view) Glob(pattern string) []string {
	var found []string
	for _, e := range v.snap.Under(fixedFolder(pattern)) {
		if doublestar.MatchUnvalidated(pattern, e.Path) {
			found = append(found, e.Path)
		}
	}
	return found
}

// fixedFolder returns the folder that all of a pattern's matches lie in.
func fixedFolder(pattern string) string {
	dir, _ := doublestar.SplitPattern(pattern)
	return dir
}

// pathsByName lists a tree's files and folders by their last part.
var pathsByName = record.NewMemo(func(t *record.Tree) map[string][]string {
	names := map[string][]string{}
	for p := range t.Snap.Paths() {
		names[path.Base(p)] = append(names[path.Base(p)], p)
	}
	return names
})

// endingIn returns the files and folders whose path ends in some whole parts.
func (v *view) endingIn(tail string) []string {
	name := path.Base(tail)
	paths := pathsByName.Of(v.j.tree)[name]
	if v != v.j.now { // what was there then is here now, or has gone since
		paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths, v.j.goneNamed(name)))))
	}
	var found []string
	for _, p := range paths {
		if (p == tail || strings.HasSuffix(p, "/"+tail)) && (v == v.j.now || v.has(p)) {
			found = append(found, p)
		}
	}
	return found
}

// foldersAbove returns a document's folder and those above it, ending with the root.
func foldersAbove(document string) []string {
	dirs := []string{path.Dir(document)}
	for dirs[len(dirs)-1] != "." {
		dirs = append(dirs, path.Dir(dirs[len(dirs)-1]))
	}
	return dirs
}

// withoutClone drops from a folder the name that a fresh clone of this repository
// has, which a command enters or a drawing starts with.
func (v *view) withoutClone(dir string) string {
	if first, rest, _ := strings.Cut(dir, "/"); dir != "" && strings.EqualFold(first, v.j.name()) && !v.has(first) {
		return rest
	}
	return dir
}
