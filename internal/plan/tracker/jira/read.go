package jira

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/jira/adf"

	json "github.com/go-json-experiment/json/v1"
)

const (
	// property is the key of the issue property that holds the record.
	property = "holdfast"
	// batch is how many issues one request reads.
	batch = 100
)

// board is one bundle on a site.
type board struct {
	*Project
	bundle *tracker.Bundle
	epic   tracker.Cached
	// epicLost says why no issue can be made under the epic, if none can.
	epicLost string
	// fetched has all that has been read, by id, and issues each ticket's, by key.
	fetched  map[string]*tracker.Issue
	issues   map[string]*tracker.Issue
	subtasks map[string]bool // by id
	// tried has the keys of the tickets that this run has tried to create.
	tried map[string]bool
	fits  map[string]error
}

// node is an issue as Jira gives it.
type node struct {
	ID, Key    string
	Fields     json.RawMessage
	Properties map[string]json.RawMessage
}

type nodeFields struct {
	Summary              string
	Description          *adf.Node
	Labels               []string
	Status               status
	Priority, Resolution named
	Assignee             user
	Parent               struct{ ID string }
	IssueType            struct{ Subtask bool }
}

// Read implements tracker.Tracker.
func (p *Project) Read(ctx context.Context, bundle *tracker.Bundle) (tracker.Board, error) {
	b := &board{
		Project: p, bundle: bundle, fetched: map[string]*tracker.Issue{}, issues: map[string]*tracker.Issue{},
		subtasks: map[string]bool{}, tried: map[string]bool{}, fits: map[string]error{},
	}
	ids := []string{b.onSite(bundle.Epic).ID}
	for _, t := range bundle.Tickets {
		ids = append(ids, b.onSite(t.Cached).ID)
	}
	if err := b.discover(ctx, b.labelled(), ids...); err != nil {
		return nil, err
	}
	if b.choose() && b.epic.ID != "" { // people take labels off
		if err := b.discover(ctx, "parent = "+b.epic.ID); err != nil && tracker.StatusOf(err) != http.StatusBadRequest {
			return nil, err
		}
	}
	if b.choose() {
		// What is missing must not be so because the token ran out a moment ago.
		if _, err := b.myself(ctx); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// label is on every issue of the bundle, since JQL cannot see a property.
func (b *board) label() string { return "holdfast-" + tracker.CutTo(12)(slug(b.bundle.UID)) }

// labelled names no project, since issues are moved.
func (b *board) labelled() string { return fmt.Sprintf("labels = %q", b.label()) }

// onSite blanks an entry from another site, where the same id is another issue.
func (b *board) onSite(entry tracker.Cached) tracker.Cached {
	there, _ := url.Parse(entry.URL)
	if here, _ := url.Parse(b.site); entry.URL != "" && there != nil && here != nil &&
		!strings.EqualFold(there.Hostname(), here.Hostname()) {
		return tracker.Cached{}
	}
	return entry
}

// discover reads the issues that a search finds and some others, unless they have been read.
func (b *board) discover(ctx context.Context, jql string, ids ...string) error {
	found, err := b.search(ctx, jql)
	if err != nil {
		return err
	}
	ids = slices.DeleteFunc(append(ids, found...), func(id string) bool { return id == "" || b.fetched[id] != nil })
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), batch) {
		var reply struct {
			Issues      []node
			IssueErrors []struct{ ID, ErrorMessage string }
		}
		request := object{"issueIdsOrKeys": chunk, "fields": b.fieldIDs(), "properties": []string{property}}
		if err := b.call(ctx, http.MethodPost, b.at("issue", "bulkfetch"), request, &reply); err != nil {
			return err
		} else if len(reply.IssueErrors) > 0 { // these exist, and must not be taken for missing
			return fault.New(fault.Network, "Jira could not give the issue %s (%s); run the command again later",
				reply.IssueErrors[0].ID, phrase.Clip(reply.IssueErrors[0].ErrorMessage, 200))
		}
		for _, n := range reply.Issues {
			if _, err := b.issue(n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Project) fieldIDs() []string {
	return strings.Fields("summary description labels status resolution priority assignee parent issuetype " + p.points)
}

// get reads one issue, which does not lag.
func (b *board) get(ctx context.Context, id string) (*tracker.Issue, error) {
	var n node
	query := url.Values{"fields": {strings.Join(b.fieldIDs(), ",")}, "properties": {property}}
	if err := b.call(ctx, http.MethodGet, b.at("issue", id)+"?"+query.Encode(), nil, &n); err != nil {
		return nil, err
	}
	return b.issue(n)
}

func (b *board) issue(n node) (*tracker.Issue, error) {
	var f nodeFields
	var custom map[string]any
	if json.Unmarshal(n.Fields, &f) != nil || json.Unmarshal(n.Fields, &custom) != nil || n.ID == "" {
		return nil, notJira()
	}
	issue := &tracker.Issue{
		ID: n.ID, Identifier: n.Key, URL: b.site + "/browse/" + n.Key, Labels: f.Labels, Owner: f.Assignee.DisplayName,
		Values: tracker.Values{
			tracker.Title: f.Summary, tracker.State: b.stateOf(f.Status, f.Resolution, f.Labels),
			tracker.Priority: priorityOf(f.Priority), tracker.Assignee: f.Assignee.AccountID,
		},
	}
	if f.Description != nil {
		issue.Values[tracker.Body] = f.Description.String()
	}
	if points, given := custom[b.points].(float64); given {
		issue.Values[tracker.Estimate] = strconv.FormatFloat(points, 'f', -1, 64)
	}
	if b.subtasks[n.ID] = f.IssueType.Subtask; f.IssueType.Subtask {
		issue.Values[tracker.Parent] = f.Parent.ID
	}
	var err error
	if issue.Record, err = tracker.ParseRecord(string(n.Properties[property])); err != nil {
		return nil, fmt.Errorf("%s: %w", n.Key, err)
	}
	b.fetched[n.ID] = issue
	return issue, nil
}

// claims returns the issues read so far whose records name each key, oldest first.
func (b *board) claims() map[string][]*tracker.Issue {
	claims := map[string][]*tracker.Issue{}
	for _, issue := range slices.SortedFunc(maps.Values(b.fetched), func(x, y *tracker.Issue) int {
		return strings.Compare(fmt.Sprintf("%20s", x.ID), fmt.Sprintf("%20s", y.ID))
	}) {
		if t := b.bundle.Named(issue.Record); t != nil {
			claims[t.Key] = append(claims[t.Key], issue)
		} else if r := issue.Record; r != nil && r.Bundle == b.bundle.UID {
			claims[r.TicketKey()] = append(claims[r.TicketKey()], issue)
		}
	}
	return claims
}

// choose settles the epic and each ticket's issue, and reports whether any is not there.
func (b *board) choose() (missing bool) {
	claims := b.claims()
	switch epic := b.settle(claims[tracker.EpicName][:min(1, len(claims[tracker.EpicName]))], b.bundle.Epic); {
	case epic == nil:
	case epic.Standing == tracker.Live:
		b.epic = entryOf(epic)
	default:
		b.epicLost = epic.Reason
	}
	for _, t := range b.bundle.Tickets {
		issue := b.settle(claims[t.Key], t.Cached)
		b.issues[t.Key], missing = issue, missing || issue == nil || issue.Standing != tracker.Live
	}
	return missing
}

func entryOf(issue *tracker.Issue) tracker.Cached {
	return tracker.Cached{ID: issue.ID, Identifier: issue.Identifier, URL: issue.URL}
}

// settle goes by the records, and then by the manifest, where a person may have put an issue's id or key.
func (b *board) settle(claims []*tracker.Issue, entry tracker.Cached) *tracker.Issue {
	if len(claims) == 1 {
		return claims[0]
	} else if len(claims) > 1 {
		var keys []string
		for _, issue := range claims {
			keys = append(keys, issue.Identifier)
		}
		return tracker.Contested(phrase.And(keys) + " each claim it; delete all but one")
	}
	if entry = b.onSite(entry); entry.InDoubt {
		return tracker.Doubtful("Jira")
	} else if entry.ID == "" {
		return nil
	}
	for _, issue := range b.fetched {
		switch r := issue.Record; {
		case issue.ID != entry.ID && !strings.EqualFold(issue.Identifier, entry.ID):
		case r == nil:
			return issue
		case r.Bundle == b.bundle.UID: // it is that of a ticket which once had this one's id
			return nil
		default:
			return tracker.Contested(
				issue.Identifier + " is another bundle's; remove its entry from jira_state in the manifest")
		}
	}
	return &tracker.Issue{ID: entry.ID, Standing: tracker.Gone, Reason: fmt.Sprintf(
		"the issue %s was deleted, or %s cannot see it", cmp.Or(entry.Identifier, entry.ID), b.login.Email)}
}

func (b *board) URL() string { return b.epic.URL }

func (b *board) Issue(t *tracker.Ticket) *tracker.Issue { return b.issues[t.Key] }
