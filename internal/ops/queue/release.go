package queue

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/lease"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/workspace"
)

// Claimed is the code of the refusal to end another actor's claim.
const Claimed fault.Code = "claimed"

// ReleaseOptions give work back.
type ReleaseOptions struct {
	// Name is an item or a ticket. With none, it is all that the actor holds.
	Name          string
	Actor, Remote string
	// Done keeps the work from being handed out again.
	Done bool
	// Force ends anyone's claim, and forgets that the work was finished.
	Force bool
}

// ReleaseResult is the claims that were ended.
type ReleaseResult struct {
	Released []lease.Lease `json:"released"`
	DryRun   bool          `json:"dry_run"`
}

// Release ends claims.
func Release(ctx context.Context, w *workspace.Workspace, opts ReleaseOptions) (*ReleaseResult, error) {
	if err := requireActor(opts.Actor); err != nil && (!opts.Force || opts.Name == "") {
		return nil, err
	}
	actor, path := strings.TrimSpace(opts.Actor), ""
	if opts.Name != "" {
		var err error
		if path, err = claimKey(w, opts.Name); err != nil {
			return nil, err
		}
	}
	result := &ReleaseResult{DryRun: w.DryRun}
	if path != "" {
		b, err := boardOf(ctx, w, path, opts.Remote)
		if err == nil {
			result.Released, err = b.release(ctx, path, actor, opts)
		}
		return result, err
	}
	boards, err := boardsInUse(ctx, w, opts.Remote)
	for _, b := range boards {
		released, releaseErr := b.release(ctx, "", actor, opts)
		result.Released, err = append(result.Released, released...), cmp.Or(err, releaseErr)
	}
	return result, err
}

// release ends the claim on a path or, for "", all of the actor's.
func (b board) release(
	ctx context.Context, path, actor string, opts ReleaseOptions,
) (released []lease.Lease, err error) {
	err = b.update(ctx, "Release work", func(state *queue.Board) error {
		released = slices.DeleteFunc(slices.Clone(state.Claims), func(l lease.Lease) bool {
			return l.Key != path && (path != "" || !strings.EqualFold(l.Actor, actor))
		})
		if opts.Force {
			delete(state.Finished, path)
		}
		for _, l := range released {
			if err := heldByAnother(l, actor); err != nil && !opts.Force {
				return err
			}
			if state.Claims.Drop(l.Key); opts.Done {
				state.Finish(l.Key, queue.Finished{Actor: l.Actor, At: b.w.Now().UTC().Truncate(time.Second)})
			}
		}
		return nil
	})
	for _, l := range released {
		if err == nil {
			err = b.noteVia(ctx, l.Key, false)
		}
	}
	return released, err
}

// claimKey also takes the path of work whose file is gone.
func claimKey(w *workspace.Workspace, name string) (string, error) {
	r, err := claimable(w, name)
	if err == nil {
		return r.Path, nil
	} else if fault.Of(err).Code == fault.NotFound && record.IsMarkdown(name) {
		return w.RepoPath(name)
	}
	return "", err
}

// heldByAnother refuses to end a claim for anyone but its holder.
func heldByAnother(l lease.Lease, actor string) error {
	if strings.EqualFold(l.Actor, actor) {
		return nil
	}
	return fault.Refuse(Claimed, "%s holds %s until %s; give that --actor if it is you, "+
		"and else wait, or end the claim with --force",
		l.Actor, l.Key, l.Expires.Format(time.RFC3339))
}
