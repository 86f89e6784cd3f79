package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
)

// Fate is what became of a file or folder that a tree does not have.
type Fate struct {
	// Tracked means that it was once here. When it is false, a shallow clone or
	// a run without history cannot be sure.
	Tracked bool
	// Commit is the commit that took it away, or that deleted it after its last
	// rename. It is "" for a change that is not yet committed.
	Commit string
	// Now is where it is today: nowhere, one path, or several equally likely.
	Now []string
}

// MovedTo returns the one place that it went, or "".
func (f Fate) MovedTo() string {
	if len(f.Now) != 1 {
		return ""
	}
	return f.Now[0]
}

// String completes a sentence such as "link to a.go, which …".
func (f Fate) String() string {
	switch {
	case !f.Tracked:
		return "does not exist"
	case len(f.Now) > 0:
		return "moved to " + phrase.Or(f.Now)
	case f.Commit == "":
		return "this change deletes"
	}
	return "was deleted in " + git.Short(f.Commit)
}

// Fate follows a missing path through every rename, committed or not. The first
// call reads history.
func (t *Tree) Fate(path string) Fate {
	fs := t.fates()
	if at := fs.byPath[path]; len(at) > 0 {
		return fs.followAll(at[0], at[1:], 0)
	}
	if !fs.names()[path[strings.LastIndexByte(path, '/')+1:]] {
		return Fate{}
	}
	fate, ok := fs.folders.Load(path)
	if !ok {
		fate, _ = fs.folders.LoadOrStore(path, fs.folder(path))
	}
	return fate.(Fate)
}

// MayHaveRemoved is false for a name that no file or folder had which Fate knows of.
func (t *Tree) MayHaveRemoved(name string) bool { return t.fates().names()[name] }

// Origins returns the paths that a file had before, the latest first.
func (t *Tree) Origins(path string) []string {
	fs := t.fates()
	var origins []string
	for after := -1; ; {
		i := slices.IndexFunc(fs.byTarget[path], func(i int) bool { return i > after })
		if i < 0 {
			return origins
		}
		after = fs.byTarget[path][i]
		path = fs.removals[after].Path
		origins = append(origins, path)
	}
}

// KnowsNoRemovals reports, without reading history, that Fate can know of no path.
func (t *Tree) KnowsNoRemovals() bool { return t.loader.NoHistory && len(t.fates().removals) == 0 }

// KnowsHistory reports whether a path that Fate does not know was never tracked.
func (t *Tree) KnowsHistory() bool { return !t.loader.NoHistory && !t.loader.Repo.Shallow }

// fates indexes the removals, newest first.
type fates struct {
	tree             *Tree
	removals         []git.Removal
	byPath, byTarget map[string][]int
	paths            []string // the keys of byPath, sorted
	names            func() map[string]bool
	folders          sync.Map // a path to its Fate, which is costly to work out
	followed         sync.Map // a step to its Fate
	parallels        sync.Map // two commits to whether neither descends from the other
}

func (t *Tree) loadFates() *fates {
	fs := &fates{tree: t, removals: t.uncommittedRemovals(), byPath: map[string][]int{}, byTarget: map[string][]int{}}
	if tips := t.tips(); len(tips) > 0 && !t.loader.NoHistory {
		committed, err := t.loader.history.removals(t.loader.Repo, tips)
		t.Fail(err)
		fs.removals = append(fs.removals, committed...)
	}
	for i, r := range fs.removals {
		fs.byPath[r.Path] = append(fs.byPath[r.Path], i)
		if len(r.To) == 1 {
			fs.byTarget[r.To[0]] = append(fs.byTarget[r.To[0]], i)
		}
	}
	fs.paths = slices.Sorted(maps.Keys(fs.byPath))
	fs.names = sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, p := range fs.paths {
			for name := range strings.SplitSeq(p, "/") {
				names[name] = true
			}
		}
		return names
	})
	return fs
}

func (t *Tree) tips() []string {
	if t.Snap.Head.Commit == "" {
		return nil
	}
	tips := []string{t.Snap.Head.Commit}
	if t.Snap.Commit == "" {
		merging, err := t.loader.Repo.MergeHeads()
		t.Fail(err)
		tips = append(tips, merging...)
	}
	return tips
}

func (t *Tree) uncommittedRemovals() []git.Removal {
	if t.Snap.Head == t.Snap {
		return nil
	}
	diff, err := git.Compare(t.Snap.Head, t.Snap)
	t.Fail(err)
	var removals []git.Removal
	for _, e := range diff.Deleted {
		to, err := diff.MovedTo(e.Path)
		t.Fail(err)
		removals = append(removals, git.Removal{Path: e.Path, To: to})
	}
	return removals
}

// maxBranching bounds the following of ties within ties.
const maxBranching = 4

// followAll follows a removal, and those of its rivals that other branches made
// at the same time. One branch may delete what another renames, and the file
// lives if the merge kept it, whichever commit is the later.
func (fs *fates) followAll(i int, rivals []int, ties int) Fate {
	fate := fs.follow(i, ties)
	for _, rival := range rivals {
		other := fs.follow(rival, ties)
		if len(other.Now) == 0 || slices.Equal(other.Now, fate.Now) || !fs.parallel(min(i, rival), max(i, rival)) {
			continue
		}
		if len(fate.Now) == 0 {
			fate.Commit = other.Commit
		}
		fate.Now = slices.Compact(slices.Sorted(slices.Values(slices.Concat(fate.Now, other.Now))))
	}
	return fate
}

// parallel reports whether the later of two removals was made without the earlier.
func (fs *fates) parallel(later, earlier int) bool {
	pair := [2]string{cmp.Or(fs.removals[later].Commit, fs.tree.Snap.Head.Commit), fs.removals[earlier].Commit}
	apart, ok := fs.parallels.Load(pair)
	if !ok {
		reaches, err := fs.tree.loader.Repo.Reaches(pair[0], pair[1])
		fs.tree.Fail(err)
		apart, _ = fs.parallels.LoadOrStore(pair, !reaches)
	}
	return apart.(bool)
}

// follow remembers its answers, since a file that went to and fro has many
// rivals at each step.
func (fs *fates) follow(i, ties int) Fate {
	step := [2]int{i, ties}
	fate, ok := fs.followed.Load(step)
	if !ok {
		fate, _ = fs.followed.LoadOrStore(step, fs.trace(i, ties))
	}
	return fate.(Fate)
}

func (fs *fates) trace(i, ties int) Fate {
	r := fs.removals[i]
	fate := Fate{Tracked: true, Commit: r.Commit}
	if len(r.To) > 1 {
		if ties += len(r.To); ties > maxBranching*maxBranching {
			fate.Now = r.To
			return fate
		}
	}
	for _, to := range r.To {
		// What next happened at that path is the oldest removal after this one.
		later, _ := slices.BinarySearch(fs.byPath[to], i)
		next := Fate{Commit: r.Commit}
		if later > 0 && fs.removals[fs.byPath[to][later-1]].Commit != r.Commit {
			next = fs.followAll(fs.byPath[to][later-1], fs.byPath[to][:later-1], ties)
		} else if _, ok := fs.tree.Snap.Entry(to); ok {
			next.Now = []string{to}
		}
		if fate.Now = append(fate.Now, next.Now...); len(fate.Now) == 0 {
			fate.Commit = next.Commit
		}
	}
	if slices.Sort(fate.Now); len(fate.Now) > 0 {
		fate.Commit = r.Commit
	}
	fate.Now = slices.Compact(fate.Now)
	return fate
}

// folder follows the files of the commit that emptied a folder. It moved if
// those that are left kept their places under one other folder.
func (fs *fates) folder(dir string) Fate {
	first, _ := slices.BinarySearch(fs.paths, dir+"/")
	count, _ := slices.BinarySearch(fs.paths[first:], dir+"0") // '0' follows '/'
	paths := fs.paths[first : first+count]
	if len(paths) == 0 {
		return Fate{}
	}
	newest := slices.MinFunc(paths, func(a, b string) int { return fs.byPath[a][0] - fs.byPath[b][0] })
	fate := Fate{Tracked: true, Commit: fs.removals[fs.byPath[newest][0]].Commit}
	moved, total := 0, 0
	for _, p := range paths {
		if i := fs.byPath[p][0]; fs.removals[i].Commit == fate.Commit {
			total++
			if to, ok := strings.CutSuffix(fs.follow(i, 0).MovedTo(), p[len(dir):]); ok {
				moved, fate.Now = moved+1, append(fate.Now, to)
			}
		}
	}
	if 2*moved < total { // a few files were saved from a deleted folder
		fate.Now = nil
	}
	slices.Sort(fate.Now)
	fate.Now = slices.Compact(fate.Now)
	return fate
}
