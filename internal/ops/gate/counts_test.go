package gate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"holdfast/internal/base/doc"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/test/gittest"
)

// counts is the work of one run. Unlike its time, it does not depend on the machine.
type counts struct{ processes, roundTrips, reads, parses int64 }

// untidy has n of each: a source file, a page with no link, a sound page, and a page that has
// moved, with links that the move broke, that never worked, and that git ignores.
func untidy(t *testing.T, n int) *gittest.Repo {
	r := gittest.New(t)
	r.Write(".gitignore", "build/\n")
	for i := range n {
		r.Write(fmt.Sprintf("src/f%d.go", i), fmt.Sprintf("package src\n\nfunc F%d() {}\n", i))
		r.Write(fmt.Sprintf("docs/plain%d.md", i), fmt.Sprintf("# Plain %d\n\nWords.\n", i))
		r.Write(fmt.Sprintf("docs/sound%d.md", i), fmt.Sprintf("# Sound\n\n[a](../src/f%d.go) [b](#sound)\n", i))
		r.Write(fmt.Sprintf("notes/page%d.md", i),
			fmt.Sprintf("# Page\n\n[a](../src/f%d.go)\n\n[b](never%[1]d.md)\n\n[c](/build/out%[1]d.txt)\n", i))
	}
	r.Commit("first")
	r.Git("mv", "notes", "docs/notes")
	r.Commit("move")
	return r
}

func count(t *testing.T, r *gittest.Repo, opts gate.CheckOptions, findings int) counts {
	t.Helper()
	env, err := workspace.NewEnv(r.Dir)
	r.Must(err)
	w, err := env.Open()
	r.Must(err)
	parses := doc.Parses.Load()
	result, err := gate.Check(w, opts)
	r.Must(err)
	r.Must(w.Close())
	if len(result.Findings) != findings {
		t.Fatalf("%+v has %d findings, want %d", opts, len(result.Findings), findings)
	}
	work := &w.Repo.Work
	return counts{work.Processes.Load(), work.RoundTrips.Load(), work.Reads.Load(), doc.Parses.Load() - parses}
}

// TestCounts holds each run to a budget, at one and ten times the size. A budget with no n in
// it says that the run does not grow with the repository.
func TestCounts(t *testing.T) {
	gittest.Isolate()
	t.Setenv("HOLDFAST_NO_CACHE", "")
	// Each of the first jobs in the background may ask about ignore rules, and the rest ask once.
	const batches = 9
	for _, size := range []int{12, 120} {
		r, n := untidy(t, size), int64(size)
		within := func(run string, budget counts, opts gate.CheckOptions, findings int) {
			t.Helper()
			got := count(t, r, opts, findings)
			t.Logf("%s, n = %d: %+v", run, n, got)
			if got.processes > budget.processes || got.roundTrips > budget.roundTrips || got.reads > budget.reads ||
				got.parses > budget.parses {
				t.Errorf("%s, n = %d: %+v is over %+v", run, n, got, budget)
			}
		}
		dropCache := func() { r.Must(os.RemoveAll(r.Path(".git/holdfast"))) }
		staged := gate.CheckOptions{Staged: true}

		within("cold, with no history", counts{4, batches, 4*n + 2, n}, gate.CheckOptions{NoHistory: true}, 2*size)
		dropCache()
		within("cold", counts{7, batches + n + 1, 5*n + 3, n}, gate.CheckOptions{}, 2*size)
		within("warm", counts{4, batches, 1, 0}, gate.CheckOptions{}, 2*size)

		r.Write("docs/plain0.md", "# Plain\n\nOther words.\n")
		r.Git("add", "-A")
		count(t, r, staged, 0) // the first comparing run learns the words of each file
		r.Write("docs/sound0.md", r.Read("docs/sound0.md")+"\nMore.\n")
		r.Git("add", "-A")
		within("a sound page edited", counts{3, 0, 2, 1}, staged, 0)
		r.Write("docs/notes/page0.md", r.Read("docs/notes/page0.md")+"\nMore.\n")
		r.Git("add", "-A")
		within("a page with old faults edited", counts{3, 0, 2, 0}, staged, 0)
		r.Commit("edit")
		count(t, r, gate.CheckOptions{}, 2*size)

		r.Git("rm", "-q", "src/f1.go")
		within("a source file deleted", counts{5, 6, 8, 4}, staged, 1)
		r.Git("reset", "-q", "--hard")

		var pins strings.Builder
		for i := range size {
			name := fmt.Sprintf("src/f%d.go", i)
			fmt.Fprintf(&pins, "  - { path: %s, sha: \"1234567\" }\n", name)
			r.Write(name, r.Read(name)+"// edited\n")
		}
		r.Write("pins.md", "---\npins:\n"+pins.String()+"---\n")
		if got := count(t, r, gate.CheckOptions{Paths: []string{"pins.md"}}, size); got.processes > 9 {
			t.Errorf("pins on %d edited files took %d processes", n, got.processes)
		}
		r.Must(os.Remove(r.Path("pins.md")))
		r.Git("reset", "-q", "--hard")

		for i := range 10 {
			name := fmt.Sprintf("docs/sound%d.md", i)
			r.Write(name, strings.Replace(r.Read(name), "[a]", "[the code]", 1))
		}
		r.Write("docs/notes/page2.md", r.Read("docs/notes/page2.md")+"\nIts old faults need no history.\n")
		r.Commit("reword")
		dropCache()
		within("cold, since a commit", counts{9, 1, 3*n + 20, 12}, gate.CheckOptions{Since: "HEAD^"}, 0)
	}
}
