package queue

import (
	"cmp"
	"context"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/state"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
)

// boardOfItem is boardOf that also finds the remote whose drain, as last fetched, has the
// item. Someone on another machine may hold it there.
func boardOfItem(ctx context.Context, w *workspace.Workspace, path string, d Decision) (board, error) {
	b, err := boardOf(ctx, w, path, d.Remote)
	if err != nil || b.remote() != "" || d.Force {
		return b, err
	}
	views, err := state.LastFetched(w.Repo, boardStore)
	for _, view := range views {
		data, _ := view.Read(boardFile)
		if seen, err := queue.ReadBoard(data, w.Now()); err == nil && seen.Has(path) {
			return openBoard(w, view.Remote)
		}
	}
	return b, err
}

// beforeQuarantine returns the board and the path that a quarantined item is still known
// by, after a run that was killed once it had moved the file. The path is "" if there is none.
func beforeQuarantine(ctx context.Context, w *workspace.Workspace, it queue.Item, remote string) (board, string) {
	boards, _ := boardsInUse(ctx, w, remote)
	for _, b := range boards {
		if state, err := b.read(ctx); err == nil && state.QuarantinedFrom(it) != "" {
			return b, state.QuarantinedFrom(it)
		}
	}
	return board{}, ""
}

// admit returns an item's history with one more receipt. The board keeps it,
// unless it ends the work on the item.
func (b board) admit(
	ctx context.Context, it queue.Item, next queue.Receipt, force bool,
) (history queue.Receipts, err error) {
	if _, err := b.w.Edit(it.File, queue.Receipts{next}.Write); err != nil {
		return nil, err // before the board counts what the item cannot take
	}
	local, err := localBoard(b.w).read(ctx)
	if err != nil {
		return nil, err
	}
	err = b.update(ctx, "Record the "+string(next.Event)+" of "+it.Path, func(state *queue.Board) error {
		history = state.History(it)
		admitted, err := history.Admit(it.ID, next)
		if history = append(history, admitted); !admitted.EndsWork() {
			state.Receipts[it.Path] = history
		} else if held := cmp.Or(state.Claims.Get(it.Path), local.Claims.Get(it.Path)); held != nil && !force {
			err = cmp.Or(err, heldByAnother(*held, next.Actor))
		}
		return err
	})
	return history, err
}

// finish ends the claim on some work, and keeps it from being handed out again.
func (b board) finish(ctx context.Context, path, actor string, receipts int) error {
	err := b.update(ctx, "Finish "+path, func(state *queue.Board) error {
		if state.Finished[path].Receipts != receipts || state.Claims.Get(path) != nil {
			state.Finish(path, queue.Finished{
				Actor: strings.TrimSpace(actor), At: b.w.Now().UTC().Truncate(time.Second), Receipts: receipts,
			})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return b.noteVia(ctx, path, false)
}

// writeReceipts adds receipts to an item. If it is to move, the links to it and
// in it follow.
func writeReceipts(
	w *workspace.Workspace, it queue.Item, to string, receipts queue.Receipts, fields []doc.Field,
) (workspace.Written, error) {
	edit := func(e *doc.Editor) {
		for _, field := range fields {
			e.SetAll(field)
		}
		if it.Closed {
			receipts.Append(e)
		} else {
			receipts.Write(e)
		}
	}
	if to == it.Path {
		change, err := w.Edit(it.File, edit)
		if err != nil {
			return workspace.Written{}, err
		}
		return w.Write(change)
	}
	d := draft.New(w, it.Tree())
	if err := d.Move(it.Record, record.Draft{Path: to, ID: it.ID}, edit); err != nil {
		return workspace.Written{}, err
	}
	return w.Write(d.List()...)
}
