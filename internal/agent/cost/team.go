package cost

import (
	"context"
	"errors"
	"slices"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/state"
	"holdfast/internal/base/store"
)

const (
	// teamDays is how many days' files the remote keeps. It goes by their number and not
	// their age, so that a machine with a wrong clock cannot delete today's.
	teamDays = 7
	// How long a remote may take to answer, before a call and after it.
	reserveTimeout = 2 * time.Minute
	settleTimeout  = 30 * time.Second
)

// Team is the ledger that machines share, in refs/holdfast/budget on a remote. It has
// the calls that a shared cap covers.
type Team struct {
	Repo    *git.Repo
	Remote  string
	Noticef func(format string, args ...any)
}

func (t *Team) within(ctx context.Context, limit time.Duration, use func(context.Context, *state.Store) error) error {
	shared, err := state.Open(t.Repo, "budget", t.Remote)
	if err != nil {
		return err
	}
	shared.NoHistory = true
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err = use(ctx, shared); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Network, "%s did not answer in %s; check that you can reach it", t.Remote, limit)
	}
	return err
}

func (t *Team) rows(ctx context.Context, day string) (rows []row, err error) {
	err = t.within(ctx, settleTimeout, func(ctx context.Context, shared *state.Store) error {
		content, err := shared.Read(ctx, day+fileSuffix)
		rows = store.ParseRows[row](content)
		return err
	})
	return rows, err
}

// refusal is the answer to a call when what the others have spent cannot be known.
func (t *Team) refusal(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	} else if errors.Is(err, fault.ErrInterrupted) || fault.Of(err).Refusal {
		return err
	}
	return fault.Refuse(OverBudget, "this call is under a cap that [budget] remote shares, so it was not made: %w", err)
}

// spent is what stands of a day's calls.
type spent struct{ here, anywhere []row }

// spentIn lets this machine's word on a call stand over the remote's copy of it.
func spentIn(ours, theirs []row) spent {
	return spent{standing(ours), standing(slices.Concat(theirs, ours))}
}

func (s spent) against(c Cap) []row {
	if c.Shared {
		return s.anywhere
	}
	return s.here
}

// shares reports whether a call goes through the team's ledger.
func (l *Ledger) shares(call Call) bool {
	return slices.ContainsFunc(l.Caps, func(c Cap) bool { return c.Shared && c.covers(call) })
}

// reserveForTeam checks the caps and adds a reservation as one compare-and-swap.
func (l *Ledger) reserveForTeam(ctx context.Context, r row) error {
	err := l.publish(ctx, reserveTimeout, r, func(ours, theirs []row) error {
		return l.allow(spentIn(ours, theirs), r.Call, r.Estimate)
	})
	if err != nil {
		return l.Team.refusal(ctx, err)
	}
	return nil
}

// tellTeam says how a reservation ended, even after Ctrl-C. Failing that, its estimate goes on counting.
func (l *Ledger) tellTeam(ctx context.Context, r row) {
	if !l.shares(r.Call) {
		return
	}
	err := l.publish(context.WithoutCancel(ctx), settleTimeout, r, func(_, _ []row) error { return nil })
	if err != nil {
		l.Team.Noticef("warning: other machines will count this call's estimate, not its cost, until "+
			"this one's next call today: %v", err)
	}
}

// publish adds a row to its day's shared file if allow lets it, and with it the ends of
// this machine's earlier calls that did not get through.
func (l *Ledger) publish(ctx context.Context, limit time.Duration, r row, allow func(ours, theirs []row) error) error {
	day := dayOf(r.Time)
	decide := func(view *state.View) (state.Changes, error) {
		content, err := view.Read(day + fileSuffix)
		if err != nil {
			return nil, err
		}
		theirs := store.ParseRows[row](content)
		if slices.ContainsFunc(theirs, func(t row) bool { return t.ID == r.ID && t.Kind == r.Kind }) {
			return nil, nil // the push was taken, and only its reply lost
		}
		ours, err := l.file(day).Rows()
		if err != nil {
			return nil, err
		} else if err := allow(ours, theirs); err != nil {
			return nil, err
		}
		if content, err = store.WithRows(content, unshared(ours, theirs, r)...); err != nil {
			return nil, err
		}
		days, err := view.Glob("????-??-??" + fileSuffix)
		changes := state.Changes{}
		for _, old := range days[:max(len(days)-teamDays, 0)] {
			changes[old] = nil
		}
		changes[day+fileSuffix] = content
		return changes, err
	}
	return l.Team.within(ctx, limit, func(ctx context.Context, shared *state.Store) error {
		return shared.Update(ctx, "Book a model call", decide)
	})
}

// unshared is what to add to the shared rows: no more of each call than a cap needs.
func unshared(ours, theirs []row, r row) []row {
	open := map[string]bool{}
	for _, t := range standing(theirs) {
		open[t.ID] = t.Kind == reserved && t.ID != r.ID
	}
	rows := append(slices.DeleteFunc(ours, func(o row) bool { return !open[o.ID] || o.Kind == reserved }), r)
	for i := range rows {
		rows[i].Task, rows[i].Tier = "", ""
	}
	return rows
}
