package llm

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// These are lists and not patterns, which a hit would have to compile.
var (
	interpreters = []string{
		"sh", "bash", "dash", "zsh", "ksh", "fish", "node", "deno", "bun", "tsx", "ruby", "perl", "php", "lua", "pwsh",
	}
	scriptExtensions = []string{
		".sh", ".bash", ".zsh", ".py", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".rb", ".pl", ".php", ".lua",
		".ps1", ".bat", ".cmd", ".go", ".r", ".awk", ".jq", ".jar",
	}
)

func isInterpreter(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".exe")
	return slices.Contains(interpreters, name) || strings.TrimRight(name, "0123456789.") == "python"
}

// isRelativePath tells a program that is named from the folder it runs in from one on PATH.
func isRelativePath(program string) bool {
	return filepath.Base(program) != program && !filepath.IsAbs(program)
}

// instructionFiles are what an agent with its tools reads before any prompt.
var instructionFiles = map[string][]string{
	"claude": {"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/settings.json", ".mcp.json"},
	"codex":  {"AGENTS.md", "AGENTS.override.md", ".codex/config.toml"},
}

// script is a file that may tell a program what to do, under the name that its command gives.
type script struct{ name, file string }

// scripts returns the code that a command runs. Installed binaries are left out, or no
// two machines would share a key, and so are other files among the arguments, which
// the command may be writing to.
func (c *command) scripts() []Scope {
	candidates := c.commandScripts
	if c.parse != nil {
		candidates = c.presetScripts
	}
	var found []Scope
	for _, s := range candidates() {
		if part := (Scope{s.name, fileDigest(s.file)}); part.SHA != "" && !slices.Contains(found, part) {
			found = append(found, part)
		}
	}
	return found
}

func (c *command) presetScripts() (all []script) {
	if !c.noTools {
		for _, name := range instructionFiles[c.name] {
			all = append(all, script{name, c.abs(name)})
		}
	}
	if isRelativePath(c.args[0]) { // the project's own wrapper
		all = append(all, script{c.args[0], c.abs(c.args[0])})
	}
	return all
}

func (c *command) commandScripts() (all []script) {
	interpreted := false // the next word that is no flag is a script, whatever its name
	for i, word := range c.words() {
		file := c.abs(word)
		if onPath, err := exec.LookPath(word); err == nil && filepath.Base(word) == word && !interpreted {
			file = onPath
		}
		if interpreted || slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(word))) ||
			(hasShebang(file) && !isInterpreter(word)) || (i == 0 && isRelativePath(word)) {
			all = append(all, script{word, file})
		}
		if module := c.abs(strings.ReplaceAll(word, ".", "/")); interpreted { // as in python -m
			all = append(all, script{word, module + ".py"}, script{word, filepath.Join(module, "__main__.py")})
		}
		interpreted = isInterpreter(filepath.Base(word)) || (interpreted && strings.HasPrefix(word, "-"))
	}
	return all
}

// words lists the arguments, and the words of one that is a line of shell or a flag with its value.
func (c *command) words() []string {
	var words []string
	for _, arg := range c.args {
		if _, err := os.Stat(c.abs(arg)); err == nil {
			words = append(words, arg)
			continue
		}
		words = append(words, strings.FieldsFunc(os.ExpandEnv(arg), func(r rune) bool {
			return strings.ContainsRune(" \t\n=;|&<>()'\"`", r)
		})...)
	}
	return words
}

func (c *command) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.settings.Dir, name)
}

func hasShebang(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 2))
	return string(start) == "#!"
}
