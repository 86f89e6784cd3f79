package routine

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

var (
	shells       = []string{"sh", "bash", "zsh", "dash"}
	interpreters = []string{
		"node", "tsx", "ts-node", "deno", "bun", "python", "ruby", "perl", "php", "pwsh", "Rscript", "lua",
	}
	// launchers come before a program or a script, and take no value.
	launchers = []string{
		"env", "npx", "go run", "uv run", "poetry run", "deno run", "bun run", "bundle exec", "pnpm exec",
	}

	scriptExtensions = []string{
		".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb", ".pl", ".php", ".ps1", ".go", ".r", ".lua",
	}
)

func programName(arg string) string { return strings.TrimRight(path.Base(arg), "0123456789.") }

func isInterpreter(arg string) bool {
	return slices.Contains(shells, programName(arg)) || slices.Contains(interpreters, programName(arg))
}

// scriptOf returns the file or folder of the repository that a command cannot
// do without, or "" if it is not sure of one.
func scriptOf(args []string) string {
	script, launched := "", false
	for len(args) > 0 && script == "" {
		switch word := args[0]; {
		case len(args) > 1 && slices.Contains(launchers, word+" "+args[1]):
			args, launched = args[2:], true
		case slices.Contains(launchers, word), strings.Contains(word, "=") && !strings.HasPrefix(word, "-"):
			args, launched = args[1:], true
		case isInterpreter(word):
			return inRepository(interpreted(programName(word), args[1:]))
		case !launched && strings.Contains(word, "/"), strings.HasPrefix(word, "./"),
			hasScriptExtension(word) && strings.Contains(word, "/"):
			script = word
		default:
			return ""
		}
	}
	return inRepository(script)
}

// interpreted finds an interpreter's script. It gives up at a flag that might
// take a value, or be the program itself, as -c, -e and -m are.
func interpreted(program string, args []string) string {
	isShell := slices.Contains(shells, program)
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--") && strings.Contains(arg, "=") &&
			!strings.HasPrefix(arg, "--eval") && !strings.HasPrefix(arg, "--cwd"),
			isShell && strings.HasPrefix(arg, "-") && strings.Trim(arg, "-euxv") == "",
			program == "python" && strings.HasPrefix(arg, "-") && strings.Trim(arg, "-uBI") == "",
			arg == "--no-warnings", strings.EqualFold(arg, "-File"), strings.EqualFold(arg, "-NoProfile"):
			continue
		case hasScriptExtension(arg), (isShell || program == "python") && strings.Contains(arg, "/"):
			return arg
		}
		break
	}
	return ""
}

func hasScriptExtension(arg string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(path.Ext(arg)))
}

func inRepository(script string) string {
	p := pathset.Clean(script)
	if script == "" || strings.IndexAny(script, "/-~") == 0 || strings.ContainsAny(script, ":@") ||
		strings.HasSuffix(script, "...") ||
		pathset.Escapes(p) || record.InFolder(p, ".git", "node_modules", "vendor", ".venv", "venv") {
		return ""
	}
	return p
}

// mayMake reports whether a command names a script as something other than its
// own, as a compiler's -o does.
func mayMake(args []string, script string) bool {
	return scriptOf(args) != script && slices.ContainsFunc(args, func(arg string) bool {
		_, value, _ := strings.Cut(arg, "=")
		return samePath(arg, script) || samePath(value, script)
	})
}

func samePath(a, b string) bool { return strings.TrimPrefix(a, "./") == strings.TrimPrefix(b, "./") }
