// Package routines has the operations that list, run and schedule routines.
package routines

import (
	"context"

	"holdfast/internal/agent/routine"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/state"
	"holdfast/internal/ops/workspace"
)

// Options is what the routine commands share.
type Options struct {
	// Remote keeps the history and the claims, in place of this clone.
	Remote string
	Force  bool
}

func newRunner(w *workspace.Workspace, o Options) (*routine.Runner, error) {
	settings, err := w.Config()
	if err != nil {
		return nil, err
	}
	history, err := state.Open(w.Repo, routine.SharedName, o.Remote)
	history.DryRun = w.DryRun
	return &routine.Runner{
		Files: w.Files(), Settings: &settings.Routines, History: routine.History{Store: history},
		Host: host{w}, Now: w.Now, Noticef: w.Noticef, DryRun: w.DryRun, Force: o.Force,
	}, err
}

// All returns the working tree's routines, by name.
func All(w *workspace.Workspace) ([]*routine.Routine, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	all := routine.All(t)
	return all, t.Err()
}

func namedRoutine(w *workspace.Workspace, name string, o Options) (*routine.Runner, *routine.Routine, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, nil, err
	}
	path, _ := w.RepoPath(name)
	r, err := routine.Find(t, name, path)
	if err != nil {
		return nil, nil, err
	}
	x, err := newRunner(w, o)
	return x, r, err
}

// knownHistories returns the remote's history if one is named. If not, it returns
// this clone's own, and each remote's as it was last fetched.
func knownHistories(ctx context.Context, w *workspace.Workspace, x *routine.Runner) ([]*routine.View, error) {
	view, err := x.History.View(ctx)
	views := []*routine.View{view}
	if err != nil || view.Remote != "" {
		return views, err
	}
	fetched, err := state.LastFetched(w.Repo, routine.SharedName)
	for _, files := range fetched {
		views = append(views, &routine.View{View: files})
	}
	return views, err
}

// RunResult is the result of Run.
type RunResult struct {
	*routine.Run
	DryRun bool `json:"dry_run"`
}

// Run runs one routine now. A run that fails is a result, not an error.
func Run(ctx context.Context, w *workspace.Workspace, name string, o Options) (RunResult, error) {
	x, r, err := namedRoutine(w, name, o)
	if err != nil {
		return RunResult{}, err
	}
	run, err := x.Run(ctx, r)
	return RunResult{run, w.DryRun}, err
}

// PrecheckResult is the result of Precheck.
type PrecheckResult struct {
	Routine string `json:"routine"`
	routine.Decision
}

// Precheck says whether a routine's model would be started now.
func Precheck(ctx context.Context, w *workspace.Workspace, name string, o Options) (PrecheckResult, error) {
	x, r, err := namedRoutine(w, name, o)
	if err != nil {
		return PrecheckResult{}, err
	} else if err := r.Err(); err != nil {
		return PrecheckResult{}, err
	}
	view, err := x.History.View(ctx)
	if err != nil {
		return PrecheckResult{}, err
	}
	decision, err := x.Precheck(r, view)
	return PrecheckResult{r.Name, decision}, err
}

// ResumeResult is the result of Resume.
type ResumeResult struct {
	Routine string `json:"routine"`
	// Resumed is false if nothing was silenced.
	Resumed bool `json:"resumed"`
	DryRun  bool `json:"dry_run"`
}

// Resume lets a routine post the notices that it has silenced.
func Resume(ctx context.Context, w *workspace.Workspace, name string, o Options) (ResumeResult, error) {
	x, r, err := namedRoutine(w, name, o)
	if err != nil {
		return ResumeResult{}, err
	}
	result := ResumeResult{Routine: r.Name, DryRun: w.DryRun}
	if result.Resumed, err = x.Resume(ctx, r); err != nil || result.Resumed || o.Remote != "" {
		return result, err
	}
	views, err := knownHistories(ctx, w, x)
	for _, view := range views {
		if s, _ := view.State(r.Name); s.Silenced(r) {
			return result, fault.New(fault.Usage, "%s is silenced on %s, not in this clone; run %q",
				r.Name, view.Remote,
				routine.ResumeCommand(r.Name, view.Remote))
		}
	}
	return result, err
}

// HistoryResult is the result of History.
type HistoryResult struct {
	Entries []routine.Entry `json:"entries"`
}

// History returns the latest entries, oldest first: all for a limit of 0,
// and every routine's for no name. The routine may since have been removed.
func History(
	ctx context.Context, w *workspace.Workspace, name string, limit int, o Options,
) (HistoryResult, error) {
	if err := workspace.CheckLimit(limit); err != nil {
		return HistoryResult{}, err
	}
	x, err := newRunner(w, o)
	if err != nil {
		return HistoryResult{}, err
	}
	views, err := knownHistories(ctx, w, x)
	if err != nil {
		return HistoryResult{}, err
	}
	var unknown error
	if name != "" {
		var r *routine.Routine
		if _, r, unknown = namedRoutine(w, name, o); unknown == nil {
			name = r.Name
		}
	}
	entries, err := routine.Entries(views, name)
	if err == nil && len(entries) == 0 {
		err = unknown
	} else if limit > 0 {
		entries = entries[max(0, len(entries)-limit):]
	}
	return HistoryResult{entries}, err
}
