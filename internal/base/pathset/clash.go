package pathset

import (
	"path"
	"slices"
	"sort"
	"strings"
)

// clash is two lists of patterns, by number, of which each overlaps all of the other
// list. Thousands of globs in one folder make few of these, and millions of pairs.
type clash [2][]int

// clashFinder sorts patterns by their segments, from the front and then from the back, in
// the steps by which shape.overlaps compares two.
type clashFinder struct {
	shapes []shape
	found  []clash
}

// rest is the segments of a pattern that have yet to be paired off.
type rest struct {
	number int
	parts  []segment
}

// findClashes has every two shapes that overlap in some clash, and no others.
func findClashes(shapes []shape) []clash {
	f, all, byText := &clashFinder{shapes: shapes}, make([]rest, len(shapes)), map[string][]int{}
	for n, s := range shapes {
		all[n], byText[s.clean] = rest{n, s.parts}, append(byText[s.clean], n)
	}
	for n, s := range shapes { // what is named like a file may be a folder after all
		for dir, last := s.clean, ""; dir != last; dir, last = path.Dir(dir), dir {
			if len(byText[dir]) > 0 {
				f.found = append(f.found, clash{{n}, byText[dir]})
			}
		}
	}
	f.pair(all, all, front)
	return f.found
}

// end is the one that segments are taken from.
type end bool

const front, back end = false, true

func (e end) of(r rest) *segment {
	if e == back {
		return &r.parts[len(r.parts)-1]
	}
	return &r.parts[0]
}

func (e end) isNamed(r rest) bool { return len(r.parts) > 0 && !e.of(r).anyDepth }

func (e end) drop(list []rest) []rest {
	shorter := make([]rest, len(list))
	for i, r := range list {
		if shorter[i] = (rest{r.number, r.parts[1:]}); e == back {
			shorter[i].parts = r.parts[:len(r.parts)-1]
		}
	}
	return shorter
}

func (f *clashFinder) pair(a, b []rest, e end) {
	if min(len(a), len(b)) <= 1 {
		f.compare(a, b)
		return
	}
	namedA, openA := split(a, e.isNamed)
	namedB, openB := split(b, e.isNamed)
	eachMeeting(namedA, namedB, e, func(a, b []rest) { f.pair(e.drop(a), e.drop(b), e) })
	for _, sides := range [][2][]rest{{openA, b}, {namedA, openB}} {
		if e == front {
			f.pair(sides[0], sides[1], back)
		} else {
			f.middles(sides[0], sides[1])
		}
	}
}

// middles takes what is left when, at each end, one of any two has "**" or nothing.
func (f *clashFinder) middles(a, b []rest) {
	stretches := func(r rest) bool { return slices.ContainsFunc(r.parts, func(s segment) bool { return s.anyDepth }) }
	looseA, fixedA := split(a, stretches)
	looseB, fixedB := split(b, stretches)
	f.add(looseA, looseB)
	for _, sides := range [][2][]rest{{looseA, fixedB}, {looseB, fixedA}} {
		names, anything := split(sides[0], func(r rest) bool {
			return slices.ContainsFunc(r.parts, func(s segment) bool { return !s.anyDepth })
		})
		f.add(anything, sides[1])
		eachMeeting(singly(names), singly(sides[1]), front, f.compare)
	}
	isSpent := func(r rest) bool { return len(r.parts) == 0 }
	spentA, _ := split(fixedA, isSpent)
	spentB, _ := split(fixedB, isSpent)
	f.add(spentA, spentB)
}

// singly returns each pattern once for each of its names.
func singly(list []rest) (each []rest) {
	for _, r := range list {
		for i, part := range r.parts {
			if !part.anyDepth {
				each = append(each, rest{r.number, r.parts[i:]})
			}
		}
	}
	return each
}

func (f *clashFinder) add(a, b []rest) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	var c clash
	for side, list := range [][]rest{a, b} {
		for _, r := range list {
			c[side] = append(c[side], r.number)
		}
	}
	f.found = append(f.found, c)
}

func (f *clashFinder) compare(a, b []rest) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for i, one := range a {
		others, _ := split(b, func(r rest) bool { return f.shapes[one.number].overlaps(f.shapes[r.number]) })
		f.add(a[i:i+1], others)
	}
}

// eachMeeting visits the lists whose segments at one end all meet.
func eachMeeting(a, b []rest, e end, visit func(a, b []rest)) {
	text, isGlob := func(r rest) string { return e.of(r).text }, func(r rest) bool { return e.of(r).glob }
	eachNested(a, b, func(r rest) string { return e.of(r).head }, func(a, b []rest) {
		eachNested(a, b, func(r rest) string { return reversed(e.of(r).tail) }, func(a, b []rest) {
			globsA, namesA := split(a, isGlob)
			globsB, namesB := split(b, isGlob)
			visit(globsA, globsB)
			for _, sides := range [][2][]rest{{globsA, namesB}, {globsB, namesA}, {namesA, namesB}} {
				if len(sides[1]) == 0 {
					continue
				}
				for _, alike := range runs(sides[0], text) {
					met, _ := split(sides[1], func(r rest) bool { return e.of(alike.list[0]).meets(e.of(r)) })
					visit(alike.list, met)
				}
			}
		})
	})
}

// eachNested visits the lists of which one has a key that all the other's keys start with.
func eachNested(a, b []rest, key func(rest) string, visit func(a, b []rest)) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	runsA, runsB := runs(a, key), runs(b, key)
	starting := func(all []run, prefix string, longer bool) (list []rest) {
		i := sort.Search(len(all), func(i int) bool { return all[i].key > prefix || (!longer && all[i].key == prefix) })
		for ; i < len(all) && strings.HasPrefix(all[i].key, prefix); i++ {
			list = append(list, all[i].list...)
		}
		return list
	}
	for _, r := range runsA {
		visit(r.list, starting(runsB, r.key, false))
	}
	for _, r := range runsB {
		visit(starting(runsA, r.key, true), r.list)
	}
}

// run is the patterns with one key.
type run struct {
	key  string
	list []rest
}

func runs(list []rest, key func(rest) string) (sorted []run) {
	places := map[string]int{}
	for _, r := range list {
		k := key(r)
		if _, seen := places[k]; !seen {
			places[k], sorted = len(sorted), append(sorted, run{key: k})
		}
		sorted[places[k]].list = append(sorted[places[k]].list, r)
	}
	slices.SortFunc(sorted, func(a, b run) int { return strings.Compare(a.key, b.key) })
	return sorted
}

func split(list []rest, test func(rest) bool) (pass, fail []rest) {
	for _, r := range list {
		if test(r) {
			pass = append(pass, r)
		} else {
			fail = append(fail, r)
		}
	}
	return pass, fail
}

func reversed(text string) string {
	bytes := []byte(text)
	slices.Reverse(bytes)
	return string(bytes)
}
