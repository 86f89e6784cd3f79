package lsp

import (
	"context"
	"fmt"

	"github.com/creachadair/jrpc2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Assign is called for each message in the order that they came, so a request is pending
// before its cancellation is heard.
func (s *server) Assign(ctx context.Context, method string) jrpc2.Handler {
	handle, request := s.methods[method], jrpc2.InboundRequest(ctx)
	if handle == nil {
		return nil
	}
	cancel := context.CancelFunc(func() {})
	if !request.IsNotification() {
		ctx, cancel = context.WithCancel(ctx)
		s.pending.Store(request.ID(), cancel)
	}
	return func(context.Context, *jrpc2.Request) (any, error) {
		defer cancel()
		defer s.pending.Delete(request.ID())
		switch {
		case method == "exit":
		case s.shutDown.Load():
			return nil, jrpc2.Errorf(jrpc2.InvalidRequest, "the server has shut down")
		case method != "initialize" && !s.started.Load():
			return nil, jrpc2.Errorf(codeNotInitialized, "send initialize first")
		}
		return handle(ctx, request)
	}
}

type cancelParams struct {
	ID jsontext.Value `json:"id"`
}

func (s *server) cancel(p cancelParams) {
	if cancel, ok := s.pending.Load(string(p.ID)); ok {
		cancel.(context.CancelFunc)()
	}
}

// call makes the handler of a request.
func call[Params, Result any](answer func(context.Context, Params) (Result, error)) jrpc2.Handler {
	return func(ctx context.Context, request *jrpc2.Request) (any, error) {
		var params Params
		if request.HasParams() {
			// An editor's text may hold half of a surrogate pair.
			err := json.Unmarshal([]byte(request.ParamString()), &params, jsontext.AllowInvalidUTF8(true))
			if err != nil {
				return nil, jrpc2.Errorf(jrpc2.InvalidParams, "%s has wrong parameters", request.Method())
			}
		}
		return answer(ctx, params)
	}
}

// hear makes the handler of a notification, which has no reply to carry an error.
func hear[Params any](s *server, note func(Params)) jrpc2.Handler {
	handle := call(func(_ context.Context, p Params) (*struct{}, error) {
		note(p)
		return nil, nil
	})
	return func(ctx context.Context, request *jrpc2.Request) (any, error) {
		_, err := handle(ctx, request)
		if err != nil {
			s.warn(request.Method() + " has wrong parameters, and was passed over")
		}
		return nil, err
	}
}

// inTurn runs some work when no other does. If it is cancelled meanwhile, it returns at once.
func inTurn[Result any](ctx context.Context, s *server, work func(desk) (Result, error)) (Result, error) {
	var none Result
	cancelled := jrpc2.Errorf(codeCancelled, "cancelled")
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return none, cancelled
	}
	var result Result
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				s.closeAll()
				done <- fmt.Errorf("a fault in holdfast: %v", cause)
			}
			<-s.turn
		}()
		var err error
		if ctx.Err() == nil {
			result, err = work(s.arrange(s.take()))
		}
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() != nil {
			return none, cancelled
		} else if err != nil {
			return none, jrpc2.Errorf(codeFailed, "%s", s.env.Mask.Text(err.Error()))
		}
		return result, nil
	case <-ctx.Done():
		return none, cancelled
	}
}
