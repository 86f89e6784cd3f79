package github

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
)

// GitHub's limits, in characters.
const (
	maxTitle     = 256
	maxMilestone = 255
	maxLabel     = 50
	maxBody      = 65536
	// markerRoom is what a body leaves free for the marker.
	markerRoom = 2000
)

// GitHub's limits on links.
const (
	maxChildren = 100
	maxLevels   = 8
	// maxDependencies holds for each direction.
	maxDependencies = 50
)

func (b *board) Want(t *tracker.Ticket, _ *tracker.Issue) tracker.Want {
	want := tracker.Want{
		Values: tracker.Values{
			tracker.Title: phrase.Clip(t.Title, maxTitle), tracker.State: t.Progress(), tracker.Phase: t.Phase,
		},
		Spell:    tracker.CutTo(maxLabel),
		Reserved: func(label string) bool { return strings.EqualFold(label, started) },
		InFooter: []tracker.Field{tracker.Priority, tracker.Estimate},
	}
	want.Labels = t.LabelsAs(want.Spell)

	for _, link := range b.unlinked[t.Key] {
		want.Unlinked, want.Notes = append(want.Unlinked, link.name), append(want.Notes, link.note)
	}
	if size := utf8.RuneCountInString(t.Render(nil)); size > maxBody-markerRoom {
		want.Refusal = fault.New(tracker.Rejected, "%s makes a description of %d characters, and GitHub has room "+
			"for %d; move some of it to a file, and link to that", t.Path, size, maxBody-markerRoom)
	}
	return want
}

// unlinked is a link that GitHub has no room for.
type unlinked struct{ name, note string }

// overLimits finds those of a bundle, by the key of the child or the blocked
// ticket. Earlier tickets get the room, so that a new one takes it from none.
func overLimits(bundle *tracker.Bundle) map[string][]unlinked {
	over, children, blocks := map[string][]unlinked{}, map[string]int{}, map[string]int{}
	leaveOut := func(t *tracker.Ticket, name, other, why string, limit int) {
		over[t.Key] = append(over[t.Key], unlinked{name, fmt.Sprintf(
			"the link to %s is left out, because GitHub allows %d %s", bundle.Label(other), limit, why)})
	}
	for _, t := range bundle.Tickets {
		// A chain that is too long is cut, and what is below the cut starts again at the top.
		above := 0
		for at := t; at != nil && at.Parent != "" && above < len(bundle.Tickets); at = bundle.Ticket(at.Parent) {
			above++
		}
		if above > 0 && above%maxLevels == 0 {
			leaveOut(t, string(tracker.Parent), t.Parent, "levels of sub-issues; give it a higher parent", maxLevels)
		} else if children[t.Parent]++; t.Parent != "" && children[t.Parent] > maxChildren {
			leaveOut(t, string(tracker.Parent), t.Parent, "sub-issues of one issue; split the parent", maxChildren)
		}
		linked := 0
		for i, key := range t.BlockedBy {
			if slices.Contains(t.BlockedBy[:i], key) {
				continue
			} else if linked == maxDependencies || blocks[key] == maxDependencies {
				leaveOut(t, key, key, "dependencies each way; name fewer in blocked_by", maxDependencies)
				continue
			}
			linked++
			blocks[key]++
		}
	}
	return over
}
