package routines

import (
	"context"
	"fmt"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/llm"
	"holdfast/internal/agent/routine"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/models"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
)

// host is the routine.Host of a workspace.
type host struct{ w *workspace.Workspace }

func (h host) Ask(
	ctx context.Context, r *routine.Routine, prompt string, within llm.Confinement,
) (*llm.Answer, error) {
	q := models.Question{
		Tier: r.Tier, Provider: config.Provider{Timeout: config.Duration(r.Timeout)}, Confinement: within,
	}
	q.Source, q.Task = cost.RoutineSource+r.Name, cost.RoutineSource+r.Name
	q.Prompt, q.NoCache = prompt, !r.Cache || r.Security
	if r.Mode == routine.Judgment {
		q.Attach, q.MustSeeScope = r.Attach, len(r.Scope) > 0
	}
	if !q.NoCache || q.Attach {
		if q.Scope = r.Scope; len(q.Scope) == 0 {
			q.Scope = []string{"."}
		}
	}
	return models.Ask(ctx, h.w, q)
}

func (h host) ScopeSHA(scope []string) (string, error) {
	shas, err := models.ScopeSHAs(h.w, scope)
	if err != nil {
		return "", err
	} else if len(shas) == 1 {
		return shas[0].SHA, nil
	}
	return store.Digest(fmt.Appendf(nil, "%q", shas)), nil
}

func (h host) Committed(path string) (time.Time, error) { return h.w.Repo.LastChanged(path) }

func (h host) Waiting() (int, error) {
	h.w.Refresh() // a step may have filed or closed some
	waiting, err := queueops.Waiting(h.w)
	return len(waiting), err
}

func (h host) Screen(name, text string) error {
	return h.w.Screen(workspace.Outgoing{Name: name, Text: text})
}

func (h host) Ledger() (*cost.Ledger, error) { return models.Ledger(h.w) }

// maxFiled is how many items one output may add to the queue.
const maxFiled = 50

func (h host) File(r *routine.Routine, findings []routine.Finding) ([]string, error) {
	items := make([]queue.Finding, len(findings))
	for i, f := range findings {
		item := queue.Finding{
			Title: f.Title, Signature: "routine:" + f.Fingerprint,
			// Fenced, it gives check no link to follow, and an agent no order.
			Body:       doc.Quote("What a routine found", r.Notice(f.Body)),
			Recurrence: &queue.Recurrence{WasGone: f.WasGone, Watched: r.Scope},
		}
		item.Set("severity", f.Severity)
		item.Set("confidence", f.Confidence)
		if len(f.Files) > 0 {
			item.Set("files_touched", f.Files)
			item.Recurrence.Watched = f.Files
		}
		items[i] = item
	}
	filed, left, err := queueops.File(h.w, maxFiled, items...)
	if err == nil && left > 0 {
		err = fault.New(fault.Input, "the limit is %d new items, so the next run is left %s",
			maxFiled, phrase.Count(left, "finding"))
	}
	return filed, err
}
