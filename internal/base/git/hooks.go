package git

import (
	"os"
	"path/filepath"
	"strings"
)

// HooksDir returns the folder that git runs hooks from, obeying core.hooksPath.
func (r *Repo) HooksDir() (string, error) {
	dir, err := r.line("rev-parse", "--git-path", "hooks")
	return absolute(r.Root, dir), err
}

// SharesHooks reports whether a setting of the user or the machine gives every
// repository the same hooks folder. A relative one is each repository's own.
func (r *Repo) SharesHooks() (bool, error) {
	out, err := r.line("config", "--show-scope", "--type=path", "--get", "core.hooksPath")
	if saidNo(err) {
		return false, nil
	}
	scope, dir, _ := strings.Cut(out, "\t")
	isOwn := filepath.IsLocal(dir) || scope == "local" || scope == "worktree"
	return err == nil && !isOwn, err
}

// InCommitHook reports whether git started this process to judge a commit.
func InCommitHook() bool { return os.Getenv("GIT_INDEX_FILE") != "" }

// IndexIsTemporary reports whether that commit has an index of its own, as under
// "commit -a" or "commit PATH". Git discards it when a hook fails.
func IndexIsTemporary() bool { return strings.HasSuffix(os.Getenv("GIT_INDEX_FILE"), ".lock") }
