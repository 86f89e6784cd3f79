package materialize

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// A step's digest covers what the team has said, and nothing about the repository or about
// how holdfast reads or lays that out: only a change to the plan changes a ticket.

// wording is what a roadmap says about one step.
type wording struct {
	_ struct{} `cbor:",toarray"`
	// At is the place of its box.
	At doc.Pos
	// Digest is "" for a box with nothing after it.
	Digest       string
	Requirements []string
}

// reader digests the steps of a plan.
type reader struct {
	plan *roadmap.Plan
	// around has, for each phase, a digest of what is said about all its steps.
	around map[*roadmap.Phase]string
}

func (w *reader) read(phase *roadmap.Phase, step *roadmap.Step, task *roadmap.Task,
	idOf func(*roadmap.Step) string,
) wording {
	said := wording{At: step.Box().At, Requirements: task.Requirements}
	if task.Title == "" {
		return said
	}
	digest := func(parts ...string) string {
		text := strings.Join(parts, "\x00")
		return ticket.Digest(ticket.Gist(text + strings.Join(w.plan.Definitions(text), "\n")))
	}
	if w.around[phase] == "" {
		exit, _ := w.plan.Exit(phase.Steps[0])
		w.around[phase] = digest(append(w.plan.DefinitionOfDone(phase), w.plan.Goal(), w.plan.Acceptance(), phase.ID,
			phase.Title, exit)...)
	}
	parts := []string{w.around[phase], w.plan.Context([]*roadmap.Step{step}), task.Text}
	for _, before := range w.plan.After(step, task).Steps {
		parts = append(parts, idOf(before))
	}
	said.Digest = digest(parts...)
	return said
}

// wordings spares check the parse of a roadmap that has not changed.
var wordings = record.NewFact("wordings", func(src *doc.Source) []wording {
	w := &reader{plan: roadmap.Parse(src), around: map[*roadmap.Phase]string{}}
	var all []wording
	for phase, step := range w.plan.Steps() {
		all = append(all, w.read(phase, step, w.plan.Read(step), markerOf))
	}
	return all
})

// markerOf returns the first id in a step's marker, or "".
func markerOf(step *roadmap.Step) string {
	if ids := step.Box().Tickets; len(ids) > 0 {
		return ids[0]
	}
	return ""
}

var goalFact = record.NewFact("goal", roadmap.GoalOf)

// setting is what bears on a roadmap's steps from outside its text.
type setting struct {
	parts []string
	// goal is that of the proposal beside a task list, which has none of its own. They share
	// a folder, so its links lead from the list too.
	goal string
	// requirements are the criteria in the file at requirementsPath, if there is one.
	requirements     map[string][]string
	requirementsPath string
}

var requirementsFact = record.NewFact("requirements", roadmap.Requirements)

func settingOf(f *record.File, companions []string) setting {
	s := setting{parts: append([]string{f.Path, roadmap.Title(f)}, f.Tree().Config.Tickets.Acceptance...)}
	for _, p := range companions {
		switch beside := f.Tree().File(p); {
		case beside == nil:
		case strings.EqualFold(beside.Name(), "proposal.md"):
			s.goal = goalFact.Of(beside)
			s.parts = append(s.parts, ticket.Gist(s.goal))
		case strings.EqualFold(beside.Name(), "requirements.md"):
			s.requirements, s.requirementsPath = requirementsFact.Of(beside), p
		}
	}
	return s
}

// digest is that of a ticket for some steps.
func (s setting) digest(steps []wording) string {
	parts := slices.Clone(s.parts)
	for _, step := range steps {
		parts = append(parts, step.Digest)
		for _, id := range step.Requirements {
			parts = append(parts, s.requirements[id]...)
		}
	}
	return ticket.Digest(strings.Join(parts, "\x00"))
}

func (r *run) digest(u *unit) string {
	steps := make([]wording, len(u.steps))
	for i, task := range r.tasks(u) {
		steps[i] = r.reader.read(u.phase, u.steps[i], task, func(step *roadmap.Step) string { return r.idOf[step] })
	}
	return r.setting.digest(steps)
}

// firstDigest is what a stamp of the first version has of a unit whose phase had an id.
func (r *run) firstDigest(u *unit, phase string) string {
	parts := []string{
		r.file.Path, r.goal, r.acceptance, phase, u.phase.Title, r.plan.Context(u.steps), r.exitOf(u).text,
		strings.Join(u.after, " "),
	}
	for _, task := range r.tasks(u) {
		parts = append(parts, task.Text)
	}
	text := strings.Join(parts, "\x00")
	return ticket.Digest(text + strings.Join(r.plan.Definitions(text), "\n"))
}

// changed reports whether a unit's steps may say other than they did when its ticket last
// followed them.
func (r *run) changed(u *unit) bool {
	if stamp := u.old.Stamp; !stamp.First() {
		return stamp.Step != r.digest(u)
	}
	return u.old.Stamp.Step != r.firstDigest(u, u.phase.ID) || slices.ContainsFunc(r.tree.Config.Tickets.Acceptance,
		func(criterion string) bool { return !slices.Contains(u.old.Acceptance, criterion) })
}
