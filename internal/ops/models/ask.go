// Package models has the operations that ask a model, keep its answers, and count their cost.
package models

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/llm"
	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/pathset"
	"holdfast/internal/ops/workspace"
)

// CostOfFailure is zero for a call that was refused, and else unknown.
func CostOfFailure(err error) *float64 {
	if fault.Of(err).Refusal {
		return new(0.0)
	}
	return nil
}

// FailedAlone reports whether an error is one call's, so that the next may work.
func FailedAlone(err error) bool {
	return err != nil && (fault.Of(err).Refusal ||
		slices.Contains([]fault.Code{llm.ProviderFailed, llm.TimedOut, fault.Network}, fault.Of(err).Code))
}

// Question is a request, and the choice of who answers it. The settings give its Policy and Ladder.
type Question struct {
	llm.Request
	// Model overrides the tier's. With neither, the tier is medium.
	Tier    config.Tier
	Model   string
	Cascade bool
	// Provider holds the flags that override the user's provider.
	Provider config.Provider
	llm.Confinement
}

func answerCache(w *workspace.Workspace) llm.Cache { return llm.Cache{Dir: w.Repo.StateDir("llm")} }

func newClient(w *workspace.Workspace, s *modelSettings, q Question) (client *llm.Client, err error) {
	client = &llm.Client{
		Repo: w.Repo, Cache: answerCache(w), Now: w.Now, Noticef: w.Noticef, DryRun: w.DryRun,
		DetectorsOff: s.detectorsOff,
	}
	if client.Ledger, err = s.ledger(w.Env, w); err != nil {
		return nil, err
	}
	q.Provider.Command = fromRoot(w, q.Provider.Command)
	client.Settings, err = s.provider(q.Provider, w.Repo.Root)
	client.Settings.Confinement = q.Confinement
	return client, err
}

func prepareQuestion(w *workspace.Workspace, q Question) (client *llm.Client, r llm.Request, _ error) {
	s, err := settingsOf(w)
	if err != nil {
		return nil, r, err
	}
	routine, brake, err := cost.EnclosingRoutine()
	if err != nil {
		return nil, r, err
	}
	if client, err = newClient(w, s, q); err != nil {
		return nil, r, err
	}
	if routine != "" {
		q.Source, q.Via, client.Ledger.Brake = routine, q.Source, brake
	}
	if q.Tier == "" && strings.TrimSpace(q.Model) == "" {
		q.Tier = config.Medium
	}
	q.Scope, q.Policy, q.Ladder = cleanScopes(q.Scope), s.policy(q.Task), []llm.Choice{
		s.tiers().Choose(q.Tier, q.Model),
	}
	if q.Cascade {
		q.Ladder = s.tiers().Ladder(q.Ladder[0])
	}
	return client, q.Request, nil
}

// fromRoot respells a program's relative path for the root, where commands run
// so that a key means the same from every folder.
func fromRoot(w *workspace.Workspace, command []string) []string {
	if len(command) == 0 || filepath.IsAbs(command[0]) || filepath.Base(command[0]) == command[0] {
		return command
	}
	command = slices.Clone(command)
	if p, err := w.RepoPath(command[0]); err == nil {
		command[0] = "./" + p
	} else {
		command[0] = w.Abs(command[0])
	}
	return command
}

func cleanScopes(scope []string) []string {
	clean := make([]string, len(scope))
	for i, p := range scope {
		clean[i] = pathset.Clean(p)
	}
	return clean
}

// Ask answers a question from the cache, or else from a model within the caps.
// A dry run only looks in the cache.
func Ask(ctx context.Context, w *workspace.Workspace, q Question) (*llm.Answer, error) {
	client, request, err := prepareQuestion(w, q)
	if err != nil {
		return nil, err
	}
	return client.Ask(ctx, request)
}

// QuestionKey returns the key that Ask would start with.
func QuestionKey(w *workspace.Workspace, q Question) (*llm.Lookup, error) {
	client, request, err := prepareQuestion(w, q)
	if err != nil {
		return nil, err
	}
	return client.Lookup(request)
}

// ScopeSHAs names the content of files, folders and globs as a cache key does.
// One that matches nothing is a fault.NotFound.
func ScopeSHAs(w *workspace.Workspace, scope []string) ([]llm.Scope, error) {
	scopes, err := llm.ReadScopes(w.Repo, cleanScopes(scope))
	if err != nil {
		return nil, err
	}
	return scopes.All(), nil
}
