package git

import (
	"cmp"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
)

// Span is the commits that Tip reaches and Base does not.
type Span struct{ Base, Tip string }

// Arrivals returns the stretches of history, since a commit, that came into this
// worktree by a pull, a merge or a checkout, and were not committed in it. HEAD's
// reflog tells the two apart; with none, nothing counts as having arrived.
func (r *Repo) Arrivals(since string) ([]Span, error) {
	made, err := r.madeHere()
	if err != nil || made == nil {
		return nil, err
	}
	tips, err := r.MergeHeads()
	head, headErr := r.Head()
	if err := cmp.Or(err, headErr); err != nil {
		return nil, err
	}
	tips = append(tips, head)
	rows, err := r.ancestry(tips, []string{since})
	var order []string
	parents := map[string][]string{}
	for _, commits := range rows {
		if order, parents[commits[0]] = append(order, commits[0]), commits[1:]; made[commits[0]] {
			tips = append(tips, commits[1:]...)
		}
	}
	var spans []Span
	for i, tip := range order {
		if made[tip] || !slices.Contains(tips, tip) {
			continue
		}
		// It starts at the latest commit under it that was made here, if it builds on one.
		span, reached := Span{since, tip}, map[string]bool{tip: true}
		for _, commit := range order[i:] {
			if reached[commit] && made[commit] {
				span.Base = commit
				break
			}
			for _, parent := range parents[commit] {
				reached[parent] = reached[parent] || reached[commit]
			}
		}
		spans = append(spans, span)
	}
	return spans, err
}

// making is the message of a reflog entry whose commit was written at that moment.
var making = lazyre.New(`^(commit|cherry-pick|revert|am)\b[^:]*: |: Merge made by |` +
	`^(pull|rebase)\b.*? \((pick|reword|edit|squash|fixup|continue|merge)\): `)

func (r *Repo) madeHere() (map[string]bool, error) {
	out, err := r.output("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	if err != nil || out == "" {
		return nil, err
	}
	made := map[string]bool{}
	for line := range strings.Lines(out) {
		if commit, message, _ := strings.Cut(line, " "); making().MatchString(message) {
			made[commit] = true
		}
	}
	return made, nil
}
