package materialize

import (
	"cmp"
	"slices"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/kinds/ticket"
)

// stated is the fields for planning that a unit's steps give.
type stated struct {
	owner    string
	priority int
	// estimate is a number where it can be, and nil if there is none.
	estimate any
	labels   []string
}

// stated gives a ticket for several steps their labels, their highest priority and
// an owner only if they have no other. It adds up no estimates.
func (r *run) stated(u *unit) stated {
	var s stated
	var owners []string
	tasks := r.tasks(u)
	for _, task := range tasks {
		for _, tag := range task.Tags {
			s.labels = appendNew(s.labels, tag)
		}
		for _, problem := range task.Unread {
			r.notef("in the step of %s, %s", u.id, problem)
		}
		if task.Owner != "" {
			owners = appendNew(owners, task.Owner)
		}
		if task.Priority > 0 {
			s.priority = min(cmp.Or(s.priority, task.Priority), task.Priority)
		}
	}
	if len(owners) == 1 {
		s.owner = owners[0]
	}
	if len(tasks) == 1 && tasks[0].Estimate != "" {
		s.estimate = tasks[0].Estimate
		if number := doc.ParseValue(tasks[0].Estimate); strings.Trim(tasks[0].Estimate, "0123456789") == "" {
			s.estimate = number
		}
	}
	return s
}

// acceptanceOf returns the criteria of a unit's steps, those of its phase if it is a whole
// one, and then those that hold for every ticket.
func (r *run) acceptanceOf(u *unit) []string {
	var stated, criteria []string
	for _, task := range r.tasks(u) {
		stated = append(stated, task.Acceptance...)
		for _, id := range task.Requirements {
			stated = append(stated, r.requirement(id)...)
		}
	}
	if u.byPhase {
		stated = append(stated, r.exitOf(u).criteria...)
	}
	for _, criterion := range slices.DeleteFunc(append(stated, r.standing(u)...), doc.MeansNothing) {
		criteria = appendNew(criteria, criterion)
	}
	return criteria
}

// standing returns the team's definition of done, from the roadmap and the settings.
func (r *run) standing(u *unit) []string {
	return slices.Concat(r.plan.DefinitionOfDone(u.phase), []string(r.tree.Config.Tickets.Acceptance))
}

// requirement returns the criteria that a number has in the requirements.md beside the plan.
func (r *run) requirement(id string) []string {
	criteria := r.setting.requirements[id]
	if len(criteria) == 0 && r.setting.requirementsPath != "" {
		r.notef("%s has no acceptance criterion %s, which a step cites", r.setting.requirementsPath, id)
	}
	return criteria
}

// tierOf returns the tier that a unit's steps give. Where they state none, that is the
// run's or else what they gave before, so a tier that a person chose is no change of theirs.
func (r *run) tierOf(u *unit) config.Tier {
	var stated config.Tier
	for _, task := range r.tasks(u) {
		if task.Tier.Rank() > stated.Rank() {
			stated = task.Tier
		}
	}
	if u.old == nil || stated != "" {
		return cmp.Or(stated, r.Result.Tier)
	}
	for _, tier := range config.Tiers() {
		if tier != u.old.Tier && u.old.Stamp.Base["model_tier"] == ticket.PartDigest(string(tier)) {
			return tier
		}
	}
	return cmp.Or(r.Options.Tier, u.old.Tier, r.Result.Tier)
}
