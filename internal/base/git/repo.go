// Package git is the only package that runs git. It reads a repository through
// the git program, which alone understands every index and clone format, and
// returns types, never text to parse.
package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"holdfast/internal/base/fault"
)

// Repo is an open repository. It is safe for concurrent use.
type Repo struct {
	// Root is the top of the working tree, or the git directory if Bare.
	Root string
	// GitDir belongs to this worktree; CommonDir is shared by all of them.
	GitDir, CommonDir string
	// Bare means that there is no working tree to read.
	Bare    bool
	Shallow bool
	// OnRead, if set, is shown the content of every file that is read, on any goroutine.
	OnRead func(content []byte)
	Work   Work
	// Targets may be left nil.
	Targets atomic.Pointer[TargetCache]

	sha256 bool
	env    []string
	blobs  coprocess
	// filtered has the paths whose files were seen to differ from their blobs by a filter.
	filtered sync.Map

	// firstHead is HEAD as Open saw it. It serves once, to spare a commit's check one process.
	firstHead atomic.Pointer[string]

	trustsFileMode func() (bool, error)

	mu      sync.Mutex
	cleanup []func()
}

// Open finds the repository that holds dir.
func Open(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot work in that folder: %w", err)
	}
	r := &Repo{Root: dir}
	out, err := r.output("rev-parse", "--is-inside-work-tree", "--is-shallow-repository",
		"--show-object-format", "--absolute-git-dir", "--git-common-dir", "--show-cdup", "--revs-only", "HEAD")
	if exit, ok := errors.AsType[*exitError](err); ok && strings.Contains(exit.stderr, "not a git repository") {
		return nil, fault.New(fault.Git,
			`%s is not in a git repository; run "git init" there, or pass -C with a repository's folder`, dir)
	} else if err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 6 || strings.HasPrefix(lines[2], "--") {
		return nil, fault.New(fault.Git, "this git is too old; install git 2.30 or later")
	}
	r.Bare, r.Shallow, r.sha256 = lines[0] != "true", lines[1] == "true", lines[2] == "sha256"
	r.GitDir, r.CommonDir = absolute(dir, lines[3]), absolute(dir, lines[4])
	if r.Bare {
		r.Root = r.GitDir
	} else {
		r.Root = filepath.Join(dir, lines[5])
	}
	if len(lines) > 7 { // before the first commit there is no such line
		r.firstHead.Store(&lines[6])
	}
	r.trustsFileMode = sync.OnceValues(func() (bool, error) {
		value, err := r.line("config", "--type=bool", "--default=true", "--get", "core.fileMode")
		return value == "true", err
	})
	// Later commands run from Root, where a relative setting would mislead them.
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
		if value := os.Getenv(name); value != "" {
			r.env = append(r.env, name+"="+absolute(dir, value))
		}
	}
	return r, nil
}

func absolute(dir, p string) string {
	if filepath.IsAbs(p) {
		return filepath.Clean(p)
	}
	return filepath.Join(dir, p)
}

// Close ends the helper processes. The Repo starts them again if it is used.
func (r *Repo) Close() {
	r.firstHead.Store(nil)
	r.blobs.close()
	r.mu.Lock()
	cleanup := r.cleanup
	r.cleanup = nil
	r.mu.Unlock()
	for _, fn := range cleanup {
		fn()
	}
}

func (r *Repo) onClose(fn func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanup = append(r.cleanup, fn)
}

// Abs returns where a repository path lies on disk.
func (r *Repo) Abs(p string) string { return filepath.Join(r.Root, filepath.FromSlash(p)) }

// StateDir returns a place for caches, journals and locks, which is never
// committed and which all worktrees share.
func (r *Repo) StateDir(elem ...string) string {
	return filepath.Join(append([]string{r.CommonDir, "holdfast"}, elem...)...)
}

// Config returns a git setting, or "" if it is not set.
func (r *Repo) Config(key string) (string, error) {
	value, err := r.line("config", "--get", key)
	if saidNo(err) {
		return "", nil
	}
	return value, err
}

// Version returns the version of the git program, such as "2.39.5".
func Version() (string, error) {
	out, err := new(Repo).line("version")
	return strings.TrimPrefix(out, "git version "), err
}
