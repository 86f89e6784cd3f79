package routine

import (
	"fmt"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/phrase"
)

// Decision says whether a model may be started.
type Decision struct {
	Go     bool   `json:"go"`
	Reason string `json:"reason"`
	// ScopeSHA is empty for a routine with no scope.
	ScopeSHA string `json:"scope_sha"`
}

// Precheck decides, for nothing, whether a routine's model is worth starting.
func (x *Runner) Precheck(r *Routine, view *View) (Decision, error) {
	return x.precheck(r, view, false)
}

// precheck also knows whether the steps have printed something new for the model.
func (x *Runner) precheck(r *Routine, view *View, news bool) (Decision, error) {
	sha := x.scopeSHA(r)
	decide := func(goOn bool, format string, args ...any) (Decision, error) {
		return Decision{goOn, fmt.Sprintf(format, args...), sha}, nil
	}
	switch {
	case !x.Settings.Autonomy.Enabled:
		return decide(true, "autonomy is off")
	case !r.CallsModel():
		return decide(true, "it starts no model")
	case r.Security:
		return decide(true, "a security routine is never skipped")
	case x.Force:
		return decide(true, "it was forced")
	}
	spent, err := x.spent(view)
	if err != nil {
		return Decision{}, err
	} else if brake := x.Settings.Autonomy.MonthlyUSD; spent >= brake {
		return decide(false, "routines have spent %s this month, which reaches the brake of %s ([autonomy] "+
			"monthly_usd)", cost.Format(spent), cost.Format(brake))
	}
	s, err := view.State(r.Name)
	switch {
	case err != nil:
		return Decision{}, err
	case sha == "":
		return decide(true, "it has no scope to compare")
	case s.ScopeSHA == "":
		return decide(true, "it has had no good run yet")
	case s.ScopeSHA != sha:
		return decide(true, "its scope has changed since the last good run")
	case news:
		return decide(true, "its steps printed something else at the last good run")
	}
	waiting, err := x.Host.Waiting()
	if err != nil {
		return Decision{}, err
	} else if waiting > 0 {
		return decide(true, "the queue has %s waiting", phrase.Count(waiting, "item"))
	}
	return decide(false, "its scope is unchanged since the last good run, and no queue item is waiting")
}

// scopeSHA returns "" for a scope that cannot be read, which is no reason to skip.
func (x *Runner) scopeSHA(r *Routine) string {
	if len(r.Scope) == 0 || !r.CallsModel() {
		return ""
	}
	sha, err := x.Host.ScopeSHA(r.Scope)
	if err != nil {
		x.Noticef("warning: %s: %v", r.Name, err)
		return ""
	}
	return sha
}

// spent takes the greater of the user's ledger, which a fresh machine lacks, and
// the history, which knows only this repository.
func (x *Runner) spent(view *View) (float64, error) {
	paths, err := view.Glob("state/*.json")
	if err != nil {
		return 0, err
	}
	recorded := 0.0
	for _, p := range paths {
		s, err := view.stateAt(p)
		if err != nil {
			return 0, err
		}
		recorded += s.Spend.In(x.now()).USD
	}
	ledger, err := x.Host.Ledger()
	if err != nil {
		return 0, err
	}
	booked, err := ledger.ThisMonth(cost.RoutineSource)
	return max(booked, cost.Round(recorded)), err
}
