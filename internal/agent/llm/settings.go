package llm

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"time"

	"holdfast/internal/agent/registry"
	"holdfast/internal/base/auth"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doctor"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/httpx"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
)

// Settings choose a provider and say how it is run.
type Settings struct {
	config.Provider
	Confinement
	// Dir is where commands run.
	Dir    string
	Models registry.Registry
}

// ProviderNames lists the values of Settings.Name.
func ProviderNames() []string { return []string{"command", "claude", "codex", "anthropic", "openai"} }

// MergeProviders lays the flags over the environment, and that over the user's
// settings. A layer that chooses a different provider inherits no address or key.
func MergeProviders(flags, user config.Provider) (config.Provider, error) {
	env := config.Provider{Name: os.Getenv("HOLDFAST_PROVIDER")}
	if command := os.Getenv("HOLDFAST_PROVIDER_COMMAND"); command != "" {
		env.Command = config.List{command}
	}
	for _, p := range []*config.Provider{&env, &user} {
		if len(p.Command) == 1 {
			var err error
			if p.Command, err = proc.Split(p.Command[0]); err != nil {
				return user, fault.New(fault.Config, "the provider's command: %w", err)
			}
		}
	}
	merged := user
	for _, over := range []config.Provider{env, flags} {
		if len(over.Command) == 0 && strings.EqualFold(over.Name, "command") {
			over.Command = merged.Command
		}
		if len(over.Command) > 0 || (over.Name != "" && !strings.EqualFold(over.Name, merged.Name)) {
			if merged.Name != "" {
				merged.BaseURL, merged.Key = "", ""
			}
			merged.Name, merged.Command = over.Name, over.Command
		}
	}
	merged.BaseURL, merged.MaxTokens = cmp.Or(flags.BaseURL, merged.BaseURL), cmp.Or(flags.MaxTokens, merged.MaxTokens)
	merged.Timeout = cmp.Or(flags.Timeout, merged.Timeout)
	return merged, nil
}

func (s Settings) timeout() time.Duration { return cmp.Or(time.Duration(s.Timeout), defaultTimeout) }

func (s Settings) open(model string) (provider, error) {
	if strings.HasPrefix(model, "-") || strings.ContainsFunc(model, func(r rune) bool { return r < ' ' }) {
		return nil, fault.New(fault.Usage, "%q cannot be a model's id; correct it in the flag or under [models]", model)
	}
	name := strings.ToLower(strings.TrimSpace(s.Name))
	if name == "" {
		var err error
		if name, err = s.choose(model); err != nil {
			return nil, err
		}
	}
	switch name {
	case "command":
		if len(s.Command) == 0 {
			return nil, fault.New(fault.Usage,
				`the provider "command" has no command; give one after "--", or as [provider] command`)
		}
		return newCommand(s, model), nil
	case "claude": // a preset's program reads the same variable, and takes an empty one for the public service
		_, err := httpx.Address(anthropic{}.about().baseVariable, "")
		return newClaude(s, model), err
	case "codex":
		if _, err := httpx.Address(openAI{}.about().baseVariable, ""); err != nil {
			return nil, err
		}
		return newCodex(s, model)
	case "anthropic":
		return newAPI(s, model, anthropic{})
	case "openai":
		return newAPI(s, model, openAI{})
	}
	return nil, fault.New(fault.Usage, "there is no provider called %q; use %s", s.Name, phrase.Or(ProviderNames()))
}

// route is the two ways to a vendor's models: its API, and its agent.
type route struct {
	service
	agent string
}

// address returns the API's address in the environment, if it is set there.
func (r route) address() (string, bool) { return os.LookupEnv(r.baseVariable) }

// isGateway reports whether the user has pointed the API at a server of their own choice.
func (r route) isGateway() bool {
	address, set := r.address()
	return set && !strings.HasPrefix(address, strings.TrimSuffix(r.base, "/v1"))
}

// choose picks a provider for a user who named none: the preset that knows their
// command, else the vendor's API if they have set it up, else its agent.
func (s Settings) choose(model string) (string, error) {
	if len(s.Command) > 0 {
		return presetOf(s.Command), nil
	}
	own, other := route{anthropic{}.about(), "claude"}, route{openAI{}.about(), "codex"}
	known, _ := s.Models.Find(model)
	if known.Vendor != own.name {
		own, other = other, own
	}
	_, hasAddress := own.address()
	switch {
	case s.BaseURL != "":
		return own.name, nil
	case known.Vendor == "" && own.isGateway() && !other.isGateway():
		return own.name, nil
	case known.Vendor == "" && other.isGateway() && !own.isGateway():
		return other.name, nil
	case known.Vendor == "":
		return "", fault.New(fault.Usage, "holdfast does not know who serves %s, so nothing was sent; name the "+
			"provider with --provider or under [provider], or give the model a vendor under [registry.%q]", model,
			model)
	case hasAddress || own.key.IsSet() || (own.key == auth.Anthropic && anthropicToken.IsSet()):
		return own.name, nil
	}
	if _, err := exec.LookPath(own.agent); err == nil {
		return own.agent, nil
	} else if other.isGateway() && !known.ByAlias { // a gateway may serve any vendor's ids
		return other.name, nil
	}
	return own.name, nil
}

// Need says whether a model could be called with these settings.
func (s Settings) Need(model string) doctor.Need {
	p, err := s.open(model)
	if err != nil {
		return doctor.Failed("model/provider", err)
	}
	if c, ok := p.(*command); ok && c.lacksSafeMode() {
		return oldClaude()
	}
	return p.need()
}

// ProviderName returns the provider that would serve a model, or "" if none was
// named and the model's vendor is unknown.
func (s Settings) ProviderName(model string) (string, error) {
	if strings.TrimSpace(s.Name) == "" {
		if name, _ := s.choose(model); name == "" {
			return "", nil
		}
	}
	p, err := s.open(model)
	if err != nil {
		return "", err
	}
	return p.identity().Name, nil
}
