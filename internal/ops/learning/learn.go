// Package learning has the operations that file what keeps going wrong, and follow its answers.
package learning

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/agent/learn"
	"holdfast/internal/agent/routine"
	"holdfast/internal/agent/transcript"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/queue"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/routines"
	"holdfast/internal/ops/workspace"
)

// Learned is the result of Learn.
type Learned struct {
	// Outcome is too_few_runs, nothing_recurs, already_filed or filed.
	Outcome string `json:"outcome"`
	Message string `json:"message"`
	Summary `json:"summary"`
	Filed   []WorkOrder `json:"work_orders"`
	DryRun  bool        `json:"dry_run"`
}

// Summary counts what Learn looked at.
type Summary struct {
	// Runs counts routines' runs, and the verdicts on queue items.
	Runs        int `json:"runs"`
	Transcripts int `json:"transcripts"`
	// Recurring counts every pattern, filed now or not.
	Recurring int `json:"recurring"`
}

// WorkOrder is a pattern, and the queue item that asks for an answer to it.
type WorkOrder struct {
	Path string `json:"path"`
	learn.Pattern
}

// Options say where the history is.
type Options struct {
	// Remote, if set, keeps the routines' history.
	Remote string
	// Transcripts, if set, is a folder of an agent's transcripts, or one of them.
	Transcripts string
}

// Learn files work orders for what keeps going wrong. It calls no model.
func Learn(ctx context.Context, w *workspace.Workspace, o Options) (*Learned, error) {
	history, err := setbacks(ctx, w, o)
	if err != nil {
		return nil, err
	}
	runs := len(slices.DeleteFunc(history.Runs, func(r learn.Run) bool { return r.Tool != "" }))
	result := &Learned{Summary: Summary{Runs: runs, Transcripts: history.Transcripts}, DryRun: w.DryRun}
	if runs < learn.MinRuns && history.Transcripts > 0 { // a tool's errors have a threshold of their own
		history.Receipts = slices.DeleteFunc(history.Receipts,
			func(r learn.Receipt) bool { return r.Kind != learn.ToolError })
	} else if runs < learn.MinRuns {
		result.Outcome, result.Message = "too_few_runs", fmt.Sprintf(
			"nothing filed: the history has %s, and learning needs %d", phrase.Count(runs, "run"), learn.MinRuns)
		return result, nil
	}
	patterns := learn.Recurring(history.Receipts)
	var paths []string
	for _, p := range patterns {
		if len(paths) == learn.MaxOrders {
			break
		}
		filed, _, err := queueops.File(w, 1, workOrder(p))
		if err != nil {
			return nil, err
		} else if len(filed) > 0 {
			paths, result.Filed = append(paths, filed[0]), append(result.Filed, WorkOrder{filed[0], p})
		}
	}
	found := fmt.Sprintf("%s in %s", phrase.Count(len(patterns), "recurring problem"), phrase.Count(runs, "run"))
	if history.Transcripts > 0 {
		found += " and " + phrase.Count(history.Transcripts, "transcript")
	}
	switch result.Recurring = len(patterns); {
	case len(patterns) == 0:
		result.Outcome, result.Message = "nothing_recurs", "nothing filed: "+found
	case len(paths) == 0:
		result.Outcome, result.Message = "already_filed", "nothing filed: "+found+", each filed before"
	case w.DryRun:
		result.Outcome, result.Message = "filed", fmt.Sprintf("dry run: would file %s (%s)", phrase.And(paths), found)
	default:
		result.Outcome, result.Message = "filed", fmt.Sprintf("filed %s (%s)", phrase.And(paths), found)
	}
	return result, nil
}

// setbacks returns every run, and what has gone wrong in them.
func setbacks(ctx context.Context, w *workspace.Workspace, o Options) (h learn.History, _ error) {
	if o.Transcripts != "" {
		if err := h.AddTranscripts(w.Abs(o.Transcripts)); err != nil {
			return h, err
		} else if h.Transcripts == 0 {
			w.Noticef(transcript.NoneFound)
		}
	}
	history, err := routines.History(ctx, w, "", 0, routines.Options{Remote: o.Remote})
	if err != nil {
		return h, err
	}
	for _, e := range history.Entries {
		if e.Outcome == routine.OK || e.Outcome == routine.Failed {
			h.Runs = append(h.Runs,
				learn.Run{ID: e.ID, Routine: e.Routine, At: e.Time, Failed: e.Outcome != routine.OK})
		}
		if e.Outcome == routine.Failed {
			h.Receipts = append(h.Receipts, learn.Receipt{
				Kind: learn.Failure, Run: e.ID, Subject: e.Routine, At: e.Time, Text: e.Reason, Detail: "run " + e.ID,
			})
		}
	}
	items, err := queueops.Items(w)
	for _, it := range items {
		for i, r := range it.Receipts() {
			if r.Event != queue.Judged {
				continue
			}
			run := learn.Run{ID: fmt.Sprintf("%s/%d", it.ID, i+1), At: r.At}
			if h.Runs = append(h.Runs, run); r.Verdict == queue.Fixed {
				continue
			}
			receipt := learn.Receipt{
				Kind: learn.Verdict, Run: run.ID, Subject: it.ID, At: r.At, Text: r.Verdict,
				Detail: strings.TrimSuffix(r.Actor+": "+phrase.Clip(r.Note, 200), ": "),
			}
			if h.Receipts = append(h.Receipts, receipt); r.Action == queue.Quarantine {
				receipt.Kind = learn.Quarantine
				h.Receipts = append(h.Receipts, receipt)
			}
		}
	}
	return h, err
}

func workOrder(p learn.Pattern) queue.Finding {
	return queue.Finding{Title: p.Title, Signature: p.Signature,
		Body: fmt.Sprintf(`This %s has come %d times with the same signature.

## Receipts

%s
## Acceptance

Write the pattern, skill or rule that keeps it from coming again. Then close this item:

    holdfast learn attest ITEM --artifact PATH
`, strings.ReplaceAll(string(p.Kind), "_", " "), p.Count, doc.Quote("The latest", p.Evidence()))}
}
