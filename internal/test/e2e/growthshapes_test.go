package e2e

import (
	"os"
	"strings"

	"holdfast/internal/test/trackertest"
)

// cites commits some files, and then audits them once a.go is gone.
func cites(files ...func(r *sized) (name, content string)) func(*sized) {
	return func(r *sized) {
		r.Write("AGENTS.md", "Run `make all`, `just all`, `task all` and `npm run all` on `src/a.go`.\n")
		r.Write("src/a.go", "package a\n")
		for _, file := range files {
			r.Write(file(r))
		}
		r.Commit("add")
		r.Must(os.Remove(r.Path("src/a.go")))
		r.time("audit")
	}
}

// repeating is a file of some text, n numbered times some more, and an end.
func repeating(name, start, middle, end string) func(*sized) (string, string) {
	return func(r *sized) (string, string) { return name, start + r.many(middle) + end }
}

// exported sends a ticket with such a body to Jira, which may refuse it as too long.
func exported(body func(*sized) string) func(*sized) {
	return func(r *sized) {
		r.Write("agents/tickets/a/manifest.yml", "uid: a-in-a-test\n")
		r.Write("agents/tickets/a/T-001-a.md", "---\nid: T-001\nstatus: ready\n---\n# A\n\n"+body(r))
		r.Commit("add")
		flags, _ := r.serve(trackertest.Jira)
		r.time("export jira | a " + flags)
	}
}

func styled(tokens func(*sized) string) func(*sized) {
	return func(r *sized) {
		r.Write("design/surfaces/checkout.md", aSurface)
		r.Write("src/ui/a.js", "show()\n")
		r.Write("tokens.json", tokens(r))
		r.Commit("add")
		r.time("design export")
	}
}

// awkwardShapes are files that a careless reader takes quadratic time on, or worse.
var awkwardShapes = []growth{
	{
		"continued shell lines", 3000,
		cites(repeating("CLAUDE.md", "```sh\nmake all \\\n", "  --flag§ \\\n", "x\n```\n")),
	},
	{"changes of folder", 2000, cites(repeating("CLAUDE.md", "```sh\n", "cd a§\n./run.sh\n", "```\n"))},
	{"open subshells", 100_000, cites(repeating("CLAUDE.md", "```sh\n", "$( ", "\n```\n"))},
	{"piped commands", 10_000, cites(repeating("CLAUDE.md", "```sh\n", "a | ", "b\n```\n"))},
	{"entries of a drawn tree", 3000, cites(repeating("CLAUDE.md", "```\nsrc/\n", "├── f§.go\n", "```\n"))},
	{
		"lines of a recipe", 5000, cites(repeating("Makefile", "all:\n", "\techo §\n", ""),
			repeating("justfile", "all:\n", "  a\n", "")),
	},
	{"rules for one target", 5000, cites(repeating("Makefile", "all:\n", ".PHONY: job§\n", ""))},
	{"targets in variables", 300, cites(repeating("Makefile", "all:\n", "A§ = a§\n$(A§):\n", ""))},
	{"a Makefile that includes itself", 300, cites(repeating("Makefile", "include Makefile\nall:\n", "job§:\n", ""))},
	{"unclosed MDX", 10_000, cites(repeating("a.mdx", "[a](b.md)\n", "<A b={`c {/* d\n", ""))},
	{"links to a site's headings", 1000, cites(repeating("mkdocs.yml", "site_name: a\n", "", ""),
		repeating("docs/a.md", "", "## H§ {{ x }}\n\n[a](#gone§) [b](gone§.md)\n\n--8<-- \"docs/b.md\"\n\n", ""),
		repeating("docs/b.md", "", "# B\n", ""))},
	{"tokens in one group", 3000, styled(func(r *sized) string { return "{" + r.many(`"a§": "1px",`) + "}" })},
	{"tokens whose parts are aliases of them", 2, styled(func(r *sized) string {
		return `{"a": {"$value": {` + r.many(`"p§": "{a}",`) + "}}}"
	})},
	{"tokens whose parts are aliases of the next", 3, styled(func(r *sized) string {
		parts := strings.ReplaceAll(r.many(`"p§": "{aNEXT}",`), "NEXT", "¶")
		return "{" + repeated(10, `"a§": {"$value": {`+parts+"}},") + `"a10": "1px"}`
	})},
	{"nested groups of tokens", 19, styled(func(r *sized) string {
		return r.many(`{"a": `) + `"1px"` + r.many("}")
	})},
	{"a wide table for Jira", 400, exported(func(r *sized) string {
		return r.many("|a") + "\n" + r.many("|-") + "\n" + r.many("|b\n")
	})},
	{"lines of a paragraph for Jira", 300, exported(func(r *sized) string { return r.many("word §\n") })},
	{"brackets for Jira", 400, exported(func(r *sized) string { return r.many("[a](*b_ ") })},
	{"tags on the page", 3000, func(r *sized) {
		r.Write("docs/adr/0001-a.md", "# A\n\n"+r.many("<a href=b§.md><b>c :x §@ [^§]\n")+r.many("\n[^§]: d\n"))
		r.time("report | --out report.html")
	}},
	{"subshells in a transcript", 100_000, func(r *sized) {
		r.Write("a.jsonl", numbered(strings.Replace(failedEdit, "ls a§", r.many("$( "), 1), 1))
		r.time("transcript tools | a.jsonl", "transcript stale | a.jsonl")
	}},
}
