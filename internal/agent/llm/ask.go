package llm

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/secret"
	"holdfast/internal/base/store"
)

// Client asks models about one repository.
type Client struct {
	Repo     *git.Repo
	Cache    Cache
	Ledger   *cost.Ledger
	Settings Settings
	Now      func() time.Time
	Noticef  func(format string, args ...any)
	// DryRun looks in the cache, but calls and writes nothing.
	DryRun bool
	// DetectorsOff names the secrets that the repository allows.
	DetectorsOff []string

	cacheWarning, ledgerWarning sync.Once
}

// Request is one question.
type Request struct {
	// Source is who pays, such as "cron:NAME", and Via is as in cost.Call.
	Source, Via string
	// Task is part of the key.
	Task, Prompt string
	// Name is what a refusal calls the prompt.
	Name string
	// Scope is files, folders and globs relative to the root.
	Scope  []string
	Attach bool
	// MustSeeScope refuses a model that has no way to read the scope.
	MustSeeScope bool
	// Sources are the files that the prompt was made from. They are no part of the
	// key, but the answer is not shared until they are committed.
	Sources []string
	Policy  config.Task
	// Hint, if set, gives text that follows the prompt on a miss and is no part
	// of the key. Check must catch an answer that a changed hint would spoil.
	Hint func() string
	// Ladder is the model to ask, and those to climb to on a signal.
	Ladder []Choice
	// NoCache neither reads nor writes the cache; Refresh only writes.
	NoCache, Refresh bool
	// Check, if set, rejects an answer by saying what is wrong with it.
	Check func(answer string) error
	// KeepRejected caches a rejected answer even at the top of the ladder.
	KeepRejected bool
}

// Attempt is one model's part in an answer.
type Attempt struct {
	Key    string      `json:"key"`
	Model  string      `json:"model"`
	Tier   config.Tier `json:"tier"`
	Cached bool        `json:"cached"`
	// Stored means that the answer is in the cache now.
	Stored bool `json:"stored"`
	// Usage is that of the original call, also on a hit. Nil is unknown.
	Usage *cost.Usage `json:"usage"`
	// CostUSD is zero on a hit, and nil if the usage or the price is unknown.
	CostUSD *float64 `json:"cost_usd"`
	// Rejected is what the request's Check found wrong.
	Rejected string `json:"rejected,omitzero"`
	// Doubt is the trailer by which the model asked for a better one.
	Doubt string `json:"doubt,omitzero"`
	// Author made the cached answer.
	Author string `json:"author,omitzero"`
	// EstimateUSD is what a dry run would have reserved.
	EstimateUSD *float64 `json:"estimate_usd,omitzero"`

	text string
}

// Signal is the attempt's reason to climb, or "".
func (a Attempt) Signal() string { return cmp.Or(a.Rejected, a.Doubt) }

// Answer is the last attempt, except that Cached and CostUSD cover them all.
type Answer struct {
	Text string `json:"answer"`
	Attempt
	Attempts []Attempt `json:"attempts"`
	// Changed names the parts of the key that differ from the task's last run.
	Changed []string `json:"changed_parts"`
	// DryRun means that, unless Cached, there is no text.
	DryRun bool `json:"dry_run"`
}

// question is a request made ready for any model.
type question struct {
	Request
	scopes *Scopes
	// base is the key, without the model and the provider.
	base Key
	// outgoing builds the whole prompt, screens it, and starts to watch the scope.
	// It is the only way for text to reach a provider, and a hit needs none of it.
	outgoing  func() (string, error)
	unchanged func() bool
	// uncommitted is known once outgoing has run.
	uncommitted []Scope
}

func (c *Client) prepare(r Request) (*question, error) {
	normal, err := normalize(r.Prompt, r.Policy.Volatile)
	switch {
	case err != nil:
		return nil, err
	case len(r.Prompt) > MaxPromptBytes:
		return nil, fault.New(fault.Input, "the prompt is longer than %d MiB; shorten it", MaxPromptBytes>>20)
	case normal == "" && strings.TrimSpace(r.Prompt) != "":
		return nil, fault.New(fault.Config, "every line of the prompt matches [tasks.%s] volatile, "+
			"so its key would say nothing; narrow the patterns", r.Task)
	case normal == "":
		return nil, fault.New(fault.Input,
			"the prompt is empty; pipe it to standard input, or name it with --prompt-file")
	}
	q := &question{Request: r}
	if q.scopes, err = ReadScopes(c.Repo, r.Scope); err != nil {
		return nil, err
	}
	q.base = Key{
		Task: r.Task, Prompt: store.Digest([]byte(normal)), Attach: r.Attach,
		Volatile: r.Policy.Volatile, Scope: q.scopes.Named, Linked: q.scopes.Linked,
		Unversioned: q.scopes.Unversioned,
	}
	q.outgoing = sync.OnceValues(q.wholePrompt)
	return q, nil
}

func (q *question) wholePrompt() (string, error) {
	prompt := q.Prompt
	if q.Hint != nil {
		prompt += q.Hint()
	}
	err := secret.Screen(secret.Outgoing{Name: cmp.Or(q.Name, "the prompt"), Text: doc.Decode([]byte(prompt))})
	if err != nil {
		return "", err
	}
	sources, err := uncommittedSources(q.scopes.repo, q.Sources)
	if err != nil {
		return "", err
	}
	q.uncommitted = append(q.scopes.uncommitted(), sources...)
	if q.unchanged = q.scopes.watch(); !q.Attach {
		return prompt, nil
	}
	files, err := q.scopes.attachment()
	return strings.TrimSpace(apiText(prompt)) + files, err
}

func (c *Client) keyFor(q *question, model string) (Key, provider, error) {
	p, err := c.Settings.open(model)
	if err != nil {
		return Key{}, nil, err
	}
	k := q.base
	k.Model, k.Identity = model, p.identity()
	k.Key = k.hash()
	return k, p, nil
}

func cannotSee(provider string) error {
	tools := ""
	if provider == "claude" || provider == "codex" {
		tools = " --tools to let it read them,"
	}
	return fault.New(fault.Usage, "through %s the model has no tools, so it would answer without seeing the scope; "+
		"pass --attach to send the files (in a routine, attach: true),%s or --no-attach if the prompt holds all "+
		"that it needs", provider, tools)
}

// Lookup is a request's key, and what the cache knows of it.
type Lookup struct {
	Key
	Cached  bool     `json:"cached"`
	Changed []string `json:"changed_parts"`
}

// Lookup works out the key of a request's first attempt. It writes nothing.
func (c *Client) Lookup(r Request) (*Lookup, error) {
	q, err := c.prepare(r)
	if err != nil {
		return nil, err
	}
	k, _, err := c.keyFor(q, r.Ladder[0].Model)
	if err != nil {
		return nil, err
	}
	return &Lookup{k, c.cached(q, k, len(r.Ladder) == 1) != nil, c.Cache.compareWithLast(k, false)}, nil
}

// Ask answers a request from the cache or a model, climbing the ladder while
// there is a signal to. The top's answer is returned even if it was rejected.
func (c *Client) Ask(ctx context.Context, r Request) (*Answer, error) {
	q, err := c.prepare(r)
	if err != nil {
		return nil, err
	}
	answer := &Answer{DryRun: c.DryRun}
	total, allCached := new(0.0), true
	for i, choice := range r.Ladder {
		k, p, err := c.keyFor(q, choice.Model)
		if err != nil {
			return nil, err
		}
		if r.MustSeeScope && !r.Attach && p.blind() {
			return nil, cannotSee(k.Name)
		}
		if i == 0 && !r.NoCache {
			answer.Changed = c.Cache.compareWithLast(k, !c.DryRun)
		}
		top := i == len(r.Ladder)-1
		a, err := c.attempt(ctx, &try{question: q, key: k, provider: p, tier: choice.Tier, top: top})
		if err != nil {
			return nil, err
		}
		total, allCached = cost.Add(total, a.CostUSD), allCached && a.Cached
		answer.Text, answer.Attempt, answer.Attempts = a.text, a, append(answer.Attempts, a)
		if a.Signal() == "" || top {
			break
		} else if !a.Cached {
			c.Noticef("%s: %s; asking %s", a.Model, a.Signal(), r.Ladder[i+1].Model)
		}
	}
	answer.Cached, answer.CostUSD = allCached, total
	return answer, nil
}
