package check

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"holdfast/internal/core/record"
)

// Runner runs a set of analyzers under one set of levels and one clock.
type Runner struct {
	Analyzers []*Analyzer
	Levels    *Levels
	Now       time.Time
	// StartsOnly leaves out where findings end, which may take a reading of their files.
	StartsOnly bool
}

// Full returns the findings in a tree, or those under some paths, sorted.
func (r *Runner) Full(t *record.Tree, paths []string) []Finding {
	before := sync.OnceValue(func() *record.Tree { return t.At(t.Snap.Head) })
	return r.withEnds(t, r.run(r.newPass(t, before), Under(paths), nil))
}

// Under returns a test for lying at or below any of some paths. With none, all do.
func Under(paths []string) func(path string) bool {
	named := make(map[string]bool, len(paths))
	for _, p := range paths {
		named[p] = true
	}
	return func(p string) bool {
		if len(paths) == 0 || named["."] {
			return true
		}
		for p != "" && !named[p] {
			p = p[:max(strings.LastIndexByte(p, '/'), 0)]
		}
		return p != ""
	}
}

func (r *Runner) newPass(t *record.Tree, before func() *record.Tree) *Pass {
	return &Pass{Tree: t, Now: r.Now, Before: before, levels: r.Levels}
}

// run judges the wanted paths. Given a change, it skips what that cannot affect.
func (r *Runner) run(p *Pass, wanted func(path string) bool, c *Change) []Finding {
	files := slices.DeleteFunc(slices.Clone(p.Tree.Markdown()), func(f *record.File) bool { return !wanted(f.Path) })
	record.Each(files, func(f *record.File) {
		mayRest := c != nil && !c.AffectsAllFiles
		changed := mayRest && c.Changed(f.Path)
		for _, a := range r.Analyzers {
			if a.File == nil || (mayRest && !changed && a.OwnFile) {
				continue
			}
			if a.Kind != "" && (f.RecordKind() == nil || f.RecordKind().Name != a.Kind) {
				continue
			}
			if !mayRest || a.Affected == nil || (changed && c.mayGain(a, f)) || a.Affected(c, f) {
				a.File(p, f)
			}
		}
	})
	for _, a := range r.Analyzers {
		if a.Tree != nil {
			a.Tree(p)
		}
	}
	return p.collect(wanted)
}

// collect settles, sorts and hands over what has been reported so far.
func (p *Pass) collect(wanted func(path string) bool) []Finding {
	p.asides.finish()
	var findings []Finding
	for _, f := range p.findings {
		if wanted(f.Path) && p.levels.settle(p.Tree, f) {
			findings = append(findings, *f)
		}
	}
	p.findings = nil
	Sort(findings)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

// Sort orders findings by file and position.
func Sort(findings []Finding) { slices.SortFunc(findings, compare) }

func compare(a, b Finding) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column,
		strings.Compare(a.Rule, b.Rule), strings.Compare(a.Subject, b.Subject), strings.Compare(a.Message, b.Message))
}
