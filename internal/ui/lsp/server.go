// Package lsp serves holdfast's operations to editors, over the Language Server Protocol.
//
// A notification only records what the editor has. All that reads a repository is done in
// turns, one at a time, on the latest of that. So typing never queues up work.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/creachadair/jrpc2"
	"github.com/creachadair/jrpc2/channel"
	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/base/fault"
	"holdfast/internal/ops/workflow"
	"holdfast/internal/ops/workspace"
)

type server struct {
	rpc     *jrpc2.Server
	methods map[string]jrpc2.Handler
	// pending maps the id of each unanswered request to what cancels it.
	pending sync.Map
	manual  func() string

	// client and units are set by initialize, before started is.
	client                    clientCapabilities
	units                     encoding
	started, shutDown, exited atomic.Bool
	exit                      context.CancelFunc

	documents
	// turn is held while repositories is used.
	turn chan struct{}
	repositories
}

// maxHandlers is so many that a cancellation never waits for the request that it is for.
const maxHandlers = 1 << 16

// Serve answers one editor until it exits or hangs up. An exit with no shutdown before
// it is not orderly, and the protocol wants the status 1 for it.
func Serve(ctx context.Context, env *workspace.Env, in io.Reader, out io.Writer) (orderly bool, err error) {
	s := &server{turn: make(chan struct{}, 1), manual: sync.OnceValue(workflow.Manual)}
	s.documents.init()
	s.repositories.init(*env, s.warn)
	ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	s.route(ctx)
	s.rpc = jrpc2.NewServer(s, &jrpc2.ServerOptions{AllowPush: true, DisableBuiltin: true, Concurrency: maxHandlers})
	s.rpc.Start(framing{channel.Header("")(in, keptOpen{out})})
	hungUp := make(chan error, 1)
	go func() {
		hungUp <- s.rpc.Wait()
		s.exit()
	}()
	s.publishUntil(ctx)
	s.turn <- struct{}{}
	s.closeAll()
	select {
	case err = <-hungUp:
	default:
	}
	if err != nil {
		return false, fault.New(fault.Input, "standard input is not the Language Server Protocol (%w); "+
			"have an editor start this command", err)
	}
	return s.shutDown.Load() || !s.exited.Load(), nil
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// framing takes a message of any content type.
type framing struct{ channel.Channel }

func (f framing) Recv() (message []byte, err error) {
	defer func() {
		if recover() != nil { // the library makes room for any length
			err = errors.New("impossible content-length")
		}
	}()
	message, err = f.Channel.Recv()
	if _, other := errors.AsType[*channel.ContentTypeMismatchError](err); other {
		err = nil
	}
	return message, err
}

func (s *server) route(ctx context.Context) {
	s.methods = map[string]jrpc2.Handler{
		"initialize": call(s.initialize),
		"initialized": hear(s, func(struct{}) {
			if s.client.Workspace.WatchedFiles.DynamicRegistration {
				s.ask(ctx, "client/registerCapability", jsontext.Value(watchEverything))
			}
		}),
		"shutdown": call(func(context.Context, struct{}) (*struct{}, error) {
			s.shutDown.Store(true)
			return nil, nil
		}),
		"exit": hear(s, func(struct{}) {
			s.exited.Store(true)
			s.exit()
		}),
		"$/cancelRequest": hear(s, s.cancel),

		"textDocument/didOpen":                hear(s, s.didOpen),
		"textDocument/didChange":              hear(s, func(p documentParams) { s.didChange(p, s.units) }),
		"textDocument/didSave":                hear(s, s.didSave),
		"textDocument/didClose":               hear(s, s.didClose),
		"workspace/didChangeWatchedFiles":     hear(s, s.didChangeFiles),
		"workspace/didRenameFiles":            hear(s, s.didRename),
		"workspace/didChangeWorkspaceFolders": hear(s, s.didChangeFolders),

		"textDocument/codeAction":   inDocument(s, codeActions),
		"textDocument/definition":   inDocument(s, definitions),
		"textDocument/hover":        inDocument(s, hoverAt),
		"textDocument/completion":   inDocument(s, completions),
		"textDocument/codeLens":     inDocument(s, codeLenses),
		"workspace/willRenameFiles": call(s.willRename),
		"workspace/executeCommand":  call(s.openChoice),
	}
}

func (s *server) initialize(_ context.Context, p initializeParams) (jsontext.Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.started.Load() {
		return nil, jrpc2.Errorf(jrpc2.InvalidRequest, "initialize was sent twice")
	}
	s.client, s.units = p.Capabilities, agree(p.Capabilities.General.PositionEncodings)
	if len(p.Folders) == 0 {
		p.Folders = []uriHolder{{p.RootURI}}
	}
	s.addFolders(p.Folders)
	s.started.Store(true)
	return fmt.Appendf(nil, initializeResult, s.units, workspace.Version()), nil
}

// tell sends a notification. A failure means that the editor has gone, which Serve will see.
func (s *server) tell(method string, params any) {
	_ = s.rpc.Notify(context.Background(), method, params)
}

// ask sends a request whose answer does not matter.
func (s *server) ask(ctx context.Context, method string, params any) {
	go func() { _, _ = s.rpc.Callback(ctx, method, params) }()
}

func (s *server) warn(message string) {
	s.tell("window/showMessage", messageParams{Type: messageWarning, Message: "holdfast: " + s.env.Mask.Text(message)})
}
