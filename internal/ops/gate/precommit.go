package gate

import (
	"os"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/base/proc"
	"holdfast/internal/ops/workspace"
)

// ForPreCommit returns what the pre-commit program asks for, given the files that
// it names as the paths. It tells a hook the refs of a range, and nothing else
// about how it was run.
func ForPreCommit(w *workspace.Workspace, opts CheckOptions) (CheckOptions, error) {
	opts.fromProgram = true
	from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF")
	if from != "" && to != "" {
		opts.Paths, opts.Since, opts.Rev = nil, from, to
		return opts, nil
	}
	named, err := w.RepoPaths(opts.Paths)
	if err != nil {
		return opts, err
	}
	index, err := w.Repo.Staged()
	if err != nil {
		return opts, err
	}
	slices.Sort(named)
	named = slices.Compact(named)
	switch isCommit, err := namesACommit(index, named); {
	case err != nil:
		return opts, err
	case isCommit:
		opts.Paths, opts.Staged = nil, true
	case slices.Equal(named, filesOf(index.Entries)): // a finding may be about a file that is not there
		opts.Paths = nil
	}
	return opts, nil
}

// namesACommit tells a commit, or its rehearsal by a plain "pre-commit run", from
// --all-files and --files. A commit names no file if it only deletes, or amends
// a message, and fewer than it changes if the settings exclude some.
func namesACommit(index *git.Snapshot, named []string) (bool, error) {
	diff, err := git.Compare(index.Head, index)
	if err != nil {
		return false, err
	}
	staged := filesOf(slices.Concat(diff.Added, diff.Modified))
	if !git.InCommitHook() {
		if len(named) == 0 || !slices.Equal(named, staged) {
			return len(named) == 0, nil
		}
		// Its environment is the same with --files as without, but its command line is not.
		if slices.ContainsFunc(proc.ParentArgs(), choosesFiles) {
			return false, nil
		}
		// A plain run puts unstaged edits aside, and the flags do not.
		work, err := index.Repo.WorkTree()
		if err != nil {
			return false, err
		}
		unstaged, err := git.Compare(index, work)
		return len(filesOf(slices.Concat(unstaged.Modified, unstaged.Deleted))) == 0, err
	}
	merging, err := index.Repo.MergeHeads() // a merge names the files that were in conflict
	return len(merging) > 0 || !slices.ContainsFunc(named, func(p string) bool {
		_, isStaged := slices.BinarySearch(staged, p)
		return !isStaged
	}), err
}

// choosesFiles knows pre-commit's --files and --all-files, which may be cut short.
func choosesFiles(arg string) bool {
	return arg == "-a" || strings.HasPrefix(arg, "--fi") || strings.HasPrefix(arg, "--al")
}

// filesOf returns, sorted, the paths that pre-commit would name.
func filesOf(entries []git.Entry) []string {
	var paths []string
	for _, e := range entries {
		if e.Mode.IsFile() {
			paths = append(paths, e.Path)
		}
	}
	slices.Sort(paths)
	return paths
}
