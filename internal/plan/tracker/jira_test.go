package tracker_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/httpx"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/test/jirafake"
)

func onJira(t *testing.T, size int) (*clone, *jirafake.Server) {
	server := jirafake.New()
	server.PageSize = 3
	return newClone(t, server, size), server
}

func TestJiraShapesABundle(t *testing.T) {
	c, server := onJira(t, 3)
	c.ticket(2).Parent, c.ticket(3).Parent = "T-001", "T-002"
	c.ticket(1).Labels, c.ticket(1).Title = []string{"needs design"}, "T-001 "+strings.Repeat("🙂", 200)
	steps := c.export(plain, "*")
	epic, first := server.Find("Road to feeds"), server.Find("T-001")
	same(t, "types", []string{epic.Type.Name, first.Type.Name, server.Find("T-002").Type.Name}, "[Epic Task Subtask]")
	same(t, "under the epic", first.Parent == epic && server.Find("T-003").Parent == epic, true)
	contains(t, steps[2].Notes, "not under T-002")
	same(t, "labels", first.Labels, "[needs-design holdfast-2f1d6c0e9a7b phase-0]")
	contains(t, server.Find("T-002").Description.Plain(), "Estimate: M")

	// An issue that has lost its label, and one that was moved, are found with no cache.
	first.Labels, server.Find("T-003").Key = nil, "OPS-4"
	c.forget()
	same(t, "identifier", c.export(plain)[2].Identifier, "OPS-4")
}

func TestJiraExpiredTokenIsNeverAnEmptyProject(t *testing.T) {
	for _, silent := range []bool{false, true} {
		c, server := onJira(t, 2)
		c.export(plain, "*")
		c.forget()
		server.Silent, server.Writes = silent, nil
		c.around = func(_ int, r *http.Request, send func()) error {
			server.Expired = server.Expired || strings.HasSuffix(r.URL.Path, "/jql")
			send()
			return nil
		}
		c.fails(tracker.BadKey, "may have expired")
		c.fails(tracker.BadKey, "may have expired")
		same(t, "writes", server.Writes, "[]")
	}
}

func TestJiraRequiredFields(t *testing.T) {
	c, server := onJira(t, 2)
	server.Screen = append(server.Screen,
		jirafake.Field{
			ID: "customfield_1", Name: "Team", Required: true, Schema: jirafake.Schema{Type: "option"},
			Allowed: []jirafake.Named{{ID: "7", Value: "Feeds"}, {ID: "8", Value: "Web"}},
		},
		jirafake.Field{
			ID: "components", Name: "Components", Required: true, Schema: jirafake.Schema{
				Type: "array", Items: "component",
			},
		})
	c.fails(fault.Config, `requires "Team" (customfield_1: Feeds or Web) and "Components" (components)`)
	c.jira.Fields = map[string]config.JiraValue{"team": {Value: "Ops"}, "components": {Value: "api"}}
	c.fails(fault.Config, `"Ops" under [jira.fields] is no value of "Team"`)
	same(t, "writes", server.Writes, "[]")
	c.jira.Fields["team"] = config.JiraValue{Value: "web"}
	c.export(plain, "T-001 create", "T-002 create")
	contains(t, server.Find("T-002").Custom, "components:[map[name:api]] customfield_1:map[id:8]")
}

func TestJiraWorkflows(t *testing.T) {
	c, server := onJira(t, 3)
	server.Statuses = []jirafake.Status{
		{Name: "New", Category: "new"}, {Name: "Review", Category: "indeterminate"},
		{
			Name: "Build", Category: "indeterminate",
		}, {Name: "Closed", Category: "done", From: []string{"Build"}, Resolves: true},
	}
	c.jira.Statuses.InProgress = "build"
	c.ticket(1).Status, c.ticket(2).Status = tracker.InProgress, tracker.InProgress
	c.export(plain, "*")
	c.ticket(1).Status, c.ticket(2).Status = tracker.Done, tracker.Cancelled
	c.ticket(3).Status, c.ticket(3).Title = tracker.Done, "T-003 anew"
	steps := c.export(plain, "T-001 update state", "T-002 update state", "T-003 failed title state")
	contains(t, steps[2].Errors, "no one step makes SHOP-4 done, since its workflow leads only to: Review or Build")
	same(t, "after", []string{server.Find("T-001").Resolution.Name, server.Find("T-002").Resolution.Name,
		server.Find("T-003").Summary}, "[Done Won't Do T-003 anew]")
}

func TestJiraFailures(t *testing.T) {
	c, server := onJira(t, 3)
	c.jira.Project = "WEB"
	c.fails(fault.NotFound, `no project "WEB"`)
	c.jira.Project, c.jira.IssueType = jirafake.Project, "Chore"
	c.fails(fault.Config, "one of: Bug or Task")
	c.jira.IssueType, server.Limit = "", func(int) (time.Duration, bool) { return time.Hour, true }
	c.fails(httpx.RateLimited, "raise --max-wait")

	server.Limit, server.Linking = func(n int) (time.Duration, bool) { return 20 * time.Second, n%4 < 2 }, ""
	c.ticket(1).Body, c.ticket(2).Body = strings.Repeat("long ", 7000), strings.Repeat("- *a* b\n", 1000)
	c.ticket(3).BlockedBy = []string{"T-002"}
	steps := c.export(plain, "T-001 failed", "T-002 create", "T-003 failed")
	contains(t, steps[0].Errors, "more than the 32767 characters")
	contains(t, steps[2].Errors, "turn issue linking on")

	server.Limit, server.Linking, c.ticket(1).Body = nil, "Blocks", "Short."
	server.Find("Road to feeds").Hidden = true
	contains(t, c.export(plain, "T-001 failed", "T-003 update blocked_by")[0].Errors, "--recreate epic")
	server.Drop = func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/issue") }
	c.export(tracker.Options{Recreate: []string{tracker.EpicName}}, "T-001 create")
	same(t, "issues", len(server.Issues), 5)
}

func TestJiraEpicFollowsItsIssues(t *testing.T) {
	c, server := onJira(t, 2)
	c.export(plain, "*")
	epic := server.Find("Road to feeds")
	set := func(n int, status, want string) {
		t.Helper()
		c.ticket(n).Status = status
		c.export(plain, "*")
		same(t, "the epic", epic.Status.Category, want)
	}
	set(1, tracker.Done, "new")
	set(2, tracker.Cancelled, "done")
	c.add("T-003")
	c.forget()
	set(3, tracker.Ready, "new")
	set(3, tracker.Done, "done")

	epic.Status = server.Statuses[0] // a person reopens it
	set(3, tracker.Cancelled, "new")

	// An open issue under it keeps it open, though no ticket has it.
	set(3, tracker.Ready, "new")
	c.bundle.Tickets, c.ticket(2).Title = c.bundle.Tickets[:2], "T-002 anew"
	set(2, tracker.Cancelled, "new")
}
