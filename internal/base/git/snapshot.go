package git

import (
	"iter"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"holdfast/internal/base/pathset"
)

// Mode is a file mode as git writes it in a tree.
type Mode string

// The modes that git tracks.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
)

// IsFile reports whether the mode is that of an ordinary file.
func (m Mode) IsFile() bool { return m != Symlink && m != Submodule }

// Entry is one file, symlink or submodule of a snapshot.
type Entry struct {
	Path string
	Mode Mode
	// Blob is the content's SHA. It is empty for content that so far exists
	// only in the working tree; Snapshot.SHA works that out.
	Blob string
	// Untracked means that the index does not have the path.
	Untracked bool
}

// Snapshot is the set of files in the working tree, the index or a commit. It
// is safe for concurrent use.
type Snapshot struct {
	Repo *Repo
	// Commit is empty for the working tree and the index.
	Commit string
	// Entries are sorted by path.
	Entries []Entry
	// Head is the commit that the working tree or the index builds on, which is
	// empty before the first one. For a commit it is the snapshot itself.
	Head *Snapshot

	drafts  map[string][]byte // content that is not yet on disk
	hashes  sync.Map          // path to SHA, for entries with no Blob
	trees   sync.Map          // treeKey to SHA
	targets sync.Map          // symlink path to its target
	prints  sync.Map          // path to fingerprint
	ignores *ignoreRules
	// hashedAlone counts the files that git was started for.
	hashedAlone atomic.Int64
	// index is built once a snapshot has been searched often enough to repay it.
	searches atomic.Int64
	index    func() map[string]int32
	globs    func() *pathset.Index
}

func (r *Repo) newSnapshot(commit string, entries []Entry) *Snapshot {
	if !slices.IsSortedFunc(entries, byPath) {
		slices.SortFunc(entries, byPath)
	}
	s := &Snapshot{Repo: r, Commit: commit, Entries: entries, ignores: new(ignoreRules)}
	s.Head = s
	s.index = sync.OnceValue(s.buildIndex)
	s.globs = sync.OnceValue(func() *pathset.Index {
		paths := make([]string, len(entries))
		for i, e := range entries {
			paths[i] = e.Path
		}
		return pathset.NewIndex(paths)
	})
	return s
}

func byPath(a, b Entry) int { return strings.Compare(a.Path, b.Path) }

func search(entries []Entry, p string) (int, bool) {
	return slices.BinarySearchFunc(entries, p, func(e Entry, p string) int { return strings.Compare(e.Path, p) })
}

// folderMark stands for a folder in the index.
const folderMark = -1

func (s *Snapshot) buildIndex() map[string]int32 {
	index := make(map[string]int32, len(s.Entries)*5/4)
	for p := range s.Paths() {
		index[p] = folderMark
	}
	for i, e := range s.Entries {
		index[e.Path] = int32(i)
	}
	return index
}

// lookup returns the entry at a path, or whether a folder is there.
func (s *Snapshot) lookup(p string) (e Entry, found, isFolder bool) {
	if s.searches.Load() > int64(len(s.Entries)/16) {
		i, ok := s.index()[p]
		if ok && i != folderMark {
			return s.Entries[i], true, false
		}
		return Entry{}, false, ok
	}
	s.searches.Add(1)
	if i, ok := search(s.Entries, p); ok {
		return s.Entries[i], true, false
	}
	return Entry{}, false, p != "." && len(s.Under(p)) > 0
}

// Entry returns the entry at exactly this path.
func (s *Snapshot) Entry(p string) (Entry, bool) {
	e, found, _ := s.lookup(p)
	return e, found
}

// Under returns the entries below a folder. The root is ".".
func (s *Snapshot) Under(dir string) []Entry {
	if dir == "." {
		return s.Entries
	}
	first, _ := search(s.Entries, dir+"/")
	rest := s.Entries[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !pathset.Under(rest[i].Path, dir) })]
}

// Matching returns the paths of the entries that a file, folder or glob covers. The result
// is shared, and must not be changed.
func (s *Snapshot) Matching(pattern string) []string { return s.globs().Matching(pattern) }

// Presence says what a path leads to.
type Presence int

// What a path can lead to.
const (
	Missing Presence = iota
	File
	Folder
	// Unknowable is a path outside the repository or inside a submodule.
	Unknowable
)

// maxLinkHops ends a symlink loop, as the kernel does.
const maxLinkHops = 40

// Resolve follows the symlinks in a clean path, and returns the real path and
// what is there. A submodule itself counts as a folder.
func (s *Snapshot) Resolve(p string) (string, Presence, error) {
	for range maxLinkHops {
		if pathset.Escapes(p) {
			return p, Unknowable, nil
		}
		e, found, isFolder := s.lookup(p)
		if isFolder || p == "." {
			return p, Folder, nil
		} else if !found {
			e, found = s.entryAbove(p)
		}
		switch {
		case !found, e.Mode.IsFile() && e.Path != p:
			return p, Missing, nil
		case e.Mode.IsFile():
			return p, File, nil
		case e.Mode == Submodule && e.Path == p:
			return p, Folder, nil
		case e.Mode == Submodule:
			return p, Unknowable, nil
		}
		target, err := s.linkTarget(e)
		if err != nil || path.IsAbs(target) {
			return p, Unknowable, err
		}
		p = path.Join(path.Dir(e.Path), target, p[len(e.Path):])
	}
	return p, Missing, nil
}

// entryAbove finds the entry that stands where p expects a folder.
func (s *Snapshot) entryAbove(p string) (Entry, bool) {
	for i := range len(p) {
		if p[i] != '/' {
			continue
		}
		if e, found, isFolder := s.lookup(p[:i]); !isFolder {
			return e, found
		}
	}
	return Entry{}, false
}

func (s *Snapshot) linkTarget(e Entry) (string, error) {
	if target, ok := s.targets.Load(e.Path); ok {
		return target.(string), nil
	}
	kept := s.Repo.Targets.Load()
	if kept != nil && e.Blob != "" {
		if target, ok := kept.Get(e.Blob); ok {
			return target, nil
		}
	}
	target, err := s.Read(e, 1<<20)
	if err != nil {
		return "", err
	}
	if s.targets.Store(e.Path, string(target)); kept != nil && e.Blob != "" {
		kept.Put(e.Blob, string(target))
	}
	return string(target), nil
}

// TargetCache keeps symlinks' targets between runs, by their blobs. A repository may have
// hundreds, and the gate follows them all.
type TargetCache struct {
	Get func(blob string) (target string, ok bool)
	Put func(blob, target string)
}

// OtherCases returns the files and folders whose path differs from a missing one
// only in letter case.
func (s *Snapshot) OtherCases(p string) []string {
	dir := pathset.Dir(p)
	for dir != "." {
		if _, _, isFolder := s.lookup(dir); isFolder {
			break
		}
		dir = pathset.Dir(dir)
	}
	var others []string
	for _, e := range s.Under(dir) {
		if len(e.Path) >= len(p) && (len(e.Path) == len(p) || e.Path[len(p)] == '/') &&
			strings.EqualFold(e.Path[:len(p)], p) {
			others = append(others, e.Path[:len(p)])
		}
	}
	return slices.Compact(others)
}

// Paths yields every file and folder once.
func (s *Snapshot) Paths() iter.Seq[string] {
	return func(yield func(string) bool) {
		previous := ""
		for _, e := range s.Entries {
			// Entries are sorted, so a folder above the previous one has been seen.
			for p := e.Path; p != "" && !pathset.Under(previous, p); p = p[:max(strings.LastIndexByte(p, '/'), 0)] {
				if !yield(p) {
					return
				}
			}
			previous = e.Path
		}
	}
}

// Subset returns a snapshot of the entries that keep accepts. Its SHA for "."
// names exactly those files.
func (s *Snapshot) Subset(keep func(Entry) bool) *Snapshot {
	return s.Repo.newSnapshot(s.Commit, slices.DeleteFunc(slices.Clone(s.Entries), func(e Entry) bool {
		return !keep(e)
	}))
}
