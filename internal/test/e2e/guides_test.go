package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"holdfast/internal/test/linearfake"
	"holdfast/internal/test/trackertest"
)

// TestGuides runs the console blocks of each guide in one shell, and requires the
// output that the page shows.
func TestGuides(t *testing.T) {
	t.Parallel()
	needs(t, "sh")
	needs(t, "perl")
	guides, err := filepath.Glob("../../../docs/guides/*.md")
	if err != nil || len(guides) == 0 {
		t.Fatalf("no guides: %v", err)
	}
	for _, guide := range guides {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			t.Parallel()
			followGuide(t, guide)
		})
	}
}

func followGuide(t *testing.T, guide string) {
	p := newProject(t)
	p.exportTo(t, linearfake.New())
	page, err := os.ReadFile(guide)
	p.Must(err)
	const mark = "\x1e"
	var script strings.Builder
	var commands, outputs []string
	for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(
		strings.ReplaceAll(string(page), "\r\n", "\n"), -1) {
		for _, step := range strings.Split(block[1], "\n$ ")[1:] {
			command, output, _ := strings.Cut(step, "\n")
			commands, outputs = append(commands, command), append(outputs, output)
			// A guide commits, so it must never go on in holdfast's own repository.
			script.WriteString(command + "\n[ ! -e go.mod ] || exit\nprintf '" + mark + "'\n")
		}
	}
	shell := exec.Command("sh", "-c", script.String())
	shell.Dir, shell.Env = "../../..", slices.Concat(p.env, []string{"TMPDIR=" + t.TempDir(), trackertest.Closed})
	printed, err := shell.CombinedOutput()
	// The guides hold for a build with no C compiler too, which adds this notice.
	noGrammars := regexp.MustCompile(`holdfast: this holdfast was built without cgo, so it does not judge .*\n`)
	got := strings.Split(noGrammars.ReplaceAllString(string(printed), ""), mark)
	if err != nil || len(commands) == 0 || len(got) != len(commands)+1 {
		t.Fatalf("the shell ran %d of %d commands: %v\n%s", len(got)-1, len(commands), err, printed)
	}
	for i, want := range outputs {
		if !shown(want).MatchString(got[i]) {
			t.Errorf("$ %s\n%s\nbut the page shows:\n%s", commands[i], got[i], want)
		}
	}
}

// shown matches the output that a page shows. There "…" stands for the rest of a line
// or, alone, for whole lines. A commit or a time stands for any other.
func shown(output string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(output)
	for _, varying := range []string{`\b[0-9a-f]{7}\b`, `\d{4}-\d\d-\d\dT[\d:]{8}Z`} {
		pattern = regexp.MustCompile(varying).ReplaceAllLiteralString(pattern, varying)
	}
	pattern = regexp.MustCompile(`(?m)^…$`).ReplaceAllLiteralString(pattern, `(?s:.+)`)
	return regexp.MustCompile(`\A` + strings.ReplaceAll(pattern, "…", ".*") + `\n?\z`)
}
