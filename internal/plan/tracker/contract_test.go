package tracker_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"holdfast/internal/base/fault"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/test/trackertest"
)

// each runs a test of the contract against every adapter and its fake.
func each(t *testing.T, test func(*testing.T, trackertest.Tracker)) {
	for _, tr := range trackertest.All {
		t.Run(tr.Name, func(t *testing.T) {
			t.Parallel()
			test(t, tr)
		})
	}
}

// site is a fake with the questions that the contract asks of it.
type site struct{ trackertest.Fake }

func (s site) issue(n int) trackertest.Issue { return trackertest.Find(s, fmt.Sprintf("T-%03d", n)) }

func (s site) edit(n int, field, value string) { s.Edit(s.issue(n).ID, field, value) }

// eachExported starts from a bundle that has been exported.
func eachExported(t *testing.T, size int, test func(*testing.T, *clone, site)) {
	each(t, func(t *testing.T, tr trackertest.Tracker) {
		s := site{tr.New()}
		c := newClone(t, s.Fake, size)
		c.export(plain, "*")
		s.Written()
		test(t, c, s)
	})
}

// quiet requires a run to change nothing on either side.
func (c *clone) quiet(fake trackertest.Fake, options tracker.Options) {
	c.t.Helper()
	fake.Written()
	for _, s := range c.export(options) {
		same(c.t, s.ID+" pulled", s.Pulled, "[]")
	}
	same(c.t, "writes", fake.Written(), "[]")
}

var pulling = tracker.Options{Pull: true}

func TestEveryFieldArrives(t *testing.T) {
	eachExported(t, 30, func(t *testing.T, c *clone, s site) {
		first := s.issue(1)
		same(t, "fields", []any{first.State, first.Priority, first.Estimate, first.Labels}, "[open 1 3 [api]]")
		contains(t, first.Phase, "Phase 0")
		contains(t, first.Body, "https://example.com/blob/"+c.commit+"/notes.md")
		same(t, "parent", s.issue(5).Parent, s.issue(6).Title)
		for i, ticket := range c.bundle.Tickets {
			issue, state := s.issue(i+1), ticket.Status
			if slices.Contains([]string{tracker.Draft, tracker.Ready, tracker.Deferred}, state) {
				state = trackertest.Open
			}
			same(t, ticket.ID+" state", issue.State, state)
			var blockers []string
			for _, title := range issue.BlockedBy {
				blockers = append(blockers, title[:5])
			}
			same(t, ticket.ID+" blockers", slices.Sorted(slices.Values(blockers)),
				slices.Compact(slices.Sorted(slices.Values(ticket.BlockedBy))))
		}
		c.forget()
		c.commit = strings.Repeat("b", 40)
		c.quiet(s, pulling)
	})
}

func TestFiveHundredUnchangedTickets(t *testing.T) {
	each(t, func(t *testing.T, tr trackertest.Tracker) {
		fake := tr.New()
		c := newClone(t, fake, 500)
		c.ticket(1).Owner, c.ticket(2).Owner = "ada", "nobody"
		c.export(plain, "*")
		t.Logf("first run: %d requests", c.requests)
		if linear, ok := fake.(trackertest.OnLinear); ok {
			if t.Logf("and %.0f points", linear.Points); c.requests > 2500 || linear.Points > 3_000_000 {
				t.Error("that is over the hourly limits")
			}
		}
		for _, cached := range []bool{true, false} {
			if !cached {
				c.forget()
			}
			c.quiet(fake, pulling)
			// GitHub's are a page for each hundred, the fake's own two included, and one to know the author.
			want := map[string]int{"linear": 500/50 + 5, "github": 500/100 + 1, "jira": 501/100 + 5}[tr.Name]
			if tr.Name == "github" && !cached {
				want++
			}
			same(t, "requests", c.requests, want)
		}
	})
}

func TestAnIssueFollowsItsKeyAndNotItsID(t *testing.T) {
	eachExported(t, 3, func(t *testing.T, c *clone, s site) {
		// The last ticket goes, and a new one takes its id, and the entry that was cached under that.
		old := c.ticket(3)
		c.bundle.Tickets = c.bundle.Tickets[:2]
		s.edit(3, "state", trackertest.Cancelled)
		fresh := c.add("T-003")
		fresh.Key, fresh.Title, fresh.Path, fresh.Cached = "k3", "A new step", "tickets/feeds/T-003-new.md", old.Cached
		c.pull("T-003 create")
		same(t, "both", []any{len(s.Issues()), s.issue(3).Title, c.ticket(3).Status}, "[4 T-003 parse feeds ready]")

		c.ticket(1).ID, c.ticket(3).ID, c.ticket(3).Title = "T-008", "T-009", "Renumbered"
		c.forget()
		c.export(plain, "T-009 update title")
		same(t, "issues", len(s.Issues()), 4)
		c.quiet(s, pulling)

		namesake := newClone(t, s.Fake, 1)
		namesake.bundle.UID = "77aa01"
		namesake.export(plain, "T-001 create")
		namesake.quiet(s, pulling)
		c.quiet(s, pulling)
	})
}

func TestATaskThatIsPromotedKeepsItsIssue(t *testing.T) {
	each(t, func(t *testing.T, tr trackertest.Tracker) {
		s := site{tr.New()}
		c := newClone(t, s.Fake, 2)
		name := func(n int, id, title string) {
			task := c.ticket(n)
			task.ID, task.KeyEnd, task.Cached = id, "-202603021700", tracker.Cached{}
			task.Key, task.Path = id+task.KeyEnd, "backlog/"+id+" - "+title+".md"
			task.URL = "https://example.com/blob/HEAD/" + url.PathEscape(task.Path)
		}
		name(1, "DRAFT-1", "One")
		name(2, "DRAFT-2", "Two")
		c.export(plain, "DRAFT-1 create", "DRAFT-2 create")
		name(2, "TASK-1", "Two")
		c.export(plain)
		name(2, "TASK-1", "Renamed")
		c.export(plain)
		c.quiet(s, plain)

		// Another task of that minute is another.
		name(1, "TASK-2", "Three")
		c.export(plain, "TASK-2 create")
	})
}

func TestAPhaseInsertedInTheMiddle(t *testing.T) {
	eachExported(t, 3, func(t *testing.T, c *clone, s site) {
		phases := slices.Insert(c.bundle.Milestones, 1, tracker.Milestone{Key: "new"})
		for i := range phases {
			phases[i].ID = fmt.Sprint(i)
		}
		c.bundle.Milestones, c.add("T-004").Phase = phases, "new"
		c.export(plain, "*")
		for n, phase := range map[int]string{1: "Phase 0", 4: "Phase 1", 2: "Phase 2", 3: "Phase 3"} {
			same(t, "phase", strings.TrimPrefix(s.issue(n).Phase, "feeds: "), phase)
		}
		c.quiet(s, pulling)
	})
}

func TestStateMovesForward(t *testing.T) {
	const open, started = trackertest.Open, trackertest.Started
	const done, cancelled = trackertest.Done, trackertest.Cancelled
	each(t, func(t *testing.T, tr trackertest.Tracker) {
		for _, test := range []struct {
			was, person, file, want string
			conflict                bool
		}{
			{tracker.Ready, started, tracker.Done, done, false},
			{tracker.Ready, started, tracker.Cancelled, cancelled, false},
			{tracker.Draft, started, tracker.Ready, started, false},
			{tracker.Ready, "", tracker.InProgress, started, false},
			{tracker.InProgress, "", tracker.Ready, open, false},
			{tracker.Ready, done, tracker.InProgress, done, false},
			{tracker.Done, "", tracker.Ready, open, false},
			{tracker.Done, "", tracker.Cancelled, cancelled, false},
			{tracker.Cancelled, "", tracker.Done, done, false},
			{tracker.Done, started, tracker.Done, started, false},
			{tracker.Ready, cancelled, tracker.Done, cancelled, true},
			{tracker.Done, started, tracker.Cancelled, started, true},
		} {
			s := site{tr.New()}
			c := newClone(t, s.Fake, 1)
			c.ticket(1).Status = test.was
			if c.export(plain, "*"); test.person != "" {
				s.edit(1, "state", test.person)
			}
			c.ticket(1).Status = test.file
			step := c.export(plain, "*")[0]
			same(t, fmt.Sprint(test), []any{s.issue(1).State, step.Action == tracker.Conflict, step.Errors},
				[]any{test.want, test.conflict, "[]"})
			if !test.conflict {
				c.quiet(s, plain)
			}
		}
	})
}

func TestPeoplesEditsStayAndConflict(t *testing.T) {
	eachExported(t, 2, func(t *testing.T, c *clone, s site) {
		s.edit(1, "title", "T-001 theirs")
		s.edit(2, "description", "Theirs.")
		s.edit(1, "label", "bug")
		c.quiet(s, plain)
		c.ticket(1).Title, c.ticket(1).Labels, c.ticket(2).Body = "T-001 ours", []string{"atom"}, "Ours."
		c.pull("T-001 conflict labels !title", "T-002 conflict !description")
		same(t, "labels", s.issue(1).Labels, "[atom bug]")
		c.export(tracker.Options{OverwriteTickets: []string{"T-001"}}, "T-001 update title",
			"T-002 conflict !description")
		contains(t, s.issue(2).Body, "Theirs.")
		c.export(tracker.Options{Overwrite: true}, "T-002 update description")
		c.quiet(s, pulling)
	})
}

func TestPull(t *testing.T) {
	eachExported(t, 4, func(t *testing.T, c *clone, s site) {
		for field, value := range map[string]string{
			"title": "T-001 theirs", "priority": "4", "estimate": "5", "label": "bug", "unlabel": "api",
			"assignee": "ada", "state": trackertest.Started,
		} {
			s.edit(1, field, value)
		}
		s.edit(2, "state", trackertest.Cancelled)
		c.ticket(2).Title += " soon"
		same(t, "the narrow form", c.export(tracker.Options{PullStatus: true}, "T-002 update title")[0].Pulled, "[]")
		c.pull()
		first := c.ticket(1)
		same(t, "pulled", []any{first.Title, first.Priority, first.Estimate, first.Labels, first.Owner, first.Status},
			"[T-001 theirs 4 5 [bug] ada in-progress]")
		same(t, "pulled again", c.ticket(2).Status, tracker.Cancelled)
		c.quiet(s, pulling)

		// What was pulled is the new base, for either side.
		first.Title, first.Priority, first.Status, first.Owner = "T-001 ours", 2, tracker.Done, "adam"
		s.edit(2, "state", trackertest.Open)
		c.pull("*")
		issue := s.issue(1)
		same(t, "sent", []any{issue.Title, issue.Priority, issue.State, issue.Assignee, c.ticket(2).Status},
			"[T-001 ours 2 done adam ready]")
		c.quiet(s, pulling)
	})
}

func TestOwnerSetsTheAssignee(t *testing.T) {
	eachExported(t, 4, func(t *testing.T, c *clone, s site) {
		s.edit(4, "assignee", "adam")
		for i, owner := range []string{"@Ada", "Sam Lee", "platform team", "ada"} {
			c.ticket(i + 1).Owner = owner
		}
		contains(t, c.export(plain, "T-001 update assignee")[2].Notes, `"platform team" names 0 members`)
		same(t, "assignees", []string{s.issue(1).Assignee, s.issue(2).Assignee, s.issue(4).Assignee}, "[ada  adam]")
		c.quiet(s, plain)
		c.ticket(1).Owner = ""
		c.export(plain, "T-001 update assignee")
		same(t, "assignee", s.issue(1).Assignee, "")
	})
}

func TestARefusalFailsOneTicket(t *testing.T) {
	eachExported(t, 2, func(t *testing.T, c *clone, s site) {
		s.Ban("verboten")
		c.ticket(1).Title, c.ticket(2).Title = "T-001 verboten", "T-002 fine"
		c.add("T-003").Title, c.add("T-004").BlockedBy = "T-003 verboten", []string{"T-003"}
		steps := c.export(plain, "T-001 failed title", "T-002 update title", "T-003 failed", "T-004 create")
		contains(t, steps[0].Errors, "must not contain verboten")
		same(t, "in doubt", c.ticket(3).Cached.InDoubt, false)
		c.ticket(1).Title, c.ticket(3).Title = "T-001 fine", "T-003 fine"
		c.export(plain, "T-001 update title", "T-003 create", "T-004 update blocked_by")
		c.quiet(s, plain)
	})
}

func TestADeletedIssueWaitsForRecreate(t *testing.T) {
	eachExported(t, 2, func(t *testing.T, c *clone, s site) {
		s.Delete(s.issue(1).ID)
		contains(t, c.export(plain, "T-001 skip")[0].Notes, "--recreate T-001")
		c.export(tracker.Options{Recreate: []string{"T-001"}}, "T-001 create")
		c.forget()
		c.quiet(s, plain)
	})
}

func TestCloseOnly(t *testing.T) {
	eachExported(t, 2, func(t *testing.T, c *clone, s site) {
		s.edit(1, "state", trackertest.Started)
		c.ticket(1).Status, c.ticket(1).Title, c.add("T-003").Status = tracker.Done, "T-001 anew", tracker.Done
		c.export(tracker.Options{CloseOnly: true}, "T-001 update state", "T-003 skip")
		same(t, "issues", []any{s.issue(1).State, s.issue(1).Title, len(s.Issues())}, "[done T-001 parse feeds 2]")
	})
}

func TestACreateInDoubtIsNeverResent(t *testing.T) {
	each(t, func(t *testing.T, tr trackertest.Tracker) {
		if tr.IsCreate == nil {
			return
		}
		fake := tr.New()
		c := newClone(t, fake, 1)
		c.export(plain, "*")
		c.add("T-002")
		fake.Strain(0, 1000)
		c.around = func(_ int, r *http.Request, send func()) error {
			if send(); tr.IsCreate(r) {
				return errGateway
			}
			return nil
		}
		c.fails(fault.Network, "its issue is in doubt")
		contains(t, c.export(plain, "T-002 skip")[1].Notes, "in doubt")
		same(t, "issues", len(fake.Issues()), 2)
	})
}

func TestAWrongKeyIsShownOnlyByItsEnd(t *testing.T) {
	eachExported(t, 1, func(_ *testing.T, c *clone, _ site) {
		c.key = "some-other-key-0007"
		c.fails(tracker.BadKey, " …0007")
	})
}
