//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"holdfast/internal/test/gittest"
)

// drainWorker is a scripted agent: an MCP client with a name, a clone, and no shell.
type drainWorker struct {
	mcpClient
	name  string
	clone *project
}

// act calls a tool in the worker's name, on the shared drain.
func (d drainWorker) act(ok bool, tool, arguments string, parts ...string) {
	d.t.Helper()
	d.expect(ok, tool, fmt.Sprintf(`{"actor": %q, "remote": "origin", %s}`, d.name, arguments), parts...)
}

// claim takes the next item, which must be the one for a file, and returns its id.
func (d drainWorker) claim(file string) string {
	d.t.Helper()
	result, text := d.call("queue_next", fmt.Sprintf(`{"actor": %q, "remote": "origin"}`, d.name))
	var next struct {
		Item struct {
			ID    string
			Files []string
		}
	}
	if json.Unmarshal([]byte(text), &next) != nil || result.IsError || strings.Join(next.Item.Files, " ") != file {
		d.t.Fatalf("%s was to claim %s, and got %s", d.name, file, text)
	}
	return fmt.Sprintf(`"id": %q`, next.Item.ID)
}

// sync is the orchestrator's part: it commits a clone's work, and exchanges it with the remote.
func (d drainWorker) sync() {
	d.clone.Commit("Work of " + d.name)
	d.clone.Git("pull", "-q", "--rebase", "origin", "main")
	d.clone.Git("push", "-q", "origin", "main")
}

const drainScanner = `for file in src/*.txt; do
  read -r mark severity < "$file"
  test "$mark" != BUG ||
    echo "{\"title\": \"Bug in $file\", \"severity\": \"$severity\", \"files_touched\": [\"$file\"]}"
done
! grep -q BUG src/*.txt
`

func newDrain(t *testing.T) (one, two *project) {
	t.Helper()
	one = newProject(t)
	one.Write("scan.sh", drainScanner)
	one.Write("skills/scan/SKILL.md", "---\nname: scan\ndescription: Finds bugs.\nmode: deterministic\n"+
		"schedule: 0 3 * * *\nsteps: [{command: sh scan.sh, sink: queue}]\n---\n")
	for file, text := range map[string]string{"dates": "BUG critical", "feeds": "BUG high", "style": "BUG low"} {
		one.Write("src/"+file+".txt", text+"\n")
	}
	one.Write("src/help.txt", "Help\n")
	one.Write("agents/tickets/shop/T-001.md", "---\n{id: T-001, roadmap: shop, phase: 1, title: Reword the help, "+
		"status: ready, model_tier: high, blocked_by: [],\n acceptance: [It reads well], "+
		"boundaries: {must_touch: [src/help.txt]}}\n---\n")
	one.Commit("start")
	origin := gittest.New(t, "--bare").Dir
	one.Git("remote", "add", "origin", origin)
	one.Git("push", "-q", "origin", "main")
	two = &project{Repo: &gittest.Repo{T: t, Dir: t.TempDir()}, env: baseEnv(t.TempDir())}
	one.Git("clone", "-q", origin, two.Dir)
	return one, two
}

// TestADrainFromStartToFinish is the loop of docs/guides/queue.md, through the MCP server.
func TestADrainFromStartToFinish(t *testing.T) {
	t.Parallel()
	one, two := newDrain(t)
	ann := drainWorker{connectMCP(t, one, "--write"), "ann", one}
	bob := drainWorker{connectMCP(t, two, "--write"), "bob", two}
	cyd := drainWorker{connectMCP(t, two, "--write"), "cyd", two}
	unfinished := func(parts ...string) {
		t.Helper()
		ann.expect(true, "queue_finish", `{"remote": "origin"}`, append(parts, `"passed":false`)...)
	}

	// A routine files its findings, and they are admitted.
	if out := one.expect(0, "routine", "tick", "--remote", "origin"); strings.Count(out, "filed ") != 3 {
		t.Fatalf("the routine said:\n%s", out)
	}
	ann.expect(true, "queue_snapshot", `{"goal": "Mend the bugs", "remote": "origin"}`, "dates", "feeds", "style")
	unfinished("dates", "feeds")
	bob.expect(true, "queue_finish", `{"remote": "origin"}`, `"passed":false`, `"code":"absent"`)
	ann.sync()
	bob.sync()

	// Each worker gets its own item, the gravest first, and cannot end another's.
	dates, feeds, style := ann.claim("src/dates.txt"), bob.claim("src/feeds.txt"), cyd.claim("src/style.txt")
	bob.act(false, "queue_close", dates+`, "note": "not mine"`, `"code":"claimed"`)
	ann.act(true, "queue_next", dates+`, "lease": "2h"`, "2026-03-03T11:00:00Z")

	// Ann fails three times, and may go on only once Bob, on the other clone, has audited.
	ann.expect(true, "evidence_add", `{"claim": "It is marked", "at": "src/dates.txt:1", "quote": "BUG critical"}`)
	ann.act(true, "queue_verdict", dates+`, "verdict": "failed", "failing": ["zones"]`, `"route":"retry"`)
	ann.act(true, "queue_verdict", dates+`, "verdict": "failed", "failing": ["leap"]`, `"route":"escalate"`)
	ann.act(true, "queue_verdict", dates+`, "verdict": "failed", "failing": ["zones"]`,
		`"action":"oscillation"`, `"audit_due":true`)
	ann.act(false, "queue_verdict", dates+`, "verdict": "failed"`, "audit_required")
	ann.act(false, "queue_audit", dates+`, "evidence": "I was right"`, "audit_refused")
	ann.sync()
	bob.sync()
	bob.act(true, "queue_audit", dates+`, "evidence": "Zones and leap days are one problem"`)
	bob.sync()
	ann.sync()

	// Cyd gives the small item back and builds a ticket. The gate stops an edit outside it, which is triaged.
	cyd.act(true, "queue_release", style, "style")
	cyd.act(true, "queue_next", `"bundle": "shop"`, "T-001")
	two.Write("src/help.txt", "Better help\n")
	two.Write("src/extra.txt", "While I am here\n")
	cyd.expect(true, "check", `{"ticket": "T-001"}`, `"errors":1`, "ticket/boundary", "src/extra.txt")
	two.Must(os.Remove(two.Path("src/extra.txt")))
	cyd.expect(true, "check", `{"ticket": "T-001"}`, `"errors":0`)
	cyd.act(true, "queue_triage", `"title": "Help lacks a page", "files": ["src/extra.txt"], "check": "true", `+
		`"ticket": "T-001"`, `"route":"followup"`, "help-lacks-a-page")
	cyd.act(true, "queue_triage", `"title": "Scan more", "files": ["scan.sh"], "check": "true"`, `"route":"decision"`)
	cyd.expect(true, "done", `{"id": "T-001"}`)
	cyd.act(true, "queue_release", `"id": "T-001", "done": true`)

	// The fixes come in. Finish passes only when the last grave one has its proof.
	one.Write("src/dates.txt", "mended\n")
	ann.expect(true, "evidence_report", `{}`, `"verified":[]`)
	ann.act(true, "queue_verdict", dates+`, "verdict": "fixed", "proof": "scan.sh is silent on it"`, `"action":"close"`)
	ann.expect(true, "memory_write", `{"name": "zones", "text": "Mend zones and leap days together."}`)
	unfinished("feeds", `"code":"open"`)
	two.Write("src/feeds.txt", "mended\n")
	bob.act(true, "queue_verdict", feeds+`, "verdict": "fixed"`)
	bob.sync()
	ann.sync()
	unfinished("feeds", `"code":"unproven"`)
	ann.act(true, "queue_close", feeds+`, "proof": "scan.sh is silent on it"`)
	ann.expect(true, "queue_finish", `{"remote": "origin"}`, `"passed":true`, `"open":3`, `"claims":0`)
	ann.expect(true, "memory_recall", `{"query": "leap"}`, "together")

	// The next night finds nothing new.
	ann.sync()
	one.env = append(one.env, "HOLDFAST_NOW=2026-03-04T09:00:00Z")
	if out := one.expect(0, "routine", "tick", "--remote", "origin"); out != "scan ok: 1 step ran\n" {
		t.Errorf("the routine said:\n%s", out)
	}
}
