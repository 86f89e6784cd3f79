package card

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"holdfast/internal/base/doc"
)

const (
	footerStart = "<!-- global-provenance:start -->"
	footerEnd   = "<!-- global-provenance:end -->"
)

// Provenance is a global card's footer, which stands in for git's history.
type Provenance struct {
	FirstSeen    string   `json:"first_seen"`
	PromotedAt   string   `json:"promoted_at"`
	LastVerified string   `json:"last_verified"`
	Tier         Tier     `json:"tier"`
	SeenIn       []string `json:"seen_in"`
}

func (p Provenance) footer() string {
	return fmt.Sprintf("%s\n- first_seen: %s\n- promoted_at: %s\n- last_verified: %s\n- tier: %s\n- seen_in: %s\n%s\n",
		footerStart, p.FirstSeen, p.PromotedAt, p.LastVerified, p.Tier, strings.Join(p.SeenIn, ", "), footerEnd)
}

// readFooter returns the last footer, and its offsets. They are equal if the
// card has none.
func readFooter(src *doc.Source) (p Provenance, start, end int) {
	start = bytes.LastIndex(src.Text, []byte(footerStart))
	inside, _, closed := bytes.Cut(src.Text[max(start, 0):], []byte(footerEnd))
	if start < 0 || !closed {
		return p, 0, 0
	}
	for line := range strings.Lines(string(inside)) {
		key, value, _ := strings.Cut(strings.TrimLeft(line, "-* "), ":")
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "first_seen":
			p.FirstSeen = value
		case "promoted_at":
			p.PromotedAt = value
		case "last_verified":
			p.LastVerified = value
		case "tier":
			p.Tier = tierOf(value, "")
		case "seen_in":
			p.SeenIn = strings.Fields(strings.ReplaceAll(value, ",", " "))
		}
	}
	return p, start, start + len(inside) + len(footerEnd)
}

// WithoutFooter returns a global card's text without its provenance.
func WithoutFooter(text string) string {
	src := doc.NewSource([]byte(text))
	_, start, end := readFooter(src)
	return string(src.Text[:start]) + string(src.Text[end:])
}

// Freshness says how far a global card can be trusted at its age.
type Freshness string

// The stages of a card's life.
const (
	Fresh      Freshness = "fresh"
	Hypothesis Freshness = "hypothesis"
	Stale      Freshness = "stale"
)

// The ages, in days, at which a card passes from one stage to the next.
const (
	HypothesisDays = 90
	StaleDays      = 180
)

// Freshness goes by last_verified. A card that does not say is stale.
func (p Provenance) Freshness(now time.Time) Freshness {
	verified, err := doc.ParseDate(p.LastVerified)
	switch age := daysBetween(verified, now); {
	case err != nil || age >= StaleDays:
		return Stale
	case age >= HypothesisDays:
		return Hypothesis
	}
	return Fresh
}

func daysBetween(from, to time.Time) int { return int(to.Sub(from) / (24 * time.Hour)) }
