package queue

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/agent/risk"
	"holdfast/internal/agent/triage"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
)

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
