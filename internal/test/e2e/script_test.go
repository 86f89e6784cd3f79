package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"holdfast/internal/claims/symbol"

	json "github.com/go-json-experiment/json/v1"
)

// scriptCommands extend the script language.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"status":   cmdStatus,
	"commit":   cmdCommit,
	"json":     cmdJSON,
	"capture":  cmdCapture,
	"write":    cmdWrite,
	"replace":  cmdReplace,
	"pad":      cmdPad,
	"token":    cmdToken,
	"trackers": cmdTrackers,
}

// TestScript runs each folder of testdata/script. Scripts start in $WORK, with
// the user's folder outside it. $SOURCE is this repository.
func TestScript(t *testing.T) {
	source, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	dirs, err := os.ReadDir(filepath.Join(source, "internal", "test", "testdata", "script"))
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range dirs {
		t.Run(dir.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:                 filepath.Join(source, "internal", "test", "testdata", "script", dir.Name()),
				Cmds:                scriptCommands,
				RequireExplicitExec: true,
				UpdateScripts:       os.Getenv("UPDATE") != "",
				Condition: func(name string) (bool, error) {
					if name != "cgo" {
						return false, fmt.Errorf("unknown condition %q", name)
					}
					return len(symbol.Lacking()) == 0, nil
				},
				Setup: func(env *testscript.Env) error {
					home := t.TempDir()
					env.Vars = append(append(env.Vars, baseEnv(home)...), "TMPDIR="+home, "SOURCE="+source)
					env.Defer(func() {
						if left, _ := filepath.Glob(filepath.Join(home, "holdfast-*")); len(left) > 0 {
							t.Errorf("%s left %q", filepath.Base(env.WorkDir), left)
						}
					})
					return nil
				},
			})
		})
	}
}

func usage(ts *testscript.TestScript, ok bool, text string) {
	if !ok {
		ts.Fatalf("usage: %s", text)
	}
}

// status N PROGRAM ARG… runs a program and requires its exit status.
func cmdStatus(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) >= 2, "status N PROGRAM ARG…")
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// commit [MESSAGE] commits everything, past any hook, making the repository if
// there is none.
func cmdCommit(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg, "commit [MESSAGE]")
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "-q"))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "--no-verify", "-m",
		strings.Join(append(args, "change")[:max(1, len(args))], " ")))
}

// json PATH WANT [PATH WANT]… compares values in the last stdout. A path is
// dotted, as in findings.0.rule; a last part of "len" is a list's length.
func cmdJSON(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0 && len(args)%2 == 0, "json PATH WANT [PATH WANT]…")
	for i := 0; i < len(args); i += 2 {
		if got := jsonAt(ts, args[i]); got != args[i+1] {
			ts.Fatalf("%s is %q, want %q", args[i], got, args[i+1])
		}
	}
}

func jsonAt(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for part := range strings.SplitSeq(path, ".") {
		switch v := value.(type) {
		case map[string]any:
			value = v[part]
		case []any:
			if i, err := strconv.Atoi(part); err == nil && i < len(v) {
				value = v[i]
			} else if part == "len" {
				value = len(v)
			} else {
				ts.Fatalf("%s: no item %s in a list of %d", path, part, len(v))
			}
		default:
			ts.Fatalf("%s: %v has no part %s", path, v, part)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	encoded, err := json.Marshal(value)
	ts.Check(err)
	return string(encoded)
}

// capture NAME [PATH] sets a variable to the last stdout, or a JSON value in it.
func cmdCapture(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && (len(args) == 1 || len(args) == 2), "capture NAME [PATH]")
	if len(args) == 2 {
		ts.Setenv(args[0], jsonAt(ts, args[1]))
	} else {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	}
}

// write FILE TEXT writes a file. The text may have Go's escapes.
func cmdWrite(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2, "write FILE TEXT")
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o644))
}

// replace FILE OLD NEW replaces text that must be there, with Go's escapes.
func cmdReplace(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 3, "replace FILE OLD NEW")
	content, old := ts.ReadFile(args[0]), unescape(ts, args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, unescape(ts, args[2]))), 0o644))
}

func unescape(ts *testscript.TestScript, text string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	if err != nil {
		ts.Check(fmt.Errorf("bad escape in %s: %w", text, err))
	}
	return plain
}
