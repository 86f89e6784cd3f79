package cite

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// claim is a mention on its way to a verdict.
type claim struct {
	Mention
	file *record.File
	// word is the part of a Name that no code mentions.
	word string
	then origin
}

// origin is when a claim was made, and what bore it out.
type origin struct {
	_ struct{} `cbor:",toarray"`
	// Commit is "" for a claim that is not yet committed, and Doc is the document's path in it.
	Commit, Doc string
	// Path is the file or folder that bore the claim out, or "" if it never held.
	Path string
	// Unsure means that the clone lacks what came before, so the claim may be older.
	Unsure bool
}

// standing is what a claim looks like without history.
type standing uint8

const (
	holds standing = iota
	// inQuestion means that it is stale if it ever held.
	inQuestion
	// noClaim means that it is no citation, or one that cannot be judged.
	noClaim
)

// sort is how one sort of citation is judged at two times.
type sort struct {
	rule *check.Rule
	// standing looks at the present.
	standing func(j *judge, c *claim) standing
	// lookUp returns what bears a claim out in an earlier snapshot, or "".
	lookUp func(v *view, c *claim) string
	// explain says what became of a claim that held then, or is nil if it holds after all.
	explain func(j *judge, c *claim) *lapse
}

func (s Sort) rule() *check.Rule { return sortOf(s).rule }

func sortOf(s Sort) sort {
	switch s {
	case Command:
		return sort{commandRule, commandStanding, lookUpCommand, explainCommand}
	case Name:
		return sort{nameRule, nameStanding, lookUpName, explainName}
	case Line:
		return sort{lineRule, lineStanding, lookUpLines, explainLines}
	case Glob:
		return sort{globRule, globStanding, lookUpGlob, explainGlob}
	}
	return sort{goneRule, pathStanding, lookUpPath, explainPath}
}

// lapse is a claim that has become false.
type lapse struct {
	Sort             Sort
	At               doc.Pos
	Subject, Message string
	Edits            []doc.Edit

	// successor is what took the thing's place, if anything did.
	successor string
	// moot means that it is not to be reported, though it does not hold.
	moot bool
}

// verdict is what became of the claims of one document.
type verdict struct {
	_              struct{} `cbor:",toarray"`
	Lapses         []lapse
	Hold, Unjudged int
}

// judge holds the claims in a tree to the history that leads to it. It is not
// safe for concurrent use.
type judge struct {
	tree *record.Tree
	// now is the tree's own view, base that of a change's base, and latest the last other one that was made.
	now, base, latest *view
	// newcomers is what the last edit of commands that was asked about added.
	newcomers newcomers
	// added holds the words that each edit of code brought.
	added map[rewrite][]string
	// name returns the repository's.
	name func() string
	*timeline
	code *codeSearch
	// origins remembers, by commit, when each claim was made.
	origins *record.Notebook
	// progress is told of each part of the work.
	progress func(done, total int, stage string)
}

// newJudge judges against a base or, if that is nil, against the commit that made each claim.
func newJudge(t *record.Tree, change *check.Change) *judge {
	j := &judge{tree: t, timeline: newTimeline(t, change), progress: func(int, int, string) {}}
	j.now, j.code, j.added = j.newView(t.Snap), newCodeSearch(j), map[rewrite][]string{}
	j.name = sync.OnceValue(func() string { return repositoryName(t) })
	return j
}

// repositoryName returns the folder that a clone gets.
func repositoryName(t *record.Tree) string {
	origin, err := t.Snap.Repo.Origin()
	t.Fail(err)
	if origin.Remote != "" && !filepath.IsAbs(origin.Remote) {
		return strings.TrimSuffix(path.Base(origin.Remote), ".git")
	}
	return origin.Name()
}

// judge returns a verdict for the document of each claim.
func (j *judge) judge(claims []*claim) map[*record.File]*verdict {
	j.code.searchPresent(claims)
	verdicts := map[*record.File]*verdict{}
	var open []*claim
	for _, c := range claims {
		if verdicts[c.file] == nil {
			verdicts[c.file] = new(verdict)
		}
		switch sortOf(c.Sort).standing(j, c) {
		case holds:
			verdicts[c.file].Hold++
		case inQuestion:
			open = append(open, c)
		}
	}
	j.findOrigins(open)
	for i, c := range open {
		v := verdicts[c.file]
		switch {
		case c.then.Unsure && (c.then.Path == "" || c.Sort == Line), c.Sort == Name && j.code.isPartial:
			v.Unjudged++
		case c.then.Commit == "" && c.Sort == Line && lookUpLines(j.now, c) != "":
			v.Hold++ // it has just been written
		case c.then.Path != "":
			j.progress(i, len(open), "explaining")
			v.add(c, sortOf(c.Sort).explain(j, c))
		}
	}
	return verdicts
}

func (v *verdict) add(c *claim, l *lapse) {
	if l == nil {
		v.Hold++
	} else if !l.moot && !excused(c.file, c.Mention, l.successor) {
		l.Sort, l.At = c.Sort, c.At
		v.Lapses = append(v.Lapses, *l)
	}
}

// findOrigins fills in when each claim was made, and whether it held then.
func (j *judge) findOrigins(claims []*claim) {
	byFile := groupBy(claims, func(c *claim) string { return c.file.Path })
	var fresh []*claim
	keys := map[string]string{}
	for i, p := range slices.Sorted(maps.Keys(byFile)) {
		j.progress(i, len(byFile), "dating citations")
		keys[p] = j.versionKey(byFile[p][0].file)
		known := map[string]origin{}
		j.origins.Get(keys[p], &known)
		unknown := slices.DeleteFunc(slices.Clone(byFile[p]), func(c *claim) (ok bool) {
			c.then, ok = known[c.key()]
			return ok
		})
		if len(unknown) == 0 {
			delete(keys, p)
			continue
		}
		j.date(unknown)
		fresh = append(fresh, unknown...)
	}
	byCommit := groupBy(fresh, func(c *claim) string { return c.then.Commit })
	delete(byCommit, "")
	for i, commit := range slices.Sorted(maps.Keys(byCommit)) {
		j.progress(i, len(byCommit), "reading commits")
		v := j.viewAt(commit)
		for _, c := range byCommit[commit] {
			absences := j.absences.Load()
			c.then.Path = sortOf(c.Sort).lookUp(v, c)
			c.then.Unsure = c.then.Unsure || (j.absences.Load() > absences && c.then.Path == "")
		}
	}
	for p, key := range keys {
		known := map[string]origin{}
		for _, c := range byFile[p] {
			if !c.then.Unsure { // a later fetch may settle it
				known[c.key()] = c.then
			}
		}
		j.origins.Put(key, known)
	}
}

func (c *claim) key() string { return fmt.Sprint(c.Sort, c.At.Line, c.At.Col, c.word) }

func groupBy[K comparable](claims []*claim, key func(*claim) K) map[K][]*claim {
	groups := map[K][]*claim{}
	for _, c := range claims {
		groups[key(c)] = append(groups[key(c)], c)
	}
	return groups
}

// filesWhere asks about files on every core.
func filesWhere(files []*record.File, keep func(*record.File) bool) []*record.File {
	var mu sync.Mutex
	var kept []*record.File
	record.Each(files, func(f *record.File) {
		if keep(f) {
			mu.Lock()
			defer mu.Unlock()
			kept = append(kept, f)
		}
	})
	slices.SortFunc(kept, func(a, b *record.File) int { return strings.Compare(a.Path, b.Path) })
	return kept
}

// claimsIn returns the mentions of some files that keep accepts.
func claimsIn(files []*record.File, keep func(*record.File, Mention) bool) []*claim {
	record.Each(files, func(f *record.File) { Mentions(f) })
	var claims []*claim
	for _, f := range files {
		for _, m := range Mentions(f) {
			if keep(f, m) {
				claims = append(claims, &claim{Mention: m, file: f})
			}
		}
	}
	return claims
}

func (v *verdict) report(p *check.Pass, document string) {
	for _, l := range v.Lapses {
		// An ignored file is still there for whoever builds it.
		if l.Sort == Path && p.Tree.Ignored(l.Subject) {
			continue
		}
		if finding := p.Reportf(l.Sort.rule(), document, l.At, l.Subject, "%s", l.Message); l.Edits != nil {
			finding.Fix = &check.Fix{Edits: l.Edits}
		}
	}
}

// happened completes "…, which" for something that a step did. The phrases are for
// a commit and for a change that is not yet one.
func happened(step *git.Step, committed, uncommitted string) string {
	if step == nil {
		return committed
	} else if step.Commit == "" {
		return cmp.Or(uncommitted, committed+" in this change")
	}
	return committed + " in " + git.Short(step.Commit)
}

// removedOrRenamed is happened for a name that a file had.
func removedOrRenamed(step *git.Step, file, successor string) string {
	if successor != "" {
		return happened(step, "was renamed to "+successor, "this change renames to "+successor)
	}
	return happened(step, "was removed from "+file, "this change removes from "+file)
}
