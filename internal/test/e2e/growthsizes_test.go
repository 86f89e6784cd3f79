package e2e

import (
	"strings"

	"holdfast/internal/test/lsptest"
	"holdfast/internal/test/trackertest"
)

const (
	citingText = "See [the code](../../src/p¤/f§.go), `src/p¤/f§.go:3` and `Thing§`, and run `make job§`.\n"
	citedCode  = "package p\n\nfunc Thing§() {}\n"
	failedEdit = `{"type":"assistant","sessionId":"s§","timestamp":"2026-03-02T08:15:00Z","message":{"id":"m§",` +
		`"model":"claude-haiku-4-5","usage":{"input_tokens":9,"output_tokens":2},"content":[` +
		`{"type":"tool_use","id":"r§","name":"Read","input":{"file_path":"/a/¤.go","offset":§,"limit":1}},` +
		`{"type":"tool_use","id":"e§","name":"Edit","input":{"file_path":"/a/¤.go"}},` +
		`{"type":"tool_use","id":"b§","name":"Bash","input":{"command":"ls a§"}}]}}` + "\n" +
		`{"type":"user","timestamp":"2026-03-02T08:15:01Z","message":{"content":[` +
		`{"type":"tool_result","tool_use_id":"r§","content":"§→line"},` +
		`{"type":"tool_result","tool_use_id":"e§","content":"String to replace not found","is_error":true},` +
		`{"type":"tool_result","tool_use_id":"b§","content":"f§.go"}]}}` + "\n"
	aSurface = "---\ntokens: tokens.json\ncode: src/ui\n---\n# Checkout\n"
)

// dimensions are the ways in which a repository grows.
var dimensions = []growth{
	{"documents, each with its commit", 200, func(r *sized) {
		r.commits("docs/p¤/d§.md", "# Doc\n\n"+citingText, "src/p¤/f§.go", citedCode)
		r.Git("mv", "src", "lib")
		r.Commit("move")
		r.time("audit", "report --audit | --out report.html", "audit --fix")
	}},
	{"decisions that cite code", 200, func(r *sized) {
		r.files("docs/adr/1000§-a.md", "---\nstatus: accepted\n---\n# A\n\n"+citingText)
		r.files("src/p¤/f§.go", citedCode)
		head := r.Commit("add")
		push := r.command("check", "--pre-push")
		push.Stdin = strings.NewReader("HEAD " + head + " refs/heads/main " + strings.Repeat("0", 40) + "\n")
		r.timeCommand("check --pre-push", push)
		r.timeCommand("check --pre-commit",
			r.command(append([]string{"check", "--pre-commit"}, strings.Fields(r.Git("ls-files", "docs"))...)...))
		r.timeLSP("docs/adr/10000-a.md", "src/p0/f0.go")
		r.time("pin --cited | " + r.many("docs/adr/1000§-a.md "))
	}},
	{"citations in one file", 300, func(r *sized) {
		r.Write("docs/adr/0001-a.md", "---\nstatus: accepted\n---\n# A\n\n"+r.many(citingText+"\n"))
		r.Write("AGENTS.md", r.many(strings.ReplaceAll(citingText, "../../", "")+"\n"))
		r.Write("Makefile", r.many("job§:\n"))
		r.files("src/p¤/f§.go", citedCode)
		r.Commit("add")
		r.time("pin --cited | ADR-1")
		r.Git("checkout", "-q", ".")
		r.time("pin --links | ADR-1")
		r.Write("Makefile", "all:\n")
		r.files("src/p¤/f§.go", "// Renamed.\n\npackage p\n\nfunc Other§() {}\n")
		r.Git("add", "-A")
		r.time("check --staged")
		r.Commit("rename")
		r.time("audit", "audit --fix")
	}},
	{"tickets", 100, func(r *sized) {
		r.Write("agents/roadmaps/big.md", "# Big\n\n## Phase 1: All\n\n"+r.many("- [ ] Change `src/§.go`\n"))
		r.Commit("plan")
		r.expect(0, "materialize", "big")
		r.Commit("tickets")
		r.time("set --bundle | big priority=2")
		for _, tr := range trackertest.All {
			flags, fake := r.serve(tr)
			r.time("export " + tr.Name + " | big " + flags)
			for _, issue := range fake.Issues() {
				fake.Edit(issue.ID, "title", issue.Title+" in "+tr.Name)
			}
			r.time("export " + tr.Name + " --pull | big " + flags)
			r.Commit("pull")
		}
	}},
	{"queue items with globs in one folder", 500, func(r *sized) {
		r.files("agents/queue/i§.md", "---\nstatus: open\ncreated: 2026-03-02\nseverity: high\n"+
			"files_touched: ['src/f§_*.go', 'src/*_g§.go', 'src/**/h§/*.go']\n---\n# Item §\n")
		r.files("src/f§_a.go", "package src\n")
		r.Commit("file")
		r.time("queue sweep", "queue snapshot | --goal all --limit 99999", "queue partition", "queue next | --actor a",
			"queue finish", "queue triage | Slow --files src --actor a", "queue close --proof | test i1")
	}},
	{"a surface's files and tokens", 200, func(r *sized) {
		r.Write("design/surfaces/checkout.md", aSurface)
		r.Write("tokens.json", "{"+r.many(`"a§": {"$value": "{a¶}"}, "b§": {"c": "1px"},`)+"}")
		r.files("src/ui/p¤/f§.js", "show(§)\n")
		r.files("handoff/src/ui/p¤/f§.js", "redesigned(§)\n")
		r.Commit("add")
		r.time("design export", "design land | handoff --surface checkout")
	}},
	{"surfaces", 50, func(r *sized) {
		r.files("design/surfaces/s§.md", strings.Replace(aSurface, "src/ui", "src/s§", 1))
		r.files("src/s§/a.js", "show(§)\n")
		r.Write("tokens.json", `{"a": "1px"}`)
		r.Commit("add")
		r.time("design export")
	}},
	{"files to grade", 100, func(r *sized) {
		r.Write("agents/tickets/a/T-001-a.md", "---\nid: T-001\nstatus: ready\nacceptance: It works\n---\n# A\n")
		r.files("src/f§.go", citedCode)
		r.Commit("add")
		r.files("src/f§.go", citedCode+"// more\n")
		r.env = append(r.env, "HOLDFAST_PROVIDER_COMMAND=git version")
		r.time("grade | T-001 --since HEAD")
	}},
	{"calls in a transcript", 2000, func(r *sized) {
		r.Write("logs/a.jsonl", r.many(failedEdit))
		r.time("transcript tools | logs", "transcript stale | logs/a.jsonl", "learn --transcripts | logs")
	}},
	{"transcripts", 300, func(r *sized) {
		r.files("logs/§.jsonl", failedEdit)
		r.Write("rule.md", "# Read first\n")
		r.Commit("add")
		r.time("transcript tools | logs", "learn --transcripts | logs", "cost import | logs", "cost --by | session")
		order := strings.Fields(r.Git("ls-files", "--others", "agents"))[0]
		r.expect(0, "learn", "attest", order, "--artifact", "rule.md")
		r.time("learn status | --transcripts logs", "learn promote | --transcripts logs "+order)
	}},
	{"runs to compare", 2000, func(r *sized) {
		const run = `{"task_id":"§","variant":"A","model":"haiku","snapshot":"s","passed":true,"input_tokens":9,` +
			`"output_tokens":2}` + "\n"
		r.Write("runs.jsonl", r.many(run+strings.Replace(run, `"A"`, `"B"`, 1)))
		r.time("cost compare | A B --results runs.jsonl")
	}},
	{"a memory's earlier texts", 300, func(r *sized) {
		r.Write("store/lessons/lesson_a.md", "---\nname: a\n---\nText\n")
		r.files("store/.history/lessons/lesson_a.md/¶.txt", "---\nname: a\n---\nText §\n")
		r.time("memory history | a --root store", "memory restore | a --root store")
	}},
	{"requests in the ledger of host once", 5000, func(r *sized) {
		r.env = append(r.env, "HOLDFAST_HOME="+r.Path("home"))
		r.Write("home/once/requests.jsonl", r.many(`{"v":1,"id":"§","args":["a"],"outcome":"done"}`+"\n"))
		r.time("host once | --purpose look git version")
	}},
	{"lines in a quoted file", 20_000, func(r *sized) {
		r.Write("a.go", r.many("// line §\n")+"const last = 1\n")
		r.Commit("add")
		r.time("evidence add --quote | last Last --at a.go")
	}},
}

// timeLSP opens a document and the code that it cites, and renames the document.
func (r *sized) timeLSP(document, code string) {
	cmd := r.command("lsp")
	client := lsptest.Start(r.b, cmd)
	client.Initialize(object{}, r.Dir)
	client.Open(r.Path(document), r.Read(document)+"[a](gone.md)\n")
	client.Diagnostics(r.Path(document), 1)
	client.Open(r.Path(code), r.Read(code))
	client.Call("textDocument/codeLens", object{"textDocument": object{"uri": lsptest.URI(r.Path(code))}}, new(any))
	client.Call("workspace/willRenameFiles", object{"files": []object{
		{"oldUri": lsptest.URI(r.Path("src")), "newUri": lsptest.URI(r.Path("lib"))},
	}}, new(any))
	client.HangUp()
	r.note("lsp", cmd.ProcessState)
}
