// Package registry is all that holdfast knows of models: their ids, aliases,
// vendors, tiers, prices and output limits. A name that is not in it has none of
// those, whatever it looks like.
package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/lazyre"
)

// The vendors, which are also the names of their APIs' providers.
const (
	Anthropic = "anthropic"
	OpenAI    = "openai"
)

// Model is one entry.
type Model struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	// Vendor is "" for a model that only a named provider serves.
	Vendor string      `json:"vendor"`
	Tier   config.Tier `json:"tier"`
	// Price is nil if it is unknown. FastPrice is that of fast mode.
	Price     *Price `json:"price"`
	FastPrice *Price `json:"fast_price"`
	// MaxOutput is the most tokens that one answer can have, or 0 if unknown.
	MaxOutput int `json:"max_output_tokens"`
	// Thinks means that it reasons unasked, out of the same limit as its answer.
	Thinks bool `json:"thinks"`
	// From is "built-in", "user" or "repository".
	From string `json:"from"`

	// family is the word under which [prices] can cover a whole line of models.
	family string
	// regional is what serving from one region multiplies the price by, if anything.
	regional float64
}

// Source is one file's additions.
type Source struct {
	// Name is what Model.From shows.
	Name   string
	Models map[string]config.Model
	Prices map[string]config.Price
}

// Registry is the built-in models and those of the settings. The zero value has
// the built-in ones.
type Registry struct{ User, Repo Source }

// New returns the registry that the two settings files make.
func New(user, repo config.Models) Registry {
	return Registry{Source{"user", user.Registry, user.Prices}, Source{"repository", repo.Registry, repo.Prices}}
}

// Own leaves out all that the repository says.
func (r Registry) Own() Registry { return Registry{User: r.User} }

// entries lists the models in the order that names are looked up. A repository
// comes last, so that it can add a model but not send a known one elsewhere.
func (r Registry) entries() []Model {
	return slices.Concat(r.User.entries(), builtIn(), r.Repo.entries())
}

func (s Source) entries() []Model {
	var models []Model
	for _, id := range slices.Sorted(maps.Keys(s.Models)) {
		set, m := s.Models[id], Model{ID: id}
		if i := slices.IndexFunc(builtIn(), func(b Model) bool { return strings.EqualFold(b.ID, id) }); i >= 0 {
			m = builtIn()[i]
		}
		m.Aliases = slices.Concat(m.Aliases, set.Aliases)
		m.Vendor, m.Tier = cmp.Or(strings.ToLower(set.Vendor), m.Vendor), cmp.Or(set.Tier, m.Tier)
		m.MaxOutput, m.Thinks, m.From = cmp.Or(set.MaxOutput, m.MaxOutput), *cmp.Or(set.Thinks, &m.Thinks), s.Name
		models = append(models, m)
	}
	return models
}

// Match is a name's entry.
type Match struct {
	Model
	// ByAlias means that the name was one of Aliases, and not a spelling of ID.
	ByAlias bool

	dated, inRegion bool
}

// spelling is how the vendors, their partner clouds and Claude Code dress an id:
// a region and a vendor before it, and a date, a version and a context size after.
var spelling = lazyre.New(`^(?:(?:(global|us|eu|jp|au|apac|us-gov)\.)?anthropic\.)?(.+?)` +
	`([-@]\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d(?::\d)?)?(?:\[1m\])?$`)

// Find returns the entry for an id or an alias, with the prices that apply. A
// model that has only a price in the settings has no entry; see Price.
func (r Registry) Find(name string) (Match, bool) {
	m, ok := r.find(name)
	m.Price, m.FastPrice = r.prices(name, m)
	return m, ok
}

func (r Registry) find(name string) (Match, bool) {
	entries := r.entries()
	named := func(name string) (Match, bool) {
		same := func(other string) bool { return strings.EqualFold(other, name) }
		for _, m := range entries {
			if same(m.ID) || slices.ContainsFunc(m.Aliases, same) {
				return Match{Model: m, ByAlias: !same(m.ID)}, true
			}
		}
		return Match{}, false
	}
	if m, ok := named(name); ok {
		return m, true
	}
	parts := spelling().FindStringSubmatch(strings.ToLower(name))
	if parts == nil {
		return Match{}, false
	}
	m, ok := named(parts[2])
	m.dated, m.inRegion = parts[3] != "" && parts[3] != "-latest", parts[1] != "" && parts[1] != "global"
	if m.dated && (m.ByAlias || m.Vendor == OpenAI) {
		// A date names one release, which need not be priced as the name is today.
		m.Price, m.FastPrice = nil, nil
	}
	return m, ok
}

// Moves reports whether a name may stand for another model tomorrow.
func (r Registry) Moves(name string) bool {
	m, _ := r.find(name)
	name = strings.ToLower(name)
	return m.ByAlias || (m.Vendor == OpenAI && !m.dated) || strings.HasSuffix(name, "latest") ||
		slices.Contains(agentsChoices, name)
}

// All lists every model, those that the settings only price among them.
func (r Registry) All() []Model {
	var all []Model
	add := func(m Model) {
		if !slices.ContainsFunc(all, func(have Model) bool { return strings.EqualFold(have.ID, m.ID) }) {
			m.Price, m.FastPrice = r.prices(m.ID, Match{Model: m})
			all = append(all, m)
		}
	}
	for _, m := range r.entries() {
		add(m)
	}
	for _, s := range []Source{r.User, r.Repo} {
		for _, name := range slices.Sorted(maps.Keys(s.Prices)) {
			if _, known := r.find(name); !known {
				add(Model{ID: name, From: s.Name})
			}
		}
	}
	return all
}
