package git

import (
	"slices"
	"strings"
)

// Touch is a commit and the paths that it changed. A merge is not one.
type Touch struct {
	_      struct{} `cbor:",toarray"`
	Commit string
	// The times are in Unix seconds.
	Committed, Authored int64
	// Added includes the new path of a rename, and Others the old one.
	Added, Others []string
}

// Touches returns what each commit that the tips reach changed, newest first. It
// reads only the commits that knownTips, whose touches are known, do not reach.
// With no knownTips the same pass gives the Removals too.
func (r *Repo) Touches(tips, knownTips []string, known []Touch) ([]Touch, []Removal, error) {
	way, err := r.route(knownTips, tips)
	if err != nil {
		return nil, nil, err
	}
	commits, err := r.log(tips, knownTips, "ADMRT")
	if err != nil {
		return nil, nil, err
	}
	touches := make([]Touch, len(commits))
	for i, c := range commits {
		t := Touch{Commit: c.sha, Committed: c.committed, Authored: c.authored, Others: c.modified}
		for _, e := range c.added {
			t.Added = append(t.Added, e.Path)
		}
		for _, e := range c.deleted {
			t.Others = append(t.Others, e.Path)
		}
		touches[i] = t
	}
	var removals []Removal
	if len(knownTips) == 0 {
		var merges mergeDeletions
		if merges, err = r.deletedByMerges(way); err == nil {
			removals, err = r.removalsAlong(way, commits, merges, nil)
		}
	}
	return arrange(way, touches, known, func(t Touch) string { return t.Commit }), removals, err
}

// Standing is what a SHA means in this clone.
type Standing int

// The standings of a SHA.
const (
	// NoObject means that nothing here has that name.
	NoObject Standing = iota
	// NoCommit is a blob, a tree, a tag, or a prefix of several objects.
	NoCommit
	// Unreachable is a commit that no branch, tag or HEAD leads to.
	Unreachable
	Reached
)

// Standings looks up SHAs, which may be abbreviated, all at once.
func (r *Repo) Standings(shas []string) (map[string]Standing, error) {
	standings := make(map[string]Standing, len(shas))
	if len(shas) == 0 {
		return standings, nil
	}
	var names strings.Builder
	for _, sha := range shas {
		// A partial clone tries to fetch a whole name that it lacks, and no prefix.
		names.WriteString(sha[:min(len(sha), len(r.emptyBlob())-1)] + "\n")
	}
	out, err := r.exec(command{
		args:  []string{"cat-file", "--batch-check=%(objectname) %(objecttype)"},
		stdin: strings.NewReader(names.String()),
	})
	if err != nil {
		return nil, err
	}
	commits := map[string]string{}
	var tips []string
	for i, line := range strings.Split(strings.TrimSpace(out), "\n") {
		switch full, kind, _ := strings.Cut(line, " "); {
		case kind == "commit" && strings.HasPrefix(full, shas[i]):
			commits[shas[i]], tips = full, append(tips, full)
		case kind != "missing":
			standings[shas[i]] = NoCommit
		}
	}
	if len(tips) == 0 {
		return standings, nil
	}
	out, err = r.exec(command{
		args: []string{
			"rev-list", "--ignore-missing", "--stdin", "--not", "--branches", "--tags", "--remotes", "HEAD", "--",
		},
		stdin: strings.NewReader(strings.Join(tips, "\n") + "\n"),
	})
	unreached := slices.Sorted(strings.FieldsSeq(out))
	for sha, full := range commits {
		standings[sha] = Reached
		if _, found := slices.BinarySearch(unreached, full); found {
			standings[sha] = Unreachable
		}
	}
	return standings, err
}
