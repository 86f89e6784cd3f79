package linear

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
)

// maxName is the length of a label's, project's or milestone's name.
const maxName = 80

// archival is how Linear marks what has been put away.
type archival struct {
	ArchivedAt string
	Trashed    bool
}

// putAway says how, or is "" for something in use.
func (a archival) putAway() string {
	if a.Trashed {
		return "in the trash"
	} else if a.ArchivedAt != "" {
		return "archived"
	}
	return ""
}

type project struct {
	ID, URL string
	Teams   page[ref]
	archival
}

func (b *board) projectID() string { return b.id("project", "", 0) }

// readProject finds the bundle's project and its milestones. One that a person
// made with a phase's name is adopted.
func (b *board) readProject(ctx context.Context) error {
	projects, err := list[project](ctx, b.client, projectQuery, object{"id": b.projectID()}, "")
	if err != nil || len(projects) == 0 {
		return err
	}
	if b.project = projects[0]; b.project.putAway() != "" {
		return nil
	}
	existing, err := list[ref](ctx, b.client, milestonesQuery, object{"id": b.project.ID}, "projectMilestones")
	derived := func(r ref) bool {
		return slices.ContainsFunc(b.bundle.Milestones, func(m tracker.Milestone) bool {
			return r.ID == b.id("milestone", m.Key, 0)
		})
	}
	for _, m := range b.bundle.Milestones {
		i := slices.IndexFunc(existing, func(r ref) bool { return r.ID == b.id("milestone", m.Key, 0) })
		if i < 0 {
			i = slices.IndexFunc(existing, func(r ref) bool {
				return strings.EqualFold(r.Name, phrase.Clip(m.Title(), maxName)) && !derived(r)
			})
		}
		if i >= 0 {
			b.milestones[m.Key] = existing[i]
		}
	}
	return err
}

// phaseOf returns the Phase value of an issue.
func (b *board) phaseOf(project, milestone ref) string {
	if project.ID != b.projectID() && project.ID != "" {
		return "the project " + project.Name
	}
	for _, m := range b.bundle.Milestones {
		if milestone.ID != "" &&
			(milestone.ID == b.milestones[m.Key].ID || milestone.ID == b.id("milestone", m.Key, 0)) {
			return m.Key
		}
	}
	return milestone.Name
}

// ensureProject also shares the project with a team, whose issues cannot be in it otherwise.
func (b *board) ensureProject(ctx context.Context, t *team) error {
	if b.project.ID == "" {
		var created struct{ Project project }
		input := object{
			"id": b.projectID(), "name": phrase.Clip(b.bundle.Title, maxName), "teamIds": []string{t.ID},
		}
		err := b.do(ctx, createProject, object{"input": input}, &created)
		if err == nil {
			created.Project.Teams.Nodes = []ref{{ID: t.ID}}
		}
		if b.project = created.Project; errors.Is(err, errExists) {
			if err = b.readProject(ctx); err == nil && b.project.ID == "" {
				err = errExists
			}
		}
		if err != nil {
			return fmt.Errorf("project %q: %w", b.bundle.Title, err)
		}
	}
	if how := b.project.putAway(); how != "" {
		return fault.New(tracker.Rejected, "the bundle's project is %s; restore it at %s", how, b.project.URL)
	}
	teams := []string{t.ID}
	for _, other := range b.project.Teams.Nodes {
		if other.ID == t.ID {
			return nil
		}
		teams = append(teams, other.ID)
	}
	if err := b.do(ctx, updateProject, object{"id": b.project.ID, "input": object{"teamIds": teams}}, nil); err != nil {
		return fmt.Errorf("add the team %s to the project at %s: %w", t.Key, b.project.URL, err)
	}
	b.project.Teams.Nodes = append(b.project.Teams.Nodes, ref{ID: t.ID})
	return nil
}

// milestoneID returns "" for no phase, and for a milestone that was deleted.
func (b *board) milestoneID(ctx context.Context, phase string) (string, error) {
	i := b.bundle.Rank(phase)
	if m, known := b.milestones[phase]; known || i < 0 {
		return m.ID, nil
	} else if err := b.renumberMilestones(ctx); err != nil {
		return "", err
	}
	m := ref{b.id("milestone", phase, 0), phrase.Clip(b.bundle.Milestones[i].Title(), maxName)}
	input := object{"id": m.ID, "projectId": b.project.ID, "name": m.Name, "sortOrder": i + 1}
	err := b.do(ctx, createMilestone, object{"input": input}, nil)
	if errors.Is(err, errExists) {
		b.milestones[phase] = ref{}
		err = b.readProject(ctx)
	} else if err == nil {
		b.milestones[phase] = m
	}
	return b.milestones[phase].ID, err
}

// renumberMilestones makes room for a new phase, last first. A refusal costs only a name.
func (b *board) renumberMilestones(ctx context.Context) error {
	for i, phase := range slices.Backward(b.bundle.Milestones) {
		m := b.milestones[phase.Key]
		if !phase.Renumbered(m.Name) {
			continue
		}
		m.Name = phrase.Clip(phase.Title(), maxName)
		b.milestones[phase.Key] = m
		if err := b.do(ctx, updateMilestone, object{"id": m.ID, "input": object{"name": m.Name, "sortOrder": i + 1}},
			nil); err != nil && fault.Of(err).Code != tracker.Rejected {
			return err
		}
	}
	return nil
}
