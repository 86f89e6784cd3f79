package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"holdfast/internal/core/record"
	"holdfast/internal/ops/records"
	"holdfast/internal/test/gittest"

	json "github.com/go-json-experiment/json/v1"
)

// BenchmarkReal measures a clone of each repository in $HOLDFAST_BENCH_REPOS, which is a list like PATH.
func BenchmarkReal(b *testing.B) {
	sources := filepath.SplitList(os.Getenv("HOLDFAST_BENCH_REPOS"))
	if len(sources) == 0 {
		b.Skip("give .ci/bench the folders of some repositories")
	}
	r := newRig(b)
	for _, source := range sources {
		clone := &gittest.Repo{T: b, Dir: b.TempDir()}
		clone.Git("clone", "-q", "--", source, ".")
		r.in(clone).targets(filepath.Base(source))
	}
}

func BenchmarkGenerated(b *testing.B) {
	newRig(b).in(generate(b, standard)).targets("The generated repository")
}

func BenchmarkStartUp(b *testing.B) {
	r := newRig(b)
	header("Start-up")
	took := r.time(warm("holdfast --version"), warm("empty"))
	row("`--version`", took[0], "an empty Go program", took[1], float64(took[0]-took[1]), 5, " ms more")
}

// large is the number of files from which a repository has the stricter targets.
const large = 5000

func (r rig) targets(title string) {
	markdown, others := r.files()
	header(fmt.Sprintf("%s: %d files, %d of them Markdown, and %s commits", title, len(markdown)+len(others),
		len(markdown), r.Git("rev-list", "--count", "HEAD")))
	r.againstPeers(markdown, len(markdown)+len(others) >= large)
	r.ratio("`check`, warm", warm("holdfast check"), "`git status`", warm("git status"), 3.5)
	r.gate(others[len(others)/2])

	for i := range 10 {
		r.touch(markdown[i*len(markdown)/10])
		r.touch(others[i*len(others)/10])
	}
	r.Commit("twenty files")
	r.settle()
	r.ratio("`check --since`, no cache, 20 files", cold("holdfast check --since HEAD~1"), "`check`, no cache,",
		cold("holdfast check"), 0.8)
	r.wholeCommit()
	r.Must(os.RemoveAll(r.Path(".git/holdfast")))
	fmt.Printf("\nPeak memory of a full check with no cache: %.0f MB (target 150).\n",
		peakMegabytes(r.run("holdfast check")))
}

func (r rig) ratio(run string, ours command, against string, theirs command, target float64) {
	took := r.time(ours, theirs)
	row(run, took[0], against, took[1], float64(took[0]/took[1]), target, "×")
}

func (r rig) againstPeers(markdown []string, isLarge bool) {
	const run = "`check --no-history`, no cache"
	quick, list := cold("holdfast check --no-history"), filepath.Join(r.dir, "files.txt")
	r.Must(os.WriteFile(list, []byte(strings.Join(markdown, "\n")), 0o644))
	if _, err := exec.LookPath("lychee"); err == nil {
		lychee := warm(
			"lychee --offline --include-fragments --no-progress --root-dir " + r.Dir + " --files-from " + list)
		if isLarge {
			r.ratio(run, quick, "lychee", lychee, 0.45)
			r.ratio("`check`, no cache", cold("holdfast check"), "lychee", lychee, 1.5)
		} else {
			r.ratio(run, quick, "lychee", lychee, 0.7)
		}
	}
	if _, err := exec.LookPath("rumdl"); err == nil {
		r.ratio(run, quick, "rumdl", warm("rumdl check --no-config --no-cache --silent --enable MD051,MD057 ."), 1)
	}
}

func (r rig) gate(source string) {
	for _, change := range []struct {
		name   string
		make   func()
		target float64
	}{
		{"a record edited", func() { r.touch(r.aRecord()) }, 1.8},
		{"a source file edited", func() { r.touch(source) }, 1.8},
		{"a source file deleted", func() { r.Git("rm", "-q", source) }, 1.8},
		{"a source file renamed", func() { r.Git("mv", source, source+".moved") }, 2.5},
	} {
		change.make()
		r.Git("add", "-A")
		r.settle()
		r.ratio("`check --staged`, "+change.name, warm("holdfast check --staged"), "`git status`", warm("git status"),
			change.target)
		r.Git("reset", "-q", "--hard")
	}
}

// wholeCommit times the commit of an edited record, with the pre-commit and commit-msg hooks and without.
func (r rig) wholeCommit() {
	out, err := exec.Command("holdfast", "-C", r.Dir, "hook", "install").CombinedOutput()
	if err != nil {
		r.b.Fatalf("hook install: %v\n%s", err, out)
	}
	r.touch(r.aRecord())
	r.Git("commit", "-qam", "edit")
	r.settle()
	undo := func(rig) { r.Git("reset", "-q", "--soft", "HEAD~1") }
	took := r.time(command{"git commit -qm edit", undo}, command{"git commit -qm edit --no-verify", undo})
	fmt.Printf("| `git commit`, with both hooks | %s | without them, %s | +%s | | |\n", took[0], took[1],
		took[0]-took[1])
}

// files returns the ordinary files that git tracks.
func (r rig) files() (markdown, others []string) {
	for line := range strings.SplitSeq(strings.Trim(r.Git("ls-files", "-s", "-z"), "\x00"), "\x00") {
		if _, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(line, "100") && record.IsMarkdown(name) {
			markdown = append(markdown, name)
		} else if strings.HasPrefix(line, "100") {
			others = append(others, name)
		}
	}
	return markdown, others
}

func (r rig) aRecord() string {
	out, err := exec.Command("holdfast", "-C", r.Dir, "list", "--json").Output()
	r.Must(err)
	var listed records.ListResult
	r.Must(json.Unmarshal(out, &listed))
	i := slices.IndexFunc(listed.Records, func(s record.Summary) bool { return !s.Closed })
	if i < 0 {
		r.b.Fatal("the repository has no open record to edit")
	}
	return listed.Records[i].Path
}

func (r rig) touch(name string) { r.Write(name, r.Read(name)+"\nOne more line.\n") }

// BenchmarkScaling multiplies each dimension of a smaller repository by ten.
func BenchmarkScaling(b *testing.B) {
	r, small := newRig(b), shape{sources: 3500, pages: 2850, records: 300, links: 24, commits: 2500}
	measure := func(s shape) timing {
		repo := generate(b, s)
		defer os.RemoveAll(repo.Dir)
		return r.in(repo).time(cold("holdfast check"))[0]
	}
	base := measure(small)
	header(fmt.Sprintf("A full check with no cache, from %+v", small))
	for name, grow := range map[string]func(*shape){
		"files":   func(s *shape) { s.sources, s.pages = 10*s.sources, 10*s.pages },
		"records": func(s *shape) { s.records *= 10 },
		"links":   func(s *shape) { s.links *= 10 },
		"history": func(s *shape) { s.commits *= 10 },
	} {
		larger := small
		grow(&larger)
		took := measure(larger)
		row("ten times the "+name, took, "before,", base, float64(took/base), 12, "×")
	}
}
