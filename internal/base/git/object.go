package git

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"holdfast/internal/base/fault"
)

var (
	// ErrAbsent means that this clone does not hold an object.
	ErrAbsent = errors.New("not in this clone")
	// ErrTooLarge means that content is past the limit that the caller gave.
	ErrTooLarge = errors.New("too large")
)

// hashObject names content as git does, in the repository's object format.
func (r *Repo) hashObject(kind string, content []byte) string {
	h := sha1.New()
	if r.sha256 {
		h = sha256.New()
	}
	fmt.Fprintf(h, "%s %d\x00", kind, len(content))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}

// HashBlob returns the SHA of exactly these bytes, with no filter applied.
func (r *Repo) HashBlob(content []byte) string { return r.hashObject("blob", content) }

func (r *Repo) emptyBlob() string { return r.HashBlob(nil) }

// ReadBlob returns the blob with the given SHA, which may be abbreviated, if it
// is at most limit bytes long.
func (r *Repo) ReadBlob(sha string, limit int64) ([]byte, error) {
	return r.readObject(sha, "blob", limit)
}

// readObject returns the content of the object that git knows by a name, if it is of that kind.
func (r *Repo) readObject(name, kind string, limit int64) ([]byte, error) {
	var content []byte
	var outcome error
	err := r.blobs.ask(r, command{args: []string{"cat-file", "--batch"}}, name+"\n", func(out *bufio.Reader) error {
		header, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		parts := strings.Fields(header)
		if len(parts) != 3 || parts[2] == "missing" { // the name, which is repeated, may hold a space
			outcome = ErrAbsent
			return nil
		}
		size, err := strconv.ParseInt(parts[2], 10, 64)
		switch {
		case err != nil:
			return err
		case parts[1] != kind:
			outcome = ErrAbsent
		case size > limit:
			outcome = ErrTooLarge
		default:
			content = make([]byte, size+1)
			_, err = io.ReadFull(out, content)
			content = content[:size]
			return err
		}
		_, err = io.CopyN(io.Discard, out, size+1)
		return err
	})
	if wantedToFetch(err) {
		return nil, ErrAbsent
	} else if err != nil {
		return nil, err
	}
	r.Work.Reads.Add(1)
	r.Show(content)
	return content, outcome
}

// wantedToFetch reports whether git failed because a partial clone lacks an
// object and was not allowed to fetch it.
func wantedToFetch(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && (strings.Contains(exit.stderr, "promisor") || strings.Contains(exit.stderr, "not allowed") ||
		strings.Contains(exit.stderr, "lazy fetching disabled"))
}

// absent explains how to get an object that a verdict needs.
func (r *Repo) absent(what, sha string) error {
	remote := "origin"
	if out, err := r.line("config", "--get-regexp", `^remote\..*\.promisor$`); err == nil {
		key, _, _ := strings.Cut(out, " ")
		remote = strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".promisor")
	}
	return fault.New(fault.Git, `%s is %w and holdfast never fetches; run "git fetch %s %s", or "git fetch --refetch `+
		`--no-filter %s" to get everything`,
		what, ErrAbsent, remote, sha, remote)
}

// objectsAt returns the SHA that a path has in each commit, or "" for none.
func (r *Repo) objectsAt(commits []string, path string) ([]string, error) {
	shas := make([]string, len(commits))
	if len(commits) == 0 || strings.ContainsAny(path, "\r\n") {
		return shas, nil
	}
	if path == "." {
		path = ""
	}
	questions := strings.Join(commits, ":"+path+"\n") + ":" + path + "\n"
	out, err := r.exec(command{
		args: []string{"cat-file", "--batch-check=%(objectname)"}, stdin: strings.NewReader(questions),
	})
	for i, answer := range strings.Split(strings.TrimSuffix(out, "\n"), "\n") {
		if i < len(shas) && !strings.Contains(answer, " ") {
			shas[i] = answer
		}
	}
	if wantedToFetch(err) {
		err = nil // a partial clone says what it can
	}
	return shas, err
}
