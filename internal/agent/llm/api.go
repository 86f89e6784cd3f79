package llm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/registry"
	"holdfast/internal/base/auth"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/httpx"

	json "github.com/go-json-experiment/json/v1"
)

// dialect is what differs between HTTP APIs.
type dialect interface {
	about() service
	// limitField names the request's limit on output tokens.
	limitField(s Settings, official bool) string
	authorize(h http.Header, key credential)
	parse(body []byte, model string) (reply, error)
}

type service struct {
	name, base, baseVariable string
	// path follows a base URL, which may already end in "/v1".
	path string
	key  auth.Key
}

// api is a provider that is reached over HTTP.
type api struct {
	dialect
	settings Settings
	// asked is the name that the user gave, and model the id that is sent.
	asked, model, base string
}

func newAPI(s Settings, model string, d dialect) (provider, error) {
	if len(s.Command) > 0 {
		return nil, fault.New(fault.Usage, "the provider %q runs no command; give one or the other", d.about().name)
	}
	base := s.BaseURL
	if base == "" {
		var err error
		if base, err = httpx.Address(d.about().baseVariable, d.about().base); err != nil {
			return nil, err
		}
	}
	base = strings.TrimRight(strings.TrimSpace(base), "/")
	if u, err := url.Parse(base); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fault.New(fault.Config,
			"the provider's base URL is not a web address; write it like %s", d.about().base)
	}
	a := &api{dialect: d, settings: s, asked: model, model: model, base: base}
	known, _ := s.Models.Find(model)
	if known.ByAlias { // an API knows only ids
		a.model = known.ID
	}
	var err error
	a.settings.MaxTokens, err = outputLimit(s.MaxTokens, known.Model)
	return a, err
}

// outputLimit returns the tokens that an answer may take, given the user's limit or 0.
func outputLimit(set int, m registry.Model) (int, error) {
	most := cmp.Or(m.MaxOutput, math.MaxInt)
	switch {
	case set > most:
		return 0, fault.New(fault.Usage, "%s gives at most %d tokens; lower --max-tokens, or [provider] max_tokens",
			m.ID, most)
	case set > 0:
		return set, nil
	case m.Thinks:
		return min(thinkingMaxTokens, most), nil
	}
	return min(defaultMaxTokens, most), nil
}

func (*api) blind() bool { return true }

func (a *api) official() bool { return a.base == a.about().base }

// publicURL drops a password, which is no part of a key and is never printed.
func publicURL(address string) string {
	u, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil {
		return ""
	}
	u.User = nil
	return u.String()
}

func (a *api) identity() Identity {
	id := Identity{Name: a.about().name, BaseURL: publicURL(a.base)}
	id.Settings = []string{fmt.Sprintf("%s=%d", a.limitField(a.settings, a.official()), a.settings.MaxTokens)}
	if t := a.settings.Temperature; t != nil {
		id.Settings = append(id.Settings, fmt.Sprintf("temperature=%g", *t))
	}
	if a.model != a.asked {
		id.Settings = append(id.Settings, "id="+a.model)
	}
	return id
}

// estimate is the most that a call can use. No token is shorter than a byte, and
// framing covers what a server puts around a message.
func (a *api) estimate(prompt string) cost.Estimate {
	const framing = 200
	return cost.Estimate{Input: int64(len(apiText(prompt)) + framing), Output: int64(a.settings.MaxTokens)}
}

func apiText(prompt string) string {
	return strings.ToValidUTF8(string(doc.Decode([]byte(prompt))), "\uFFFD")
}

// apiRequest suits both dialects.
type apiRequest struct {
	Model               string       `json:"model"`
	Messages            []apiMessage `json:"messages"`
	MaxTokens           int          `json:"max_tokens,omitempty"`
	MaxCompletionTokens int          `json:"max_completion_tokens,omitempty"`
	Temperature         *float64     `json:"temperature,omitempty"`
}

type apiMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

const (
	maxTries = 3
	maxWait  = time.Minute
)

func (a *api) call(ctx context.Context, _, prompt string) (reply, error) {
	key, need := a.key()
	request := apiRequest{
		Model: a.model, Messages: []apiMessage{{"user", apiText(prompt)}}, Temperature: a.settings.Temperature,
	}
	if a.limitField(a.settings, a.official()) == "max_tokens" {
		request.MaxTokens = a.settings.MaxTokens
	} else {
		request.MaxCompletionTokens = a.settings.MaxTokens
	}
	body, err := json.Marshal(request)
	if err = cmp.Or(need.Err(), err); err != nil {
		return reply{unbilled: true}, err
	}
	limited, cancel := context.WithTimeout(ctx, a.settings.timeout())
	defer cancel()
	var got response
	var sent bool
	// The last reply says more than the retries' own error.
	_ = (&httpx.Client{MaxWait: maxWait, MaxTries: maxTries}).Retry(limited, func() error {
		// With no reply it is not tried again: the model may have done the work, and been paid.
		if got, sent, err = a.post(limited, key, body); err == nil && got.mayPass() {
			return httpx.Limited(a.about().name, got.RetryAfter())
		}
		return nil
	})
	switch {
	case err != nil && ctx.Err() == nil && limited.Err() != nil:
		return reply{unbilled: !sent}, timedOut(publicURL(a.base), a.settings.timeout())
	case err != nil:
		return reply{unbilled: !sent}, fault.New(fault.Network,
			"no answer from %s (%w); check the address and your connection", publicURL(a.base), err)
	}
	problem := got.problem()
	if got.Status == http.StatusOK && problem == "" {
		return a.parse(got.Body, a.model)
	}
	message := oneLine(key.Redact(cmp.Or(problem, string(got.Body), http.StatusText(got.Status))))
	return reply{unbilled: got.Status != http.StatusOK}, failed("%s answered HTTP %d: %s", publicURL(a.base),
		got.Status, message)
}

type response struct{ *httpx.Reply }

// post also says whether the request left this machine.
func (a *api) post(ctx context.Context, key credential, body []byte) (response, bool, error) {
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	address, err := url.Parse(a.base)
	if err != nil {
		return response{}, false, err
	}
	path := a.about().path
	if strings.HasSuffix(address.Path, "/v1") {
		path = strings.TrimPrefix(path, "/v1")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.JoinPath(path).String(),
		bytes.NewReader(body))
	if err != nil {
		return response{}, false, err
	}
	request.Header.Set("Content-Type", "application/json")
	a.authorize(request.Header, key)
	got, err := new(httpx.Client).Do(request)
	return response{got}, err == nil || sent.Load(), err
}

// problem returns the error in a body, which some servers send with a 200.
func (r response) problem() string {
	var body struct {
		Error json.RawMessage `json:"error"`
	}
	if json.Unmarshal(r.Body, &body) != nil || len(body.Error) == 0 || string(body.Error) == "null" {
		return ""
	}
	var detail struct{ Type, Message string }
	if json.Unmarshal(body.Error, &detail) != nil || detail.Message == "" {
		return string(body.Error)
	} else if detail.Type == "" {
		return detail.Message
	}
	return fmt.Sprintf("%s (%s)", detail.Message, detail.Type)
}

// mayPass reports whether a reply is a refusal of the passing kind.
func (r response) mayPass() bool {
	passing := r.Status == http.StatusRequestTimeout || r.Status == http.StatusConflict ||
		r.Status == http.StatusTooManyRequests || r.Status >= 500
	if bytes.Contains(r.Body, []byte("enforced_spend_limit_reached")) ||
		bytes.Contains(r.Body, []byte("insufficient_quota")) {
		passing = false
	}
	if advice, err := strconv.ParseBool(r.Header.Get("X-Should-Retry")); err == nil && r.Status != http.StatusOK {
		passing = advice
	}
	return passing
}
