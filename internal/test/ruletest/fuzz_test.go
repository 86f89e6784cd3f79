package ruletest

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/materialize"
	"holdfast/internal/test/gittest"
)

// memory lays files over an empty repository, so that an input costs no disk and no commit.
type memory struct {
	*workspace.Workspace
	empty *git.Snapshot
}

type files map[string][]byte

func newMemory(f *testing.F) memory {
	gittest.Isolate()
	f.Setenv("HOLDFAST_NO_CACHE", "1")
	repo := gittest.New(f)
	repo.Commit("start")
	env, err := workspace.NewEnv(repo.Dir)
	repo.Must(err)
	env.Now = func() time.Time { return today }
	w, err := env.Open()
	repo.Must(err)
	f.Cleanup(func() { repo.Must(w.Close()) })
	w.Loader = func() *record.Loader { // one for each tree, since it holds on to them
		loader := record.NewLoader(w.Repo)
		loader.NoHistory = true
		return loader
	}
	empty, err := w.Repo.WorkTree()
	repo.Must(err)
	return memory{w, empty}
}

// tree skips the test if the settings among the files are refused.
func (m memory) tree(t *testing.T, all files) *record.Tree {
	snap, err := m.empty.With(all)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := m.TreeOf(snap)
	if err == nil {
		_, err = m.Runner(tree)
	}
	if err != nil {
		t.Skip(err)
	}
	return tree
}

func (m memory) findings(t *testing.T, tree *record.Tree) []check.Finding {
	findings, err := m.Findings(tree)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// filesOf returns a fixture's files at its last commit, and at its end.
func filesOf(fixture []byte) (committed, all files) {
	all = files{}
	for _, file := range txtar.Parse(fixture).Files {
		name := file.Name
		clashes := func(other string) bool {
			return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
		}
		if name == "$ commit" {
			committed = maps.Clone(all)
		} else if gone, ok := strings.CutPrefix(name, "$ git rm -q "); ok {
			delete(all, gone)
		} else if fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "$\x00") &&
			!strings.Contains(strings.ToLower(name), ".git") && path.Ext(name) != ".golden" &&
			!slices.ContainsFunc(slices.Collect(maps.Keys(all)), clashes) {
			all[name] = append([]byte{}, file.Data...)
		}
	}
	return committed, all
}

// FuzzFixtures changes the fixtures of every rule, and so feeds every reader: sites' settings,
// heading ids, includes, MDX, and each kind's dialects. It has no history.
func FuzzFixtures(f *testing.F) {
	fixtures, _ := filepath.Glob("../../*/*/testdata/*.txtar")
	for _, name := range fixtures {
		fixture, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(wantComment.ReplaceAll(fixture, nil))
	}
	m := newMemory(f)
	f.Fuzz(func(t *testing.T, fixture []byte) {
		if bytes.Contains(fixture, []byte("-- --")) { // txtar panics at a marker with no name
			return
		}
		committed, all := filesOf(fixture)
		tree := m.tree(t, all)
		findings := m.findings(t, tree)
		for _, found := range findings {
			if found.Line > doc.NewSource(all[found.Path]).LineCount()+1 {
				t.Fatalf("%+v lies outside the file", found)
			}
		}
		m.requireSameFromWindows(t, all, findings)
		if committed != nil {
			m.requireGateToSee(t, committed, tree, findings)
		}
	})
}

// requireSameFromWindows saves the files with CRLF and a BOM, which only a pin may notice.
func (m memory) requireSameFromWindows(t *testing.T, all files, findings []check.Finding) {
	saved := files{}
	for name, text := range all {
		if saved[name] = text; bytes.Equal(doc.Decode(text), text) && utf8.Valid(text) &&
			!bytes.Contains(text, []byte{0}) {
			saved[name] = append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...)
		}
	}
	places := func(findings []check.Finding) (list []string) {
		for _, f := range findings {
			if path.Dir(f.Rule) != "pin" {
				list = append(list, fmt.Sprintln(f.Path, f.Line, f.Column, f.Rule, f.Severity))
			}
		}
		return list
	}
	if got, want := places(m.findings(t, m.tree(t, saved))), places(findings); !slices.Equal(got, want) {
		t.Fatalf("with CRLF and a BOM it finds\n%s\nand without\n%s", got, want)
	}
}

// requireGateToSee holds the shortcuts of a comparing run to a full one, where nothing moved.
func (m memory) requireGateToSee(t *testing.T, committed files, tree *record.Tree, findings []check.Finding) {
	base := tree.At(m.tree(t, committed).Snap)
	diff, _ := git.Compare(base.Snap, tree.Snap)
	if replaced, _ := diff.Replaced(record.IsMarkdown); replaced != nil || len(diff.Deleted) > 0 {
		return
	}
	runner, _ := m.Runner(tree)
	seen := append(m.findings(t, base),
		runner.Compare(check.Comparison{Tree: tree, Bases: []*record.Tree{base}, OnlyFiles: true})...)
	for _, found := range findings {
		if !slices.ContainsFunc(seen, func(f check.Finding) bool {
			return f.Path == found.Path && f.Rule == found.Rule && f.Subject == found.Subject
		}) {
			t.Fatalf("the gate misses %+v", found)
		}
	}
}

// FuzzRoadmaps requires of a plan in any dialect tickets that can be read, and a second
// run that finds them in step.
func FuzzRoadmaps(f *testing.F) {
	for _, seed := range []string{
		"# Plan\n## Goal\nSell.\n## Phase 1: A\n- [ ] 1.1 Add `src/a.go` (after 1.2)\n  - Verify: `go test`\n" +
			"- [ ] 1.2 [b](../../c.md#d). Tier: lite\n\nExit:\n- e\n## Phase 2\n- [x] f\n- [ ] g: " +
			"\"h\" #i, not in lib/\n",
		"# Tasks\n## Phase 1: Setup\n- [ ] T001 [P] [US1] Create src/a.py\n- [ ] T002 Wire it (depends on T001)\n",
		"# Implementation Plan\n\n- [ ] 1. Set up\n  - [ ] 1.1 Models\n    - Write `a.ts`\n    - _Requirements: " +
			"1.1_\n- [ ]* 2. Test\n",
		"# Plan\n\n### Task 1: Parser\n\n**Files:**\n- Create: `a.py`\n\n- [ ] **Step 1: Write it**\n\nRun: `pytest`\n",
	} {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed), true)
	}
	m := newMemory(f)
	f.Fuzz(func(t *testing.T, text []byte, byPhase bool) {
		const name = "agents/roadmaps/plan.md"
		all, options := files{name: append([]byte{}, text...)}, materialize.Options{ByPhase: byPhase}
		first, err := materialize.Plan(m.tree(t, all).File(name), options)
		if err != nil {
			return
		}
		e := doc.NewEditor(text)
		e.Replace(first.Markers...)
		if all[name], err = e.Bytes(); err != nil {
			return
		}
		for _, made := range first.Tickets {
			all[made.Path] = []byte(made.Text)
		}
		tree := m.tree(t, all)
		for _, made := range first.Tickets {
			if r := tree.Record(made.Path); r == nil || r.Unreadable() || !ticket.Of(r).Stamp.Materialized() {
				t.Fatalf("%s cannot be read:\n%s", made.Path, made.Text)
			}
		}
		second, err := materialize.Plan(tree.File(name), options)
		if err != nil {
			t.Fatalf("a second run on %q: %v", all[name], err)
		}
		if len(second.Markers) > 0 || len(second.Tickets) != len(first.Tickets) || slices.ContainsFunc(second.Tickets,
			func(o materialize.Outcome) bool { return o.Action != materialize.Unchanged }) {
			t.Fatalf("a second run on %q gives %+v", all[name], second)
		}
	})
}
