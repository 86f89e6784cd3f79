package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Counts are of some calls.
type Counts struct {
	Calls  int `json:"calls"`
	Errors int `json:"errors"`
	// Declined are those among the errors that were stopped, and did not fail.
	Declined int `json:"declined"`
	// Repeats have the tool and the arguments of an earlier call in their transcript.
	Repeats    int `json:"repeats"`
	RateLimits int `json:"rate_limits"`
	Slow       int `json:"slow_calls"`
	// P95 is nil if no call has both of its times.
	P95 *int64 `json:"p95_ms"`

	durations []time.Duration
}

// Tool is the calls of one tool.
type Tool struct {
	Name string `json:"name"`
	Counts
}

// Signals are those of capacity.Signals that a transcript shows.
type Signals struct {
	RateLimits int `json:"provider_429s"`
	Errors     int `json:"error_streak"`
}

// ToolSummary is the calls of every tool, and the requests to the model that failed.
type ToolSummary struct {
	Files int `json:"files"`
	Counts
	ModelErrors     int `json:"model_errors"`
	ModelRateLimits int `json:"model_rate_limits"`
	SkippedLines    int `json:"skipped_lines"`
}

// ToolReport is the result of CountTools. It has none of the transcripts' text.
type ToolReport struct {
	// Tools are the most called first.
	Tools   []Tool      `json:"tools"`
	Signals Signals     `json:"signals"`
	Summary ToolSummary `json:"summary"`
}

// ToolOptions are the spans of time that CountTools goes by.
type ToolOptions struct {
	// Slow is the least that a slow call takes.
	Slow time.Duration
	// Window is how far the signals look back from the newest line. Zero is all the way.
	Window time.Duration
}

// CountTools counts the calls in some transcripts.
func CountTools(files []File, o ToolOptions) (*ToolReport, error) {
	n := &counter{ToolOptions: o, byName: map[string]*Counts{}}
	err := Each(files, n.add)
	report := &ToolReport{Signals: n.signals(), Summary: n.total}
	report.Summary.Counts = n.total.finished()
	for name, counts := range n.byName {
		report.Tools = append(report.Tools, Tool{name, counts.finished()})
	}
	slices.SortFunc(report.Tools,
		func(a, b Tool) int { return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Name, b.Name)) })
	return report, err
}

// counter adds up transcripts.
type counter struct {
	ToolOptions
	total  ToolSummary
	byName map[string]*Counts
	// latest is the time of the newest line, and limited that of each rate limit.
	latest  time.Time
	limited []time.Time
	streaks []streak
}

// streak is the errors that a transcript ends in.
type streak struct {
	length int
	at     time.Time
}

func (n *counter) add(log *Log) {
	n.total.Files++
	n.total.SkippedLines += log.Skipped
	if log.latest.After(n.latest) {
		n.latest = log.latest
	}
	n.streaks = append(n.streaks, streak{log.streak(), log.latest})
	for _, e := range log.apiErrors {
		if n.total.ModelErrors++; e.rateLimited {
			n.total.ModelRateLimits++
			n.limited = append(n.limited, e.at)
		}
	}
	made := map[bool]map[digest]bool{true: {}, false: {}} // by the agent itself, and by its subagents
	for _, c := range log.Calls {
		repeat := made[c.own][c.digest]
		if made[c.own][c.digest] = true; c.Copied {
			continue
		}
		n.byName[c.Tool] = cmp.Or(n.byName[c.Tool], &Counts{})
		n.byName[c.Tool].add(c, repeat, n.Slow)
		n.total.add(c, repeat, n.Slow)
		if c.rateLimited() {
			n.limited = append(n.limited, c.Result.At)
		}
	}
}

func (n *counter) signals() (s Signals) {
	recent := func(at time.Time) bool { return n.Window == 0 || at.IsZero() || n.latest.Sub(at) <= n.Window }
	for _, at := range n.limited {
		if recent(at) {
			s.RateLimits++
		}
	}
	for _, ending := range n.streaks {
		if recent(ending.at) {
			s.Errors = max(s.Errors, ending.length)
		}
	}
	return s
}

func (n *Counts) add(c *Call, repeat bool, slow time.Duration) {
	count := func(counter *int, when bool) {
		if when {
			*counter++
		}
	}
	n.Calls++
	count(&n.Repeats, repeat)
	if c.Result == nil {
		return
	}
	count(&n.Errors, c.Result.Failed)
	count(&n.Declined, c.Declined())
	count(&n.RateLimits, c.rateLimited())
	if took := c.Result.At.Sub(c.At); !c.At.IsZero() && took >= 0 && !c.Declined() {
		n.durations = append(n.durations, took)
		count(&n.Slow, took >= slow)
	}
}

// finished works out the 95th percentile, by nearest rank.
func (n Counts) finished() Counts {
	if len(n.durations) > 0 {
		slices.Sort(n.durations)
		n.P95 = new(n.durations[(len(n.durations)*95+99)/100-1].Milliseconds())
	}
	n.durations = nil
	return n
}

// streak counts the errors that a transcript ends in: the calls since one last
// worked, and the requests since the model last answered.
func (log *Log) streak() (n int) {
	for _, c := range log.Calls {
		if c.Failed() {
			n++
		} else if c.Result != nil && !c.Result.Failed {
			n = 0
		}
	}
	for _, e := range log.apiErrors {
		if e.line > log.lastReply {
			n++
		}
	}
	return n
}
