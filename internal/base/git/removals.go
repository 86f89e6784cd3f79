package git

import (
	"cmp"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Removal is a file leaving its path in a commit.
type Removal struct {
	_      struct{} `cbor:",toarray"`
	Commit string
	Path   string
	// To is where it was renamed to. More than one is a tie.
	To []string
	// Lacks is a blob without which a partial clone cannot rule out a rename.
	Lacks string
}

// Outdated reports whether this clone has gained content that some of the
// removals were read without.
func (r *Repo) Outdated(removals []Removal) (bool, error) {
	var blobs []string
	for _, removal := range removals {
		if removal.Lacks != "" {
			blobs = append(blobs, removal.Lacks)
		}
	}
	present, err := r.presentBlobs(slices.Compact(blobs))
	return len(present) > 0, err
}

// Removals returns the deletions and renames in the commits that the tips reach,
// newest first. It reads only the commits that knownTips, whose removals are
// known, do not reach.
func (r *Repo) Removals(tips, knownTips []string, known []Removal) ([]Removal, error) {
	var commits []logCommit
	var g errgroup.Group
	g.Go(func() (err error) {
		commits, err = r.log(tips, knownTips, "ADR")
		return err
	})
	way, err := r.route(knownTips, tips)
	var merges mergeDeletions
	if err == nil {
		merges, err = r.deletedByMerges(way)
	}
	if err = cmp.Or(g.Wait(), err); err != nil {
		return nil, err
	}
	return r.removalsAlong(way, commits, merges, known)
}

func (r *Repo) removalsAlong(
	way route, commits []logCommit, merges mergeDeletions, known []Removal,
) ([]Removal, error) {
	var fresh []Removal
	for _, c := range commits {
		fresh = append(fresh, r.removalsOf(c)...)
	}
	inMerges, err := r.mergeRemovals(way, merges, slices.Concat(fresh, known))
	return arrange(way, append(fresh, inMerges...), known, func(r Removal) string { return r.Commit }), err
}

func (r *Repo) removalsOf(c logCommit) []Removal {
	if len(c.deleted) == 0 {
		return nil
	}
	moves, empty := r.exactMoves(c.deleted, c.added), r.emptyBlob()
	for i, e := range c.deleted {
		if moves[e.Path] == nil && c.similar[i] != "" && e.Blob != empty {
			moves[e.Path] = []string{c.similar[i]}
		}
	}
	r.emptyMoves(c.deleted, c.added, moves)
	removals := make([]Removal, len(c.deleted))
	for i, e := range c.deleted {
		removals[i] = Removal{Commit: c.sha, Path: e.Path, To: moves[e.Path], Lacks: c.lacks}
	}
	return removals
}

// mergeDeletions is what each new merge lacks of each of its parents.
type mergeDeletions struct {
	parents []string
	diffs   []logCommit
}

func (r *Repo) deletedByMerges(way route) (mergeDeletions, error) {
	var questions, parents []string
	for _, merge := range way.merges {
		for _, parent := range way.graph.parents[way.graph.place[merge]] {
			questions, parents = append(questions, merge+" "+parent), append(parents, parent)
		}
	}
	out, err := r.diffTrees(questions, "--no-renames", "--diff-filter=D")
	return mergeDeletions{parents, parseLog(out)}, err
}

// mergeRemovals finds the removals that merges made themselves: a parent has the
// path, the merge lacks it, and no commit that the merge brings in removed it.
// Renames are costly to find, so they are looked for only in those merges.
func (r *Repo) mergeRemovals(way route, merges mergeDeletions, others []Removal) ([]Removal, error) {
	if len(merges.diffs) == 0 {
		return nil, nil
	}
	removers := map[string][]string{} // a path to the commits that removed it
	for _, other := range others {
		removers[other.Path] = append(removers[other.Path], other.Commit)
	}
	var again []string
	var own []map[string]bool
	for i, c := range merges.diffs {
		if len(c.deleted) == 0 {
			continue
		}
		brought, paths := way.graph.broughtIn(c.sha, merges.parents[i]), map[string]bool{}
		for _, e := range c.deleted {
			if !slices.ContainsFunc(removers[e.Path], func(commit string) bool { return brought[commit] }) {
				paths[e.Path], removers[e.Path] = true, append(removers[e.Path], c.sha)
			}
		}
		if len(paths) > 0 {
			again, own = append(again, c.sha+" "+merges.parents[i]), append(own, paths)
		}
	}
	commits, err := r.withRenames(again, func(renames string) (string, error) { return r.diffTrees(again, renames) })
	var removals []Removal
	for i, c := range commits {
		removals = append(removals,
			slices.DeleteFunc(r.removalsOf(c), func(removal Removal) bool { return !own[i][removal.Path] })...)
	}
	return removals, err
}
