package claudehook

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/ops/workspace"
	"holdfast/internal/test/gittest"
)

// FuzzAddHooks requires that settings keep every byte, and that a second run adds nothing.
func FuzzAddHooks(f *testing.F) {
	for _, seed := range []string{
		"", "\ufeff{\r\n\t\"a\": 1, // b\r\n}",
		`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}], "PreToolUse": [ ]}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, settings []byte) {
		once, err := addHooks(settings)
		if err != nil {
			return
		}
		if twice, err := addHooks(once); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("%q became %q (%v)", once, twice, err)
		}
		rest := once
		for _, c := range bytes.TrimSpace(settings) {
			at := bytes.IndexByte(rest, c)
			if rest = rest[at+1:]; at < 0 && len(bytes.Trim(settings, "\ufeff \t\r\n\v\f")) > 0 {
				t.Fatalf("%q lacks some of what was there", once)
			}
		}
		if jsontext.Value(settings).IsValid() && !jsontext.Value(once).IsValid() {
			t.Fatalf("%q is not JSON", once)
		}
	})
}

// FuzzAnswer requires of any input a reply that is JSON, fits, and allows nothing.
func FuzzAnswer(f *testing.F) {
	gittest.Isolate()
	f.Setenv("HOLDFAST_HOME", f.TempDir())
	f.Setenv("HOLDFAST_TICKET", "T-001")
	repo := gittest.New(f)
	repo.Write("agents/tickets/a/T-001-b.md",
		"---\nid: T-001\nboundaries: {must_touch: [src/], must_not_touch: [lib/]}\n---\n")
	repo.Commit("add")
	repo.Write("README.md", "[a](gone.md)\n")
	for i := range events {
		f.Add(uint8(i), `{"session_id": "a", "source": "startup", "tool_name": "Edit", "agent_id": "b", `+
			`"tool_input": {"file_path": "lib/../lib/a.go"}, "stop_hook_active": false}`)
	}
	f.Fuzz(func(t *testing.T, which uint8, input string) {
		if strings.Contains(input, "cwd") ||
			strings.Contains(input, "transcript_path") {
			return // they would lead out of the test's own folders
		}
		env, err := workspace.NewEnv(repo.Dir)
		if err != nil {
			t.Fatal(err)
		}
		reply, err := Answer(env, events[int(which)%len(events)].name, strings.NewReader(input))
		if err != nil {
			reply = Failed(err)
		}
		var out bytes.Buffer
		if err := reply.Print(&out); err != nil || (out.Len() > 0 && !jsontext.Value(out.Bytes()).IsValid()) {
			t.Fatalf("it printed %q (%v)", &out, err)
		}
		if reply.Specific.Permission == "allow" ||
			len(utf16.Encode([]rune(reply.Reason+reply.Specific.Context))) > 10_000 {
			t.Fatalf("it replied %+v", reply)
		}
		if files, _ := os.ReadDir(repo.Dir); len(files) != 3 {
			t.Fatalf("it wrote to the working tree: %v", files)
		}
	})
}
