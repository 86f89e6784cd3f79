//go:build unix

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"holdfast/internal/test/trackertest"
)

// writers has a run of each command that changes files, in the project of writersProject.
// What comes before a "; " prepares it. The model cache has tests of its own.
var writers = []string{
	"check --fix",
	"audit --fix",
	"pin ADR-1 src/cart.py",
	"pin --links docs/adr/0007-first.md",
	"pin --cited docs/adr/0007-first.md docs/adr/0007-twin.md",
	"set ADR-1 status=deprecated",
	"set --bundle road-to-discounts --phase 1 priority=2",
	"new adr Cents --supersedes ADR-1",
	"new adr Cents --supersedes ADR-1; set docs/decisions/0002-cents.md status=accepted",
	"renumber docs/adr/0007-twin.md",
	"renumber agents/tickets/twins/T-001-b.md",
	"materialize agents/roadmaps/more.md",
	"done road-to-discounts/T-001",
	"export csv road-to-discounts --out tickets.csv",
	"init --hook --github --claude",
	"hook install --pre-push; hook uninstall",
	"report --out report.html",
	"queue validate agents/queue/item.md --note seen",
	"queue close agents/queue/item.md --note gone",
	stuck,
	strings.Repeat(stuck+"; ", 3) + "queue audit item --actor b --evidence seen; " + stuck + "; " + stuck,
	"queue triage Slow --files src/cart.py",
	"learn --transcripts log.jsonl",
	"evidence add Sums --at src/cart.py:2",
	"card promote billing",
	"card promote billing; card purge",
	"memory write second Text",
	"memory write first Other; memory restore first",
	"memory migrate --root store",
	"memory milestone --summary Shipped",
	"design export",
	"design land handoff --surface checkout",
	"routine install --github",
}

const stuck = "queue verdict item --verdict stuck --actor a"

// writersProject returns a folder that holds a repository and its user's folder.
func writersProject(t *testing.T) string {
	dir := t.TempDir()
	p := projectIn(t, dir)
	p.Must(os.CopyFS(p.Dir, os.DirFS("../../../docs/examples/shop")))
	p.Git("init", "-q", "--template=")
	p.Git("remote", "add", "origin", "https://example.com/shop.git")
	const cites = "[The cart](../../src/cart.py) is `src/cart.py`.\n"
	const twin = "---\nid: T-001\nstatus: draft\n---\n# Twin\n"
	for name, content := range map[string]string{
		"docs/adr/0007-first.md":  "# First\n\n[Twin](0007-twin.md), [item](../../agents/queue/item.md)\n\n" + cites,
		"docs/adr/0007-twin.md":   "# 7. Twin\n\n" + cites,
		"agents/roadmaps/more.md": "# More\n\n## Phase 1: All\n\n- [ ] One in `src/cart.py`\n- [ ] Two\n",
		"agents/queue/item.md":    "---\nstatus: open\n---\n# Item\n\n" + strings.Repeat("About `src/cart.py`.\n", 30),
		"agents/knowledge/billing.md": "---\nlinks: {authoritative: https://docs.stripe.com/api}\n" +
			"observed_at: 2026-03-01\n---\n# Billing\n## Positive structure\n- An invoice is due.\n",
		"agents/tickets/twins/T-001-a.md": twin, "agents/tickets/twins/T-001-b.md": twin,
		"design/surfaces/checkout.md": aSurface, "tokens.json": `{"a": "1px"}`,
		"src/ui/pay.js": "pay()\n", "handoff/pay.js": "redesigned()\n", "handoff/parts/card.js": "card()\n",
		"store/lessons/a.md": "One\n", "store/lessons/b.md": "Two\n",
		"log.jsonl":             numbered(failedEdit, 1) + numbered(failedEdit, 2) + numbered(failedEdit, 3),
		".claude/settings.json": `{"model": "mine"}`,
	} {
		p.Write(name, content)
	}
	p.Commit("start")
	p.expect(0, "materialize", "agents/roadmaps/road-to-discounts.md")
	p.expect(0, "memory", "write", "first", "Text")
	p.Commit("plan")
	p.Git("mv", "src/prices.py", "src/catalog.py")
	p.Commit("move")
	p.Git("gc", "-q") // fewer files to copy
	return dir
}

// replayedTracker is a fake that can be put back as some requests and a person left it.
type replayedTracker struct {
	sync.Mutex
	fake     trackertest.Fake
	requests []func()
	edit     func()
}

func (r *replayedTracker) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	serve := func(w http.ResponseWriter) {
		again := request.Clone(request.Context())
		again.Body = io.NopCloser(bytes.NewReader(body))
		r.fake.ServeHTTP(w, again)
	}
	if r.edit == nil {
		r.requests = append(r.requests, func() { serve(httptest.NewRecorder()) })
	}
	serve(w)
}

// pullTrial exports a bundle, and then pulls two tickets' new titles and states into it.
func pullTrial(t *testing.T, start string) *trial {
	const export = "export github road-to-discounts "
	tracker, kind := &replayedTracker{fake: trackertest.GitHub.New()}, trackertest.GitHub
	tr := prepareTrial(t, start,
		export+strings.Join(kind.Flags, " ")+"; "+export+"--pull "+strings.Join(kind.Flags, " "),
		kind.Serve(t, tracker, tracker)...)
	tracker.edit = func() {
		for _, issue := range tracker.fake.Issues()[:2] {
			tracker.fake.Edit(issue.ID, "title", issue.Title+", soon")
			tracker.fake.Edit(issue.ID, "state", trackertest.Done)
		}
	}
	tr.onReset = func() {
		tracker.Lock()
		defer tracker.Unlock()
		tracker.fake = kind.New()
		for _, request := range tracker.requests {
			request()
		}
		tracker.edit()
	}
	return tr
}
