package linear

import (
	"context"
	"errors"
	"slices"
	"strings"

	"holdfast/internal/plan/tracker"
)

const (
	// batch is how many issues one request reads.
	batch    = 50
	maxTitle = 255
)

// board is one bundle in Linear.
type board struct {
	*Workspace
	bundle *tracker.Bundle

	project    project
	milestones map[string]ref            // by phase
	issues     map[string]*tracker.Issue // by key
	teamOf     map[string]*team          // by issue
	// holders has the attachment that each issue's record is in.
	holders map[string]attachment
	// strays has, by key, the records that were found on another ticket's issue.
	strays map[string]*tracker.Record
	// others has the ids in the manifest that proved to be another ticket's issues.
	others map[string]bool
	// blockers lists each issue's, once they are known.
	blockers map[string][]string
}

// node is an issue as Linear gives it.
type node struct {
	ID, Identifier, URL, Title, Description string
	Priority, Estimate                      float64
	LabelIDs                                []string
	CreatedAt, UpdatedAt                    string
	archival
	State                                   struct{ Type string }
	Team, Parent, Project, ProjectMilestone ref
	Assignee                                user
	Attachments                             page[attachment]
}

type attachment struct {
	URL      string
	Metadata metadata
}

// metadata may hold only strings and numbers.
type metadata struct {
	Record string `json:"holdfast"`
	// Moves counts the changes of the file's URL. Each leaves an attachment
	// behind, and the one with the most is current.
	Moves int `json:"holdfast_moves"`
}

// Read implements tracker.Tracker.
func (w *Workspace) Read(ctx context.Context, bundle *tracker.Bundle) (tracker.Board, error) {
	b := &board{
		Workspace: w, bundle: bundle, milestones: map[string]ref{}, strays: map[string]*tracker.Record{},
		others: map[string]bool{}, holders: map[string]attachment{},
		issues: map[string]*tracker.Issue{}, teamOf: map[string]*team{}, blockers: map[string][]string{},
	}
	for _, find := range []func(context.Context) error{b.readProject, b.findCached, b.findDerived, b.findRecorded} {
		if err := find(ctx); err != nil {
			return nil, err
		}
	}
	for _, t := range bundle.Tickets {
		switch issue := b.issues[t.Key]; {
		case issue == nil && t.Cached.ID != "" && !b.others[strings.ToLower(t.Cached.ID)]:
			b.issues[t.Key] = unseen(t.Cached.ID)
		case issue != nil && issue.Record == nil && b.strays[t.Key] != nil:
			issue.Record, issue.Strayed = b.strays[t.Key], true
		}
	}
	return b, nil
}

func unseen(id string) *tracker.Issue {
	return &tracker.Issue{
		ID: id, Standing: tracker.Gone, Reason: "its issue " + id + " was deleted, or this key cannot see it",
	}
}

func (b *board) id(kind, name string, generation int) string {
	return deriveID(b.organization, b.bundle.UID, kind, name, generation)
}

// findCached honours the ids in the manifest, whoever made those issues.
func (b *board) findCached(ctx context.Context) error {
	ids := map[string]string{}
	for _, t := range b.bundle.Tickets {
		if id := strings.ToLower(t.Cached.ID); len(id) == len(b.projectID()) {
			ids[t.Key] = id
		} else if id != "" {
			// A person would write an identifier, which no filter takes.
			var n node
			if err := b.do(ctx, issueQuery, object{"id": strings.ToUpper(id)}, &n); errors.Is(err, errNotFound) {
				continue
			} else if err != nil {
				return err
			}
			ids[t.Key] = n.ID
		}
	}
	_, err := b.fetch(ctx, ids)
	return err
}

// findDerived looks for each ticket's first issue and, past any that has been
// put away, for the one that --recreate would have made next.
func (b *board) findDerived(ctx context.Context) error {
	wanted := b.bundle.Tickets
	for generation := 0; len(wanted) > 0; generation++ {
		ids := map[string]string{}
		var next []*tracker.Ticket
		for _, t := range wanted {
			if issue := b.issues[t.Key]; issue != nil && issue.Standing != tracker.Gone {
				continue
			} else if id := b.id("issue", t.Key, generation); issue == nil || issue.ID != id {
				ids[t.Key] = id
			}
			next = append(next, t)
		}
		found, err := b.fetch(ctx, ids)
		if err != nil {
			return err
		}
		wanted = slices.DeleteFunc(next, func(t *tracker.Ticket) bool { return ids[t.Key] != "" && !found[t.Key] })
	}
	return nil
}

// findRecorded searches the project for the tickets that are left. It finds an
// issue that a lost linear_id named, and one whose forerunner has been purged.
func (b *board) findRecorded(ctx context.Context) error {
	if b.project.ID == "" || !slices.ContainsFunc(b.bundle.Tickets,
		func(t *tracker.Ticket) bool { return b.issues[t.Key] == nil }) {
		return nil
	}
	nodes, err := list[node](ctx, b.client, projectIssuesQuery, object{"project": b.project.ID}, "")
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, issue := range b.issues {
		if issue != nil {
			taken[issue.ID] = true
		}
	}
	for _, n := range slices.DeleteFunc(nodes, func(n node) bool { return taken[n.ID] }) {
		records, err := b.records(ctx, &n)
		if err != nil {
			return err
		}
		for _, r := range records {
			t := b.bundle.Named(r.Record)
			if t == nil || b.anothers(n, records, t) ||
				(b.issues[t.Key] != nil && b.issues[t.Key].Standing != tracker.Gone) {
				continue
			}
			if b.issues[t.Key], err = b.issue(ctx, n, t); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

// anothers reports whether an issue was made for another ticket, by the id that it was given.
func (b *board) anothers(n node, records []held, t *tracker.Ticket) bool {
	return slices.ContainsFunc(records, func(r held) bool {
		return b.bundle.Named(r.Record) != t && !t.MayHaveHad(r.Key) && n.ID == b.id("issue", r.TicketKey(), 0)
	})
}

// fetch reads the issue with each key's id, and says which were there.
func (b *board) fetch(ctx context.Context, ids map[string]string) (map[string]bool, error) {
	var wanted []string
	tickets, found := map[string][]*tracker.Ticket{}, map[string]bool{}
	for _, t := range b.bundle.Tickets {
		if id := ids[t.Key]; id != "" {
			if tickets[id] = append(tickets[id], t); len(tickets[id]) == 1 {
				wanted = append(wanted, id)
			}
		}
	}
	for chunk := range slices.Chunk(wanted, batch) {
		nodes, err := list[node](ctx, b.client, issuesQuery, object{"ids": chunk}, "")
		if err != nil {
			return nil, err
		}
		for _, n := range nodes {
			if err := b.assign(ctx, n, tickets[n.ID], found); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// assign gives an issue to the ticket that asked for it by its id.
func (b *board) assign(ctx context.Context, n node, tickets []*tracker.Ticket, found map[string]bool) error {
	records, err := b.records(ctx, &n)
	var owner *tracker.Ticket
	for _, t := range tickets {
		switch {
		case err != nil:
		case b.anothers(n, records, t) && n.ID != b.id("issue", t.Key, 0) &&
			(t.Key != t.ID || slices.ContainsFunc(records, func(r held) bool { return r.Key != "" })):
			// A merge or a deleted ticket left the entry under this one's id.
			b.others[n.ID] = true
		case owner != nil:
			b.issues[t.Key] = tracker.Contested(
				"it has the same linear_id as " + owner.ID + "; remove one from the manifest")
		default:
			if b.issues[t.Key], err = b.issue(ctx, n, t); err == nil {
				owner, found[t.Key] = t, true
				b.issues[t.Key].Untouched = n.ID == b.id("issue", t.Key, 0) && n.CreatedAt != "" &&
					n.CreatedAt == n.UpdatedAt
			}
		}
	}
	return err
}
