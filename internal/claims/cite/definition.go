package cite

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/claims/symbol"
)

// definition returns the text with which a file declares a name, or reads a
// variable or a flag, or "" if it does not. word is the part of the name in question.
func (s *codeSearch) definition(e git.Entry, m Mention, word string) string {
	if !isCode(e) || !isOwnCode(e.Path) {
		return ""
	}
	text := s.j.text(e)
	if strings.HasPrefix(word, "--") {
		if isTest(e.Path) {
			return ""
		}
		return flagDefinition(text, word)
	}
	if !hasWord(text, word) {
		return ""
	}
	if word == strings.ToUpper(word) && (word == m.Text || strings.Contains(m.Text, "env")) {
		if line := variableRead(e.Path, text, word); line != "" {
			return line
		}
	}
	// A test's own helpers have plain names, which a document may use for anything.
	if m.Form == inCommand || (isTest(e.Path) && !strings.HasPrefix(strings.ToLower(word), "test") && len(word) < 12) {
		return ""
	}
	decls := s.declarations(e)
	if !slices.ContainsFunc(decls, func(d symbol.Decl) bool { return m.names(e.Path, d) }) {
		return ""
	}
	for _, d := range decls {
		if d.Name == word || strings.HasSuffix(d.Name, "."+word) {
			lines := strings.SplitAfter(string(text), "\n")
			return strings.Join(lines[min(d.Line, len(lines))-1:min(d.EndLine, len(lines))], "")
		}
	}
	return ""
}

var (
	readsVariable = lazyre.New(`(?i)env\w*(?:\.get|::var\w*|!)?\s*(?:\.|[(\[:=]\s*["'` + "`" + `])$`)
	identifier    = lazyre.New(`[A-Za-z_]\w*`)
	flagName      = lazyre.New(`[A-Za-z]\w*(-\w+)*`)
	expands       = lazyre.New(`\$\{?$`)
	definesFlag   = lazyre.New(`(?i)add_argument|add_?option|\boption\b|\bflags?\b|\bcase\b|==|includes\(|indexOf\(|` +
		`\.has\(|startsWith\(|\bin (sys\.)?argv?|\blong\b`)
	definesBareFlag = lazyre.New(
		`(?:[Ff]lags?(?:\(\))?|\bfs|\bf)\.(?:Bool|String|Int|Uint|Float|Duration|Var|Func|Count)` +
			`\w*\((?:&[\w.]+, *)?"$|\blong *[=(] *"$|\.option\(["']$`)
)

func variableRead(file string, text []byte, name string) string {
	isShell := strings.HasSuffix(file, "sh") || path.Ext(file) == ""
	for at := range occurrences(text, name) { // a script's own variable is not one of the environment
		line, column := lineAt(text, at)
		if value, ok := strings.CutPrefix(line[column:], name+"="); ok && !strings.Contains(value, name) &&
			!commentLine().MatchString(line) && slices.Contains([]string{"", "local", "readonly"},
			strings.TrimSpace(line[:column])) {
			isShell = false
		}
	}
	for at := range occurrences(text, name) {
		line, column := lineAt(text, at)
		if !commentLine().MatchString(line) && (readsVariable().MatchString(line[:column]) ||
			(isShell && expands().MatchString(line[:column]))) {
			return line
		}
	}
	return ""
}

func flagDefinition(text []byte, flag string) string {
	for at := range occurrences(text, flag[len("--"):]) {
		line, column := lineAt(text, at)
		before, dashed := strings.CutSuffix(line[:column], "--")
		after := line[min(column+len(flag)-len("--"), len(line)):]
		previous, _ := lineAt(text, max(at-column-1, 0))
		switch opening := strings.TrimSpace(before); {
		case commentLine().MatchString(line):
		case !dashed && definesBareFlag().MatchString(before),
			dashed && strings.ContainsAny(before, `"'`) && definesFlag().MatchString(before),
			dashed && len(opening) < 8 && strings.ContainsAny(opening, `"'`) && definesFlag().MatchString(previous),
			// a shell's case
			dashed && len(opening) < 8 && (strings.HasPrefix(after, ")") || strings.HasPrefix(after, "|")):
			return line
		}
	}
	for at := range occurrences(text, strings.ReplaceAll(flag[len("--"):], "-", "_")+":") { // a field, for clap
		line, column := lineAt(text, at)
		if previous, _ := lineAt(text, max(at-column-1, 0)); strings.Contains(previous,
			"#[") && hasWord([]byte(previous), "long") {
			return line
		}
	}
	return ""
}
