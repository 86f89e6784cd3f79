package jira

import (
	"context"
	"net/http"
	"slices"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/plan/tracker"
)

// maxLag is how long a run waits for search to find a new issue.
const maxLag = 16 * time.Second

// Upload stores nothing: an attachment needs an issue first, and ADF cannot show
// one by its address. Links to assets become permalinks.
func (b *board) Upload(context.Context, tracker.Asset) (string, error) { return "", nil }

// fields turns values into an issue's fields, with nil for those to clear.
func (b *board) fields(values tracker.Values) object {
	input := object{}
	for f, text := range values {
		switch f {
		case tracker.Title:
			input["summary"] = text
		case tracker.Body:
			input["description"], _ = document(text)
		case tracker.Priority:
			if priority := b.priority(text); priority.ID != "" {
				input["priority"] = object{"id": priority.ID}
			}
		case tracker.Estimate:
			if input[b.points] = nil; text != "" {
				input[b.points], _ = points(text)
			}
		case tracker.Assignee:
			if input["assignee"] = nil; text != "" {
				input["assignee"] = object{"accountId": text}
			}
		}
	}
	return input
}

// create sends the record with the issue, so that no issue is ever without one.
func (b *board) create(
	ctx context.Context, t *issueType, input object, r tracker.Record, doubt func(bool) error,
) (*tracker.Issue, error) {
	if err := b.complete(ctx, t, input); err != nil {
		return nil, err
	}
	request := object{"fields": input, "properties": []object{{"key": property, "value": r}}}
	var made node
	err := tracker.Once{
		HTTP: b.http, Doubt: doubt, Lag: maxLag,
		Send: func() error {
			err := b.once(ctx, http.MethodPost, b.at("issue"), request, &made)
			if err == nil && made.ID == "" {
				return notJira()
			}
			return err
		},
		Find: func() (bool, error) {
			err := b.discover(ctx, b.labelled())
			if claims := b.claims()[r.TicketKey()]; len(claims) > 0 {
				made = node{ID: claims[0].ID, Key: claims[0].Identifier}
			}
			return made.ID != "", err
		},
	}.Do(ctx)
	if tracker.StatusOf(err) == http.StatusForbidden {
		err = fault.New(tracker.BadKey, "%s may not create issues in %s; ask for that permission", b.login.Email,
			b.settings.Project)
	}
	return &tracker.Issue{ID: made.ID, Identifier: made.Key, URL: b.site + "/browse/" + made.Key, Record: &r}, err
}

func (b *board) Create(ctx context.Context, w tracker.Write) (*tracker.Issue, bool, error) {
	if err := b.ensureEpic(ctx, w); err != nil {
		return nil, false, err
	}
	t := w.Ticket
	above := b.issues[t.Parent]
	if b.nests(t, 0) && w.Values[tracker.Parent] == "" &&
		(b.tried[t.Parent] || above != nil && above.Standing != tracker.Gone) {
		return nil, false, fault.New(tracker.Rejected, "it waits for the issue of its parent %s, "+
			"since Jira cannot make it a sub-task afterwards; settle that first", b.bundle.Label(t.Parent))
	}
	b.tried[t.Key] = true
	input, kind := b.fields(w.Values), b.task
	input["labels"], input["parent"] = w.AddLabels, object{"id": b.epic.ID}
	if parent := w.Values[tracker.Parent]; parent != "" {
		input["parent"], kind = object{"id": parent}, b.subtask
	}
	// An issue starts open, and with the project's own priority. A transition follows.
	w.Record.Starts(tracker.State, tracker.Open)
	if priority, set := w.Values[tracker.Priority]; set {
		w.Record.Expect(tracker.Priority, priorityOf(b.priority(priority)))
	}
	made, err := b.create(ctx, kind, input, w.Record, w.Doubt)
	if err != nil {
		return nil, false, err
	}
	b.issues[t.Key], b.subtasks[made.ID] = made, kind.Subtask
	issue, err := b.get(ctx, made.ID)
	if err != nil {
		return made, true, err
	}
	// The record that went with the create could only guess what Jira would store.
	kept := issue.Record != nil
	for f := range w.Values {
		if f != tracker.State {
			w.Record.Expect(f, issue.Values[f])
		}
	}
	if !kept || issue.Record.Encode() != w.Record.Encode() {
		err = b.Remember(ctx, t, issue, w.Record)
	}
	issue.Record = &w.Record
	return issue, true, err
}

// Update adds and removes labels one by one, so that people's survive.
func (b *board) Update(ctx context.Context, issue *tracker.Issue, w tracker.Write) (*tracker.Issue, error) {
	state, moves := w.Values[tracker.State]
	var m move
	if moves = moves && state != issue.Values[tracker.State]; moves {
		var err error
		if m, err = b.route(ctx, issue, state); err != nil {
			return nil, &tracker.FieldError{Field: tracker.State, Err: err}
		} else if m.labelled {
			w.AddLabels = append(slices.Clone(w.AddLabels), cancelledLabel)
		} else if !tracker.HasLabel(w.Record.Labels, cancelledLabel) {
			w.RemoveLabels = append(slices.Clone(w.RemoveLabels), cancelledLabel)
		}
	}
	var labels []object
	for _, label := range w.AddLabels {
		labels = append(labels, object{"add": label})
	}
	for _, label := range issue.Labels { // Jira's labels differ by letter case
		if tracker.HasLabel(w.RemoveLabels, label) {
			labels = append(labels, object{"remove": label})
		}
	}
	request := object{}
	if fields := b.fields(w.Values); len(fields) > 0 {
		request["fields"] = fields
	}
	if labels != nil {
		request["update"] = object{"labels": labels}
	}
	if len(request) > 0 {
		if err := b.call(ctx, http.MethodPut, b.at("issue", issue.ID), request, nil); err != nil {
			return nil, err
		}
	}
	if m.request != nil {
		if err := b.transition(ctx, issue.ID, state, m); err != nil {
			return nil, &tracker.FieldError{Field: tracker.State, Err: err}
		}
	}
	return b.get(ctx, issue.ID)
}

// Block can be repeated: Jira takes a link that it has for one that it made.
func (b *board) Block(ctx context.Context, blocked, blocker *tracker.Issue) error {
	kind, err := b.blockingType(ctx)
	if err != nil {
		return err
	}
	// Against all intuition, it is the inward issue that blocks.
	return b.call(ctx, http.MethodPost, b.at("issueLink"), object{
		"type": object{"id": kind}, "inwardIssue": object{"id": blocker.ID}, "outwardIssue": object{"id": blocked.ID},
	}, nil)
}

func (b *board) Remember(ctx context.Context, _ *tracker.Ticket, issue *tracker.Issue, r tracker.Record) error {
	return b.call(ctx, http.MethodPut, b.at("issue", issue.ID, "properties", property), r, nil)
}
