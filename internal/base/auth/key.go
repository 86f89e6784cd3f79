// Package auth keeps the user's keys: it finds one in the environment or in an
// encrypted file, and never lets one be printed.
package auth

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
)

// Key names a secret, and the variable that overrides the stored one.
type Key struct{ Name, Env string }

// The keys that holdfast knows by name.
var (
	Linear    = Key{"linear", "LINEAR_API_KEY"}
	GitHub    = Key{"github", "GITHUB_TOKEN"}
	Jira      = Key{"jira", "JIRA_API_TOKEN"}
	Anthropic = Key{"anthropic", "ANTHROPIC_API_KEY"}
	OpenAI    = Key{"openai", "OPENAI_API_KEY"}
)

// Known lists them.
func Known() []Key { return []Key{Linear, GitHub, Anthropic, OpenAI, Jira} }

// maxNameLength is less than the length of any real key, so that one pasted in
// place of a name is refused.
const maxNameLength = 32

// Named returns the key that a user means by a name or by its variable. A name
// of their own, such as "my-proxy", has the variable HOLDFAST_KEY_MY_PROXY.
func Named(name string) (Key, error) {
	var known []string
	for _, k := range Known() {
		if strings.EqualFold(name, k.Name) || strings.EqualFold(name, k.Env) {
			return k, nil
		}
		known = append(known, k.Name)
	}
	name = strings.ToLower(name)
	if name == "" || len(name) > maxNameLength || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		// The name is left out of the message: it may be the key itself.
		return Key{}, fault.New(fault.Usage,
			"that is not a key's name; use %s, or up to %d letters, digits and hyphens of your own",
			strings.Join(known, ", "), maxNameLength)
	}
	if nearest, likely := phrase.Nearest(name, known); likely && len(name) <= len(nearest) {
		return Key{}, fault.New(fault.Usage, "there is no key called %q; did you mean %q?", name, nearest)
	}
	return Key{name, "HOLDFAST_KEY_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}, nil
}

// Secret is a key's value. Printed or marshalled, it shows only its mask.
type Secret struct{ value string }

// MaxSecretBytes is the most that ParseSecret takes.
const MaxSecretBytes = 8 << 10

// ParseSecret reads a key as it was pasted, piped or saved.
func ParseSecret(raw []byte) (Secret, error) {
	value := strings.TrimSpace(string(doc.Decode(raw)))
	switch {
	case value == "":
		return Secret{}, fault.New(fault.Input,
			"the key is empty; paste it at the prompt, or pipe it to standard input")
	case len(raw) > MaxSecretBytes:
		return Secret{}, fault.New(fault.Input, "the key is longer than %d bytes; give the key alone", MaxSecretBytes)
	case strings.ContainsFunc(value, unicode.IsControl):
		return Secret{}, fault.New(fault.Input,
			"the key has a line break or control character in it; give the key alone, on one line")
	}
	return Secret{value}, nil
}

// Reveal returns the value, for the one request header that needs it.
func (s Secret) Reveal() string { return s.value }

// String shows the last four characters, unless they are most of the key.
func (s Secret) String() string {
	if runes := []rune(s.value); len(runes) >= 8 {
		return "…" + string(runes[len(runes)-4:])
	}
	return "…"
}

// Format makes every verb print the mask.
func (s Secret) Format(f fmt.State, _ rune) { fmt.Fprint(f, s.String()) }

// MarshalText implements encoding.TextMarshaler with the mask.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Redact masks the key in text from elsewhere, such as a server's error.
func (s Secret) Redact(text string) string {
	if s.value == "" {
		return text
	}
	return strings.ReplaceAll(text, s.value, s.String())
}

// Source says where a key was found.
type Source string

// The sources, in the order that they are tried.
const (
	Environment Source = "environment"
	Stored      Source = "store"
	Nowhere     Source = "none"
)

// IsSet reports whether Find would come to a key or an error. It decrypts nothing,
// which under a passphrase is slow.
func (k Key) IsSet() bool {
	if strings.TrimSpace(os.Getenv(k.Env)) != "" {
		return true
	}
	s, err := OpenStore()
	if err != nil {
		return false
	}
	names, err := s.Names()
	return err != nil || slices.Contains(names, k.Name)
}

// Find returns a key from its variable, or else from the store.
func Find(k Key) (Secret, Source, error) {
	if value := os.Getenv(k.Env); strings.TrimSpace(value) != "" {
		secret, err := ParseSecret([]byte(value))
		if err != nil {
			err = fault.New(fault.Config, "%s: %w", k.Env, err)
		}
		return secret, Environment, err
	}
	s, err := OpenStore()
	if err != nil {
		return Secret{}, Nowhere, nil //nolint:nilerr // with no folder of the user's own, nothing is stored
	}
	return s.Get(k)
}
