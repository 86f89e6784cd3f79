package proc

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ShellError is a command that only a shell could run.
type ShellError struct {
	// Feature names the syntax, as in "a pipe".
	Feature string
}

func (e *ShellError) Error() string {
	return fmt.Sprintf(
		`the command has %s, but it is run without a shell; move it into a script, or wrap it in sh -c '…'`, e.Feature)
}

// maxScriptBytes bounds the nesting, since the parser takes a stack frame for each level.
const maxScriptBytes = 64 << 10

// ParseShell parses a command or a script.
func ParseShell(text string) (*syntax.File, error) {
	if len(text) > maxScriptBytes {
		return nil, errors.New("it is over the limit of 64 KiB")
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// Split turns a command into its words, obeying a shell's quotes and
// backslashes. Wildcards stay as they are. Anything else that needs a shell is
// a *ShellError.
func Split(command string) ([]string, error) {
	file, err := ParseShell(command)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the command cannot be read (%w); check its quotes", err)
	case len(file.Stmts) == 0:
		return nil, errors.New("the command is empty; name a program to run")
	case len(file.Stmts) > 1:
		return nil, &ShellError{"several commands in it"}
	}
	if feature := shellFeature(file.Stmts[0]); feature != "" {
		return nil, &ShellError{feature}
	}
	var args []string
	for _, word := range file.Stmts[0].Cmd.(*syntax.CallExpr).Args {
		if lit, ok := word.Parts[0].(*syntax.Lit); ok && (lit.Value == "~" || strings.HasPrefix(lit.Value, "~/")) {
			return nil, &ShellError{`a "~"`}
		}
		text, err := literal(word.Parts, false)
		if err != nil {
			return nil, err
		}
		args = append(args, text)
	}
	return args, nil
}

func shellFeature(stmt *syntax.Stmt) string {
	switch {
	case len(stmt.Redirs) > 0:
		return "a redirection"
	case stmt.Background:
		return `an "&"`
	case stmt.Negated:
		return `a "!"`
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Assigns) > 0 {
			return "a variable assignment"
		}
		return ""
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return "a pipe"
		}
		return fmt.Sprintf("%q", cmd.Op.String())
	}
	return "a shell keyword or grouping"
}

func literal(parts []syntax.WordPart, quoted bool) (string, error) {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", &ShellError{"a $'…' string"}
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, err := literal(part.Parts, true)
			if err != nil {
				return "", err
			}
			text.WriteString(inner)
		case *syntax.ParamExp:
			return "", &ShellError{"a variable"}
		default:
			return "", &ShellError{"a substitution"}
		}
	}
	return text.String(), nil
}

// unescape drops the backslashes that a shell would. Within double quotes they
// escape only four characters.
func unescape(text string, quoted bool) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// Join writes words as a command that a shell, or Split, reads back as them.
func Join(args []string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		var err error
		if i > 0 && arg != "" && strings.Trim(arg, plainCharacters) == "" {
			quoted[i] = arg // syntax.Quote cannot know that "=" is harmless here
		} else if quoted[i], err = syntax.Quote(arg, syntax.LangPOSIX); err != nil {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'" // it has control characters
		}
	}
	return strings.Join(quoted, " ")
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:,"
