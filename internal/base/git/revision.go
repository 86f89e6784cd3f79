package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
)

// Head returns the current commit, or "" before the first one.
func (r *Repo) Head() (string, error) { return r.lookupCommit("HEAD") }

func (r *Repo) lookupCommit(rev string) (string, error) {
	sha, err := r.line("rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return sha, err
}

// ResolveCommit returns the commit that a user's revision names.
func (r *Repo) ResolveCommit(rev string) (string, error) {
	sha, err := r.lookupCommit(rev)
	if err != nil || (sha != "" && !strings.HasPrefix(sha, "^")) {
		return sha, err
	}
	cure := `check the spelling, or run "git fetch"`
	if r.Shallow {
		cure = `this clone is shallow, so run "git fetch --unshallow" (fetch-depth: ` +
			`0 in GitHub Actions) and fetch that branch`
	}
	return "", fault.New(fault.Git, "unknown revision %q; %s", rev, cure)
}

// MergeBases returns the best common ancestors of a user's revision and a
// commit. There is more than one only after criss-cross merges.
func (r *Repo) MergeBases(rev, commit string) ([]string, error) {
	other, err := r.ResolveCommit(rev)
	if err != nil {
		return nil, err
	}
	out, err := r.output("merge-base", "--all", other, commit)
	if !saidNo(err) {
		return strings.Fields(out), err
	}
	cure := "name a revision that this branch grew from"
	if r.Shallow {
		cure = `this clone is shallow, so run "git fetch --unshallow" (fetch-depth: 0 in GitHub Actions)`
	}
	return nil, fault.New(fault.Git, "%q and %s have no common ancestor here; %s", rev, Short(commit), cure)
}

// MergeHeads returns the parents, other than HEAD, of the merge being
// committed. Git has not yet written MERGE_HEAD when it runs pre-merge-commit,
// and names them in GITHEAD_<sha> variables instead.
func (r *Repo) MergeHeads() ([]string, error) {
	data, err := os.ReadFile(filepath.Join(r.GitDir, "MERGE_HEAD"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	heads := strings.Fields(string(data))
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if sha, ok := strings.CutPrefix(name, "GITHEAD_"); ok && len(sha) == len(r.emptyBlob()) {
			heads = append(heads, sha)
		}
	}
	slices.Sort(heads)
	return slices.Compact(heads), nil
}

// Short abbreviates a SHA for a message.
func Short(sha string) string { return sha[:min(len(sha), 7)] }

// Unfinished names the operation that has stopped halfway in this worktree, or
// returns "".
func (r *Repo) Unfinished() string {
	for _, state := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "am"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(r.GitDir, state[0])); err == nil {
			return state[1]
		}
	}
	return ""
}
