package llm

import (
	"holdfast/internal/base/auth"
	"holdfast/internal/base/doctor"
)

// credential is what proves to an API who is asking.
type credential struct {
	auth.Secret
	// bearer marks a token that goes in Authorization, whatever the API's own header is.
	bearer bool
}

// anthropicToken is what Claude Code sends to a gateway in place of a key.
var anthropicToken = auth.Key{Name: "anthropic-token", Env: "ANTHROPIC_AUTH_TOKEN"}

func (a *api) key() (credential, doctor.Need) {
	k := a.about().key
	switch {
	case a.settings.Key != "":
		var err error
		if k, err = auth.Named(a.settings.Key); err != nil {
			return credential{}, doctor.Failed("model/provider", err)
		}
	case k == auth.Anthropic && anthropicToken.IsSet() && (!a.official() || !k.IsSet()):
		k = anthropicToken
	case k == auth.OpenAI && !a.official() && !k.IsSet():
		return credential{}, doctor.CoveredBy("key/"+k.Name, publicURL(a.base)+" is asked without a key")
	}
	secret, need := doctor.Key(k)
	return credential{secret, k == anthropicToken}, need
}

func (a *api) need() doctor.Need {
	_, need := a.key()
	return need
}
