package llm

import (
	"strings"

	"holdfast/internal/agent/registry"
	"holdfast/internal/base/config"
)

// Choice is a model, and where it came from.
type Choice struct {
	// Tier is empty for a model that was named on its own.
	Tier  config.Tier `json:"tier"`
	Model string      `json:"model"`
	// From is "flag", "repository", "user" or "default".
	From string `json:"from"`
}

// Tiers resolves tiers to models.
type Tiers struct{ Repo, User config.TierModels }

// Choose returns the model given by a flag, or else the tier's.
func (t Tiers) Choose(tier config.Tier, flag string) Choice {
	for _, c := range []Choice{
		{tier, strings.TrimSpace(flag), "flag"}, {tier, t.Repo.Model(tier), "repository"},
		{tier, t.User.Model(tier), "user"},
	} {
		if c.Model != "" {
			return c
		}
	}
	return Choice{tier, registry.Default(tier), "default"}
}

// Ceiling is the highest tier that a cascade may reach: the lower of the two set.
func (t Tiers) Ceiling() config.Tier {
	ceiling := config.Frontier
	for _, set := range []config.Tier{t.Repo.Ceiling, t.User.Ceiling} {
		if set != "" && set.Rank() < ceiling.Rank() {
			ceiling = set
		}
	}
	return ceiling
}

// maxEscalations is how many tiers a cascade may climb.
const maxEscalations = 2

// Ladder lists the models that a cascade tries, starting with first. A tier with
// the same model as the one below would only give the same answer.
func (t Tiers) Ladder(first Choice) []Choice {
	ladder := []Choice{first}
	top := min(first.Tier.Rank()+maxEscalations, t.Ceiling().Rank())
	for rank := first.Tier.Rank() + 1; first.Tier != "" && rank <= top; rank++ {
		if next := t.Choose(config.Tiers()[rank], ""); next.Model != ladder[len(ladder)-1].Model {
			ladder = append(ladder, next)
		}
	}
	return ladder
}
