package routine

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/proc"
)

// Reach is the files of a repository that decide what some commands do.
type Reach struct {
	// Scripts are those that are known to run.
	Scripts []string
	// Open means that any other code may run too, as under make, node or an agent.
	Open bool

	snap *git.Snapshot
}

// Reach follows a routine's steps through the shell scripts of a snapshot.
func (r *Routine) Reach() *Reach {
	reach := &Reach{Open: r.CallsModel(), snap: r.File.Tree().Snap}
	for _, step := range r.Steps {
		reach.command(step.Args)
	}
	return reach
}

// ReachOf follows one line of shell.
func ReachOf(snap *git.Snapshot, line string) *Reach {
	reach := &Reach{snap: snap}
	reach.shell(line)
	return reach
}

var (
	// tools treat the repository's files as data, whatever their arguments.
	tools = []string{
		":", "[", "basename", "break", "cat", "cmp", "comm", "continue", "cp", "curl", "cut", "date", "df", "diff",
		"dirname", "du", "echo", "egrep", "exit", "expr", "false", "grep", "head", "jq", "ls", "mkdir", "mv",
		"printenv", "printf", "pwd", "read", "return", "rm", "seq", "set", "shift", "sleep", "sort", "stat", "tail",
		"tee", "test", "touch", "tr", "true", "uniq", "wait", "wc", "yes",
	}
	// guardedTools do so unless an argument starts with one of these.
	guardedTools = map[string][]string{
		"awk": {"-f", "--file"}, "sed": {"-f", "--file"}, "find": {"-exec", "-ok"}, "rg": {"--pre"},
	}
	// taskFiles hold the commands that a task runner is given by name.
	taskFiles = map[string][]string{
		"make": {"Makefile", "makefile", "GNUmakefile"}, "just": {"justfile", "Justfile"}, "rake": {"Rakefile"},
		"task": {"Taskfile.yml", "Taskfile.yaml"}, "npm": {"package.json"}, "pnpm": {"package.json"},
		"yarn": {"package.json"},
	}
	gitReaders = []string{
		"blame", "diff", "grep", "log", "ls-files", "rev-list", "rev-parse", "show", "status", "version",
	}
)

// unknownWord stands for a word that only running the script would tell.
const unknownWord = "\x00"

func (reach *Reach) command(args []string) {
	if len(args) == 0 {
		return
	}
	program, rest := args[0], args[1:]
	guards, guarded := guardedTools[program]
	switch {
	case slices.Contains(tools, program), program == "env" && len(rest) == 0,
		program == "git" && len(rest) > 0 && slices.Contains(gitReaders, rest[0]),
		guarded && !slices.ContainsFunc(rest, func(arg string) bool {
			return slices.ContainsFunc(guards, func(guard string) bool { return strings.HasPrefix(arg, guard) })
		}):
	case slices.Contains(shells, program) && len(rest) > 1 && rest[0] == "-c":
		reach.shell(rest[1])
	case (program == "." || program == "source") && len(rest) > 0:
		reach.script(inRepository(rest[0]), true)
	case slices.Contains(shells, program) || program == scriptOf(args) || program == "./"+scriptOf(args):
		reach.script(scriptOf(args), slices.Contains(shells, program))
	default:
		reach.script(scriptOf(args), false)
		reach.Scripts, reach.Open = append(reach.Scripts, taskFiles[program]...), true
	}
}

func (reach *Reach) script(p string, byShell bool) {
	if p == "" || strings.Contains(p, unknownWord) {
		reach.Open = true
		return
	} else if slices.Contains(reach.Scripts, p) {
		return
	}
	reach.Scripts = append(reach.Scripts, p)
	e, _ := reach.snap.Entry(p)
	content, err := reach.snap.ReadFile(p, doc.MaxFileBytes)
	if err != nil || e.Mode == git.Symlink || !e.Mode.IsFile() || (!byShell && !shellShebang().Match(content)) {
		reach.Open = true
		return
	}
	reach.shell(string(content))
}

var shellShebang = lazyre.New(`\A#!.*[/ ](ba|da|z)?sh\b`)

func (reach *Reach) shell(text string) {
	file, err := proc.ParseShell(text)
	if err != nil {
		reach.Open = true
		return
	}
	var functions []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FuncDecl:
			functions = append(functions, n.Name.Value)
		case *syntax.Assign:
			reach.Open = reach.Open || (n.Name != nil && n.Name.Value == "PATH")
		case *syntax.CallExpr:
			if args := wordsOf(n); len(args) > 0 && !slices.Contains(functions, args[0]) {
				reach.command(args)
			}
		}
		return true
	})
}

func wordsOf(call *syntax.CallExpr) []string {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		var written strings.Builder
		_ = syntax.NewPrinter().Print(&written, word)
		args[i] = unknownWord
		if words, err := proc.Split(": " + written.String()); err == nil && len(words) == 2 {
			args[i] = words[1]
		}
	}
	return args
}

// Covers reports whether a change to a file could change what runs. A file that nobody
// has committed counts only if it looks like code, since steps leave their reports about.
func (reach *Reach) Covers(e git.Entry) bool {
	switch ext := strings.ToLower(path.Ext(e.Path)); {
	case slices.ContainsFunc(reach.Scripts, func(script string) bool {
		return pathset.Under(e.Path, script) || pathset.Under(script, e.Path) // a link may stand for its folder
	}):
		return true
	case !reach.Open:
		return false
	case e.Mode != git.Regular, hasScriptExtension(e.Path), steering.Match(strings.ToLower(e.Path)):
		return true
	default:
		return !e.Untracked && !slices.Contains(inertExtensions, ext)
	}
}

var (
	// steering is the files, in lower case, that tell a build tool or an agent what to run.
	steering = pathset.Set{
		"**/*{make,just,rake,gem}file", "**/*.mk", "**/package.json", "**/*.toml", "**/.{npm,yarn,env}rc*",
		"**/{requirements,constraints,cmakelists}*.txt", "**/{claude,agents,gemini}{,.local}.md", "**/skill.md",
		".mcp.json", ".claude", ".codex",
	}
	inertExtensions = []string{
		".md", ".markdown", ".rst", ".adoc", ".txt", ".log", ".csv", ".jsonl", ".png", ".jpg", ".jpeg", ".gif", ".svg",
	}
)
