package cite

import (
	"strings"

	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// Audit judges every citation against the commit that wrote it.
type Audit struct {
	// Paths limit the documents that are judged.
	Paths []string
	// Progress, if set, is told of each part of the work.
	Progress func(done, total int, stage string)
	// DryRun keeps it from writing down its work.
	DryRun bool

	// Tallies has one for each tree that was judged, in order.
	Tallies []Tally
}

// Tally counts the citations that were not reported.
type Tally struct {
	Hold int
	// Unjudged counts what may be citations, and is older than a shallow clone or
	// needs content that a partial one lacks.
	Unjudged int
	// AgentsLoad has the documents that coding agents read of their own accord.
	AgentsLoad map[string]bool
}

// Analyzer returns what runs the audit beside the rest of check.
func (a *Audit) Analyzer() *check.Analyzer {
	return &check.Analyzer{Rules: Analyzer.Rules, Tree: a.run}
}

func (a *Audit) run(p *check.Pass) {
	tally := Tally{AgentsLoad: map[string]bool{}}
	wanted := check.Under(a.Paths)
	for _, f := range Documents(p.Tree) {
		if wanted(f.Path) && AgentsLoad(f) {
			tally.AgentsLoad[f.Path] = true
		}
	}
	for document, v := range a.verdicts(p.Tree) {
		v.report(p, document)
		tally.Hold, tally.Unjudged = tally.Hold+v.Hold, tally.Unjudged+v.Unjudged
	}
	a.Tallies = append(a.Tallies, tally)
}

// verdicts are remembered for one tree and one history, which decide them. After a
// commit or an edit, the dates of the documents that it left alone still serve.
func (a *Audit) verdicts(t *record.Tree) map[string]*verdict {
	content, err := t.Snap.SHA(".", true)
	key := strings.Join(append([]string{t.Snap.Head.Commit, content, t.Snap.Repo.Horizon()}, a.Paths...), "\x00")
	last := t.Notebook("audit")
	verdicts := map[string]*verdict{}
	if err == nil && last.Get(key, &verdicts) {
		return verdicts
	}

	j := newJudge(t, nil)
	if j.origins = t.Notebook("origins"); a.Progress != nil {
		j.progress = a.Progress
	}
	wanted := check.Under(a.Paths)
	files := filesWhere(Documents(t), func(f *record.File) bool { return wanted(f.Path) && TellsThePresent(f) })
	for f, v := range j.judge(claimsIn(files, func(*record.File, Mention) bool { return true })) {
		verdicts[f.Path] = v
	}
	if t.Err() == nil && !a.DryRun {
		j.origins.Save()
		if err == nil && j.absences.Load() == 0 {
			last.Put(key, verdicts)
			last.Keep()
		}
	}
	return verdicts
}
