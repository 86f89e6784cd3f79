package cite

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/proc"
	"holdfast/internal/claims/cite/runner"
)

var (
	shellLanguages = []string{
		"", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "shell-session", "shellscript", "powershell",
	}
	// wrappers run the command that follows them.
	wrappers = []string{"sudo", "time", "env", "exec", "nohup", "npx", "bunx", "corepack"}
	// launchers do so after "run" or "exec".
	launchers = []string{"uv", "poetry", "pipenv", "pdm", "bundle", "go", "deno"}
	// interpreters are given a file of the repository to run.
	interpreters = strings.Fields(`. bash bats bun jest mocha node perl php pwsh pytest python python3 ruby rspec sh
		source ts-node tsx vitest zsh`)

	// inputFlags are followed by a file that must be there, except for the fileTools.
	inputFlags = []string{"-r", "-f", "--file", "--requirement"}
	fileTools  = []string{"rm", "cp", "mv", "ln", "test", "[", "git", "tar", "zip", "tail"}

	placeholder = lazyre.New(`<[^<>\s][^<>]*>`)
	variable    = lazyre.New(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
	heredoc     = lazyre.New(`<<-?\s*['"]?(\w+)`)
)

// word is one word of a command line. Its text is "" unless it is all literal.
type word struct {
	text   string
	offset int
}

// script reads command lines one by one, since prose and output often lie between them.
func (r *reader) script(lines []codeLine) {
	prompted := slices.ContainsFunc(lines, func(l codeLine) bool { return strings.HasPrefix(l.text, "$ ") })
	dir, until := "", ""
	for len(lines) > 0 {
		var line codeLine
		line, lines = continued(lines)
		if until != "" {
			if strings.TrimSpace(line.text) == until {
				until = ""
			}
			continue
		}
		text, hasPrompt := strings.CutPrefix(line.text, "$ ")
		if hasPrompt != prompted {
			continue
		}
		offset := line.offset + len(line.text) - len(text)
		if strings.Contains(text, "<") {
			if m := heredoc().FindStringSubmatch(text); m != nil {
				until = m[1]
			}
			text = placeholder().ReplaceAllStringFunc(text, func(s string) string {
				return strings.Repeat("?", len(s))
			})
		}
		if file, err := proc.ParseShell(text); err == nil {
			dir = r.statements(file, offset, dir)
		}
	}
}

// continued returns the first line, joined to those that backslashes carry it on to.
func continued(lines []codeLine) (joined codeLine, rest []codeLine) {
	var before strings.Builder
	start := lines[0].offset
	for ; len(lines) > 1 && strings.HasSuffix(lines[0].text, `\`); lines = lines[1:] {
		before.WriteString(strings.TrimSuffix(lines[0].text, `\`))
		before.WriteString(strings.Repeat(" ", lines[1].offset-start-before.Len())) // so that offsets hold
	}
	return codeLine{before.String() + lines[0].text, start}, lines[1:]
}

// statements reads the commands under a node, and returns the folder that they end in.
func (r *reader) statements(root syntax.Node, offset int, dir string) string {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Subshell:
			if n != root {
				r.statements(n, offset, dir)
				return false
			}
		case *syntax.Assign:
			if n.Name != nil && variable().MatchString(n.Name.Value) {
				r.add(Mention{Sort: Name, Form: inCommand, Text: n.Name.Value}, offset+int(n.Name.Pos().Offset()))
			}
		case *syntax.CallExpr:
			words := make([]word, len(n.Args))
			for i, arg := range n.Args {
				words[i] = wordOf(arg, offset)
			}
			dir = r.command(words, dir)
		}
		return true
	})
	return dir
}

// wordOf reads a word that is literal or, in quotes or not, a path from a variable for the root.
func wordOf(arg *syntax.Word, offset int) word {
	parts := arg.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok {
		parts = slices.Concat(quoted.Parts, parts[1:])
	}
	if len(parts) == 2 {
		root, isVariable := parts[0].(*syntax.ParamExp)
		rest, isLiteral := parts[1].(*syntax.Lit)
		if isVariable && isLiteral && root.Param != nil && rootPrefix().MatchString("$"+root.Param.Value+rest.Value) {
			return word{rest.Value, offset + int(rest.Pos().Offset())}
		}
	}
	return word{arg.Lit(), offset + int(arg.Pos().Offset())}
}

// unknownDir is where a cd to a variable or out of the repository leads.
const unknownDir = "?"

func (r *reader) command(words []word, dir string) string {
	for len(words) > 1 && slices.Contains(wrappers, words[0].text) {
		words = words[1:]
	}
	if len(words) == 0 {
		return dir
	}
	program := words[0].text
	if (program == "cd" || program == "pushd") && len(words) > 1 {
		return enter(dir, words[1].text)
	}
	r.flags(words)
	if runner.Of(program) != nil {
		r.call(words, dir)
	}
	for i, w := range words[1:] {
		if slices.Contains(inputFlags, words[i].text) && isFileName(w.text) && !slices.Contains(fileTools, program) {
			r.file(w, dir)
		}
	}
	runsFile := slices.Contains(interpreters, program)
	if len(words) > 2 && slices.Contains(launchers, program) && (words[1].text == "run" || words[1].text == "exec") {
		words, runsFile = words[2:], true
	}
	for i, w := range words {
		isFile := strings.Contains(w.text, "/") || (runsFile && isFileName(w.text))
		if isFile && (runsFile || (i == 0 && isScript(w.text))) {
			r.file(w, dir)
			break // the rest are its arguments
		}
		if w.text == "-m" && (i+1 == len(words) || words[i+1].text != "pytest") || w.text == "-c" || w.text == "" {
			break
		}
	}
	return dir
}

// isScript tells a program from a file that some output lists.
func isScript(p string) bool {
	return strings.HasPrefix(p, "./") || slices.Contains([]string{"", ".sh", ".py", ".ps1", ".bat"}, path.Ext(p))
}

func (r *reader) file(w word, dir string) {
	before := len(r.found)
	r.path(w.text, w.offset, inCommand)
	for n := before; n < len(r.found) && !strings.HasPrefix(w.text, "/"); n++ {
		r.found[n].Dir = dir
	}
}

func enter(dir, to string) string {
	if to == "" || strings.ContainsAny(to[:1], "/~-") || strings.Contains(to, "?") || dir == unknownDir ||
		len(dir) > maxPathBytes {
		return unknownDir
	}
	return path.Join(dir, to)
}

func (r *reader) call(words []word, dir string) {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	call := runner.Parse(texts)
	if call.Dir != "" {
		dir = enter(dir, call.Dir)
	}
	for _, i := range call.Names {
		if texts[i] != "" && !strings.ContainsAny(texts[i], "?*[{/") {
			r.add(Mention{Sort: Command, Form: inCommand, Text: texts[i], Dir: dir, Program: texts[0]}, words[i].offset)
		}
	}
}

// foreignPrograms take flags of their own, which a repository's code may well spell too.
var foreignPrograms = strings.Fields(`apt apt-get aws az brew cargo curl docker docker-compose eslint gcloud gh git go
	grep helm jest kubectl ls npm pip pip3 pipx pnpm prettier pytest rg ruff rustup terraform tsc uv vitest wget yarn`)

func (r *reader) flags(words []word) {
	program := words[0].text
	if strings.HasPrefix(program, "/") && strings.Count(program, "/") == 1 {
		return // an agent's command, whose flags a prompt reads
	}
	foreign := slices.Contains(foreignPrograms, program)
	for i, w := range words[1:] {
		// After "--", or what "run" is given, the flags are the repository's own.
		foreign = foreign && w.text != "--" &&
			(words[i].text != "run" || strings.HasPrefix(w.text, "-") || !slices.Contains(launchers, program))
		if flag := flagPattern().FindString(strings.TrimPrefix(w.text, "[")); flag != "" && !foreign {
			r.add(Mention{Sort: Name, Form: inCommand, Text: flag, Program: program},
				w.offset+strings.Index(w.text, flag))
		}
	}
}
