package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/config"
)

// DriftSource is the source of drift --judge, which alone has a cap by default.
const DriftSource = "drift"

const (
	defaultDriftUSD = 1
	everySource     = "*"
)

// Cap limits what a source, or with a final "*" a group of them, spends in a day.
type Cap struct {
	Source string
	USD    float64
	// Own marks one of the user's caps, which no repository's price counts for.
	Own bool
	// Shared marks one that other machines' calls count against too.
	Shared bool
}

// Caps lists the caps of both budgets, by source and then lowest first. All of
// them hold, so a repository can tighten the user's but never loosen them.
func Caps(user, repo config.Budget) []Cap {
	caps := slices.Concat(capsOf(user, true), capsOf(repo, false))
	if !slices.ContainsFunc(caps, func(c Cap) bool { return c.Source == DriftSource }) {
		caps = append(caps, Cap{Source: DriftSource, USD: defaultDriftUSD})
	}
	for i, c := range caps {
		// Where the remote is the team's, the user's caps stay on their own spending.
		caps[i].Shared = (repo.Remote != "" && !c.Own) || (repo.Remote == "" && user.Remote != "")
	}
	slices.SortStableFunc(caps, func(a, b Cap) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), cmp.Compare(a.USD, b.USD))
	})
	return caps
}

func capsOf(b config.Budget, own bool) []Cap {
	var caps []Cap
	if b.DailyUSD != nil {
		caps = append(caps, Cap{Source: everySource, USD: *b.DailyUSD, Own: own})
	}
	for source, usd := range b.Sources {
		caps = append(caps, Cap{Source: strings.ToLower(source), USD: usd, Own: own})
	}
	return caps
}

func (c Cap) covers(call Call) bool {
	return c.names(call.Source) || (call.Via != "" && c.names(call.Via))
}

func (c Cap) names(source string) bool {
	if prefix, ok := strings.CutSuffix(c.Source, "*"); ok {
		return strings.HasPrefix(strings.ToLower(source), prefix)
	}
	return c.Source == strings.ToLower(source)
}

func (c Cap) setting() string {
	if c.Source == everySource {
		return "[budget] daily_usd"
	}
	return fmt.Sprintf("[budget.sources] %q", c.Source)
}

func (l *Ledger) pricesFor(c Cap) *Prices {
	if c.Own {
		return NewPrices(l.Models.Own())
	}
	return NewPrices(l.Models)
}

// held is what standing rows count against a cap. They are priced afresh, since
// each may have been booked under another repository's prices.
func (l *Ledger) held(c Cap, rows []row) float64 {
	total, prices := 0.0, l.pricesFor(c)
	for _, r := range rows {
		if c.covers(r.Call) && (r.Kind == reserved || r.Kind == settled) {
			total += *cmp.Or(r.price(prices), &r.HeldUSD)
		}
	}
	return Round(total)
}

// price is the true cost of a call or, while that is unknown, its estimate.
func (r row) price(prices *Prices) *float64 {
	if usd := prices.Of(r.Uses); usd != nil || r.Estimate == (Estimate{}) {
		return usd
	}
	return prices.AtMost(r.Model, r.Estimate)
}

// Capped reports whether any cap, or the brake, applies to a call.
func (l *Ledger) Capped(call Call) bool {
	return slices.ContainsFunc(l.Caps, func(c Cap) bool { return c.covers(call) }) ||
		(l.Brake != nil && l.Brake.covers(call))
}
