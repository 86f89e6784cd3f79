package models

import (
	"holdfast/internal/agent/llm"
	"holdfast/internal/agent/registry"
	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/workspace"
)

// TierModel is a tier, resolved.
type TierModel struct {
	llm.Choice
	Provider string `json:"provider"`
	// Price is nil if the model has none.
	Price *registry.Price `json:"price"`
}

// TierModels is the result of ResolveTiers.
type TierModels struct {
	Tiers   []TierModel `json:"tiers"`
	Ceiling config.Tier `json:"ceiling"`
	// RegistryDate is the day that the built-in prices are of.
	RegistryDate string `json:"registry_date"`
	// Models is the whole registry, if that was asked for.
	Models []registry.Model `json:"models"`
}

// ResolveTiers says which model each tier, or just the given one, stands for.
// With all, it lists every model that is known too.
func ResolveTiers(e *workspace.Env, only config.Tier, model string, all bool) (*TierModels, error) {
	if only == "" && model != "" {
		return nil, fault.New(fault.Usage, "--model overrides one tier here; name it with --tier")
	}
	return anywhere(e, func(_ *workspace.Workspace, s *modelSettings) (*TierModels, error) {
		result, err := s.resolveTiers(e.Dir, only, model)
		if err == nil && all {
			result.Models = s.registry().All()
		}
		return result, err
	})
}

func (s *modelSettings) resolveTiers(dir string, only config.Tier, model string) (*TierModels, error) {
	provider, err := s.provider(config.Provider{}, dir)
	if err != nil {
		return nil, err
	}
	result := &TierModels{Ceiling: s.tiers().Ceiling(), RegistryDate: registry.Date}
	for _, tier := range config.Tiers() {
		if only != "" && tier != only {
			continue
		}
		m := TierModel{Choice: s.tiers().Choose(tier, model)}
		if m.Provider, err = provider.ProviderName(m.Model); err != nil {
			return nil, err
		}
		m.Price = s.registry().Price(m.Model, registry.Service{})
		result.Tiers = append(result.Tiers, m)
	}
	return result, nil
}
