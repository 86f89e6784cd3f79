package bench

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"holdfast/internal/test/gittest"
)

// rig times commands in one repository.
type rig struct {
	*gittest.Repo
	b *testing.B
	// dir holds the built programs, and scratch files.
	dir string
}

func newRig(b *testing.B) rig {
	b.Helper()
	gittest.Isolate()
	r := rig{Repo: &gittest.Repo{T: b, Dir: b.TempDir()}, b: b}
	r.dir = r.Dir
	b.Setenv("HOLDFAST_HOME", r.dir)
	b.Setenv("PATH", r.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	r.Write("empty.go", "package main\n\nfunc main() {}\n")
	for name, source := range map[string]string{"holdfast": "holdfast/cmd/holdfast", "empty": r.Path("empty.go")} {
		if out, err := exec.Command("go", "build", "-o", r.Path(name), source).CombinedOutput(); err != nil {
			b.Fatalf("build %s: %v\n%s", name, err, out)
		}
	}
	return r
}

// in moves the rig to a repository, once its index can be trusted: git reads any
// file that is as new as the index.
func (r rig) in(repo *gittest.Repo) rig {
	r.Repo = repo
	r.settle()
	return r
}

func (r rig) settle() {
	time.Sleep(1100 * time.Millisecond)
	r.Git("status")
}

// timing is the median wall time of a command, in milliseconds.
type timing float64

func (t timing) String() string { return fmt.Sprintf("%.1f ms", float64(t)) }

// command is a line to time, with no shell, and what is done before each run.
type command struct {
	line    string
	prepare func(rig)
}

func warm(line string) command { return command{line, func(rig) {}} }

func cold(line string) command {
	return command{line, func(r rig) { r.Must(os.RemoveAll(r.Path(".git/holdfast"))) }}
}

// time runs commands turn about, so that a machine whose speed drifts favours none. After two
// rounds to warm the disk's cache, it takes nine or as many more as fit in three seconds.
func (r rig) time(commands ...command) []timing {
	r.b.Helper()
	const warmUp, least, enough = 2, 9, 3 * time.Second
	all, began := make([][]time.Duration, len(commands)), time.Now()
	for round := 0; round < warmUp+least || time.Since(began) < enough; round++ {
		for i, c := range commands {
			c.prepare(r)
			start := time.Now()
			r.run(c.line)
			all[i] = append(all[i], time.Since(start))
		}
	}
	medians := make([]timing, len(all))
	for i, times := range all {
		medians[i] = percentile(times[warmUp:], 50)
	}
	return medians
}

func percentile(all []time.Duration, p int) timing {
	return timing(slices.Sorted(slices.Values(all))[len(all)*p/100].Seconds() * 1000)
}

// run fails if holdfast or git does, since that would be quick. Findings are no failure.
func (r rig) run(line string) *os.ProcessState {
	r.b.Helper()
	words := strings.Fields(line)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = r.Dir
	err := cmd.Run()
	worst, isOurs := map[string]int{"holdfast": 1, "git": 0}[words[0]]
	if cmd.ProcessState == nil || (isOurs && cmd.ProcessState.ExitCode() > worst) {
		r.b.Fatalf("%s: %v", line, err)
	}
	return cmd.ProcessState
}

// row prints one line of the table of results.
func row(run string, took fmt.Stringer, against string, base timing, figure, target float64, unit string) {
	verdict := "met"
	if figure > target {
		verdict = "**missed**"
	}
	fmt.Printf("| %s | %s | %s %s | %.2f%s | %s%s | %s |\n", run, took, against, base, figure, unit,
		strconv.FormatFloat(target, 'f', -1, 64), unit, verdict)
}

func header(title string) {
	fmt.Printf("\n%s\n\n| Run | Time | Against | Result | Target | |\n|---|--:|---|--:|--:|---|\n", title)
}
