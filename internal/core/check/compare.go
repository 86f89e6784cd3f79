package check

import (
	"slices"

	"holdfast/internal/core/record"
)

// Comparison asks what a tree has that its bases lack.
type Comparison struct {
	Tree *record.Tree
	// Bases has one tree, or one for each parent of a merge.
	Bases  []*record.Tree
	Paths  []string
	Staged bool
	// OnlyFiles leaves out the rules about the change itself.
	OnlyFiles bool
}

// Compare returns exactly the findings of a full run on the tree that a full run
// on every base lacks, and those about the change itself.
//
// It judges the files that the change can affect, and then, on each base, only
// the files that turned out to have findings.
func (r *Runner) Compare(cmp Comparison) []Finding {
	change := newChange(cmp.Bases[0], cmp.Tree)
	change.Staged, change.Merge = cmp.Staged, len(cmp.Bases) > 1
	for _, base := range cmp.Bases {
		change.BaseCommits = append(change.BaseCommits, base.Snap.Commit)
	}
	p := r.newPass(cmp.Tree, func() *record.Tree { return change.Base })
	findings := r.run(p, Under(cmp.Paths), change)

	fresh := slices.Clone(findings)
	for i, base := range cmp.Bases {
		if len(fresh) == 0 {
			break
		}
		c := change
		if i > 0 {
			c = newChange(base, cmp.Tree)
		}
		fresh = fewest(fresh, r.subtract(findings, cmp.Tree, c))
	}

	for _, a := range r.Analyzers {
		if a.Change != nil && !cmp.OnlyFiles {
			a.Change(p, change)
		}
		if a.Excuses != nil && !cmp.OnlyFiles {
			fresh = slices.DeleteFunc(fresh, a.Excuses)
		}
	}
	fresh = append(fresh, p.collect(Under(cmp.Paths))...)
	Sort(fresh)
	return r.withEnds(cmp.Tree, fresh)
}

// identity is what makes two findings the same. The path is the new side's.
type identity struct{ rule, path, subject string }

func (f Finding) identity() identity { return identity{f.Rule, f.Path, f.Subject} }

func groupByIdentity(findings []Finding) map[identity][]Finding {
	groups := map[identity][]Finding{}
	for _, f := range findings {
		groups[f.identity()] = append(groups[f.identity()], f)
	}
	return groups
}

// fewest keeps, of each mistake, the copies from whichever list has fewer.
func fewest(a, b []Finding) []Finding {
	inB := groupByIdentity(b)
	var kept []Finding
	for id, copies := range groupByIdentity(a) {
		if len(inB[id]) <= len(copies) {
			copies = inB[id]
		}
		kept = append(kept, copies...)
	}
	return kept
}

// maxExcerptBytes keeps many findings on one huge line from copying it each.
const maxExcerptBytes = 4096

// SourceLine returns the line that a finding is on, or "" if there is none that
// is fit to show.
func SourceLine(t *record.Tree, f Finding) string {
	file := t.File(f.Path)
	if file == nil || file.Binary() || file.Source().LineSize(f.Line) > maxExcerptBytes {
		return ""
	}
	return file.Source().Line(f.Line)
}
