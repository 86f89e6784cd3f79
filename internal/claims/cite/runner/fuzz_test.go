package runner

import (
	"path"
	"strings"
	"testing"
)

// twoFiles is a tool's file, and another that any name leads to.
type twoFiles struct{ name, first, included string }

func (f twoFiles) Text(file string) []byte {
	if file == f.name {
		return []byte(f.first)
	}
	return []byte(f.included)
}

func (f twoFiles) Glob(pattern string) []string { return []string{pattern} }

// FuzzLoad requires that no name is made up, and that whatever a Makefile or a justfile
// holds, a plain command at its top is found: a miss would be a false error.
func FuzzLoad(f *testing.F) {
	f.Add(uint8(0), `{"scripts": {"a": "b"}, "dependencies": {"@c/d": "1"}}`, "")
	f.Add(uint8(1),
		"T = a b\n$(T): c # d\n\te\n-include f.mk\n%.o: %.c\nifdef X\n  g:: h \\\n i\nendif\n", "j k &: l\n")
	f.Add(uint8(2), "import 'a.just'\nalias b := c\n@c d='e:f' *g: h\n  i\nmod j\n", "k:\n")
	f.Add(uint8(3),
		"includes:\n  a: ./b\n  c: {taskfile: d, flatten: true, aliases: [e]}\ntasks:\n  f*: {aliases: [g]}\n",
		"tasks:\n  default: h\n")
	f.Fuzz(func(t *testing.T, which uint8, first, included string) {
		tool := []*Tool{npm, makeTool, just, task}[which%4]
		if tool == makeTool || tool == just {
			first = "plain:\n\techo\n" + first
		}
		files := twoFiles{path.Join("web", tool.Files[0]), first, included}
		commands := tool.Load(files, files.name)
		if _, found := commands.ByName["plain"]; !found && (tool == makeTool || tool == just) {
			t.Fatalf("the first command is not among %v", commands.ByName)
		}
		for name, command := range commands.ByName {
			commands.MayRun("pnpm", name)
			text := string(files.Text(command.File))
			if tool != task && !strings.Contains(text, name) && !strings.Contains(text, `\`) {
				t.Fatalf("%s does not have %q", command.File, name)
			}
		}
	})
}
