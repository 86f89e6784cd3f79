package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Trace is a version of a file that some commit or worktree has, or had.
type Trace struct {
	Path string
	// Commit added, changed or deleted it, and Blob is its content after that, or before
	// a deletion. Both are "" for a file in a worktree.
	Commit, Blob string
	Deleted      bool

	disk string
}

// Past returns, newest first, the traces that HEAD's history has of the files at or
// under a path. A shallow or partial clone says what it can.
func (r *Repo) Past(path string) ([]Trace, error) {
	head, err := r.Head()
	if err != nil || head == "" {
		return nil, err
	}
	return r.traces(path, head)
}

// Traces is Past for every branch, tag and stash, and what is being merged, after the files that lie directly in
// that folder in each worktree, this one included.
func (r *Repo) Traces(dir string) ([]Trace, error) {
	worktrees, err := r.output("worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	var all []Trace
	for line := range strings.Lines(worktrees) {
		if root, ok := strings.CutPrefix(strings.TrimRight(line, "\n"), "worktree "); ok {
			entries, _ := os.ReadDir(filepath.Join(root, dir))
			for _, e := range entries {
				if e.Type().IsRegular() {
					all = append(all, Trace{
						Path: filepath.ToSlash(filepath.Join(dir, e.Name())), disk: filepath.Join(root, dir, e.Name()),
					})
				}
			}
		}
	}
	committed, err := r.traces(dir, "--exclude=refs/holdfast/*", "--all", "--ignore-missing", "MERGE_HEAD",
		"REBASE_HEAD", "CHERRY_PICK_HEAD")
	return append(all, committed...), err
}

func (r *Repo) traces(path string, tips ...string) ([]Trace, error) {
	steps, err := r.steps(slices.Concat([]string{"--full-history", "--no-follow"}, tips, []string{"--", path})...)
	if wantedToFetch(err) {
		err = nil
	}
	var all []Trace
	for _, step := range steps {
		for _, e := range step.Edits {
			t := Trace{Path: e.Path, Commit: step.Commit, Blob: e.After.Blob, Deleted: e.After.Path == ""}
			if t.Deleted && len(e.Before) > 0 {
				t.Blob = e.Before[len(e.Before)-1].Blob
			}
			all = append(all, t)
		}
	}
	return all, err
}

// ReadTrace returns a trace's content, or nil if it cannot be had or is past the limit.
func (r *Repo) ReadTrace(t Trace, limit int64) []byte {
	var content []byte
	if t.disk != "" {
		content, _ = readDisk(t.disk, Regular, limit)
	} else {
		content, _ = r.ReadBlob(t.Blob, limit)
	}
	return content
}

// MergeBase returns a conflicted file as the two sides' common ancestor has it, or nil
// if the index does not say.
func (r *Repo) MergeBase(path string, limit int64) []byte {
	if strings.ContainsAny(path, "\r\n") {
		return nil
	}
	content, _ := r.ReadBlob(":1:"+path, limit)
	return content
}
