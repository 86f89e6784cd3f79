package models

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/workspace"
)

func (s *modelSettings) ledger(now func() time.Time) (*cost.Ledger, error) {
	home, err := config.Home()
	caps := cost.Caps(s.user.Budget, s.repo.Budget)
	return &cost.Ledger{Dir: filepath.Join(home, "ledger"), Models: s.registry(), Caps: caps, Now: now}, err
}

// withLedger runs one query, with the prices and caps that apply here.
func withLedger[Result any](e *workspace.Env, query func(*cost.Ledger) (Result, error)) (none Result, err error) {
	s, err := settingsAnywhere(e)
	if err != nil {
		return none, err
	}
	ledger, err := s.ledger(e.Now)
	if err != nil {
		return none, err
	}
	return query(ledger)
}

// team is nil unless the day's spending is shared. The user's name for the remote
// wins, since a clone may call it something else.
func (s *modelSettings) team(w *workspace.Workspace) *cost.Team {
	remote := cmp.Or(s.user.Budget.Remote, s.repo.Budget.Remote)
	if remote == "" {
		return nil
	}
	return &cost.Team{Repo: w.Repo, Remote: remote, Noticef: w.Noticef}
}

// CostOptions narrow a report.
type CostOptions = cost.Query

// Cost reports what the user has spent, in every repository. It uses no network.
func Cost(e *workspace.Env, o CostOptions) (*cost.Report, error) {
	if o.Days < 0 {
		return nil, fault.New(fault.Usage, "--days is %d; give a number of days, or 0 for all", o.Days)
	}
	return withLedger(e, func(l *cost.Ledger) (*cost.Report, error) { return l.Report(o) })
}

// SpendToday returns today's spending against each cap, the daily one first. Where
// caps are shared, it fetches what other machines have spent.
func SpendToday(ctx context.Context, e *workspace.Env) ([]cost.Standing, error) {
	w, err := e.Open()
	if err != nil {
		return withLedger(e, (*cost.Ledger).Today)
	}
	defer w.Repo.Close()
	s, err := settingsOf(w)
	if err != nil {
		return nil, err
	}
	ledger, err := s.ledger(e.Now)
	if err != nil {
		return nil, err
	}
	ledger.Team = s.team(w)
	return ledger.TeamToday(ctx)
}

// SpendThisMonth returns the dollars of the sources with a prefix, such as
// "cron:", with estimates for calls of unknown cost.
func SpendThisMonth(e *workspace.Env, prefix string) (float64, error) {
	return withLedger(e, func(l *cost.Ledger) (float64, error) { return l.ThisMonth(prefix) })
}

// MedianTokens returns the median size of a recent call, for the tiers that have one.
func MedianTokens(e *workspace.Env) (map[config.Tier]int64, error) {
	return withLedger(e, (*cost.Ledger).MedianTokens)
}

// CostImport is the result of ImportCosts.
type CostImport struct {
	cost.Imported `json:"summary"`
	DryRun        bool `json:"dry_run"`
}

// ImportCosts adds agents' transcripts to the ledger.
func ImportCosts(e *workspace.Env, args []string) (CostImport, error) {
	paths := make([]string, len(args))
	for i, arg := range args {
		paths[i] = e.Abs(arg)
	}
	imported, err := withLedger(e, func(l *cost.Ledger) (cost.Imported, error) { return l.Import(paths, e.DryRun) })
	if err == nil && imported.Messages == 0 {
		e.Noticef("no message with usage was found; holdfast reads Claude Code's .jsonl transcripts, " +
			"which it keeps in ~/.claude/projects")
	}
	return CostImport{imported, e.DryRun}, err
}

// CompareCosts sets two variants' runs side by side, from a file of results.
func CompareCosts(e *workspace.Env, a, b, results string) (*cost.Comparison, error) {
	if err := workspace.Required("results", results, "name the file that has a line of JSON for each run"); err != nil {
		return nil, err
	}
	runs, err := cost.ReadRuns(e.Abs(results))
	if err != nil {
		return nil, fault.New(fault.Input, "%s: %w", results, err)
	}
	return withLedger(e, func(l *cost.Ledger) (*cost.Comparison, error) { return l.Compare(runs, a, b) })
}

// CostPrune is the result of PruneCosts.
type CostPrune struct {
	// Removed lists days.
	Removed []string `json:"removed"`
	DryRun  bool     `json:"dry_run"`
}

// PruneCosts deletes the ledger's days that ended at least age ago.
func PruneCosts(e *workspace.Env, age time.Duration) (CostPrune, error) {
	days, err := withLedger(e, func(l *cost.Ledger) ([]string, error) { return l.Prune(age, e.DryRun) })
	return CostPrune{days, e.DryRun}, err
}

// SpendOf returns what one source's calls are known to have cost, and how many
// more cost an unknown amount. It covers as many days as one run can span.
func SpendOf(e *workspace.Env, source string) (usd float64, unknownCalls int, err error) {
	const days = 32
	report, err := Cost(e, CostOptions{Days: days, Source: source})
	if err != nil {
		return 0, 0, err
	} else if report.Total.CostUSD != nil {
		usd = *report.Total.CostUSD
	}
	return usd, report.Total.UnknownCalls, nil
}
