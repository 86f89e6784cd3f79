package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Deepened returns a view of a shallow clone with so many more commits of its
// history, fetched from origin. They go to a scratch folder that lasts until r is
// closed, so the clone stays as it is.
func (r *Repo) Deepened(ctx context.Context, commits int) (*Repo, error) {
	boundary, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "holdfast-history-")
	if err != nil {
		return nil, err
	}
	// Git writes the list of a clone's missing parents to the common directory, whatever else it is told.
	deep := &Repo{
		Root: r.Root, GitDir: r.GitDir, CommonDir: scratch, sha256: r.sha256, trustsFileMode: r.trustsFileMode,
		env: append(slices.Clone(r.env), "GIT_DIR="+r.GitDir, "GIT_COMMON_DIR="+scratch,
			"GIT_OBJECT_DIRECTORY="+filepath.Join(scratch, "objects")),
	}
	r.onClose(func() {
		deep.Close()
		_ = os.RemoveAll(scratch) // only a temporary folder is left behind
	})
	settings, err := os.ReadFile(filepath.Join(r.CommonDir, "config"))
	if err != nil {
		return nil, err
	}
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(scratch, name), content, 0o600)
	}
	if err := errors.Join(
		os.Mkdir(filepath.Join(scratch, "refs"), 0o700), os.MkdirAll(filepath.Join(scratch, "objects/info"), 0o700),
		write("objects/info/alternates", []byte(filepath.Join(r.CommonDir, "objects")+"\n")),
		write("config", settings), write("shallow", boundary),
	); err != nil {
		return nil, err
	}
	if err := deep.online(ctx, append([]string{
		"fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-filter", "--no-auto-gc",
		"--no-write-commit-graph", "--no-recurse-submodules", "--refmap=", "--depth=" + strconv.Itoa(commits), "--",
		"origin",
	}, strings.Fields(string(boundary))...)...); err != nil {
		return nil, err
	}
	left, _ := os.ReadFile(filepath.Join(scratch, "shallow")) // git removes it once nothing is missing
	deep.Shallow = len(left) > 0
	return deep, nil
}

// Partial reports whether the clone may lack the content of its own commits.
func (r *Repo) Partial() bool {
	_, err := r.output("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}
