package records

import (
	"errors"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// Set edits a record's fields. It refuses an edit that gives the record an error.
func Set(w *workspace.Workspace, name string, args []string) (*draft.Edited, error) {
	assignments, err := parseAssignments(args)
	if err != nil {
		return nil, err
	}
	result := new(draft.Edited)
	return result, w.InTurn(func() error {
		r, err := w.Record(name, "")
		if err != nil {
			return err
		}
		d, refused, err := draftAssignments(w, []*record.Record{r}, assignments)
		if err != nil {
			return err
		} else if len(refused) > 0 {
			return fault.Refuse(fault.Input, "%s was not changed, because %s", r.Path, refused[0].Message)
		}
		*result, err = d.Commit(r.Path)
		return err
	})
}

// Refusal is a record that an edit would give errors.
type Refusal struct {
	ID      string `json:"id"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

// draftAssignments makes the same edit to some records. The draft is fit to write only if
// none is refused.
func draftAssignments(
	w *workspace.Workspace, records []*record.Record, assignments []assignment,
) (*draft.Draft, []Refusal, error) {
	tree, err := w.Tree()
	if err != nil {
		return nil, nil, err
	}
	d := draft.New(w, tree)
	var refused []Refusal
	for _, r := range records {
		edit := func(e *doc.Editor) {
			for _, a := range assignments {
				assign(r, e, a)
			}
		}
		if ticket.IsTask(r) {
			edit = ticket.Of(r).Editing(w.Now(), edit)
		}
		_, err := d.Edit(r.Path, edit)
		if unfit, ok := errors.AsType[ticket.UnfitError](err); ok {
			refused = append(refused, Refusal{r.ID, r.Path, unfit.Error()})
		} else if err != nil {
			return nil, nil, err
		}
	}
	if err := d.Advance(); err != nil || len(records) == 0 || len(refused) > 0 {
		return d, refused, err
	}
	fresh, err := d.NewFindings()
	if err != nil {
		return nil, nil, err
	}
	refused, err = refusals(w, d.Tree, records, assignments, fresh)
	if err != nil || len(refused) > 0 {
		return nil, refused, err
	}
	// The decisions that an ADR replaces follow it once it is accepted.
	fresh = slices.DeleteFunc(fresh, func(f check.Finding) bool { return f.Rule != "adr/supersession" })
	if len(fresh) > 0 && sets(assignments, "status") {
		if _, err := d.Mend(fresh, map[string]string{}); err != nil {
			return nil, nil, err
		}
	}
	return d, nil, follow(d, records, sets(assignments, "status"))
}

// follow carries an edit of tickets to what only mirrors them. They are of one bundle.
func follow(d *draft.Draft, records []*record.Record, setsStatus bool) error {
	t := ticket.Of(d.Tree.Record(records[0].Path))
	if t == nil {
		return nil
	}
	var ids []string
	for _, r := range records {
		if ids = append(ids, r.ID); d.Tree.Record(r.Path) != nil {
			ids = append(ids, d.Tree.Record(r.Path).ID)
		}
	}
	lagsBehind := bundle.Of(t).LagsBehind
	if setsStatus {
		lagsBehind = bundle.Of(t).LagsBehindStatus
	}
	if err := d.Follow(lagsBehind(ids)); err != nil {
		return err
	}
	return d.Advance()
}

// refusals finds the errors that a draft gives some records, and those that it leaves in
// the fields that it sets.
func refusals(
	w *workspace.Workspace, after *record.Tree, records []*record.Record, assignments []assignment,
	fresh []check.Finding,
) ([]Refusal, error) {
	type identity struct{ path, rule, subject string }
	isNew := map[identity]bool{}
	for _, f := range fresh {
		isNew[identity{f.Path, f.Rule, f.Subject}] = true
	}
	var paths []string
	for _, r := range records {
		paths = append(paths, r.Path)
	}
	findings, err := w.Findings(after, paths...)
	problems := map[string][]string{}
	for _, f := range findings {
		// A task's are warnings in check, since its own tool reads it, but that tool would not make them.
		isFault := f.Severity == check.Error ||
			(ticket.IsTask(after.Record(f.Path)) && (f.Rule == ticket.Unknown.ID || f.Rule == ticket.Cycle.ID))
		if isFault && (sets(assignments, f.Subject) || isNew[identity{f.Path, f.Rule, f.Subject}]) {
			problems[f.Path] = append(problems[f.Path], f.Message)
		}
	}
	var refused []Refusal
	for _, r := range records {
		if len(problems[r.Path]) > 0 {
			refused = append(refused, Refusal{r.ID, r.Path, "then: " + strings.Join(problems[r.Path], " | ")})
		}
	}
	return refused, err
}
