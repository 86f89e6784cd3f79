package routines

import (
	"context"
	"fmt"
	"slices"

	"holdfast/internal/agent/routine"
	"holdfast/internal/base/config"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/workspace"
)

// TickResult is the result of Tick.
type TickResult struct {
	Runs []*routine.Run `json:"runs"`
	// Uncommitted names the working tree's scheduled routines that the default branch does not have.
	Uncommitted []string `json:"passed_over"`
	DryRun      bool     `json:"dry_run"`
}

// Tick runs the routines that are due. Nobody is watching, so the routines and their
// settings are the default branch's, whatever is checked out.
func Tick(ctx context.Context, w *workspace.Workspace, o Options) (TickResult, error) {
	result := TickResult{DryRun: w.DryRun}
	t, vouch, err := trustedTree(w, o)
	if err != nil {
		return result, err
	}
	// The caps, the models and the secret detectors are among those settings.
	w.Config = func() (*config.Repo, error) { return t.Config, nil }
	x, err := newRunner(w, o)
	if err != nil {
		return result, err
	}
	x.Vouch = vouch
	all := routine.All(t)
	if err := t.Err(); err != nil {
		return result, err
	}
	here, _ := All(w) // a branch's broken settings are no reason to stop
	for _, r := range here {
		if r.Scheduled() && !slices.ContainsFunc(all, r.SameName) {
			result.Uncommitted = append(result.Uncommitted, r.Name)
		}
	}
	result.Runs, err = x.Tick(ctx, all)
	return result, err
}

// trustedTree returns the default branch, and what vouches for its routines. With no such
// branch, it is the working tree, for which nothing does.
func trustedTree(w *workspace.Workspace, o Options) (*record.Tree, func(*routine.Routine) error, error) {
	trunk, unknown := w.Repo.Trunk(o.Remote != "")
	if unknown != nil {
		t, err := w.Tree()
		return t, func(*routine.Routine) error { return unknown }, err
	}
	snap, err := w.Repo.Commit(trunk.Commit)
	if err != nil {
		return nil, nil, err
	}
	t, err := w.TreeOf(snap)
	return t, func(r *routine.Routine) error { return vouch(w.Repo, trunk, r) }, err
}

// vouch refuses if the working tree, where steps run, would have them run something that
// the default branch has not committed. A checkout that is only behind that branch has not.
func vouch(repo *git.Repo, trunk git.Trunk, r *routine.Routine) error {
	here, err := repo.WorkTree()
	if err != nil {
		return err
	}
	reach := r.Reach()
	foreign, err := differing(r.File.Tree().Snap, here, reach)
	if err != nil || len(foreign) == 0 {
		return err
	}
	if bases, err := repo.MergeBases(trunk.Commit, "HEAD"); err == nil && bases[0] != trunk.Commit {
		base, err := repo.Commit(bases[0])
		if err != nil {
			return err
		}
		// The older scripts are not the ones that were followed, so they may run anything.
		reach.Open = true
		if foreign, err = differing(base, here, reach); err != nil || len(foreign) == 0 {
			return err
		}
	}
	return fmt.Errorf("its steps could run %s, which the working tree does not have as %s does; "+
		"check that branch out with those changes committed to it, or tick in a clone of its own",
		phrase.And(foreign), trunk.Name)
}

func differing(trusted, here *git.Snapshot, reach *routine.Reach) ([]string, error) {
	diff, err := git.Compare(trusted, here)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, e := range slices.Concat(diff.Modified, diff.Added) {
		if reach.Covers(e) {
			paths = append(paths, e.Path)
		}
	}
	return paths, nil
}
