// Package capacity says how many workers to run. It keeps no state: the caller
// says how many are running, and how they have fared.
package capacity

import (
	"fmt"
	"slices"

	"holdfast/internal/base/config"
	"holdfast/internal/base/phrase"
)

// Action is what to do about the workers.
type Action string

// The actions.
const (
	Pause   Action = "pause_new_work"
	Reduce  Action = "reduce_concurrency"
	Steady  Action = "steady"
	Recover Action = "recover_one"
)

const (
	startWorkers  = 4
	maxWorkers    = 150
	stableWindows = 2
	keptCores     = 2
)

// What one worker needs, for each tier from the cheapest.
var (
	assumedTokens = [...]int64{8_000, 16_000, 24_000, 32_000}
	workerCores   = [...]int{1, 2, 4, 8}
)

// Resources is what the workers have to share.
type Resources struct {
	Tier config.Tier
	// Local means that the model runs on this machine's Cores. Otherwise a wave
	// has WaveTokens.
	Local      bool
	Cores      int
	WaveTokens int64
	// MedianTokens is the measured size of a call at the tier, or 0.
	MedianTokens int64
}

// Limit is a count that one constraint allows.
type Limit struct {
	Constraint string `json:"constraint"`
	Workers    int    `json:"workers"`
	Reason     string `json:"reason"`
}

// Answer is the limit that binds, and what to do about it.
type Answer struct {
	Action Action `json:"action"`
	Limit
	// Limits are all that were weighed.
	Limits []Limit `json:"limits"`
}

// Decide returns the lowest of the counts that the signals and the resources allow.
func Decide(s Signals, r Resources) *Answer {
	action, limits := s.limits()
	if s.Groups != nil {
		limits = append(limits,
			Limit{"groups", *s.Groups, "the work falls into " + phrase.Count(*s.Groups, "independent group")})
	}
	limits = append(limits, r.limit(),
		Limit{"ceiling", maxWorkers, fmt.Sprintf("no drain runs more than %d workers", maxWorkers)})
	lowest := slices.MinFunc(limits, func(a, b Limit) int { return a.Workers - b.Workers })
	a := &Answer{Action: action, Limit: lowest, Limits: limits}
	switch {
	case action == Pause || action == Reduce:
	case a.Workers < s.Current:
		a.Action = Reduce
	case a.Workers == s.Current:
		a.Action = Steady
	}
	return a
}

func (s Signals) limits() (Action, []Limit) {
	current := s.Current
	if current == 0 {
		current = startWorkers
	}
	action, limits := Reduce, []Limit(nil)
	for _, p := range s.pressures() {
		if p.pause > 0 && p.level >= p.pause {
			action, limits = Pause, append(limits, Limit{p.name, 0, p.says})
		} else if p.level >= p.reduce {
			limits = append(limits, Limit{p.name, max(current/2, 1), p.says})
		}
	}
	switch {
	case len(limits) > 0:
		return action, limits
	case s.Current == 0:
		return Steady, []Limit{{"start", current, fmt.Sprintf("a drain starts with at most %d workers", startWorkers)}}
	case s.StableWindows >= stableWindows:
		reason := fmt.Sprintf("%d stable windows earn one more worker", s.StableWindows)
		return Recover, []Limit{{"recovery", min(current, maxWorkers) + 1, reason}}
	}
	return Steady, []Limit{{"current", current, "no signal calls for a change"}}
}

// limit always allows one worker, since none would never finish.
func (r Resources) limit() Limit {
	if cores := workerCores[r.Tier.Rank()]; r.Local {
		return Limit{"cores", max((r.Cores-keptCores)/cores, 1),
			fmt.Sprintf("%s with %d kept, at %d for each %s worker", phrase.Count(r.Cores, "core"),
				keptCores, cores, r.Tier)}
	}
	tokens, source := r.MedianTokens, "measured"
	if tokens <= 0 {
		tokens, source = assumedTokens[r.Tier.Rank()], "assumed"
	}
	return Limit{"tokens", int(max(r.WaveTokens/tokens, 1)),
		fmt.Sprintf("a wave has %d tokens, at %d (%s) for each %s worker", r.WaveTokens, tokens, source, r.Tier)}
}
