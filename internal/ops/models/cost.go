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

// ledger reaches the team's only from a repository. The user's name for the remote
// wins, since a clone may call it something else.
func (s *modelSettings) ledger(e *workspace.Env, w *workspace.Workspace) (*cost.Ledger, error) {
	home, err := config.Home()
	l := &cost.Ledger{
		Dir: filepath.Join(home, "ledger"), Models: s.registry(), Caps: cost.Caps(s.user.Budget, s.repo.Budget),
		Now: e.Now,
	}
	if remote := cmp.Or(s.user.Budget.Remote, s.repo.Budget.Remote); remote != "" && w != nil {
		l.Team = &cost.Team{Repo: w.Repo, Remote: remote, Noticef: e.Noticef}
	}
	return l, err
}

// Ledger returns the user's ledger, with the prices and caps that apply in a repository.
func Ledger(w *workspace.Workspace) (*cost.Ledger, error) {
	s, err := settingsOf(w)
	if err != nil {
		return nil, err
	}
	return s.ledger(w.Env, w)
}

// withLedger runs one query, in a repository or outside any.
func withLedger[Result any](e *workspace.Env, query func(*cost.Ledger) (Result, error)) (Result, error) {
	return anywhere(e, func(w *workspace.Workspace, s *modelSettings) (none Result, _ error) {
		ledger, err := s.ledger(e, w)
		if err != nil {
			return none, err
		}
		return query(ledger)
	})
}

// Cost reports what the user has spent, in every repository. Where caps are shared,
// today's standing includes what other machines have spent.
func Cost(ctx context.Context, e *workspace.Env, q cost.Query) (*cost.Report, error) {
	return withLedger(e, func(l *cost.Ledger) (*cost.Report, error) {
		report, err := l.Report(q)
		if err == nil && l.Team != nil {
			report.Today, err = l.TeamToday(ctx)
		}
		return report, err
	})
}

// SpendToday returns today's spending against each cap, the daily one first. Where
// caps are shared, it fetches what other machines have spent.
func SpendToday(ctx context.Context, e *workspace.Env) ([]cost.Standing, error) {
	return withLedger(e, func(l *cost.Ledger) ([]cost.Standing, error) { return l.TeamToday(ctx) })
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
