package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// route is the way from the commits whose history is known to those whose history
// is wanted. It lets a cache be brought up to date and still equal a fresh read.
type route struct {
	// left holds the commits that were reached and no longer are.
	left map[string]bool
	// graph is all that is reached. It is nil when no merge lies on the way, so
	// that the new commits simply come before the known ones.
	graph *graph
	// merges are those that are newly reached, oldest first.
	merges []string
}

// graph is commits in the order of the log, in which a parent follows its child.
type graph struct {
	commits []string
	place   map[string]int
	parents [][]string
}

func (r *Repo) route(from, to []string) (route, error) {
	way := route{left: map[string]bool{}}
	arrived, err := r.ancestry(to, from)
	if err != nil {
		return way, err
	}
	straight := len(from) <= 1 && len(to) == 1
	for _, row := range slices.Backward(arrived) {
		if len(row) > 2 {
			straight, way.merges = false, append(way.merges, row[0])
		}
	}
	if len(from) > 0 {
		left, err := r.ancestry(from, to)
		if err != nil {
			return way, err
		}
		for _, row := range left {
			straight, way.left[row[0]] = straight && len(row) <= 2, true
		}
	}
	if straight {
		return way, nil
	}
	all := arrived
	if len(from) > 0 {
		all, err = r.ancestry(to, nil)
	}
	g := &graph{place: make(map[string]int, len(all))}
	for i, row := range all {
		g.place[row[0]], g.commits, g.parents = i, append(g.commits, row[0]), append(g.parents, row[1:])
	}
	way.graph = g
	return way, err
}

// ancestry returns each commit that tips reach and except do not, followed by its parents.
func (r *Repo) ancestry(tips, except []string) ([][]string, error) {
	out, err := r.output(slices.Concat([]string{"rev-list", "--date-order", "--parents"}, tips, []string{"--not"},
		except, []string{"--"})...)
	var rows [][]string
	for line := range strings.Lines(out) {
		rows = append(rows, strings.Fields(line))
	}
	return rows, err
}

// arrange joins what was newly read to what is known and still reached, in the
// order of the log.
func arrange[T any](way route, fresh, known []T, commitOf func(T) string) []T {
	all := slices.DeleteFunc(slices.Concat(fresh, known), func(item T) bool { return way.left[commitOf(item)] })
	if g := way.graph; g != nil {
		slices.SortStableFunc(all, func(a, b T) int { return g.place[commitOf(a)] - g.place[commitOf(b)] })
	}
	return all
}

// broughtIn returns a merge, and the commits that it reaches and one of its parents
// does not. It walks down the log only until none of those is left to visit.
func (g *graph) broughtIn(merge, parent string) map[string]bool {
	// In brought, false marks a commit that the parent reaches.
	brought, unvisited := map[string]bool{merge: true, parent: false}, 1
	for i := g.place[merge]; unvisited > 0; i++ {
		isBrought, reached := brought[g.commits[i]]
		if !reached {
			continue
		}
		if isBrought {
			unvisited--
		}
		for _, above := range g.parents[i] {
			switch was, seen := brought[above]; {
			case !seen && isBrought:
				brought[above], unvisited = true, unvisited+1
			case was && !isBrought:
				brought[above], unvisited = false, unvisited-1
			case !seen:
				brought[above] = false
			}
		}
	}
	return brought
}

// Horizon names how much of history this clone has. It changes when a shallow
// clone is deepened, which changes what the same commit reaches.
func (r *Repo) Horizon() string {
	if !r.Shallow {
		return ""
	}
	boundary, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	return r.HashBlob(boundary)
}
