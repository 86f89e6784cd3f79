// Package records has the operations on a record of any kind: finding, showing, making and editing it.
package records

import (
	"slices"

	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
)

// Filter narrows a listing. An empty field lets everything through.
type Filter struct{ Kind, Status string }

// Filtered returns the working tree's records that pass a filter, by path.
func Filtered(w *workspace.Workspace, filter Filter) ([]*record.Record, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	var kind *record.Kind
	if filter.Kind != "" {
		if kind, err = t.Kinds.Lookup(filter.Kind); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(t.All()), func(r *record.Record) bool {
		return (kind != nil && r.Kind.Name != kind.Name) ||
			(filter.Status != "" && !hasStatus(r, filter.Status))
	}), nil
}

// hasStatus also takes a ticket's status in any spelling, and the name of a Backlog.md task's column.
func hasStatus(r *record.Record, status string) bool {
	status = record.StatusWord(status)
	return r.Status == status || (r.Kind.Name == ticket.KindName && r.Status == ticket.StatusIn(status)) ||
		(ticket.IsTask(r) && ticket.Of(r).InColumn(status))
}

// ListResult is some records.
type ListResult struct {
	Records []record.Summary `json:"records"`
}

// List describes the records that pass a filter.
func List(w *workspace.Workspace, filter Filter) (*ListResult, error) {
	records, err := Filtered(w, filter)
	result := new(ListResult)
	for _, r := range records {
		result.Records = append(result.Records, record.Summarize(r))
	}
	return result, err
}
