package pathset

import "math/big"

// Partition groups items so that no two groups may share a file: the groups can
// run side by side, and the items of one in turn. Items that name no files could
// touch any, so they are returned apart. Order is kept.
func Partition[T any](items []T, paths func(T) Set) (groups [][]T, alone []T) {
	patterns, shapes := number(items, paths)
	leader := make([]int, len(shapes)) // by pattern, another of its group, or itself
	for p := range leader {
		leader[p] = p
	}
	find := func(p int) int {
		for ; leader[p] != p; p = leader[p] {
			leader[p] = leader[leader[p]]
		}
		return p
	}
	join := func(list []int, to int) {
		for _, p := range list {
			leader[find(p)] = find(to)
		}
	}
	for _, c := range findClashes(shapes) {
		join(c[0], c[0][0])
		join(c[1], c[0][0])
	}
	for _, own := range patterns {
		if len(own) > 0 {
			join(own, own[0])
		}
	}
	place := map[int]int{}
	for i, item := range items {
		if len(patterns[i]) == 0 {
			alone = append(alone, item)
			continue
		}
		first := find(patterns[i][0])
		if _, seen := place[first]; !seen {
			place[first], groups = len(groups), append(groups, nil)
		}
		groups[place[first]] = append(groups[place[first]], item)
	}
	return groups, alone
}

// Waves groups items so that no two in a wave may share a file: the waves run in
// turn, and the items of one side by side. Each item takes the first wave that it
// fits. One that names no files gets a wave to itself, at the end.
func Waves[T any](items []T, paths func(T) Set) [][]T {
	patterns, shapes := number(items, paths)
	// Each side of a clash keeps the waves that have one of its patterns.
	type sides struct{ own, other *big.Int }
	clashesOf := make([][]sides, len(shapes))
	for _, c := range findClashes(shapes) {
		var used [2]big.Int
		for side, list := range c {
			for _, p := range list {
				clashesOf[p] = append(clashesOf[p], sides{&used[side], &used[1-side]})
			}
		}
	}
	var waves, alone [][]T
	for i, item := range items {
		if len(patterns[i]) == 0 {
			alone = append(alone, []T{item})
			continue
		}
		var taken big.Int
		for _, p := range patterns[i] {
			for _, c := range clashesOf[p] {
				taken.Or(&taken, c.other)
			}
		}
		wave := int(taken.Add(&taken, big.NewInt(1)).TrailingZeroBits()) // the lowest clear bit
		if wave == len(waves) {
			waves = append(waves, nil)
		}
		waves[wave] = append(waves[wave], item)
		for _, p := range patterns[i] {
			for _, c := range clashesOf[p] {
				c.own.SetBit(c.own, wave, 1)
			}
		}
	}
	return append(waves, alone...)
}

// number returns the distinct patterns of some items, and each item's by their places.
func number[T any](items []T, paths func(T) Set) (patterns [][]int, shapes []shape) {
	patterns, numbers := make([][]int, len(items)), map[string]int{}
	for i, item := range items {
		for _, pattern := range paths(item) {
			n, seen := numbers[pattern]
			if !seen {
				n, shapes = len(shapes), append(shapes, newShape(pattern))
				numbers[pattern] = n
			}
			patterns[i] = append(patterns[i], n)
		}
	}
	return patterns, shapes
}
