package cost

import (
	"cmp"
	"context"

	"holdfast/internal/base/fault"
)

// The codes of a call that was refused before anything was sent.
const (
	OverBudget fault.Code = "budget"
	NoPrice    fault.Code = "no_price"
)

// Allow returns the refusal that Reserve would give now, and writes nothing.
func (l *Ledger) Allow(ctx context.Context, call Call, estimate Estimate) error {
	day := dayOf(l.Now())
	rows, err := l.file(day).Rows()
	if err != nil {
		return err
	}
	var theirs []row
	if l.shares(call) {
		if theirs, err = l.Team.rows(ctx, day); err != nil {
			return l.Team.refusal(ctx, err)
		}
	}
	return l.allow(spentIn(rows, theirs), call, estimate)
}

func (l *Ledger) allow(today spent, call Call, estimate Estimate) error {
	for _, c := range l.Caps {
		if !c.covers(call) {
			continue
		}
		usd := l.pricesFor(c).AtMost(call.Model, estimate)
		if usd == nil {
			return noPrice(call.Model, c)
		}
		if held := l.held(c, today.against(c)); Round(held+*usd) > c.USD {
			where := ""
			if c.Shared {
				where = " by the machines that share " + l.Team.Remote
			}
			return fault.Refuse(OverBudget, "this call could cost %s, and %s of today's cap of %s is spent or "+
				"reserved%s; raise %s, or wait for midnight UTC", Format(*usd), Format(held), Format(c.USD), where,
				c.setting())
		}
	}
	if l.Brake == nil || !l.Brake.covers(call) {
		return nil
	}
	month, err := l.thisMonth()
	if held := l.held(*l.Brake, month); err == nil && held >= l.Brake.USD {
		return fault.Refuse(OverBudget, "routines have spent %s this month, which reaches the brake of %s; "+
			"raise [autonomy] monthly_usd, or wait for next month", Format(held), Format(l.Brake.USD))
	}
	return err
}

func noPrice(model string, c Cap) error {
	where := ""
	if c.Own {
		where = " in your own config.toml, since a repository's prices do not count for your caps"
	}
	return fault.Refuse(NoPrice, "%s has no price, so it cannot be held to the cap of %s a day (%s); "+
		"give it input and output under [prices.%q]%s", model, Format(c.USD), c.setting(), model, where)
}

// Reservation is money set aside for one call. If it is never settled or
// released, it counts until its day ends.
type Reservation struct {
	ledger *Ledger
	row    row
}

// Reserve sets an estimate aside, or refuses the call if that would pass a cap.
func (l *Ledger) Reserve(ctx context.Context, call Call, estimate Estimate) (*Reservation, error) {
	r := l.newRow(reserved, call)
	r.Estimate = estimate
	r.HeldUSD = l.lastResort(r)
	file := l.file(dayOf(r.Time))
	if l.shares(call) {
		if err := l.reserveForTeam(ctx, r); err != nil {
			return nil, err
		}
	}
	var err error
	if l.Capped(call) {
		err = file.Update(func(rows []row) ([]row, error) {
			return []row{r}, l.allow(spentIn(rows, nil), call, estimate)
		})
	} else {
		err = file.Append(r)
	}
	if err != nil {
		r.Kind, r.HeldUSD = released, 0
		l.tellTeam(ctx, r)
		return nil, err
	}
	return &Reservation{l, r}, nil
}

// lastResort is what a row will count where its model has no price.
func (l *Ledger) lastResort(r row) float64 {
	return *cmp.Or(r.price(NewPrices(l.Models.Own())), r.price(NewPrices(l.Models)), new(0.0))
}

// Settle replaces the estimate with the true cost. If that is unknown, the
// estimate goes on counting against the caps.
func (r *Reservation) Settle(ctx context.Context, uses []Use) error {
	r.row.Kind, r.row.Uses = settled, uses
	r.row.HeldUSD = r.ledger.lastResort(r.row)
	return r.append(ctx)
}

// Release cancels the reservation of a call that cannot have been billed.
func (r *Reservation) Release(ctx context.Context) error {
	r.row.Kind, r.row.HeldUSD = released, 0
	return r.append(ctx)
}

// append writes to the day of the reservation, even after midnight.
func (r *Reservation) append(ctx context.Context) error {
	err := r.ledger.file(dayOf(r.row.Time)).Append(r.row)
	r.ledger.tellTeam(ctx, r.row)
	return err
}
