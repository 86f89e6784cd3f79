package jira

import (
	"context"
	"fmt"

	"holdfast/internal/base/fault"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/jira/adf"
)

func (b *board) epicFields() object {
	return object{
		"summary": summary(b.bundle.Title), "labels": []string{b.label()},
		"description": adf.FromMarkdown("The tickets of `" + b.bundle.Name + "`, exported by holdfast."),
	}
}

func (b *board) ensureEpic(ctx context.Context, w tracker.Write) error {
	if b.epic.ID == "" && b.epicLost != "" && !w.RecreateEpic {
		return fault.New(tracker.Rejected, "the bundle's epic: %s; --recreate %s makes a new one", b.epicLost,
			tracker.EpicName)
	} else if b.epic.ID == "" {
		epic, err := b.create(ctx, b.Project.epic, b.epicFields(), b.bundle.EpicRecord(), func(doubt bool) error {
			if doubt {
				return w.KeepEpic(tracker.Cached{InDoubt: true})
			}
			return w.KeepEpic(b.bundle.Epic)
		})
		if err != nil {
			return fmt.Errorf("the bundle's epic: %w", err)
		}
		b.epic = entryOf(epic)
	}
	if b.bundle.Epic == b.epic {
		return nil
	}
	b.bundle.Epic = b.epic
	return w.KeepEpic(b.epic)
}

// FollowEpic implements tracker.EpicBoard. The epic's record says which state it was last
// given, so one that a person has closed or reopened since stays as it is.
func (b *board) FollowEpic(ctx context.Context, finished bool) error {
	epic := b.fetched[b.epic.ID]
	if epic == nil && finished && b.epic.ID != "" { // this run has made it
		var err error
		if epic, err = b.get(ctx, b.epic.ID); err != nil {
			return err
		}
	}
	if epic == nil || epic.Record == nil {
		return nil
	}
	// It goes by the issues, so an older checkout cannot reopen it.
	switch closedByUs := epic.Record.LastSent(tracker.State, tracker.Done); {
	case closedByUs && b.hasOpenIssue():
		return b.moveEpic(ctx, epic, tracker.Open)
	case closedByUs || !finished:
		return nil
	}
	// People may have put issues of their own under it.
	if err := b.discover(ctx, "parent = "+epic.ID); err != nil || b.hasOpenIssue() {
		return err
	}
	return b.moveEpic(ctx, epic, tracker.Done)
}

func (b *board) hasOpenIssue() bool {
	for id, issue := range b.fetched {
		if id != b.epic.ID && !tracker.Closed(issue.Values[tracker.State]) {
			return true
		}
	}
	return false
}

func (b *board) moveEpic(ctx context.Context, epic *tracker.Issue, state string) error {
	if tracker.Closed(epic.Values[tracker.State]) != tracker.Closed(state) {
		if _, err := b.Update(ctx, epic, tracker.Write{Values: tracker.Values{tracker.State: state}}); err != nil {
			return err
		}
	}
	record := b.bundle.EpicRecord()
	record.Starts(tracker.State, state)
	return b.Remember(ctx, nil, epic, record)
}
