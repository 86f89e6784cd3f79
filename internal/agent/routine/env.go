package routine

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/secret"
)

// variables reads an env field, which holds names and never values.
func (r *Routine) variables(v *doc.Value) []string {
	var names []string
	for _, entry := range v.Strings() {
		for name := range strings.FieldsSeq(strings.ReplaceAll(entry, ",", " ")) {
			if name = strings.TrimPrefix(name, "$"); variableName().MatchString(name) {
				names = append(names, name)
			} else if !doc.MeansNothing(name) {
				// It is not repeated, since it may be a value.
				r.problemf(v, "env",
					"env lists the names of variables, like [GITHUB_TOKEN]; set their values outside it")
				return nil
			}
		}
	}
	return names
}

var variableName = lazyre.New(`^[A-Za-z_]\w*$`)

// credentialsBut returns the names of the credentials in an environment that were not asked for.
func credentialsBut(wanted, environment []string) []string {
	var names []string
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		asked := slices.ContainsFunc(wanted, func(own string) bool { return strings.EqualFold(own, name) })
		if asked || !isCredential(name, value) {
			continue
		}
		// Git refuses to run if one of the settings that it was promised is missing.
		if names = append(names, name); strings.HasPrefix(name, "GIT_CONFIG_VALUE_") {
			names = append(names, "GIT_CONFIG_COUNT")
		}
	}
	return names
}

var (
	credentialName = lazyre.New(`(?i)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|SECRET)KEY|` +
		`WEBHOOK|ASKPASS|KUBECONFIG|_PWD|(^|_)(KEYS?|PASS|PW|PAT|AUTH|AUTHORIZATION|BEARER|CREDS|DSN|JWT|COOKIE|` +
		`SESSION))(_|\d|$)`)
	// credentialValue is a password in an address or a connection string, or a header.
	credentialValue = lazyre.New(`(?i)://[^/\s@]*:[^/\s]*@|https?://[^/\s@]+@|\b(password|pwd|accountkey|sig|token)=|` +
		`\b(authorization|x-api-key):|^bearer `)
	// randomValue is long enough to be a key of a format that nobody has listed.
	randomValue = lazyre.New(`^[A-Za-z0-9+_-]{32,}={0,2}$`)
	// identifierName marks a value that only looks random.
	identifierName = lazyre.New(`(?i)(^|_)(SHA\d*|COMMIT|REV|REVISION|REF|BRANCH|NAME|HASH|ID|UUID|VERSION)(_|$)`)
)

// isCredential goes by a variable's name and by its value. It errs towards yes,
// since a routine can name whatever it needs.
func isCredential(name, value string) bool {
	if strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
		return false
	}
	return credentialName().MatchString(name) || credentialValue().MatchString(value) ||
		len(secret.Find([]byte(value))) > 0 ||
		(randomValue().MatchString(value) && strings.ContainsAny(value, "0123456789") &&
			!identifierName().MatchString(name))
}

// Credentials returns the variables that the routine and its steps ask for.
func (r *Routine) Credentials() []string {
	names := slices.Clone(r.env)
	for _, step := range r.Steps {
		names = append(names, step.Env...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
