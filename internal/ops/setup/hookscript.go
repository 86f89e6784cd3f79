package setup

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/base/proc"
)

// gitHook is a hook that holdfast installs, and the arguments that it runs with.
type gitHook struct {
	name, arguments string
	// optional means that the gate works without it.
	optional bool
}

// commitHooks has two for the gate, because git runs only pre-merge-commit for a
// merge without conflicts.
var (
	commitHooks = []gitHook{
		{"pre-commit", "check --staged", false},
		{"pre-merge-commit", "check --staged", false},
		{"commit-msg", `check --message "$1"`, true},
	}
	pushHook = gitHook{"pre-push", "check --pre-push", false}
)

const hookMarker = `# Written by "holdfast hook install". "holdfast hook uninstall" removes it.`

// script prefers the holdfast on PATH. Editors often commit with a shorter PATH,
// so it falls back on the program that installed it, unless it may be committed.
func (h gitHook) script(fallback string) []byte {
	if fallback != "" {
		fallback = "command -v holdfast >/dev/null 2>&1 || holdfast=" +
			proc.Join([]string{filepath.ToSlash(fallback)}) + "\n"
	}
	return fmt.Appendf(nil, "#!/bin/sh\n%s\nholdfast=holdfast\n%sexec \"$holdfast\" %s\n", hookMarker,
		fallback, h.arguments)
}

// isOurs reports whether a hook is just what script writes, with no line added.
func (h gitHook) isOurs(content []byte) bool {
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(content)), func(line []byte) bool {
		return bytes.HasPrefix(line, []byte("command -v holdfast "))
	})
	return bytes.Equal(bytes.Join(lines, nil), h.script(""))
}

func (h gitHook) runsIn(content []byte) bool {
	return slices.ContainsFunc(strings.Split(string(content), "\n"), func(line string) bool {
		code, _, _ := strings.Cut(line, "#")
		return strings.Contains(code, "holdfast") && strings.Contains(code, "check")
	})
}
