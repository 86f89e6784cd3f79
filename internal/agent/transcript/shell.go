package transcript

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"holdfast/internal/base/proc"
)

// lookers only read, and say the same each time, unless given one of the options listed.
var lookers = map[string]string{
	"basename": "", "cat": "", "cd": "", "cmp": "", "column": "", "comm": "", "cut": "", "diff": "", "dirname": "",
	"du": "", "echo": "", "egrep": "", "file": "", "grep": "", "head": "", "jq": "", "ls": "", "nl": "",
	"printf": "", "pwd": "", "realpath": "", "stat": "", "tr": "", "true": "", "uniq": "", "wc": "", "which": "",
	"fd":   "-x -X --exec --exec-batch",
	"find": "-delete -exec -execdir -ok -okdir -fprint -fprintf -fls -mmin -mtime -amin -atime -cmin -ctime",
	"rg":   "--pre", "sed": "-i --in-place", "sort": "-o --output -R --random-sort", "tail": "-f -F --follow",
	"tree": "-o", "git blame": "", "git diff": "--output", "git grep": "", "git log": "--output --since --until",
	"git ls-files": "", "git ls-tree": "", "git show": "--output", "git status": "",
}

// command is a simple command's words. One that is not a plain literal is "".
type command []string

// name includes git's subcommand.
func (c command) name() string {
	program := path.Base(c[0])
	for i := 1; program == "git" && i < len(c); i++ {
		if c[i] == "-C" || c[i] == "-c" {
			i++
		} else if !strings.HasPrefix(c[i], "-") {
			return "git " + c[i]
		}
	}
	return program
}

func (c command) onlyLooks() bool {
	options, known := lookers[c.name()]
	return known && !slices.ContainsFunc(c[1:], func(arg string) bool {
		given, _, _ := strings.Cut(arg, "=")
		return slices.ContainsFunc(strings.Fields(options), func(option string) bool {
			bundled := len(option) == 2 && len(arg) > 1 && arg[0] == '-' && arg[1] != '-' &&
				strings.Contains(arg, option[1:])
			return given == option || bundled
		}) || strings.HasPrefix(arg, "/proc/") || (strings.HasPrefix(arg, "/dev/") && arg != "/dev/null")
	})
}

// parseShell lists a script's commands. plain is false if it writes to a file,
// reads a device or a variable, or cannot be parsed.
func parseShell(script string) (commands []command, plain bool) {
	file, err := proc.ParseShell(script)
	if err != nil {
		return nil, false
	}
	plain = true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CallExpr:
			var words command
			for _, word := range n.Args {
				words = append(words, word.Lit())
			}
			if len(words) > 0 {
				commands = append(commands, words)
			}
		case *syntax.Redirect:
			target := n.Word.Lit()
			reads := n.Op == syntax.RdrIn && !strings.HasPrefix(target, "/dev/")
			plain = plain && (reads || target == "/dev/null" || (n.Op == syntax.DplOut && len(target) == 1))
		case *syntax.ParamExp:
			plain = plain && n.Param != nil && (n.Param.Value == "HOME" || n.Param.Value == "PWD" ||
				n.Param.Value != strings.ToUpper(n.Param.Value)) // a loop's own variable
		case *syntax.TimeClause:
			plain = false
		}
		return true
	})
	return commands, plain
}

// repeatable reports whether running a script again is harmless and gives its output
// back. A program that is not known may be random, timed, networked or mutating.
func repeatable(script string) bool {
	commands, plain := parseShell(script)
	return plain && len(commands) > 0 && !slices.ContainsFunc(commands, func(c command) bool { return !c.onlyLooks() })
}

// The only words of a command that are ever repeated.
const (
	knownPrograms = "bun bundle cargo docker dotnet eslint gh git go gradle holdfast jest kubectl make mix mvn mypy " +
		"node npm npx pip pnpm pytest python python3 ruff terraform tsc uv vitest yarn"
	knownVerbs = "add apply build check checkout ci clippy commit compile exec fetch fmt format install lint merge " +
		"pr pull push rebase run test vet"
)

// soleJob names the one thing that a script does beyond looking, as in "git push", or is "".
func soleJob(script string) string {
	commands, _ := parseShell(script)
	commands = slices.DeleteFunc(commands, command.onlyLooks)
	if len(commands) != 1 {
		return ""
	}
	c := commands[0]
	program, verb, _ := strings.Cut(c.name(), " ")
	if verb == "" && len(c) > 1 {
		verb = c[1]
	}
	switch {
	case !slices.Contains(strings.Fields(knownPrograms), program):
		return ""
	case slices.Contains(strings.Fields(knownVerbs), verb):
		return program + " " + verb
	}
	return program
}
