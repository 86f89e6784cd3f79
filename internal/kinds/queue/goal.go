package queue

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/search"
	"holdfast/internal/core/record"
)

// ByGoal orders work by priority and, within one, by how well its item matches a goal.
// A word counts for more in a title or a path than in the body, and for more the fewer
// items have it. Otherwise the order stands.
func ByGoal(t *record.Tree, goal string, work []Work) {
	wanted := search.KeywordsOf(goal)
	weights, holders := make([]map[string]float64, len(work)), map[string]float64{}
	for i, w := range work {
		weights[i] = map[string]float64{}
		for _, it := range Named(t, w.Path) {
			for _, word := range wanted.Shared(search.KeywordsOf(it.text())) {
				weights[i][word] = 1
			}
		}
		for _, word := range wanted.Shared(search.KeywordsOf(append([]string{w.Title, w.ID}, w.Files...)...)) {
			weights[i][word] = 3
		}
		for word := range weights[i] {
			holders[word]++
		}
	}
	scores := map[string]float64{}
	for i, w := range work {
		for _, word := range slices.Sorted(maps.Keys(weights[i])) {
			scores[w.Path] += weights[i][word] / holders[word]
		}
		work[i].OnGoal = scores[w.Path] > 0
	}
	slices.SortStableFunc(work, func(a, b Work) int {
		return cmp.Or(strings.Compare(a.Priority, b.Priority), cmp.Compare(scores[b.Path], scores[a.Path]))
	})
}

// text is the body, and the fields that say what the item is about.
func (it Item) text() string {
	parts := []string{it.Source().BodyText()}
	for _, key := range []string{"area", "workstream", "outcome", "entities", "labels", "label", "tags", "dimension"} {
		parts = append(parts, it.Field(key).Strings()...)
	}
	return strings.Join(parts, "\n")
}
