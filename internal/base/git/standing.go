package git

import (
	"slices"
	"strings"
)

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
