package materialize

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/claims/link"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

// fields is a ticket's frontmatter.
type fields struct {
	ID      string `yaml:"id"`
	Roadmap string `yaml:"roadmap"`
	// Phase is a number where it can be, and Assets a list or "none".
	Phase      any               `yaml:"phase"`
	Scope      string            `yaml:"scope,omitempty"`
	Title      doc.Quoted        `yaml:"title"`
	Status     string            `yaml:"status"`
	Tier       config.Tier       `yaml:"model_tier"`
	Owner      string            `yaml:"owner,omitempty"`
	Priority   int               `yaml:"priority,omitempty"`
	Estimate   any               `yaml:"estimate,omitempty"`
	Labels     []string          `yaml:"labels,omitempty"`
	BlockedBy  []string          `yaml:"blocked_by"`
	ADRs       []pinLine         `yaml:"adr_refs"`
	Sources    []pinLine         `yaml:"source_refs"`
	Assets     any               `yaml:"assets"`
	Acceptance []doc.Quoted      `yaml:"acceptance"`
	Boundaries ticket.Boundaries `yaml:"boundaries"`
	Key        doc.Quoted        `yaml:"uid"`
	PhaseKey   doc.Quoted        `yaml:"phase_uid"`
}

// exit is a phase's exit criteria.
type exit struct {
	text     string
	criteria []string
}

func (r *run) exitOf(u *unit) exit {
	e, known := r.exits[u.phase]
	if !known {
		e.text, e.criteria = r.plan.Exit(u.phase.Steps[0])
		r.exits[u.phase] = e
	}
	return e
}

// rendered is a ticket as its steps give it, without a stamp.
type rendered struct {
	path, front, body string
	fields            *doc.Value
	work              ticket.Work
}

func (t rendered) parts() []ticket.Part {
	return append(ticket.Fields(t.fields), ticket.Sections(doc.NewSource([]byte(t.body)))...)
}

// stamped returns the text of a new ticket.
func (r *run) stamped(u *unit, t rendered) string {
	stamp := ticket.Stamp{Step: r.digest(u), Base: digestsOf(t.parts())}
	stamp.Base[ticket.PhasePart] = bundle.PhaseDigest(u.phase.ID)
	return "---\n" + t.front + ticket.StampField + `: "` + string(stamp.Quoted()) + "\"\n---\n\n" + t.body
}

// render writes the ticket for a unit, in the place of the old one if there is one.
func (r *run) render(u *unit) (rendered, error) {
	file, old := path.Join(r.Dir, r.fileName(u)), u.old
	if old != nil {
		file = old.Path
	}
	context := r.plan.Context(u.steps)
	named := r.refsOf(u, context+"\n"+r.goal)
	var inForce, images []string
	for _, adr := range named.adrs {
		if adr.Superseded {
			r.notef("%s is superseded, so it is linked and not pinned", adr.Path)
		} else {
			inForce = append(inForce, adr.Path)
		}
	}
	f := fields{
		ID: u.id, Roadmap: roadmap.Name(r.file), Phase: doc.ParseValue(u.phase.ID), Title: doc.Quoted(r.title(u)),
		Status: ticket.Draft, Tier: r.tierOf(u), BlockedBy: u.after, Assets: "none",
		ADRs: r.pins(inForce, old), Sources: r.pins(slices.Concat(named.sources, r.companions), old),
		Boundaries: ticket.Boundaries{May: named.touch, MustNot: named.avoid},
		Key:        doc.Quoted(u.key), PhaseKey: doc.Quoted(r.bundle.PhaseKey(u.phase.ID)),
	}
	work := ticket.Work{Tier: f.Tier, Boundaries: f.Boundaries, Acceptance: r.acceptanceOf(u)}
	said := r.stated(u)
	f.Owner, f.Priority, f.Estimate, f.Labels = said.owner, said.priority, said.estimate, said.labels
	for _, task := range r.tasks(u) {
		images = append(images, task.Images...)
	}
	if u.byPhase {
		f.Scope = ticket.PhaseScope
	}
	for _, criterion := range work.Acceptance {
		f.Acceptance = append(f.Acceptance, doc.Quoted(criterion))
	}
	for _, source := range f.Sources {
		work.Sources = append(work.Sources, source.Path)
	}
	if slices.ContainsFunc(u.steps, func(s *roadmap.Step) bool { return s.Box().Mark == roadmap.InProgress }) {
		f.Status = ticket.InProgress
	} else if len(ticket.Blocking(work.Gaps())) == 0 {
		f.Status = ticket.Ready
	}
	// A ticket that was renumbered has its images where they were.
	beside := file
	if old != nil && len(old.Assets) > 0 && path.Dir(path.Dir(old.Assets[0])) == old.Dir() {
		if stem, named := strings.CutSuffix(path.Dir(old.Assets[0]), ticket.AssetsDir(".md")); named {
			beside = stem + ".md"
		}
	}
	body, assets := r.relocate(r.body(u, context, named), beside, images)
	if len(assets) > 0 {
		f.Assets, body = assets, body+"\n## Assets\n\n"+list(mapped(assets, doc.Code))+"\n"
	}
	front, read, err := doc.MarshalFront(f)
	return rendered{file, front, body, read, work}, err
}

// body writes the Markdown, with links that lead from the roadmap. It is also read
// in briefs and trackers, so it never points at the frontmatter. It does not repeat the
// acceptance or its gates, which would go stale: both of those list them.
func (r *run) body(u *unit, context string, named refs) string {
	var blocks []string
	add := func(more ...string) { blocks = append(blocks, more...) }
	addUnder := func(heading, text string) {
		if text != "" {
			add(heading, text)
		}
	}
	linkTo := func(label, p string) string { return "[" + label + "](" + link.To(r.file.Path, p) + ")" }

	add("# "+u.id+" — "+roadmap.Escape(r.title(u)), "## Why",
		r.partOf(u, r.file.Path), r.goal)
	spine := mapped(named.adrs, func(adr *record.Record) string {
		line := linkTo(roadmap.Escape(adr.ID+": "+adr.Title), adr.Path)
		if adr.Superseded {
			line += " (superseded)"
		}
		return line
	})
	for _, p := range slices.Concat(named.sources, r.companions) {
		spine = appendNew(spine, linkTo(doc.Code(p), p))
	}
	if len(spine) > 0 || context != "" {
		add("## Context spine", list(spine))
	}
	addUnder("### About this phase", context)
	add("## Do")
	for _, task := range r.tasks(u) {
		add(task.Text)
	}
	add("## Do NOT touch", list(append(mapped(named.avoid, doc.Code), "Anything outside this ticket's boundaries.")))
	add("## Acceptance")
	addUnder("### When the whole phase is done", r.exitOf(u).text)
	addUnder("### When the whole roadmap is done", r.acceptance)
	add("## Quality gates")
	add(r.plan.Definitions(strings.Join(blocks, "\n"))...)
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

// partOf returns the line that says where a ticket comes from, for a file at some path.
func partOf(plan *record.File, from string, phase bundle.Phase) string {
	return "Part of [" + roadmap.Escape(roadmap.Title(plan)) + "](" + link.To(from, plan.Path) + "), " +
		roadmap.Escape(phase.Label()) + "."
}

func (r *run) partOf(u *unit, from string) string {
	return partOf(r.file, from, bundle.Phase{ID: u.phase.ID, Title: u.phase.Title})
}

func mapped[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func list(items []string) string {
	return strings.Join(mapped(items, func(item string) string { return "- " + item }), "\n")
}
