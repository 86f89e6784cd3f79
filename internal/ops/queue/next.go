package queue

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/lease"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
)

// NextOptions ask for work.
type NextOptions struct {
	Source
	// Name asks for one item or ticket. If the actor holds it, the lease is renewed.
	Name  string
	Actor string
	// Lease, if set, replaces the length in the settings.
	Lease config.Duration
}

// NextResult is the work that was claimed, or why none was.
type NextResult struct {
	Claimed bool         `json:"claimed"`
	Item    *queue.Work  `json:"item"`
	Lease   *lease.Lease `json:"lease"`
	// Waiting is the work that claims stand in the way of. While there is any,
	// asking again later may succeed. Skipped needs a person, or is done.
	Waiting []queue.Skipped `json:"waiting"`
	Skipped []queue.Skipped `json:"skipped"`
	DryRun  bool            `json:"dry_run"`
}

// Next claims the first admitted item, or ready ticket, that is still fresh
// and shares no file with claimed work.
func Next(ctx context.Context, w *workspace.Workspace, opts NextOptions) (*NextResult, error) {
	cfg, err := w.Config()
	if err := cmp.Or(requireActor(opts.Actor), err); err != nil {
		return nil, err
	}
	actor, length := strings.TrimSpace(opts.Actor), time.Duration(cmp.Or(opts.Lease, cfg.Queue.Lease))
	d, named, err := drainFor(ctx, w, opts)
	if err != nil {
		return nil, err
	}
	result := new(NextResult)
	err = d.update(ctx, "Claim work", func(state *queue.Board) error {
		*result = NextResult{DryRun: w.DryRun}
		work, err := d.choose(state, named, actor, result)
		if work != nil {
			result.Claimed, result.Item, result.Lease = true, work, new(state.Claim(*work, actor, w.Now(), length))
		}
		return err
	})
	if err != nil || !result.Claimed {
		return result, err
	}
	return result, d.noteVia(ctx, result.Item.Path, true)
}

// drainFor also returns the record that was asked for, if one was.
func drainFor(
	ctx context.Context, w *workspace.Workspace, opts NextOptions,
) (d *drain, named *record.Record, err error) {
	if opts.Name != "" {
		if named, err = claimable(w, opts.Name); err != nil {
			return nil, nil, err
		}
		b, err := boardOf(ctx, w, named.Path, opts.Remote)
		if err != nil {
			return nil, nil, err
		}
		if opts.Remote, opts.Bundle = b.remote(), ""; named.Kind.Name != queue.Name {
			d = &drain{board: b, tickets: true}
			d.candidates, err = readyTickets(w, "")
			return d, named, err
		}
	}
	d, err = openDrain(ctx, w, opts.Source)
	return d, named, err
}

// claimable returns the item or the ticket that a user named.
func claimable(w *workspace.Workspace, name string) (*record.Record, error) {
	it, err := Item(w, name)
	if err == nil || fault.Of(err).Code != fault.NotFound {
		return it.Record, err
	}
	r, ticketErr := w.Record(name, ticket.Kind.Name)
	if ticketErr != nil && fault.Of(ticketErr).Code == fault.NotFound {
		return nil, err
	}
	return r, ticketErr
}

// choose returns the work to claim, and notes in result what it passed over.
func (d *drain) choose(
	state *queue.Board, named *record.Record, actor string, result *NextResult,
) (*queue.Work, error) {
	var asked queue.Work
	if named != nil {
		asked = queue.Work{ID: named.ID, Path: named.Path, Title: named.Title}
		// The holder's own edits may have changed the premise, so it is not judged again.
		if held := state.Claims.Get(named.Path); held != nil && strings.EqualFold(held.Actor, actor) {
			asked.Files = held.Files
			return &asked, nil
		}
	}
	admitted, err := d.admitted(state)
	if err != nil {
		return nil, err
	}
	if named != nil {
		admitted = slices.DeleteFunc(slices.Clone(admitted), func(c queue.Candidate) bool {
			return c.Path != named.Path
		})
		if len(admitted) == 0 {
			admitted = []queue.Candidate{
				{Work: asked, Obstacle: "it is neither an open item of the snapshot nor a ready ticket"},
			}
		}
	}
	var workable []queue.Work
	workable, result.Skipped = state.Workable(admitted)
	for _, work := range workable {
		conflict := state.Conflict(work)
		if conflict == "" {
			return &work, nil
		}
		result.Waiting = append(result.Waiting, work.Skip(conflict))
	}
	return nil, nil
}
