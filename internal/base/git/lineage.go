package git

import (
	"slices"
	"strconv"
	"strings"
)

// KnownCommit returns the commit that a SHA from a record names, or "" if this
// clone has none.
func (r *Repo) KnownCommit(sha string) (string, error) {
	if len(sha) < 7 || strings.Trim(sha, "0123456789abcdefABCDEF") != "" {
		return "", nil
	}
	commit, err := r.lookupCommit(sha)
	if wantedToFetch(err) {
		return "", nil
	}
	return commit, err
}

// CommitsPast counts the commits that tip has and base lacks.
func (r *Repo) CommitsPast(base, tip string) (int, error) {
	out, err := r.line("rev-list", "--count", base+".."+tip, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// Diverged returns some of the commits of which none descends from another, or
// nothing if they all lie on one line of history.
func (r *Repo) Diverged(commits []string) ([]string, error) {
	for commits = slices.Compact(slices.Sorted(slices.Values(commits))); len(commits) > 1; {
		out, err := r.output(append([]string{"merge-base", "--independent"}, commits...)...)
		tips := strings.Fields(out)
		if err != nil || len(tips) != 1 {
			return tips, err
		}
		commits = slices.DeleteFunc(commits, func(commit string) bool { return commit == tips[0] })
	}
	return nil, nil
}

// Message is what one commit says.
type Message struct{ Commit, Text string }

// Messages returns those of the commits that tip has and no base has, oldest
// first.
func (r *Repo) Messages(tip string, bases []string) ([]Message, error) {
	args := []string{"log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%B", tip}
	for _, base := range bases {
		if base != "" { // what a first commit builds on
			args = append(args, "^"+base)
		}
	}
	out, err := r.output(append(args, "--")...)
	var messages []Message
	for _, entry := range fields(out) {
		commit, text, _ := strings.Cut(entry, "\n")
		messages = append(messages, Message{commit, text})
	}
	return messages, err
}

// RootCommit returns the commit that HEAD's first parents lead back to, or "" if
// this clone does not have it.
func (r *Repo) RootCommit() (string, error) {
	head, err := r.Head()
	if head == "" || r.Shallow || err != nil {
		return "", err
	}
	return r.line("rev-list", "--first-parent", "--max-parents=0", head)
}

// Reaches reports whether a commit is another, or descends from it.
func (r *Repo) Reaches(commit, ancestor string) (bool, error) {
	_, err := r.output("merge-base", "--is-ancestor", ancestor, commit)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// CommitsIn returns the commits that tips reach and except do not, newest first.
func (r *Repo) CommitsIn(tips, except []string) ([]string, error) {
	out, err := r.output(slices.Concat([]string{"rev-list"}, tips, []string{"--not"}, except, []string{"--"})...)
	return strings.Fields(out), err
}

// Header is what a commit says of its place in history.
type Header struct {
	// Parents are given even where a shallow clone lacks them.
	Parents []string
	// Time is the committer's, in seconds since 1970.
	Time int64
}

// Header reads that of a resolved commit.
func (r *Repo) Header(commit string) (Header, error) {
	out, err := r.output("cat-file", "commit", commit)
	var h Header
	head, _, _ := strings.Cut(out, "\n\n")
	for line := range strings.Lines(head) {
		if words := strings.Fields(line); strings.HasPrefix(line, "parent ") {
			h.Parents = append(h.Parents, words[1])
		} else if strings.HasPrefix(line, "committer ") && len(words) > 2 {
			h.Time, _ = strconv.ParseInt(words[len(words)-2], 10, 64)
		}
	}
	return h, err
}
