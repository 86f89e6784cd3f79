package llm

import (
	"context"
	"slices"
	"strings"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
)

// try is a question put to one model.
type try struct {
	*question
	key      Key
	provider provider
	tier     config.Tier
	// top means that there is no model above this one.
	top bool
}

func (t *try) booking() cost.Call {
	return cost.Call{Source: t.Source, Via: t.Via, Task: t.Task, Tier: string(t.tier), Model: t.key.Model}
}

// judge describes an answer, and says what is wrong with it.
func (t *try) judge(text string, uses []cost.Use) Attempt {
	a := Attempt{
		Key: t.key.Key, Model: t.key.Model, Tier: t.tier, Usage: cost.Sum(uses),
		Rejected: t.rejection(text), text: text,
	}
	_, a.Doubt = splitTrailers(text)
	return a
}

func (q *question) rejection(text string) string {
	if q.Check != nil {
		if err := q.Check(text); err != nil {
			return oneLine(err.Error())
		}
	}
	return ""
}

// keepsRejected holds below the top of a ladder, where a rejected answer is what
// lets the next run climb for free. At the top it would only repeat a failure.
func (q *question) keepsRejected(top bool) bool { return !top || q.KeepRejected }

// cached returns the entry that may answer a question, or nil.
func (c *Client) cached(q *question, k Key, top bool) *Entry {
	if q.NoCache || q.Refresh {
		return nil
	}
	e, err := c.Cache.Get(k.Key)
	if err != nil {
		c.warnOfCache("read the cached answer", err)
	}
	if e == nil || e.Expired(c.Now(), Lifetime(q.Policy, c.Settings.Models, k.Model)) ||
		(!q.keepsRejected(top) && q.rejection(e.Answer) != "") ||
		slices.ContainsFunc(e.Masked, func(name string) bool { return slices.Contains(c.DetectorsOff, name) }) {
		return nil
	}
	return e
}

func (c *Client) warnOfCache(doing string, err error) {
	c.cacheWarning.Do(func() { c.Noticef("warning: cannot %s (%v); going on without the cache", doing, err) })
}

func (c *Client) warnOfLedger(err error) {
	if err != nil {
		c.ledgerWarning.Do(func() {
			c.Noticef("warning: cannot write to the spend ledger (%v); this call is not in it", err)
		})
	}
}

func (c *Client) attempt(ctx context.Context, t *try) (a Attempt, err error) {
	e := c.cached(t.question, t.key, t.top)
	if e == nil && !t.NoCache && !c.DryRun {
		release, err := c.Cache.claim(ctx, t.key.Key)
		defer func() { release(a.Stored) }()
		if ctx.Err() != nil {
			return a, ctx.Err()
		} else if err != nil {
			c.warnOfCache("lock the cache", err)
		}
		e = c.cached(t.question, t.key, t.top)
	}
	if e == nil {
		return c.miss(ctx, t)
	}
	if !c.DryRun {
		c.warnOfLedger(c.Ledger.RecordHit(t.booking(), e.Uses))
	}
	a = t.judge(e.Answer, e.Uses)
	a.Cached, a.Stored, a.Author, a.CostUSD = true, true, e.Author, new(0.0)
	return a, nil
}

func (c *Client) miss(ctx context.Context, t *try) (Attempt, error) {
	prompt, err := t.outgoing()
	if err != nil {
		return Attempt{}, err
	}
	estimate, prices := t.provider.estimate(prompt), cost.NewPrices(c.Ledger.Models)
	if c.DryRun {
		return Attempt{
			Key: t.key.Key, Model: t.key.Model, Tier: t.tier, CostUSD: new(0.0),
			EstimateUSD: prices.AtMost(t.key.Model, estimate),
		}, c.Ledger.Allow(ctx, t.booking(), estimate)
	}
	r, err := c.pay(ctx, t, prompt, estimate)
	switch {
	case err != nil:
		return Attempt{}, err
	case strings.TrimSpace(r.text) == "":
		return Attempt{}, failed("%s gave an empty answer", t.key.Model)
	case len(r.text) > maxAnswerBytes:
		return Attempt{}, failed("%s gave an answer of more than %d MiB", t.key.Model, maxAnswerBytes>>20)
	}
	a := t.judge(r.text, r.uses)
	a.CostUSD = prices.Of(r.uses)
	if !t.NoCache && (a.Rejected == "" || t.keepsRejected(t.top)) {
		a.Stored = c.store(t, r)
	}
	return a, nil
}

// pay makes a call between its reservation and its settlement.
func (c *Client) pay(ctx context.Context, t *try, prompt string, estimate cost.Estimate) (reply, error) {
	reservation, err := c.Ledger.Reserve(ctx, t.booking(), estimate)
	if err != nil && (fault.Of(err).Refusal || ctx.Err() != nil) {
		return reply{}, err
	} else if err != nil && c.Ledger.Capped(t.booking()) {
		return reply{}, fault.New(fault.IO, "cannot keep to the budget without the ledger (%w); make %s writable",
			err, c.Ledger.Dir)
	}
	c.warnOfLedger(err)

	r := reply{unbilled: true}
	if err = t.provider.need().Err(); err == nil {
		r, err = t.provider.call(ctx, t.Task, prompt)
	}
	if reservation != nil && r.unbilled {
		c.warnOfLedger(reservation.Release(ctx))
	} else if reservation != nil {
		c.warnOfLedger(reservation.Settle(ctx, r.uses))
	}
	return r, err
}

func (c *Client) store(t *try, r reply) bool {
	if !t.unchanged() || !slices.Equal(t.provider.identity().Scripts, t.key.Scripts) {
		c.Noticef("warning: the scope changed while the model was working, so its answer was not cached")
		return false
	}
	e := Entry{
		Key: t.key.Key, Task: t.Task, Model: t.key.Model, Provider: t.key.Name, Scope: t.key.Scope,
		Uses: r.uses, Created: c.Now().UTC(), Author: c.Repo.Identity(), Answer: r.text,
		Committed: len(t.uncommitted) == 0, Uncommitted: t.uncommitted,
	}
	e.mask()
	err := c.Cache.Put(e)
	if err != nil {
		c.warnOfCache("store the answer", err)
	}
	return err == nil
}
