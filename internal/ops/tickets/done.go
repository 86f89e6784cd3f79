package tickets

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// DoneOptions say whether to run a ticket's quality gates first, and how.
type DoneOptions struct {
	Verify bool
	// Timeout is for each command. Zero means none.
	Timeout time.Duration
	// Echo, if set, gets what the commands print.
	Echo io.Writer
}

// DoneResult is a ticket that was finished, or that failed a gate.
type DoneResult struct {
	workspace.Written
	Ticket TicketSummary `json:"ticket"`
	// Done is false when a gate failed, and then nothing was changed.
	Done     bool                 `json:"done"`
	Gates    []GateRun            `json:"gates"`
	Verified *ticket.Verification `json:"verification,omitzero"`
	// Unblocked are the tickets that can start now and could not before.
	Unblocked []TicketSummary `json:"unblocked"`
}

// GateRun is one of the commands that verify a ticket.
type GateRun struct {
	Command string `json:"command"`
	// Result is passed, failed, or skipped in a dry run and after a failure.
	Result string `json:"result"`
	// Detail says how a failed one ended.
	Detail string `json:"detail,omitzero"`
}

// Done marks a ticket done, and carries that to its manifest, the registry and its
// roadmap.
func Done(ctx context.Context, w *workspace.Workspace, name string, opts DoneOptions) (*DoneResult, error) {
	t, err := Named(w, name)
	if err != nil {
		return nil, err
	}
	result := &DoneResult{Ticket: summarizeTicket(t), Written: workspace.Written{DryRun: w.DryRun}}
	if ids := bundle.Blocking(t); len(ids) > 0 && !t.Closed {
		w.Noticef("%s is still blocked by %s", t.ID, phrase.And(ids))
	}
	if opts.Verify {
		if passed, err := verify(ctx, w, t, opts, result); !passed {
			return result, err
		}
	}
	// Builders that finish at one moment all edit the manifest.
	return result, w.InTurn(func() error { return finish(w, w.Repo.Abs(t.Path), result) })
}

func finish(w *workspace.Workspace, name string, result *DoneResult) error {
	t, err := Named(w, name)
	if err != nil {
		return err
	}
	changes, err := editAndFollow(w, Edits{t: func(e *doc.Editor) {
		if t.Status != ticket.Done {
			e.Set(ticket.Done, "status")
			e.Delete(ticket.VerifiedField) // it is from before the ticket was reopened
		}
		if result.Verified != nil {
			e.Set(result.Verified, ticket.VerifiedField)
		}
	}}, (*bundle.Bundle).LagsBehindStatus)
	if err != nil {
		return err
	}
	after, err := workspace.Preview(t.Tree(), changes...)
	if err != nil {
		return err
	}
	finished := ticket.Of(after.Record(t.Path))
	before, b := bundle.Of(t), bundle.Of(finished)
	waited, waits := before.Waits(), b.Waits()
	for _, other := range b.Tickets {
		if !other.Closed && waits[other] == nil && waited[before.Ticket(other.ID)] != nil {
			result.Unblocked = append(result.Unblocked, summarizeTicket(other))
		}
	}
	result.Ticket, result.Done = summarizeTicket(finished), true
	result.Written, err = w.Write(changes...)
	return err
}

func verify(
	ctx context.Context, w *workspace.Workspace, t *ticket.Ticket, opts DoneOptions, result *DoneResult,
) (passed bool, err error) {
	if len(t.Gates()) == 0 {
		return false, fault.New(fault.Input, "%s has no command to verify with; "+
			"add a criterion such as \"`make test` passes\" to its acceptance, or drop --verify", t.Path)
	}
	snap := t.Tree().Snap
	if snap.Head.Commit == "" {
		return false, fault.New(fault.Git,
			"there is no commit yet to record the gates at; commit first, or drop --verify")
	}
	diff, err := git.Compare(snap.Head, snap)
	if err != nil {
		return false, err
	}
	passed = true
	for _, command := range t.Gates() {
		run := GateRun{Command: command, Result: "skipped"}
		if passed && !w.DryRun {
			w.Noticef("running %s", command)
			if run.Detail, err = runGate(ctx, w, command, opts); err != nil {
				return false, err
			}
			if passed, run.Result = run.Detail == "", "passed"; !passed {
				run.Result = "failed"
			}
		}
		result.Gates = append(result.Gates, run)
	}
	if passed && !w.DryRun {
		dirty := slices.ContainsFunc(diff.Paths(), func(path string) bool { return !bundle.Of(t).Follows(t, path) })
		result.Verified = &ticket.Verification{Commit: doc.Quoted(snap.Head.Commit), Uncommitted: dirty}
	}
	return passed, nil
}

// runGate says how a command failed, or returns "" if it passed.
func runGate(ctx context.Context, w *workspace.Workspace, command string, opts DoneOptions) (string, error) {
	args, err := proc.Split(command)
	_, needsShell := errors.AsType[*proc.ShellError](err)
	if needsShell || strings.ContainsAny(command, "*?") || (err == nil && args[0] == "sh") {
		args = git.Shell(command)
	} else if err != nil {
		return "", fault.New(fault.Input, "cannot read the gate %q (%w); correct it", command, err)
	}
	ran, err := proc.Run(ctx, proc.Command{Args: args, Dir: w.Repo.Root, Timeout: opts.Timeout, Echo: opts.Echo})
	switch {
	case err != nil && fault.Of(err).Code == proc.CannotStart:
		return err.Error(), nil
	case err != nil || ran.OK():
		return "", err
	}
	return ran.Ending(), nil
}
