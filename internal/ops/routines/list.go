package routines

import (
	"context"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/routine"
	"holdfast/internal/ops/workspace"
)

// Listed is a routine, and what its history says of it.
type Listed struct {
	Name     string       `json:"name"`
	Path     string       `json:"path"`
	Mode     routine.Mode `json:"mode"`
	Schedule string       `json:"schedule"`
	// State is invalid, running, overdue, due, scheduled or manual.
	State string `json:"state"`
	// Silenced means that a notice that it keeps repeating is not being posted.
	Silenced bool `json:"silenced"`
	// Problem says why it is invalid.
	Problem string         `json:"problem,omitzero"`
	LastRun *routine.Entry `json:"last_run"`
	// NextRun is in the past while a run is owed.
	NextRun *time.Time `json:"next_run"`
	// CostUSD is this month's, without the UnknownCalls. It is nil if those are all.
	CostUSD      *float64 `json:"cost_usd"`
	UnknownCalls int      `json:"unknown_calls"`
	// Remote is where the history is from, or "" for this clone.
	Remote string `json:"remote"`

	routine *routine.Routine
}

// ListResult is the result of List.
type ListResult struct {
	Routines []Listed `json:"routines"`
}

// List describes every routine.
func List(ctx context.Context, w *workspace.Workspace, o Options) (ListResult, error) {
	var list ListResult
	all, err := All(w)
	if err != nil || (len(all) == 0 && o.Remote == "") {
		return list, err
	}
	x, err := newRunner(w, o)
	if err != nil {
		return list, err
	}
	views, err := knownHistories(ctx, w, x)
	if err != nil {
		return list, err
	}
	for _, r := range all {
		status, err := describe(x, r, views)
		if err != nil {
			return list, err
		}
		list.Routines = append(list.Routines, status)
	}
	return list, nil
}

// describe goes by the history in which the routine was served last.
func describe(x *routine.Runner, r *routine.Routine, views []*routine.View) (Listed, error) {
	status := Listed{Name: r.Name, Path: r.File.Path, Mode: r.Mode, State: "manual", routine: r}
	var latest routine.State
	now, spent := x.Now(), 0.0
	for i, view := range views {
		s, err := view.State(r.Name)
		if err != nil {
			return status, err
		}
		spent, status.UnknownCalls = spent+s.Spend.In(now).USD, status.UnknownCalls+s.Spend.In(now).Unknown
		if i == 0 || s.Through.After(latest.Through) {
			latest, status.Remote = s, view.Remote
		}
	}
	if status.LastRun = latest.Last; spent > 0 || status.UnknownCalls == 0 {
		status.CostUSD = new(cost.Round(spent))
	}
	status.Silenced = latest.Silenced(r)
	next, err := x.Next(r, latest)
	if !next.IsZero() {
		status.Schedule, status.NextRun = r.Schedule.Text, &next
	}
	switch {
	case r.Err() != nil:
		status.State, status.Problem = "invalid", r.Err().Error()
	case latest.Claim != nil && now.Before(latest.Claim.Until):
		status.State = "running"
	case next.IsZero():
	case now.Sub(next) > time.Duration(x.Settings.Routine.OverdueAfter):
		status.State = "overdue"
	case !next.After(now):
		status.State = "due"
	default:
		status.State = "scheduled"
	}
	return status, err
}

// FormatTime spells the time of a run for people.
func FormatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
