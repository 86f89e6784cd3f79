package check

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/core/record"
)

// subtraction matches a tree's findings with those of one base. Each old finding
// excuses one new one at most.
type subtraction struct {
	change *Change
	former func() formerPaths
	// sources has, for each path with a finding, the base's paths that it may have
	// had, the likeliest first.
	sources map[string][]string
	// unclaimed is the base's findings that have excused none so far.
	unclaimed map[identity][]Finding
}

// subtract returns the findings that the change's base does not have as often.
func (r *Runner) subtract(findings []Finding, t *record.Tree, c *Change) []Finding {
	fresh := r.unmatched(findings, t, c)
	if len(fresh) == 0 {
		return nil
	}
	// Telling an edit from a file that took another's place reads both, so it waits until here.
	diff, err := c.Replaced(record.IsMarkdown)
	if t.Fail(err); diff == nil {
		return fresh
	}
	closer := *c
	closer.Diff = diff
	return r.unmatched(findings, t, &closer)
}

func (r *Runner) unmatched(findings []Finding, t *record.Tree, c *Change) []Finding {
	s := subtraction{change: c, sources: map[string][]string{}, former: sync.OnceValue(func() formerPaths {
		former, err := c.formerPaths()
		t.Fail(err)
		return former
	})}
	wanted := map[string]bool{}
	for _, f := range findings {
		if _, known := s.sources[f.Path]; known {
			continue
		}
		sources, err := s.sourcesOf(f.Path)
		t.Fail(err)
		s.sources[f.Path] = sources
		for _, source := range sources {
			wanted[source] = true
		}
	}
	if len(wanted) == 0 {
		return findings
	}
	basePass := r.newPass(c.Base, func() *record.Tree { return c.Base })
	old := r.forBase(findings).run(basePass, func(path string) bool { return wanted[path] }, nil)
	s.unclaimed = groupByIdentity(old)

	groups := groupByIdentity(findings)
	ids := slices.SortedFunc(maps.Keys(groups), func(a, b identity) int { return compare(groups[a][0], groups[b][0]) })
	before := map[identity][]Finding{}
	// The surer matches are all made first, so that a looser one takes nothing from them.
	for _, earlier := range []func(identity) []identity{s.sameSubject, s.likeliest, s.possible} {
		for _, id := range ids {
			if lacking := len(groups[id]) - len(before[id]); lacking > 0 {
				before[id] = append(before[id], s.claim(earlier(id), lacking)...)
			}
		}
	}
	var fresh []Finding
	for _, id := range ids {
		if extra := len(groups[id]) - len(before[id]); extra > 0 {
			fresh = append(fresh, likeliestNew(groups[id], t, before[id], c.Base)[:extra]...)
		}
	}
	return fresh
}

func (s *subtraction) sourcesOf(path string) ([]string, error) {
	if _, existed := s.change.Old.Entry(path); existed {
		others, err := s.change.Sources(path) // there are none unless it was replaced
		return append(others, path), err
	}
	if _, exists := s.change.New.Entry(path); exists {
		return s.change.Sources(path)
	}
	// The finding is that a file is missing, perhaps from a folder that has moved.
	return slices.Compact([]string{path, s.former().subject(path)}), nil
}

// surest returns a path's likeliest source. That is not its own old content if that has moved away.
func (s *subtraction) surest(path string) []string {
	sources := s.sources[path]
	if len(sources) == 1 && sources[0] == path {
		// sourcesOf has reported any failure.
		if to, _ := s.change.MovedTo(path); len(to) > 0 && !slices.Contains(to, path) {
			return nil
		}
	}
	return sources[:min(1, len(sources))]
}

func (s *subtraction) sameSubject(id identity) (ids []identity) {
	for _, source := range s.surest(id.path) {
		ids = append(ids, identity{id.rule, source, id.subject})
	}
	return ids
}

func (s *subtraction) likeliest(id identity) []identity { return s.spellings(id, s.surest(id.path)) }

func (s *subtraction) possible(id identity) []identity { return s.spellings(id, s.sources[id.path]) }

// spellings returns the identities that a finding would have had in some of the
// base's files. What it is about may have moved, or its file may have moved away
// from that, with the mistake.
func (s *subtraction) spellings(id identity, sources []string) []identity {
	var ids []identity
	for _, source := range sources {
		subjects := []string{id.subject, s.former().subject(id.subject)}
		if source != id.path {
			subjects = append(subjects, respelled(id.subject, id.path, source)...)
		}
		for _, subject := range subjects {
			ids = append(ids, identity{id.rule, source, subject})
		}
	}
	return ids
}

// claim takes up to n of the base's findings that have any of the identities.
func (s *subtraction) claim(ids []identity, n int) []Finding {
	var taken []Finding
	for _, id := range ids {
		old := s.unclaimed[id]
		if count := min(len(old), n-len(taken)); count > 0 {
			taken, s.unclaimed[id] = append(taken, old[:count]...), old[count:]
		}
	}
	return taken
}

// likeliestNew orders the copies of one mistake so that those on lines that the
// base does not have come first, and then the later ones.
func likeliestNew(copies []Finding, t *record.Tree, old []Finding, base *record.Tree) []Finding {
	if len(old) == 0 {
		return copies
	}
	oldLines := map[string]int{}
	for _, f := range old {
		oldLines[strings.TrimSpace(SourceLine(base, f))]++
	}
	var unseen, seen []Finding
	for _, f := range copies {
		if line := strings.TrimSpace(SourceLine(t, f)); oldLines[line] > 0 {
			oldLines[line]--
			seen = append(seen, f)
		} else {
			unseen = append(unseen, f)
		}
	}
	slices.Reverse(unseen)
	return append(unseen, seen...)
}

// forBase leaves out the analyzers that may read history, unless one of the findings is theirs.
func (r *Runner) forBase(findings []Finding) *Runner {
	fewer := *r
	fewer.Analyzers = slices.DeleteFunc(slices.Clone(r.Analyzers), func(a *Analyzer) bool {
		return a.Gained != nil && !slices.ContainsFunc(a.Rules, func(rule *Rule) bool {
			return slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == rule.ID })
		})
	})
	return &fewer
}
