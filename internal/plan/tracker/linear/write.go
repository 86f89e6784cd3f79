package linear

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/httpx"
	"holdfast/internal/plan/tracker"
)

// maxGenerations bounds how often one ticket's issue can be made again.
const maxGenerations = 100

func (b *board) Create(ctx context.Context, w tracker.Write) (*tracker.Issue, bool, error) {
	input, err := b.input(ctx, b.team, w.Values)
	if err != nil {
		return nil, false, err
	}
	maps.DeleteFunc(input, func(_ string, value any) bool { return value == nil })
	if ids, err := b.labelIDs(ctx, b.team, w.AddLabels); err != nil {
		return nil, false, err
	} else if len(ids) > 0 {
		input["labelIds"] = ids
	}
	input["teamId"] = b.team.ID
	for generation := 0; ; generation++ {
		id := b.id("issue", w.Ticket.Key, generation)
		input["id"] = id
		issue, err := b.mutate(ctx, w.Ticket, createIssue, object{"input": input})
		if !errors.Is(err, errExists) {
			b.blockers[id] = nil
			return issue, true, err
		}
		b.issues[w.Ticket.Key] = unseen(id)
		if _, err := b.fetch(ctx, map[string]string{w.Ticket.Key: id}); err != nil {
			return nil, false, err
		}
		if issue = b.issues[w.Ticket.Key]; issue.Standing == tracker.Live || !w.Recreate ||
			generation == maxGenerations {
			return issue, false, nil
		}
	}
}

func (b *board) Update(ctx context.Context, issue *tracker.Issue, w tracker.Write) (*tracker.Issue, error) {
	team := b.teamOf[issue.ID]
	input, err := b.input(ctx, team, w.Values)
	if err != nil {
		return nil, err
	}
	for name, labels := range map[string][]string{"addedLabelIds": w.AddLabels, "removedLabelIds": w.RemoveLabels} {
		if len(labels) > 0 {
			if input[name], err = b.labelIDs(ctx, team, labels); err != nil {
				return nil, err
			}
		}
	}
	updated, err := b.mutate(ctx, w.Ticket, updateIssue, object{"id": issue.ID, "input": input})
	if err != nil && team != b.team && fault.Of(err).Code == tracker.BadKey {
		err = fault.New(tracker.Rejected, "%s has moved to the team %s: %w", issue.Identifier, team.Key, err)
	}
	return updated, err
}

func (b *board) mutate(
	ctx context.Context, t *tracker.Ticket, operation string, variables object,
) (*tracker.Issue, error) {
	var payload struct{ Issue *node }
	if err := b.do(ctx, operation, variables, &payload); err != nil {
		return nil, err
	} else if payload.Issue == nil {
		return nil, fault.New(fault.Network, "Linear did not return the issue; run the command again")
	}
	return b.issue(ctx, *payload.Issue, t)
}

// input turns values into an issue's input, with null for those to clear.
func (b *board) input(ctx context.Context, t *team, values tracker.Values) (object, error) {
	input := object{}
	orNull := func(text string, value any) any {
		if text == "" {
			return nil
		}
		return value
	}
	for field, text := range values {
		var err error
		number, _ := strconv.Atoi(text)
		switch field {
		case tracker.Title:
			input["title"] = text
		case tracker.Body:
			input["description"] = text
		case tracker.Priority:
			input["priority"] = number
		case tracker.Estimate:
			input["estimate"] = orNull(text, number)
		case tracker.Parent:
			input["parentId"] = orNull(text, text)
		case tracker.Assignee:
			input["assigneeId"] = orNull(text, text)
		case tracker.State:
			input["stateId"], err = b.stateID(ctx, t, text)
		case tracker.Phase:
			if err = b.ensureProject(ctx, t); err == nil {
				text, err = b.milestoneID(ctx, text)
			}
			input["projectId"], input["projectMilestoneId"] = b.project.ID, orNull(text, text)
		}
		if err != nil {
			return nil, &tracker.FieldError{Field: field, Err: err}
		}
	}
	return input, nil
}

// Block goes by the pair, since a person may have made the same relation.
func (b *board) Block(ctx context.Context, blocked, blocker *tracker.Issue) error {
	if _, known := b.blockers[blocked.ID]; !known {
		type relation struct {
			Type  string
			Issue ref
		}
		relations, err := list[relation](ctx, b.client, blockersQuery, object{"id": blocked.ID}, "inverseRelations")
		if err != nil {
			return err
		}
		b.blockers[blocked.ID] = nil
		for _, r := range relations {
			if r.Type == "blocks" {
				b.blockers[blocked.ID] = append(b.blockers[blocked.ID], r.Issue.ID)
			}
		}
	}
	if slices.Contains(b.blockers[blocked.ID], blocker.ID) {
		return nil
	}
	input := object{
		"id": b.id("relation", blocker.ID+" "+blocked.ID, 0), "type": "blocks", "issueId": blocker.ID,
		"relatedIssueId": blocked.ID,
	}
	if err := b.do(ctx, createRelation, object{"input": input}, nil); !errors.Is(err, errExists) {
		return err
	}
	return nil
}

// Remember relies on Linear replacing an issue's attachment of the same URL.
func (b *board) Remember(ctx context.Context, t *tracker.Ticket, issue *tracker.Issue, r tracker.Record) error {
	// An attachment must have an address, even for a repository that has none.
	nowhere := url.URL{Scheme: "https", Host: "holdfast.invalid", Path: t.Path}
	old, a := b.holders[issue.ID], attachment{URL: cmp.Or(t.URL, nowhere.String())}
	if a.Metadata = (metadata{r.Encode(), old.Metadata.Moves}); old.URL != "" && old.URL != a.URL {
		a.Metadata.Moves++
	}
	b.holders[issue.ID] = a
	return b.do(ctx, createAttachment, object{"input": object{
		"issueId": issue.ID, "url": a.URL, "title": path.Base(t.Path),
		"subtitle": "Exported by holdfast from " + path.Dir(t.Path), "metadata": a.Metadata,
	}}, nil)
}

func (b *board) Upload(ctx context.Context, a tracker.Asset) (string, error) {
	kind, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(path.Ext(a.Name)), http.DetectContentType(a.Data)), ";")
	var payload struct {
		UploadFile struct {
			UploadURL, AssetURL string
			Headers             []struct{ Key, Value string }
		}
	}
	if err := b.do(ctx, requestUpload, object{"type": kind, "name": a.Name, "size": len(a.Data)},
		&payload); err != nil {
		return "", err
	}
	// The address is signed, and is not Linear's: the key does not go there.
	header := http.Header{"Content-Type": {kind}, "Cache-Control": {"public, max-age=31536000"}}
	for _, h := range payload.UploadFile.Headers {
		header.Set(h.Key, h.Value)
	}
	return payload.UploadFile.AssetURL, b.http.Retry(ctx, func() error {
		reply, err := b.http.Send(ctx, http.MethodPut, payload.UploadFile.UploadURL, header, a.Data)
		if err == nil && reply.Status == http.StatusTooManyRequests {
			return httpx.Limited("Linear", reply.RetryAfter())
		} else if err == nil && !reply.OK() {
			return fault.New(tracker.Rejected, "Linear's file store answered %d; run the command again", reply.Status)
		}
		return err
	})
}
