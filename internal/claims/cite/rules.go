package cite

import "holdfast/internal/core/check"

// whenJudged is true of every rule here, but for a part of cite/gone.
const whenJudged = `"check --staged" and "--since" report what a change made false, and "holdfast audit" what is ` +
	`stale already.`

var (
	goneRule = &check.Rule{
		ID: "cite/gone", Severity: check.Warning,
		Summary: "a cited path that was there and is gone",
		Doc: `Reads paths in backticks and in prose, scripts in shell blocks, drawn folder trees, and a bare name that only one file had. The finding names the commit and the successor, and --fix follows a move.

Every run of check reads the code spans of AGENTS.md, CLAUDE.md and open records other than specs; [cite] paths in holdfast.toml adds files. For other documents and forms, ` + whenJudged + `

These stay silent: a path that was never there or is ignored, a file that the reader is told to create, a sentence that says it is gone, and a conventional name such as .mcp.json in advice about any project.`,
	}
	commandRule = &check.Rule{
		ID: "cite/command", Severity: check.Warning,
		Summary: "a cited script or target that was there and is gone",
		Doc: `Reads the scripts of npm, pnpm, yarn and bun, and the targets of make, just and Task, in backticks and shell blocks. It follows cd, -C and included files, and is silent on a command for another folder, workspace package or repository. --fix follows a rename that changed nothing else.

` + whenJudged,
	}
	nameRule = &check.Rule{
		ID: "cite/name", Severity: check.Warning,
		Summary: "a cited name that code declared and no code has any more",
		Doc: `Reads functions, methods, types and constants in backticks, for Go, TypeScript, JavaScript, Python, Rust and Java, and the environment variables and --flags that code read. A name that any code still has outside its comments is silent, and so is a library's. --fix follows a rename that changed nothing else.

` + whenJudged,
	}
	lineRule = &check.Rule{
		ID: "cite/line", Severity: check.Warning,
		Summary: "cited lines that have moved or changed",
		Doc: `Reads path:42, path:40-60 and links to path#L42. White space is no change, and a permalink is left alone. --fix moves the numbers if the text is unchanged. Otherwise read the lines, and write the numbers again or cite a name.

` + whenJudged,
	}
	globRule = &check.Rule{
		ID: "cite/glob", Severity: check.Warning,
		Summary: "a rule file's glob that matched and matches nothing",
		Doc: `Reads globs, applyTo, paths and fileMatchPattern in the frontmatter of a rule for a coding agent, which never loads a rule that matches nothing. --fix follows a moved folder.

` + whenJudged,
	}
)

// Analyzer holds citations to history.
var Analyzer = &check.Analyzer{
	Rules:    []*check.Rule{goneRule, commandRule, nameRule, lineRule, globRule},
	File:     judgeSpans,
	Affected: spansAffected,
	Gained:   gainedSpans,
	Change:   judgeChange,
}
