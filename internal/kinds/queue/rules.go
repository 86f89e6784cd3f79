package queue

import (
	"cmp"
	"slices"
	"strings"

	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

var unknownStatus = &check.Rule{
	ID: "queue/status", Severity: check.Warning,
	Summary: "a queue item whose status the queue does not know",
	Doc: `A snapshot admits only items that are open, so one with a mistyped status is never worked and never closed.

To use other words, list every allowed status as statuses under [kinds.queue].`,
}

// Analyzer finds items that could never be worked, or told apart.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{unknownStatus, unknownBlocker, check.IDDuplicate},
	Tree: func(p *check.Pass) {
		records := p.Tree.Records(Name)
		p.ReportDuplicates(slices.DeleteFunc(slices.Clone(records), func(r *record.Record) bool { return r.Closed }),
			func(r *record.Record) string {
				if isPromoted(r.File) {
					return ""
				}
				return strings.ToLower(r.Front().Get("id").String())
			})
		known := slices.Concat(openStatuses, heldStatuses, []string{"done", "dropped"})
		for _, r := range records {
			if !r.Closed && p.Tree.KnowsHistory() {
				checkBlockers(p, Item{r})
			}
			if r.Status != "" && !r.Closed && len(r.Kind.Settings.Statuses) == 0 && !slices.Contains(known, r.Status) {
				p.Reportf(unknownStatus, r.Path, r.Field("status").Where(), r.Status,
					"the status %q keeps this item out of every snapshot%s",
					r.Status, cmp.Or(phrase.Suggest(r.Status, known),
						"; use open, in-progress, blocked, deferred, done or dropped"))
			}
		}
	},
}
