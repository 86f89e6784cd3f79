package card

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
)

// Tier says how freely a card's source may be spoken of.
type Tier string

// The tiers. A card of Unknown origin is stored as Proprietary.
const (
	Public      Tier = "public"
	Vendor      Tier = "vendor"
	Proprietary Tier = "proprietary"
	Unknown     Tier = "unknown"
)

// Shareable reports whether the card may be suggested, and promoted without
// --manual.
func (t Tier) Shareable() bool { return t == Public || t == Vendor }

// The sites whose subject is no client's secret. A host that is not listed may
// be a client's own, so it is unknown. So is a forge, where a private repository
// looks like any other.
var (
	publicHosts = []string{
		"docs.github.com", "docs.gitlab.com", "npmjs.com", "pypi.org", "crates.io", "docs.rs", "go.dev", "golang.org",
		"packagist.org",
		"rubygems.org", "nuget.org", "maven.org", "readthedocs.io", "mozilla.org", "w3.org", "whatwg.org", "ietf.org",
		"rfc-editor.org",
		"python.org", "nodejs.org", "php.net", "rust-lang.org", "typescriptlang.org", "react.dev", "vuejs.org",
		"nextjs.org", "laravel.com",
		"symfony.com", "djangoproject.com", "rubyonrails.org", "postgresql.org", "sqlite.org", "redis.io",
		"kubernetes.io", "git-scm.com", "apache.org",
	}
	vendorHosts = []string{
		"stripe.com", "twilio.com", "sendgrid.com", "docs.aws.amazon.com", "cloud.google.com", "developers.google.com",
		"firebase.google.com",
		"learn.microsoft.com", "developer.apple.com", "developers.cloudflare.com", "openai.com", "anthropic.com",
		"claude.com", "api.slack.com", "slack.dev",
		"developers.linear.app", "developer.atlassian.com", "shopify.dev", "developer.paypal.com",
		"developer.salesforce.com", "docs.datadoghq.com", "docs.sentry.io",
		"supabase.com", "mongodb.com",
	}
)

// tierOf takes the card's own word, or else goes by the host of its source.
func tierOf(declared, source string) Tier {
	switch tier := Tier(strings.ToLower(declared)); tier {
	case Public, Vendor, Proprietary:
		return tier
	case "":
	default:
		return Unknown
	}
	subject := subjectOf(source)
	host, _, _ := strings.Cut(subject, "/")
	within := func(site string) bool { return host == site || strings.HasSuffix(host, "."+site) }
	switch {
	case accountPage().MatchString(subject):
	case slices.ContainsFunc(publicHosts, within):
		return Public
	case slices.ContainsFunc(vendorHosts, within):
		return Vendor
	}
	return Unknown
}

// accountPage is a part of a listed site that shows one customer's things: a console, or
// a scoped package, which may be private.
var accountPage = lazyre.New(`^(app|admin|console|dashboard|cloud\.mongodb)\.|^[^/]+/dashboard\b|` +
	`^npmjs\.com/(package/@|package/%40|org/|settings/|~)`)

// subjectOf spells a URL so that two cards about one thing agree. It is "" for anything else.
func subjectOf(source string) string {
	if isHost(source) {
		source = "https://" + source
	}
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(source)))
	if err != nil || u.Host == "" {
		return ""
	}
	host, parts := strings.TrimPrefix(u.Hostname(), "www."), strings.Split(strings.Trim(u.Path, "/"), "/")
	if host == "github.com" && len(parts) > 2 { // any page of one repository
		parts = parts[:2]
	}
	page := strings.TrimSuffix(path.Join(host, path.Join(parts...)), ".git")
	return strings.TrimSuffix(page+"?"+u.RawQuery, "?")
}
