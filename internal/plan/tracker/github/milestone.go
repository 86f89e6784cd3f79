package github

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
)

// milestoneFor returns a phase's milestone as holdfast would make it. Titles
// are unique in a repository, so it has the bundle's name; the description
// identifies it after either is renamed.
func (b *board) milestoneFor(m tracker.Milestone) milestone {
	return milestone{
		Title:       phrase.Clip(b.bundle.Name+": "+m.Title(), maxMilestone),
		Description: markerStart + b.bundle.UID + " " + m.Key + markerEnd,
	}
}

// phaseOf returns the Phase value of an issue with this milestone. One that a
// person made goes by its title.
func (b *board) phaseOf(m milestone) string {
	for _, phase := range b.bundle.Milestones {
		if ours := b.milestoneFor(phase); strings.Contains(m.Description, ours.Description) ||
			(strings.EqualFold(m.Title, ours.Title) && !strings.Contains(m.Description, markerStart)) {
			return phase.Key
		}
	}
	if _, key, ours := strings.Cut(m.Description, markerStart+b.bundle.UID+" "); ours {
		key, _, _ = strings.Cut(key, markerEnd)
		return key
	}
	return m.Title
}

// milestoneNumber returns nil for no phase.
func (b *board) milestoneNumber(ctx context.Context, phase string) (*int, error) {
	i := b.bundle.Rank(phase)
	if i < 0 {
		return nil, nil
	}
	for tries := 0; ; tries++ {
		if b.milestones == nil {
			var err error
			if b.milestones, err = list[milestone](ctx, b.client,
				b.at("milestones")+everyPage+"&state=all"); err != nil {
				return nil, err
			}
		}
		if j := slices.IndexFunc(b.milestones, func(m milestone) bool { return b.phaseOf(m) == phase }); j >= 0 {
			return &b.milestones[j].Number, nil
		} else if err := b.renumberMilestones(ctx); err != nil {
			return nil, err
		}
		m := b.milestoneFor(b.bundle.Milestones[i])
		// An earlier bundle of the same name may have the title.
		for title, n := m.Title, 2; b.titleTaken(m.Title); n++ {
			m.Title = fmt.Sprintf("%s (%d)", phrase.Clip(title, maxMilestone-6), n)
		}
		err := b.call(ctx, http.MethodPost, b.at("milestones"),
			object{"title": m.Title, "description": m.Description}, &m)
		if err == nil {
			b.milestones = append(b.milestones, m)
		}
		if tracker.StatusOf(err) != http.StatusUnprocessableEntity || tries > 0 {
			return &m.Number, err
		}
		b.milestones = nil // it is there after all
	}
}

func (r *Repository) titleTaken(title string) bool {
	return slices.ContainsFunc(r.milestones, func(m milestone) bool { return strings.EqualFold(m.Title, title) })
}

// renumberMilestones makes room for a new phase, last first. A refusal costs only a name.
func (b *board) renumberMilestones(ctx context.Context) error {
	for _, phase := range slices.Backward(b.bundle.Milestones) {
		title := b.milestoneFor(phase).Title
		for i, m := range b.milestones {
			if b.phaseOf(m) != phase.Key || !phase.Renumbered(strings.TrimPrefix(m.Title, b.bundle.Name+": ")) {
				continue
			}
			err := b.call(ctx, http.MethodPatch, b.at("milestones", strconv.Itoa(m.Number)),
				object{"title": title}, nil)
			if err == nil {
				b.milestones[i].Title = title
			} else if tracker.StatusOf(err) == 0 {
				return err
			}
		}
	}
	return nil
}

func (r *Repository) ensureLabels(ctx context.Context, names []string) error {
	if r.labels == nil && len(names) > 0 {
		existing, err := list[struct{ Name string }](ctx, r.client, r.at("labels")+everyPage)
		if err != nil {
			return err
		}
		r.labels = node{Labels: existing}.labels()
	}
	for _, name := range names {
		if tracker.HasLabel(r.labels, name) {
			continue
		}
		err := r.call(ctx, http.MethodPost, r.at("labels"), object{"name": name}, nil)
		if err != nil && !strings.Contains(err.Error(), "already_exists") {
			return err
		}
		r.labels = append(r.labels, name)
	}
	return nil
}
