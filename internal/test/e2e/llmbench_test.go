package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"holdfast/internal/agent/llm"
)

// builtProgram returns the real binary, because the test binary starts more slowly.
// PROGRAM names one that is built already.
func builtProgram(b *testing.B) string {
	if program := os.Getenv("PROGRAM"); program != "" {
		return program
	}
	program := filepath.Join(b.TempDir(), "holdfast.exe")
	if out, err := exec.Command("go", "build", "-o", program, "../../../cmd/holdfast").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return program
}

// backdate ages the tracked files. Git reads a file again while it is as new as
// the index.
func backdate(p *project) {
	for file := range strings.FieldsSeq(p.Git("ls-files")) {
		p.Must(os.Chtimes(p.Path(file), time.Time{}, time.Unix(1e9, 0)))
	}
	p.Git("update-index", "-q", "--refresh")
}

// timings are the milliseconds of a command's runs.
type timings []float64

// add runs a command, and returns what it printed.
func (ts *timings) add(p *project, args ...string) string {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.Dir, p.env
	start := time.Now()
	out, err := cmd.Output()
	*ts = append(*ts, time.Since(start).Seconds()*1000)
	p.Must(err)
	return string(out)
}

func (ts timings) median() float64 { return slices.Sorted(slices.Values(ts))[len(ts)/2] }

// newCachedProject has a scope of 2,000 files, and a cache that has been asked
// about it and holds so many entries.
func newCachedProject(b *testing.B, entries int) *project {
	p, _ := newLLMProject(b)
	for i := range 2000 {
		p.Write(fmt.Sprintf("src/%d/%d.go", i/20, i), fmt.Sprintf("package p%d\n", i))
	}
	p.Commit("grow")
	backdate(p)
	p.expect(0, llmArgs("t")...)
	cache := llm.Cache{Dir: p.Path(".git/holdfast/llm")}
	for i := range entries - 1 {
		key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))
		p.Must(cache.Put(llm.Entry{
			Key: key, Task: "t", Model: "m", Author: "a", Created: time.Now(), Answer: "an answer",
		}))
	}
	return p
}

// BenchmarkLLMHit times a hit in a cache of 10 entries, one in a cache of 100,000
// and git status on the scope, turn about, and reports the medians.
func BenchmarkLLMHit(b *testing.B) {
	run := append([]string{builtProgram(b)}, llmArgs("t")...)
	small, large := newCachedProject(b, 10), newCachedProject(b, 100_000)
	var inSmall, inLarge, status timings
	for b.Loop() {
		if out := inSmall.add(small, run...) + inLarge.add(large, run...); strings.Contains(out, `"cached": false`) {
			b.Fatalf("not a hit: %s", out)
		}
		status.add(small, "git", "status", "--porcelain", "--", "src")
	}
	b.ReportMetric(status.median(), "status-ms")
	b.ReportMetric(inSmall.median()-status.median(), "over-ms-at-10")
	b.ReportMetric(inLarge.median()-status.median(), "over-ms-at-100k")
}
