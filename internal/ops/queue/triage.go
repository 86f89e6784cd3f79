package queue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"holdfast/internal/agent/risk"
	"holdfast/internal/agent/triage"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/tickets"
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

func ground(code, format string, args ...any) triage.Ground {
	return triage.Ground{Code: code, Message: fmt.Sprintf(format, args...)}
}

// place divides paths into those of this repository, as it spells them, and grounds for the rest.
func place(w *workspace.Workspace, t *record.Tree, args []string) (files []string, outside []triage.Ground) {
	for _, arg := range pathset.Split(strings.Join(args, ",")) {
		p, err := w.RepoPath(store.RealPath(w.Abs(strings.ReplaceAll(arg, `\`, "/"))))
		if err != nil || strings.HasPrefix(arg, "~") || strings.Contains(arg, "://") || inSubmodule(t, p) ||
			pathset.Under(p, ".git") {
			outside = append(outside, ground(triage.Outside, "%s is outside the repository's own files", arg))
		} else {
			p, _ = t.Resolve(p)
			files = append(files, p)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), outside
}

func inSubmodule(t *record.Tree, p string) bool {
	for ; p != "."; p = path.Dir(p) {
		if e, _ := t.Snap.Entry(p); e.Mode == git.Submodule {
			return true
		}
	}
	return false
}

// covered returns the files under a folder or a glob, or else the path itself.
func covered(t *record.Tree, pattern string) []string {
	if files := t.Snap.Matching(pattern); len(files) > 0 {
		return files
	}
	return []string{pattern}
}

// hazards gives at most one ground of each sort for each path.
func hazards(t *record.Tree, files []string) (grounds []triage.Ground) {
	policy := risk.NewPolicy(t)
	for _, pattern := range files {
		for _, file := range covered(t, pattern) {
			if reasons := policy.OfPath(file); len(reasons) > 0 && reasons[0].Area == "protected" {
				grounds = append(grounds, ground(triage.Protected, "%s", reasons[0].Message))
				break
			}
		}
		if _, tracked := t.Snap.Entry(pattern); !tracked && t.Ignored(pattern) {
			grounds = append(grounds,
				ground(triage.Ignored, "git ignores %s, so could not undo a change to it", pattern))
		}
	}
	return grounds
}

// boundsOf holds files to the ticket as it is committed, and to the claims.
func boundsOf(
	ctx context.Context, w *workspace.Workspace, t *record.Tree, p Problem, files []string,
) (grounds []triage.Ground, _ error) {
	var own pathset.Set
	if actor := strings.TrimSpace(p.Actor); actor != "" {
		claims, err := claimsSeenBy(ctx, w, p.Remote)
		if err != nil {
			return nil, err
		}
		for _, l := range claims {
			if strings.EqualFold(l.Actor, actor) {
				own = append(own, l.Files...)
			} else if len(files) > 0 && len(l.Files) > 0 && pathset.Overlap(files, l.Files) {
				grounds = append(grounds,
					ground(triage.Claimed, "it shares a file with %s, which %s holds", l.Key, l.Actor))
			}
		}
	}
	breach := func(file string) string {
		if len(own) > 0 && !own.Match(file) {
			return "is outside the files of what " + p.Actor + " has claimed"
		}
		return ""
	}
	if p.Ticket != "" {
		committed, err := tickets.CommittedTicket(w, t.At(t.Snap.Head), p.Ticket)
		if err != nil {
			return nil, err
		}
		breach = func(file string) string {
			if why := committed.Boundaries.Breach(file); why != "" {
				return why + " of " + committed.ID
			}
			return ""
		}
	}
	for _, pattern := range files {
		for _, file := range covered(t, pattern) {
			if why := breach(file); why != "" {
				grounds = append(grounds, ground(triage.OutOfBounds, "%s %s", file, why))
				break
			}
		}
	}
	return grounds, nil
}
