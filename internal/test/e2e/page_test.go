package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writePage(t testing.TB, p *project, flags ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	p.expect(0, append([]string{"report", "--out", file}, flags...)...)
	return file
}

// spend books calls at a known price on two days, and a hit.
func spend(t *testing.T, p *project) {
	t.Helper()
	server := newLLMServer(t, p)
	p.env = append(p.env, "HTTPS_PROXY=http://127.0.0.1:1")
	const answer = `{"stop_reason": "end_turn", "content": [{"type": "text", "text": "Yes."}], ` +
		`"usage": {"input_tokens": 0, "output_tokens": %d}}`
	server.then(llmReply(200, fmt.Sprintf(answer, 200_000)), llmReply(200, fmt.Sprintf(answer, 400_000)))
	for _, call := range []struct{ day, task string }{{"01", "a"}, {"01", "a"}, {"03", "b"}} {
		p.env = append(p.env, "HOLDFAST_NOW=2026-03-"+call.day+"T09:00:00Z")
		p.expect(0, "llm", "run", "--task", call.task, "--model", "claude-haiku-4-5", "--prompt-file",
			"docs/runbook.md",
			"--scope", "src", "--attach")
	}
}

func TestPage(t *testing.T) {
	t.Parallel()
	findProgram(t, "chromium", "chromium-browser", "google-chrome", "firefox", "firefox-esr")
	p := newShop(t)
	shop := writePage(t, p)
	spend(t, p)
	withSpend, worn, marked, many := writePage(t, p, "--cost"), wornPage(t), markedUpPage(t), manyPage(t)
	inEachBrowser(t,
		pageCase{"views", shop, readsEachView},
		pageCase{"keyboard", shop, usesTheKeyboard},
		pageCase{"theme", shop, keepsTheTheme},
		pageCase{"spend", withSpend, readsSpend},
		pageCase{"text", marked, keepsTextAsText},
		pageCase{"batches", many, drawsInBatches},
		pageCase{"back", many, comesBack},
		pageCase{"chains", worn, followsChains},
		pageCase{"search", worn, searchesByID},
		pageCase{"filters", worn, filtersFindings},
		pageCase{"counts", worn, opensEachCount},
		pageCase{"ignored", ignoredItemPage(t), countsWhatItLeavesOut},
		pageCase{"drift", worn, actsOnDrift},
		pageCase{"rows", worn, reachesEveryRow},
		pageCase{"lines", worn, opensAtTheLine},
		pageCase{"links", worn, followsLinks},
		pageCase{"prose", worn, readsAsOnGitHub},
		pageCase{"phone", worn, fitsAPhone},
		pageCase{"accessible", worn, isAccessible(wornViews...)},
		pageCase{"accessible work", withSpend, isAccessible("", "roadmaps", "bundles", "queue", "spend")},
	)
}

func readsEachView(b *browser, page string) {
	b.open(page, "")
	if tab, ok := b.engine.(*chromium); ok && os.Getenv("SCREENSHOT") != "" {
		var shot struct{ Data []byte }
		tab.call(&shot, "Page.captureScreenshot", "{}")
		b.must(os.WriteFile("../../../docs/report.png", shot.Data, 0o644))
	}
	b.shows(".answers", "2 errors 1 drifted", "2 tickets ready 1 fresh queue item and 4 waiting, 1 in draft",
		"50% 10 of 20 steps in 3 roadmaps")
	b.shows(".panel", "search-benchmark.md", "src/cache.go changed", "Take cards on the cart page",
		"Faster search 5 of 6 steps · 1 deferred · 1 cancelled 83%")
	b.is("document.querySelector('nav').innerText.includes('Spend')", "false")

	b.visit("#/records/" + shopADR)
	b.shows("h1", "Cache prices in Redis for five minutes")
	b.shows(".diff .bad", "-const priceTTL = 5 * time.Minute")
	b.shows(".diff .good", "+const priceTTL = time.Hour")
	b.shows("main", "accepted", "Cache prices for longer", "Pins 1 src/cache.go",
		"Give every payment an idempotency key ADR-0004 · link", "date 2026-02-05")
	b.shows(".prose td[align=right]", "300 s")

	b.visit("#/records/docs/decisions/0004-idempotent-payments.md")
	b.click(".prose a", "the cache")
	b.is("location.hash", "#/records/"+shopADR+"?at=decision")
	b.is("scrollY > 0", "true")

	b.visit("#/records/agents/roadmaps/faster-search.md")
	b.is("[...document.querySelectorAll('.box')].map((e) => e.ariaLabel).slice(4)", "done,open,deferred,cancelled")
	b.is("document.querySelector('.prose').innerText.includes(']')", "false")

	b.visit("#/bundles/" + shopBundle)
	b.shows(".lane", "Draft 1", "Waiting 4", "Ready 2", "Done 2", "it is blocked by T-004 and T-005")
	b.counts(".node", 9)
	b.counts(".edge", 4)
	const left = "[...document.querySelectorAll('.node')].find((e) => " +
		"e.textContent.includes(%q)).getBoundingClientRect().left"
	b.is(fmt.Sprintf(left+" < "+left, "T-005", "T-007"), "true")

	b.visit("#/decisions")
	b.is("[...document.querySelectorAll('.node .state')].map((e) => e.textContent)", "superseded,superseded,in force")
	b.counts(".edge", 2)

	b.visit("#/queue?verdict=premise_broken")
	b.counts("main a.row", 1)
	b.shows("main a.row", "Session cookie", "src/session.go", "premise broken")

	b.visit("#/records/nowhere%")
	b.shows("h1", "Not in this report")

	b.visit("#/")
	b.click(".figure", "tickets ready")
	b.counts("main a.row", 2)
	b.back()
	b.click(".aside a", "4 waiting")
	b.counts("main a.row", 4)

	b.resize(360, 740)
	for _, view := range []string{"", "roadmaps", "bundles", "queue"} {
		b.visit("#/" + view)
		b.is(tooWide, "")
	}
}

// The keyboard alone finds a record by a word of its text, and opens it.
func usesTheKeyboard(b *browser, page string) {
	b.open(page, "")
	b.press("/", "t", "w", "i", "c", "e")
	b.counts("main a.row", 2)
	b.shows("main a.row:first-child", "Totals round twice")
	b.press("Enter", "j", "Enter")
	b.shows("h1", "Give every payment an idempotency key")
	b.back()
	b.is("$('#search')[0].value", "twice")
	b.press("3")
	b.choose("only", "drifted")
	b.is("location.hash", "#/records?only=drifted")
	b.counts("main a.row", 1)
	b.is("document.activeElement.id", "filter-only")
	b.press("Escape", "j", "Enter")
	b.shows("h1", "Cache prices in Redis")
}

const isDark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"

func keepsTheTheme(b *browser, page string) {
	b.open(page, "")
	b.is(isDark, "false")
	if tab, ok := b.engine.(*chromium); ok {
		for _, scheme := range []string{"dark", "light"} {
			tab.call(nil, "Emulation.setEmulatedMedia",
				`{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme)
			b.is(isDark, fmt.Sprint(scheme == "dark"))
		}
	}
	for _, dark := range []string{"true", "false"} {
		b.press("t")
		b.is(isDark, dark)
		b.open(page, "")
		b.is(isDark, dark)
	}
}

func readsSpend(b *browser, page string) {
	b.open(page, "#/spend")
	b.shows(".answers", "$3.00 2 calls", "$1.00 1 hit")
	b.shows("table", "2026-03-03 1 $2.00 0 $0.00", "2026-03-01 1 $1.00 1 $1.00")
	b.is("$('.day i').map((bar) => bar.style.height)", "50%,50%,0%,0%,100%,0%")
}

// isAccessible holds views to axe-core's rules, in both themes and at two widths.
func isAccessible(views ...string) func(*browser, string) {
	return func(b *browser, page string) {
		library := os.Getenv("HOLDFAST_TEST_AXE")
		if library == "" {
			b.t.Skip("HOLDFAST_TEST_AXE does not name the axe.min.js of npm's axe-core")
		}
		script, err := os.ReadFile(library)
		b.must(err)
		b.open(page, "")
		b.evaluate(string(script) + "\n;''")
		for _, width := range []int{390, 1280} {
			b.press("t")
			b.resize(width, 800)
			for _, view := range views {
				b.visit("#/" + view)
				b.is(`axe.run({preload: false, resultTypes: `+
					`["violations"]}).then(({violations}) => violations.map((v) => `+
					`[location.hash, v.id, v.nodes[0].html, v.nodes[0].failureSummary].join(" ")))`, "")
			}
		}
	}
}

func writeManyRecords(p *project, n int) {
	filler := strings.Repeat(
		"A paragraph of **ordinary** length, which names `src/a.go` and says what was decided and why.\n\n", 30)
	p.Write("src/a.go", "package a\n")
	for i := 1; i <= n; i++ {
		p.Write(fmt.Sprintf("docs/adr/%04d-choice.md", i), fmt.Sprintf(
			"---\nstatus: accepted\n---\n\n# Choice %d\n\n## Context\n\nSee [the first](0001-choice.md), word%dx.\n\n"+
				"## Decision\n\n%s", i, i, filler))
	}
	p.Commit("decide")
}

func manyPage(t *testing.T) string {
	t.Helper()
	p := newProject(t)
	writeManyRecords(p, 250)
	p.Write("notes.md", strings.Repeat("[a](gone.md) ", 6))
	return writePage(t, p)
}

func drawsInBatches(b *browser, page string) {
	b.open(page, "")
	b.shows("main a.row", "link/missing · in 1 file 6 errors")
	b.shows(".stack + .stack", "Latest decisions 250 View all Choice 250")
	b.visit("#/records")
	b.counts("main a.row", 100)
	b.click("button.more", "150 left")
	b.counts("main a.row", 250)
	b.counts("button.more", 0)
	b.visit("#/records?q=WORD249x+ordinary")
	b.shows("main", "1 of 251 files", "Choice 249")
	b.shows("mark", "word249x")
	b.visit("#/records/docs/adr/0001-choice.md")
	b.shows("main", "Referred to by 249")
}

func comesBack(b *browser, page string) {
	b.open(page, "#/records")
	b.click("button.more", "")
	b.eval("$('a.row', 'Choice 180')[0].scrollIntoView({block: 'center'})")
	place := b.eval("scrollY")
	b.click("a.row", "Choice 180")
	b.shows("h1", "Choice 180")
	b.is("scrollY", "0")
	b.back()
	b.counts("main a.row", 250)
	b.is("scrollY", place)
	b.shows(":focus", "Choice 180")
	b.press("j", "Enter")
	b.shows("h1", "Choice 181")

	// The keys go on into the rows that are not drawn yet.
	b.visit("#/records")
	b.eval("$('a.row', 'Choice 100')[0].focus()")
	b.press("j")
	b.shows(":focus", "Choice 101")
}

// BenchmarkPage measures 5,000 records of 3 KB, each of which links to the first.
func BenchmarkPage(b *testing.B) {
	tab, p := newBrowser(b, startChromium), newProject(b)
	writeManyRecords(p, 5000)
	file := writePage(b, p)
	info, err := os.Stat(file)
	p.Must(err)
	for _, step := range []struct {
		name string
		run  func(i int)
	}{
		{"write", func(int) { p.expect(0, "report", "--out", filepath.Join(b.TempDir(), "report.html")) }},
		{"open", func(int) { tab.open(file, "") }},
		{"open-and-search", func(int) { tab.open(file, "#/records?q=word4999x") }},
		{"search", func(i int) { tab.visit(fmt.Sprintf("#/records?q=word%d", i)) }},
		{"record", func(i int) { tab.visit(fmt.Sprintf("#/records/docs/adr/%04d-choice.md", i%2+1)) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				step.run(i)
			}
			b.ReportMetric(float64(info.Size())/1e6, "MB")
		})
	}
}

func ignoredItemPage(t *testing.T) string {
	p := newProject(t)
	p.Write(".gitignore", "private.md\n")
	for _, name := range []string{"shared", "private"} {
		p.Write("agents/queue/"+name+".md", "---\nstatus: open\ncreated: 2026-03-02\n---\n# Mend it\n")
	}
	p.Commit("Start")
	if out := p.run("queue", "sweep").stdout; !strings.Contains(out, "2 fresh") {
		t.Fatalf("queue sweep says %s", out)
	}
	return writePage(t, p)
}

func countsWhatItLeavesOut(b *browser, page string) {
	b.open(page, "")
	b.shows(".answers", "1 fresh queue item", "git ignores them: 1 queue item (1 fresh)")
}
