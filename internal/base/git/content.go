package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Read returns an entry's content, or ErrTooLarge if that is over limit bytes.
// A symlink's content is its target.
func (s *Snapshot) Read(e Entry, limit int64) ([]byte, error) {
	content, err := s.ReadUnseen(e, limit)
	s.Repo.Show(content)
	return content, err
}

// ReadUnseen is Read for a caller that decides itself whether Repo.OnRead must see the content.
func (s *Snapshot) ReadUnseen(e Entry, limit int64) ([]byte, error) {
	if content, ok := s.drafts[e.Path]; ok {
		return content, nil
	}
	content, err := readDisk(s.Repo.Abs(e.Path), e.Mode, limit)
	s.Repo.Work.Reads.Add(1)
	if e.Blob == "" {
		return content, err
	}
	// The working tree is several times quicker than the object store, and
	// usually holds the same content, or the same with CRLF line ends.
	if err == nil {
		if s.Repo.HashBlob(content) == e.Blob {
			return content, nil
		}
		if lf := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")); s.Repo.HashBlob(lf) == e.Blob {
			return lf, nil
		}
	}
	content, err = s.Repo.ReadBlob(e.Blob, limit)
	if errors.Is(err, ErrAbsent) {
		return nil, s.Repo.absent("the content of "+e.Path, e.Blob)
	}
	return content, err
}

// Show passes content to OnRead.
func (r *Repo) Show(content []byte) {
	if r.OnRead != nil {
		r.OnRead(content)
	}
}

// ReadFile returns the content at a path, following symlinks, or nil if no file
// is there.
func (s *Snapshot) ReadFile(p string, limit int64) ([]byte, error) {
	p, presence, err := s.Resolve(p)
	if presence != File {
		return nil, err
	}
	e, _ := s.Entry(p)
	return s.Read(e, limit)
}

func readDisk(file string, mode Mode, limit int64) ([]byte, error) {
	if mode == Symlink {
		if target, err := os.Readlink(file); err == nil {
			return []byte(filepath.ToSlash(target)), nil
		} // core.symlinks=false checks links out as files
	}
	// Not blocking keeps a named pipe from hanging the run, and saves system calls.
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", file)
	case info.Size() > limit:
		return nil, ErrTooLarge
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(f, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank
	}
	return content[:n], err
}

// SHA returns what "git rev-parse HEAD:path" gives once the file or folder is
// committed, or "" if nothing is there. A folder counts untracked files only
// when asked to.
func (s *Snapshot) SHA(p string, untracked bool) (string, error) {
	if e, ok := s.Entry(p); ok {
		s.hashAhead(e)
		shas, err := s.SHAs([]Entry{e})
		if err != nil {
			return "", err
		}
		return shas[0], nil
	}
	key := treeKey{p, untracked}
	if sha, ok := s.trees.Load(key); ok {
		return sha.(string), nil
	}
	entries := slices.DeleteFunc(slices.Clone(s.Under(p)), func(e Entry) bool { return e.Untracked && !untracked })
	shas, err := s.SHAs(entries)
	if err != nil || len(entries) == 0 {
		return "", err
	}
	for i := range entries {
		entries[i].Blob = shas[i]
	}
	depth := len(p) + 1
	if p == "." {
		depth = 0
	}
	sha := s.Repo.hashTree(entries, depth)
	s.trees.Store(key, sha)
	return sha, nil
}

// hashAhead keeps a run that asks for many edited files from starting git for each. After a
// few, it has all that are not large hashed at once.
func (s *Snapshot) hashAhead(e Entry) {
	const few, large = 4, 1 << 20
	if e.Blob != "" {
		return
	}
	if _, known := s.hashes.Load(e.Path); known || s.hashedAlone.Add(1) != few {
		return
	}
	// a failure is met again if it matters
	_, _ = s.SHAs(slices.DeleteFunc(slices.Clone(s.Entries), func(e Entry) bool {
		if e.Blob != "" || !e.Mode.IsFile() {
			return true
		}
		info, err := os.Lstat(s.Repo.Abs(e.Path))
		return err != nil || info.Size() > large
	}))
}

type treeKey struct {
	path      string
	untracked bool
}

// hashTree names the folder that holds the sorted entries, whose paths share
// their first depth bytes. Index order is tree order, so nothing is sorted. It
// is not left to go-git, which cannot hash SHA-256 repositories.
func (r *Repo) hashTree(entries []Entry, depth int) string {
	var tree []byte
	for len(entries) > 0 {
		e, count := entries[0], 1
		name, _, nested := strings.Cut(e.Path[depth:], "/")
		if nested {
			end := depth + len(name)
			count, _ = search(entries, e.Path[:end]+"0")
			e.Mode, e.Blob = "40000", r.hashTree(entries[:count], end+1)
		}
		tree = append(append(append(append(tree, e.Mode...), ' '), name...), 0)
		tree, _ = hex.AppendDecode(tree, []byte(e.Blob))
		entries = entries[count:]
	}
	return r.hashObject("tree", tree)
}

// SHAs returns each entry's SHA. Files that only the working tree has are
// hashed by one run of git, so that core.autocrlf and .gitattributes apply.
func (s *Snapshot) SHAs(entries []Entry) ([]string, error) {
	shas := make([]string, len(entries))
	var pending []int
	for i, e := range entries {
		var err error
		switch known, ok := s.hashes.Load(e.Path); {
		case e.Blob != "":
			shas[i] = e.Blob
		case ok:
			shas[i] = known.(string)
		case e.Mode == Submodule:
			shas[i], err = s.Repo.submoduleHead(e.Path)
		case e.Mode == Symlink:
			var target string
			target, err = s.linkTarget(e)
			shas[i] = s.Repo.HashBlob([]byte(target))
		default:
			pending = append(pending, i)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(pending) == 0 {
		return shas, nil
	}
	var names strings.Builder
	for _, i := range pending {
		names.WriteString(`"` + cQuote.Replace(entries[i].Path) + "\"\n")
	}
	out, err := s.Repo.exec(command{
		args: []string{"hash-object", "--stdin-paths"}, stdin: strings.NewReader(names.String()),
	})
	if err != nil {
		return nil, err
	}
	for n, sha := range strings.Fields(out) {
		shas[pending[n]] = sha
	}
	if err := s.Repo.keepCRLF(entries, pending, shas); err != nil {
		return nil, err
	}
	for _, i := range pending {
		s.hashes.Store(entries[i].Path, shas[i])
	}
	return shas, nil
}

var cQuote = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

func (r *Repo) submoduleHead(p string) (string, error) {
	return r.line("--git-dir", filepath.Join(r.Abs(p), ".git"), "rev-parse", "--verify", "HEAD")
}

// OnDisk reports whether the working tree has something at a path, whether or
// not the snapshot does.
func (s *Snapshot) OnDisk(p string) bool {
	mode, _ := s.Repo.modeOnDisk(p)
	return mode != ""
}

// With returns the snapshot as it would be with some files written, or deleted
// where their content is nil. Nothing is touched on disk.
func (s *Snapshot) With(files map[string][]byte) (*Snapshot, error) {
	drafts := maps.Clone(s.drafts)
	if drafts == nil {
		drafts = map[string][]byte{}
	}
	var edits []Entry
	sameIgnores := s.Commit == ""
	for p, content := range files {
		sameIgnores = sameIgnores && path.Base(p) != ".gitignore"
		e, existed := s.Entry(p)
		if delete(drafts, p); content == nil {
			edits = append(edits, Entry{Path: p})
			continue
		}
		if !existed {
			e = Entry{Path: p, Mode: Regular}
		}
		var err error
		if e.Blob, err = s.Repo.hashDraft(p, content); err != nil {
			return nil, err
		}
		edits, drafts[p] = append(edits, e), content
	}
	next := s.Repo.newSnapshot("", overlay(s.Entries, edits))
	next.Head, next.drafts = s.Head, drafts
	if sameIgnores { // and so one git process answers for both
		next.ignores = s.ignores
	}
	return next, nil
}
