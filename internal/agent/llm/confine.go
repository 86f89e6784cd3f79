package llm

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
)

// Confinement says how much a provider's program is given.
type Confinement struct {
	// Tools lets a preset use its tools, which may read beyond the scope, and the project's instructions.
	Tools bool
	// Env is added to its environment.
	Env []string
	// Withheld names the variables that it gets only if it needs them to reach its model.
	Withheld []string
}

// signIn has the prefixes of the variables that each program signs in with. A plain
// command may be any vendor's client.
var signIn = map[string]string{
	"claude": "ANTHROPIC_ CLAUDE_",
	"codex":  "OPENAI_ CODEX_",
	"command": "ANTHROPIC_ CLAUDE_ OPENAI_ CODEX_ AZURE_OPENAI_ AWS_BEARER_TOKEN_BEDROCK GEMINI_ GOOGLE_API_KEY " +
		"OPENROUTER_ MISTRAL_ GROQ_ DEEPSEEK_ XAI_ OLLAMA_ LLM_",
}

// clouds has the prefixes that Claude Code needs too, by the variable that sends it there.
var clouds = map[string]string{
	"CLAUDE_CODE_USE_BEDROCK": "AWS_", "CLAUDE_CODE_USE_VERTEX": "GOOGLE_", "CLAUDE_CODE_USE_FOUNDRY": "AZURE_",
}

// withheld leaves the program its vendor's keys, its proxy, the session's keyring, and
// any variable that the user's own set-up of it names.
func (c *command) withheld() []string {
	if len(c.settings.Withheld) == 0 {
		return nil
	}
	prefixes := append(strings.Fields(signIn[c.name]), "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "DBUS_")
	for variable, prefix := range clouds {
		if os.Getenv(variable) != "" && c.name != "codex" {
			prefixes = append(prefixes, prefix)
		}
	}
	named := strings.FieldsFunc(c.setUp(), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return slices.DeleteFunc(slices.Clone(c.settings.Withheld), func(name string) bool {
		return slices.Contains(named, name) ||
			slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(strings.ToUpper(name), p) })
	})
}

// setUp returns the arguments, and the text of codex's settings or of a plain command's scripts.
func (c *command) setUp() string {
	var files []string
	switch c.name {
	case "codex":
		files = append(files, codexSettingsFile())
	case "command":
		for _, script := range c.commandScripts() {
			files = append(files, script.file)
		}
	}
	text := strings.Join(c.args, " ")
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= doc.MaxFrontBytes {
			content, _ := os.ReadFile(file)
			text += " " + string(content)
		}
	}
	return text
}
