package git

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
)

// Trunk is the default branch, as far as it is known here.
type Trunk struct {
	// Name is such as origin/main or, with no remote, main. Branch is without the remote.
	Name, Branch, Commit string
}

// DefaultBranch returns the name of the Trunk or, if that is not known, of the current branch.
func (r *Repo) DefaultBranch() string {
	if trunk, err := r.Trunk(false); err == nil {
		return trunk.Branch
	}
	current, _ := r.line("symbolic-ref", "--quiet", "HEAD")
	return cmp.Or(strings.TrimPrefix(current, "refs/heads/"), "main")
}

// Trunk returns the default branch of origin, or of the only remote. With no remote that
// has been fetched, it is the local main or master. It is never just the branch that is
// checked out. With online, a remote whose default is not recorded here is asked for it.
func (r *Repo) Trunk(online bool) (Trunk, error) {
	out, err := r.output("remote")
	if err != nil {
		return Trunk{}, err
	}
	remote, names := "origin", []string{"main", "master", "trunk"}
	if all := strings.Fields(out); len(all) == 1 {
		remote = all[0]
	}
	prefix, cure := "refs/remotes/"+remote+"/", fmt.Sprintf(`run "git remote set-head %s --auto"`, remote)
	fetched, err := r.output("for-each-ref", "--count=1", prefix)
	if err != nil {
		return Trunk{}, err
	}
	if fetched == "" {
		prefix, names, cure = "refs/heads/", []string{"main", "master"}, "commit to a branch named main or master"
	} else if head, err := r.line("symbolic-ref", "--quiet", prefix+"HEAD"); err == nil {
		names = slices.Insert(names, 0, strings.TrimPrefix(head, prefix))
	} else if online {
		out, _ := r.exec(command{args: []string{"ls-remote", "--symref", "--", remote, "HEAD"}, online: true})
		if head, ok := strings.CutPrefix(out, "ref: refs/heads/"); ok {
			names = strings.Fields(head)[:1]
		}
	}
	for _, name := range names {
		if commit, err := r.lookupCommit(prefix + name); err != nil || commit != "" {
			return Trunk{strings.SplitN(prefix+name, "/", 3)[2], name, commit}, err
		}
	}
	return Trunk{}, fault.New(fault.NotFound, "there is no telling which branch is the default; %s", cure)
}
