package models

import (
	"cmp"
	"time"

	"holdfast/internal/agent/llm"
	"holdfast/internal/agent/registry"
	"holdfast/internal/base/config"
	"holdfast/internal/ops/workspace"
)

// modelSettings is what the repository, if there is one, and the user say about
// models.
type modelSettings struct {
	repo         config.Models
	user         config.UserModels
	detectorsOff []string
}

func loadModelSettings(repo *config.Repo) (*modelSettings, error) {
	user, err := config.LoadUser()
	if err != nil {
		return nil, err
	}
	return &modelSettings{repo.Models, user.UserModels, repo.Secrets.Detectors().Disable}, nil
}

func settingsOf(w *workspace.Workspace) (*modelSettings, error) {
	repo, err := w.Config()
	if err != nil {
		return nil, err
	}
	return loadModelSettings(repo)
}

// anywhere runs a query under the settings that apply in a folder. Outside a
// repository those are the user's alone, and the workspace is nil.
func anywhere[Result any](
	e *workspace.Env, query func(*workspace.Workspace, *modelSettings) (Result, error),
) (none Result, err error) {
	var s *modelSettings
	w, outside := e.Open()
	if outside != nil {
		s, err = loadModelSettings(&config.Repo{})
	} else {
		defer w.Repo.Close()
		s, err = settingsOf(w)
	}
	if err != nil {
		return none, err
	}
	return query(w, s)
}

func (s *modelSettings) registry() registry.Registry { return registry.New(s.user.Models, s.repo) }

func (s *modelSettings) tiers() llm.Tiers { return llm.Tiers{Repo: s.repo.Tiers, User: s.user.Tiers} }

// The task of drift --judge, and how long its verdicts last unless configured.
const (
	JudgeTask = "drift"
	judgeTTL  = config.Duration(24 * time.Hour)
)

func (s *modelSettings) policy(task string) config.Task {
	repo, user := s.repo.Tasks[task], s.user.Tasks[task]
	policy := config.Task{Volatile: repo.Volatile, TTL: cmp.Or(repo.TTL, user.TTL)}
	if len(policy.Volatile) == 0 {
		policy.Volatile = user.Volatile
	}
	if task == JudgeTask {
		policy.TTL = cmp.Or(policy.TTL, judgeTTL)
	}
	return policy
}

func (s *modelSettings) provider(flags config.Provider, dir string) (llm.Settings, error) {
	merged, err := llm.MergeProviders(flags, s.user.Provider)
	return llm.Settings{Provider: merged, Dir: dir, Models: s.registry()}, err
}
