package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// CommitInfo describes a commit to a reader.
type CommitInfo struct {
	SHA     string `json:"sha"`
	Date    string `json:"date"`
	Author  string `json:"author"`
	Subject string `json:"subject"`
}

// PathVersion is a commit that changed a path, and the SHA that it left there.
type PathVersion struct {
	CommitInfo
	Object string
}

// Versions returns the latest commits up to tip, newest first, that changed a
// file or folder under any of the names that it has had.
func (r *Repo) Versions(tip string, limit int, names ...string) ([]PathVersion, error) {
	out, err := r.output(slices.Concat([]string{"log", "-z", "--date-order", "--no-show-signature", "--no-follow",
		"--format=%H%x00%cs%x00%an%x00%s",
		"--max-count=" + strconv.Itoa(limit), tip, "--"}, names)...)
	if err != nil {
		return nil, err
	}
	var versions []PathVersion
	var commits []string
	for f := range slices.Chunk(fields(out), 4) {
		if len(f) == 4 {
			versions, commits = append(versions,
				PathVersion{CommitInfo: CommitInfo{f[0], f[1], f[2], f[3]}}), append(commits, f[0])
		}
	}
	for _, name := range names {
		objects, err := r.objectsAt(commits, name)
		if err != nil {
			return nil, err
		}
		for i, object := range objects {
			versions[i].Object = cmp.Or(versions[i].Object, object)
		}
	}
	return versions, nil
}

// LastMention returns the latest commit up to tip that added or removed some
// text in a file, or "".
func (r *Repo) LastMention(tip, text, file string) string {
	sha, _ := r.line("log", "-1", "--no-show-signature", "--no-textconv", "--format=%H", "-S"+text, tip, "--", file)
	return strings.TrimSpace(sha)
}

// LastChanged returns the time of the latest commit that changed a file, or zero
// if none has.
func (r *Repo) LastChanged(file string) (time.Time, error) {
	head, err := r.Head()
	if head == "" || err != nil {
		return time.Time{}, err
	}
	out, err := r.line("log", "--max-count=1", "--no-show-signature", "--no-follow", "--format=%ct", head, "--", file)
	if out == "" || err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(out, 10, 64)
	return time.Unix(seconds, 0), err
}

// EditedSince returns those of the paths that a commit has changed since a time,
// or that differ from HEAD.
func (r *Repo) EditedSince(since time.Time, paths []string) ([]string, error) {
	head, err := r.Head()
	if err != nil || head == "" || len(paths) == 0 {
		return paths, err
	}
	out, err := r.output(append([]string{
		"log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature",
		"--since=" + since.Format(time.RFC3339), head, "--",
	}, paths...)...)
	if err != nil {
		return nil, err
	}
	edited := fields(out)
	out, err = r.output(append([]string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"},
		paths...)...)
	for _, entry := range fields(out) {
		edited = append(edited, entry[len("XY "):])
	}
	return edited, err
}
