package queue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"holdfast/internal/agent/triage"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/workspace"
)

// Problem is something that was found in the middle of other work.
type Problem struct {
	Title, Note, Severity string
	// Files is what a fix would edit, as on the command line.
	Files []string
	// Check is the command that would prove a fix. It is never run here.
	Check string
	// Ticket, or else what Actor has claimed, gives the boundaries of the work in hand.
	// It defaults to HOLDFAST_TICKET.
	Ticket, Actor, Remote string
	// The rest is what only the finder can tell.
	Production, Irreversible, UserImpact, OffGoal bool
}

// Triaged is a problem's route.
type Triaged struct {
	Route triage.Route `json:"route"`
	// Path is its item, or "" for the route execute. Nothing is Changed if it had one already.
	Path    string          `json:"path"`
	Reasons []triage.Ground `json:"reasons"`
	workspace.Written
}

// Triage routes a problem, and files it unless its finder may fix it at once.
func Triage(ctx context.Context, w *workspace.Workspace, p Problem) (*Triaged, error) {
	p.Title, p.Check, p.Severity = phrase.OneLine(p.Title), strings.TrimSpace(p.Check), record.StatusWord(p.Severity)
	if p.Title == "" {
		return nil, fault.New(fault.Usage, "the title is empty; say in a few words what you found")
	} else if err := queue.CheckSeverity(p.Severity); err != nil {
		return nil, err
	}
	p.Ticket = strings.TrimSpace(cmp.Or(p.Ticket, os.Getenv("HOLDFAST_TICKET")))
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	files, grounds := place(w, t, p.Files)
	if len(files)+len(grounds) == 0 {
		return nil, workspace.Required("files", "", "name what a fix would edit")
	}
	bounds, err := boundsOf(ctx, w, t, p, files)
	if err != nil {
		return nil, err
	}
	result := &Triaged{Written: workspace.Written{DryRun: w.DryRun}}
	result.Route, result.Reasons = triage.Decide(slices.Concat(p.asserted(), grounds, hazards(t, files), bounds))
	if result.Route == triage.Execute {
		return result, nil
	}
	finding := p.finding(result, files)
	if result.Changed, _, err = File(w, 1, finding); err != nil {
		return nil, err
	}
	if result.Path = strings.Join(result.Changed, ""); result.Path == "" {
		if t, err = w.Tree(); err == nil {
			result.Path = latestBySignature(t)[finding.Signature].Path
		}
	}
	return result, err
}

func (p Problem) asserted() (grounds []triage.Ground) {
	for _, claim := range []struct {
		made          bool
		code, message string
	}{
		{p.Production, triage.Production, "it affects production"},
		{p.Irreversible, triage.Irreversible, "it cannot be undone"},
		{p.UserImpact, triage.UserImpact, "it has a major impact on users"},
		{p.OffGoal, triage.OffGoal, "it does not serve the goal"},
		{p.Check == "", triage.NoCheck, "no command was given that would prove a fix"},
	} {
		if claim.made {
			grounds = append(grounds, triage.Ground{Code: claim.code, Message: claim.message, Asserted: true})
		}
	}
	return grounds
}

func (p Problem) finding(routed *Triaged, files []string) queue.Finding {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", routed.Route, strings.ToLower(p.Title), files))
	f := queue.Finding{
		Title: p.Title, Signature: fmt.Sprintf("triage:%.12x", sum), Recurrence: &queue.Recurrence{WasGone: true},
		Body: triage.Body(routed.Route, routed.Reasons, strings.TrimSpace(p.Note), p.Check),
	}
	if f.Set("severity", p.Severity); routed.Route == triage.Decision {
		f.Set("bucket", "decision")
	}
	if len(files) > 0 {
		f.Set("files_touched", files)
	}
	return f
}
