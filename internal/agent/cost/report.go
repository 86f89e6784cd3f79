package cost

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdfast/internal/agent/registry"
	"holdfast/internal/base/fault"
)

// Report is what was spent over some days.
type Report struct {
	// From is the first day covered, or "" for all of them.
	From    string  `json:"from"`
	Total   Line    `json:"summary"`
	Days    []Line  `json:"days"`
	Sources []Line  `json:"sources"`
	Models  []Line  `json:"models"`
	Classes []Class `json:"classes"`
	// Sessions is there only if it was asked for.
	Sessions []Session `json:"sessions,omitzero"`
	// Today starts with the daily cap.
	Today []Standing `json:"today"`
}

// Line is the calls of one day, source or model.
type Line struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// UnknownCalls have no usage or no price, and are not in CostUSD.
	UnknownCalls int `json:"unknown_calls"`
	// Usage is nil if there were calls and none reported any.
	Usage *Usage `json:"usage"`
	// CostUSD is nil if there were calls and the cost of none is known.
	CostUSD *float64 `json:"cost_usd"`
	Hits    int      `json:"hits"`
	// UnknownHits are not in SavedUSD, which is nil if all are.
	UnknownHits int      `json:"unknown_hits"`
	SavedUSD    *float64 `json:"saved_usd"`
}

// Class is the tokens of one class, over all models.
type Class struct {
	Name   string `json:"name"`
	Tokens int64  `json:"tokens"`
	// UnpricedTokens are not in CostUSD, which is nil if all are.
	UnpricedTokens int64    `json:"unpriced_tokens"`
	CostUSD        *float64 `json:"cost_usd"`
}

// Query says what a report covers.
type Query struct {
	// Days counts back from today. Zero means every day in the ledger.
	Days int
	// Source may end in "*".
	Source    string
	BySession bool
}

// Report adds up the calls that a query covers. It uses no network.
func (l *Ledger) Report(q Query) (*Report, error) {
	from := ""
	if q.Days < 0 {
		return nil, fault.New(fault.Usage, "--days is %d; give a number of days, or 0 for all", q.Days)
	} else if q.Days > 0 {
		from = dayOf(l.Now().AddDate(0, 0, 1-q.Days))
	}
	rows, err := l.rowsSince(from)
	if err != nil {
		return nil, err
	}
	wanted, prices := Cap{Source: strings.ToLower(cmp.Or(q.Source, everySource))}, NewPrices(l.Models)
	rows = slices.DeleteFunc(rows, func(r row) bool { return !wanted.names(r.Source) })
	report := addUp(rows, prices)
	if report.From = from; q.BySession {
		report.Sessions = sessionsOf(rows, prices)
	}
	report.Today, err = l.Today()
	return report, err
}

func addUp(rows []row, prices *Prices) *Report {
	report := &Report{
		Total: Line{Name: "total"}, Classes: []Class{
			{Name: "input"}, {Name: "cache_read"}, {Name: "cache_write"}, {Name: "output"},
		},
	}
	byDay, bySource, byModel := lines{}, lines{}, lines{}
	for _, r := range rows {
		usd := prices.Of(r.Uses)
		for _, line := range []*Line{&report.Total, byDay.named(dayOf(r.Time)), bySource.named(r.Source)} {
			line.add(r.Kind, Sum(r.Uses), usd)
		}
		if len(r.Uses) == 0 {
			byModel.named(r.Model).add(r.Kind, nil, nil)
		}
		for _, use := range r.Uses {
			byModel.named(use.Model).add(r.Kind, new(use.known()), prices.Of([]Use{use}))
			if r.Kind != hit {
				addClasses(report.Classes, use.known(), prices.of(use))
			}
		}
	}
	report.Total.finish()
	report.Days, report.Sources, report.Models = byDay.sorted(), bySource.sorted(), byModel.sorted()
	for i, c := range report.Classes {
		if c.Tokens == 0 && report.Total.Usage != nil {
			report.Classes[i].CostUSD = new(0.0)
		}
	}
	return report
}

func (line *Line) add(k kind, usage *Usage, usd *float64) {
	count, unknown, dollars := &line.Calls, &line.UnknownCalls, &line.CostUSD
	if k == hit {
		count, unknown, dollars = &line.Hits, &line.UnknownHits, &line.SavedUSD
	} else if usage != nil {
		line.Usage = new(usage.Plus(*cmp.Or(line.Usage, &Usage{})))
	}
	*count++
	if usd == nil {
		*unknown++
	} else {
		*dollars = plus(*dollars, *usd)
	}
}

// finish tells nothing, which costs zero, from the unknown.
func (line *Line) finish() {
	if line.Calls == 0 {
		line.Usage, line.CostUSD = &Usage{}, new(0.0)
	}
	if line.Hits == 0 {
		line.SavedUSD = new(0.0)
	}
}

func plus(sum *float64, usd float64) *float64 { return new(Round(*cmp.Or(sum, new(0.0)) + usd)) }

func addClasses(classes []Class, u Usage, price *registry.Price) {
	d := u.at(cmp.Or(price, &registry.Price{}))
	dollars := []float64{d.Input, d.CacheRead, d.CacheWrite, d.Output}
	for i, tokens := range []int64{u.Input, u.CacheRead, u.CacheWrite, u.Output} {
		classes[i].Tokens += tokens
		if price == nil {
			classes[i].UnpricedTokens += tokens
		} else if tokens > 0 {
			classes[i].CostUSD = plus(classes[i].CostUSD, dollars[i])
		}
	}
}

type lines map[string]*Line

func (ls lines) named(name string) *Line {
	if ls[name] == nil {
		ls[name] = &Line{Name: name}
	}
	return ls[name]
}

func (ls lines) sorted() []Line {
	var sorted []Line
	for _, name := range slices.Sorted(maps.Keys(ls)) {
		ls[name].finish()
		sorted = append(sorted, *ls[name])
	}
	return sorted
}
