package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"holdfast/internal/core/check"
)

// TestInvariant holds the gate to its definition: a comparing run reports
// exactly the findings of a full run on the new snapshot that a full run on the
// base lacks. The full runs use no cache, and the comparing runs a warm one.
// Set SEEDS to try more than four worlds.
func TestInvariant(t *testing.T) {
	seeds, _ := strconv.ParseUint(os.Getenv("SEEDS"), 10, 64)
	for seed := range cmp.Or(seeds, 4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := &world{project: newProject(t), rng: rand.New(rand.NewPCG(seed, 1)), ids: map[string]int{}}
			for range 60 {
				w.change()
			}
			past := []worldState{w.commit()}
			fresh := 0
			for step := range 16 {
				for range w.rng.IntN(5) {
					w.change()
				}
				head, older := past[len(past)-1], past[w.rng.IntN(len(past))]
				unstaged := w.findings("--since", "HEAD")
				w.Git("add", "-A")
				staged := w.findings("--staged")
				now := w.commit()
				for name, run := range map[string][2][]check.Finding{
					"--since HEAD":  {unstaged, now.minus(head)},
					"--staged":      {staged, now.minus(head)},
					"--rev --since": {w.findings("--rev", "HEAD", "--since", older.commit), now.minus(older)},
				} {
					// Outside agents' files only a change or an audit is held to its citations.
					run[0] = slices.DeleteFunc(run[0], func(f check.Finding) bool {
						return f.Rule == "cite/gone" && !slices.Contains(identities(now.findings), identityOf(f))
					})
					if got, want := identities(run[0]), identities(run[1]); !slices.Equal(got, want) {
						t.Fatalf("step %d, %s:\n got %q\nwant %q\n%s", step, name, got, want,
							w.Git("log", "--oneline", "--name-status", older.commit+".."))
					}
				}
				fresh, past = fresh+len(staged), append(past, now)
			}
			last := identities(past[len(past)-1].findings)
			if fresh == 0 || !slices.ContainsFunc(last,
				func(id string) bool { return strings.HasPrefix(id, "agents/") }) {
				t.Fatal("the generated changes broke nothing, so nothing was tested")
			}
		})
	}
}

type worldState struct {
	commit   string
	ids      map[string]int
	findings []check.Finding
}

func (w *world) commit() worldState {
	state := worldState{commit: w.Commit("change"), ids: maps.Clone(w.ids)}
	cached := w.env
	w.env = append(slices.Clone(cached), "HOLDFAST_NO_CACHE=1")
	state.findings = w.findings("--rev", "HEAD")
	w.env = cached
	for i, f := range state.findings {
		if w.ids[f.Path] != 0 {
			state.findings[i].Excerpt = strings.Split(w.Read(f.Path), "\n")[f.Line-1]
		}
	}
	return state
}

func (w *world) findings(args ...string) []check.Finding {
	r := w.run(append([]string{"check", "--json"}, args...)...)
	var result check.Result
	if err := json.Unmarshal([]byte(r.stdout), &result); err != nil || r.status > 1 {
		w.T.Fatalf("check %v: exit %d, %v\n%s", args, r.status, err, r.stderr)
	}
	return result.Findings
}

func identityOf(f check.Finding) string { return f.Path + " " + f.Rule + " " + f.Subject }

func identities(findings []check.Finding) []string {
	var all []string
	for _, f := range findings {
		all = append(all, identityOf(f))
	}
	slices.Sort(all)
	return all
}

// minus knows what moved from the world's own record, not from content. In a file
// that moved, a link that is written as before is the same mistake.
func (s worldState) minus(base worldState) []check.Finding {
	today := func(p string) string {
		for now, id := range s.ids {
			if id == base.ids[p] {
				return now
			}
		}
		return p
	}
	fresh, excuses := slices.Clone(s.findings), slices.Clone(base.findings)
	alike := func(old, f check.Finding) bool {
		target, _, _ := strings.Cut(old.Subject, "#")
		return old.Subject == f.Subject || today(target)+old.Subject[len(target):] == f.Subject ||
			(old.Path != f.Path && path.Dir(f.Rule) == "link" && old.Excerpt == f.Excerpt)
	}
	for _, same := range []func(old, f check.Finding) bool{
		func(old, f check.Finding) bool { return f.Path == today(old.Path) && old.Subject == f.Subject },
		func(old, f check.Finding) bool { return f.Path == today(old.Path) && alike(old, f) },
		func(old, f check.Finding) bool { return f.Path == old.Path && alike(old, f) },
	} {
		excuses = slices.DeleteFunc(excuses, func(old check.Finding) bool {
			i := slices.IndexFunc(fresh, func(f check.Finding) bool { return f.Rule == old.Rule && same(old, f) })
			if i >= 0 {
				fresh = slices.Delete(fresh, i, i+1)
			}
			return i >= 0
		})
	}
	return fresh
}
