//go:build unix

package e2e

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdfast/internal/test/gittest"
)

func projectIn(t *testing.T, dir string) *project {
	return &project{
		&gittest.Repo{T: t, Dir: filepath.Join(dir, "shop")}, append(baseEnv(filepath.Join(dir, "home")),
			"HOLDFAST_NO_CACHE=1"),
	}
}

// trial runs one command again and again from the same start, in one folder,
// since some of what it writes names the folder.
type trial struct {
	*project
	start, dir string
	args       []string
	old, next  map[string]string
	onReset    func()
	// checked means that a plain check has been tried on a write that was cut short.
	checked bool
}

// prepareTrial runs all of a line's commands but the last.
func prepareTrial(t *testing.T, start, line string, env ...string) *trial {
	dir, commands := t.TempDir(), strings.Split(line, "; ")
	last := len(commands) - 1
	tr := &trial{
		project: projectIn(t, dir), start: start, dir: dir, args: strings.Fields(commands[last]), onReset: func() {},
	}
	if tr.env = append(tr.env, env...); last > 0 {
		tr.reset()
		for _, command := range commands[:last] {
			tr.expect(0, strings.Fields(command)...)
		}
		tr.start = t.TempDir()
		tr.Must(os.CopyFS(tr.start, os.DirFS(dir)))
	}
	return tr
}

// rehearse learns what a whole run does.
func (tr *trial) rehearse() {
	tr.reset()
	tr.old = tr.files()
	r := tr.run(tr.args...)
	if tr.next = tr.files(); r.status > 1 || maps.Equal(tr.old, tr.next) {
		tr.T.Fatalf("exit %d, and it must write something:\n%s%s", r.status, r.stdout, r.stderr)
	}
}

func (tr *trial) reset() {
	tr.Must(os.RemoveAll(tr.dir))
	tr.Must(os.CopyFS(tr.dir, os.DirFS(tr.start)))
	tr.onReset()
}

// files leaves out git's objects, and locks and temporary files, which hold nothing.
func (tr *trial) files() map[string]string {
	files, root := map[string]string{}, os.DirFS(tr.dir)
	tr.Must(fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if name == "shop/.git/objects" {
			return fs.SkipDir
		} else if err != nil || d.IsDir() || strings.HasSuffix(name, ".holdfast-tmp") ||
			strings.HasSuffix(name, "lock") {
			return err
		}
		content, err := fs.ReadFile(root, name)
		if len(content) > 0 {
			files[name] = string(content)
		}
		return err
	}))
	return files
}

// under runs the command inside another, and requires each file to be the old
// one or the new one. It returns the exit status, or -1 after a kill.
func (tr *trial) under(wrapper ...string) (status int, output string) {
	tr.reset()
	cmd := exec.Command(wrapper[0], append(append(wrapper[1:], "holdfast"), tr.args...)...)
	cmd.Dir, cmd.Env = tr.Dir, tr.env
	out, _ := cmd.CombinedOutput()
	files := tr.files()
	for name := range tr.old {
		files[name] += ""
	}
	for name, content := range files {
		// A ledger grows in place, and its readers skip a torn last row. A journal
		// is there only while it writes.
		torn := strings.HasSuffix(name, ".jsonl") && strings.HasPrefix(content,
			tr.old[name]) && strings.HasPrefix(tr.next[name], content)
		if content != tr.old[name] && content != tr.next[name] && !torn && !isJournal(name) {
			tr.T.Fatalf("under %q, %s is neither old nor new:\n%s", wrapper, name, content)
		}
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func isJournal(name string) bool {
	return path.Base(name) == ".pending.json" || path.Base(name) == "journal.json" ||
		path.Ext(name) == ".journal"
}

// TestWriters stops each command in the middle, by a full disk and by a kill.
func TestWriters(t *testing.T) {
	t.Parallel()
	start := writersProject(t)
	out, noStrace := exec.Command("strace", "-e", "inject=fsync:signal=KILL", "true").CombinedOutput()
	test := func(name string, prepare func(*testing.T) *trial) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := prepare(t)
			tr.rehearse()
			if tr.fillTheDisk(); noStrace != nil {
				t.Skipf("strace cannot run here: %v %s", noStrace, bytes.TrimSpace(out))
			}
			tr.killAtEachStep()
		})
	}
	for _, line := range writers {
		test(strings.TrimSpace(line[strings.LastIndex(line, ";")+1:]), func(t *testing.T) *trial {
			return prepareTrial(t, start, line)
		})
	}
	test("export --pull", func(t *testing.T) *trial { return pullTrial(t, start) })
}

// fillTheDisk stops every file from growing past a size.
func (tr *trial) fillTheDisk() {
	for _, blocks := range []string{"0", "1"} {
		status, output := tr.under("sh", "-c", "ulimit -f "+blocks+` && exec "$@"`, "sh")
		if !maps.Equal(tr.files(), tr.next) && (status != 2 || !strings.Contains(output, "file too large")) {
			tr.T.Fatalf("with room for %s blocks it did not finish, and gave exit %d:\n%s", blocks, status, output)
		}
		tr.requireNoTemps("with room for " + blocks + " blocks")
	}
}

func (tr *trial) requireNoTemps(when string) {
	tr.Must(filepath.WalkDir(tr.dir, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".holdfast-tmp") || strings.HasPrefix(filepath.Base(name), ".tmp-") {
			tr.T.Fatalf("%s, it left %s", when, name)
		}
		return err
	}))
}

const firstSync = "its first sync"

// killAtEachStep kills the command at its first sync, and then as it is about to replace
// each of its files.
func (tr *trial) killAtEachStep() {
	killed := func(how ...string) bool {
		status, _ := tr.under(append([]string{"strace", "-f", "-b", "execve", "-o", os.DevNull}, how...)...)
		return status < 0
	}
	// A ledger's row is one write, with no sync or rename.
	if killed("-e", "trace=fsync", "-e", "inject=fsync:signal=KILL:when=1") {
		tr.requireRecovery(firstSync)
	} else if !killed("-e", "trace=flock", "-e", "inject=flock:signal=KILL:when=1") {
		tr.T.Fatalf("it wrote with neither a sync nor a lock")
	}
	for _, name := range slices.Sorted(maps.Keys(tr.changed())) {
		if strings.HasSuffix(name, ".jsonl") {
			continue
		} else if !killed("-P", path.Base(name), "-e", "inject=/^rename|^unlink:signal=KILL") {
			tr.T.Fatalf("it was not killed at %s", name)
		}
		tr.requireRecovery(name)
	}
}

// changed returns the files that a whole run makes, changes or deletes.
func (tr *trial) changed() map[string]bool {
	changed := map[string]bool{}
	for _, files := range []map[string]string{tr.old, tr.next} {
		for name := range files {
			if tr.old[name] != tr.next[name] {
				changed[name] = true
			}
		}
	}
	return changed
}

// requireRecovery has check leave a killed run's files alone, and a second run end as one whole run does.
func (tr *trial) requireRecovery(killedAt string) {
	killed := tr.files()
	if !tr.checked && killed["shop/.git/holdfast/journal.json"] != "" && killedAt != firstSync {
		tr.checked = true
		if tr.run("check"); !maps.Equal(tr.files(), killed) {
			tr.T.Fatalf("after a kill at %s, a plain check wrote", killedAt)
		}
	}
	const board = "shop/.git/holdfast/queue/board.json"
	if tr.args[1] == "verdict" && killed[board] == tr.next[board] {
		return // it counts from then on, and another run would be another verdict
	}
	r := tr.run(tr.args...)
	for name, content := range tr.files() {
		if content != tr.next[name] {
			tr.T.Fatalf("after a kill at %s, a second run left %s as:\n%s\n%s%s", killedAt, name, content,
				r.stdout, r.stderr)
		}
	}
	if len(tr.files()) != len(tr.next) {
		tr.T.Fatalf("after a kill at %s, a second run left fewer files than a whole one:\n%s", killedAt, r.stderr)
	}
	tr.requireNoTemps("after a kill at " + killedAt + " and a second run")
}
