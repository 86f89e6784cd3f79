package bundle

import (
	"bytes"
	"testing"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/test/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	m.Run()
}

const (
	fuzzDir      = "agents/tickets/plan"
	fuzzManifest = fuzzDir + "/" + ticket.ManifestName
	fuzzRegistry = "agents/tickets/" + RegistryName
	fuzzRoadmap  = "agents/roadmaps/plan.md"
)

// mender returns a function that puts a file beside three tickets and mends its
// lags. That must either refuse, with ok false, or leave none.
func mender(f *testing.F) func(t *testing.T, file string, content []byte) (mended []byte, ok bool) {
	f.Setenv("HOLDFAST_NO_CACHE", "1")
	r := gittest.New(f)
	for id, fields := range map[string]string{
		"T-001": "status: done", "T-002": "status: ready\nblocked_by: [T-001]",
		"T-003": "status: deferred\nblocked_by: [T-001, T-002]",
	} {
		r.Write(fuzzDir+"/"+id+".md", "---\nid: "+id+"\nroadmap: plan\nphase: 1\ntitle: A\n"+fields+"\n---\n")
	}
	r.Write(fuzzRoadmap, "- [ ] A\n")
	r.Write(fuzzManifest, "status: ready\n")
	r.Commit("tickets")
	repo, err := git.Open(r.Dir)
	r.Must(err)
	f.Cleanup(repo.Close)
	base, err := repo.WorkTree()
	r.Must(err)
	cfg, err := config.ParseRepo(nil)
	r.Must(err)
	kinds, err := record.Configure([]*record.Kind{ticket.Kind, roadmap.Kind}, cfg, base)
	r.Must(err)

	lagsOf := func(t *testing.T, file string, content []byte) []Lag {
		snap, err := base.With(map[string][]byte{file: append([]byte{}, content...)})
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range ByFile(At(record.NewLoader(repo).Tree(snap, cfg, kinds), fuzzDir).Lags()) {
			if group[0].File() == file {
				return group
			}
		}
		return nil
	}
	return func(t *testing.T, file string, content []byte) ([]byte, bool) {
		lags := lagsOf(t, file, content)
		if len(lags) == 0 || doc.NewSource(content).IsBinary() {
			return nil, false
		}
		e := doc.NewYAMLEditor(content)
		if record.IsMarkdown(file) {
			e = doc.NewEditor(content)
		}
		Mend(e, lags)
		mended, err := e.Bytes()
		if err != nil {
			return nil, false
		}
		if left := lagsOf(t, file, mended); len(left) > 0 {
			t.Fatalf("%q became %q, where still %s", content, mended, left[0].Message)
		}
		return mended, true
	}
}

// Mending a manifest or a registry must leave it readable, and its other fields alone.
func FuzzMendYAML(f *testing.F) {
	mend := mender(f)
	for _, seed := range []string{
		"", "# only a comment", "{}", "status: ready # by hand\ndependency_graph:\n  T-001: { status: " +
			"ready,  blocks: [T-002] }\n  T-009:\n    status: draft\nlinear_state:\n  T-001: { linear_id: null }\n",
		"\ufeffStatus: Ready\r\nuid: 0123\r\ndependency_graph: {t-1: {blocks: T-003}, T-002: ~}\r\n",
		"dependency_graph: none\nsource_roadmap: gone.md\n",
		"x: &a {status: ready}\ndependency_graph:\n  T-001: *a\n", "bundles:\n",
		"bundles:\n  other: {status: done}\n  plan:\n    status: draft\n    note: |\n      kept\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for file, own := range map[string][][]string{
			fuzzManifest: {{"status"}, {"source_roadmap"}, {"dependency_graph"}}, fuzzRegistry: {{"bundles"}},
		} {
			mended, ok := mend(t, file, content)
			if !ok {
				continue
			}
			before, after := doc.NewYAMLEditor(content).Front(), doc.NewYAMLEditor(mended).Front()
			if after.Unreadable() || (len(before.Root.Fields()) > 0 && !sameBut(before, after, own...)) {
				t.Errorf("as %s, %q became %q", file, content, mended)
			}
		}
	})
}

// Mending a roadmap must change nothing but what is in its boxes.
func FuzzMendBoxes(f *testing.F) {
	mend := mender(f)
	for _, seed := range []string{
		"- [ ] a <!-- ticket: T-001 -->\n  - [ ] b\n  - [X] c <!--ticket:t-002-->\n",
		"\ufeff## Phase 1\r\n1. [x] é\r\n   more <!-- tickets: T-002, T-003 -->\r\n",
		"- x\n\t- [-] a\n\n\t  <!-- ticket: T-003 -->\n```\n- [ ] b <!-- ticket: T-001 -->\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		mended, ok := mend(t, fuzzRoadmap, content)
		if !ok {
			return
		}
		if len(mended) != len(content) {
			t.Fatalf("%q became %q", content, mended)
		}
		for i := range content {
			if content[i] != mended[i] &&
				(!bytes.HasSuffix(content[:i], []byte("[")) || !bytes.HasPrefix(content[i+1:], []byte("]"))) {
				t.Fatalf("%q became %q", content, mended)
			}
		}
	})
}
