package tickets

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/materialize"
)

// MaterializeOptions are the choices of one run.
type MaterializeOptions = materialize.Options

// MaterializeResult is a bundle as a run leaves it.
type MaterializeResult struct {
	workspace.Written
	Roadmap string `json:"roadmap"`
	// Bundle is the folder, and "" if there is none and no step is open.
	Bundle  string               `json:"bundle"`
	UID     string               `json:"uid"`
	Tickets []MaterializedTicket `json:"tickets"`
	Summary MaterializeSummary   `json:"summary"`
	// Notes say what could not be carried over.
	Notes []string `json:"notes"`
	// Advice starts with the command that would make the most drafts ready.
	Advice []Advice `json:"advice"`
}

// MaterializedTicket is the ticket of an open step, or of one that was removed.
type MaterializedTicket struct {
	TicketSummary
	Action materialize.Action `json:"action"`
	// Lacks is what keeps a draft from being ready.
	Lacks []ticket.Gap `json:"lacks"`
	// Conflicts are the fields in which a kept ticket and its step have both changed.
	Conflicts []materialize.Clash `json:"conflicts"`
}

// MaterializeSummary counts the tickets by action, and by status.
type MaterializeSummary struct {
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Kept      int `json:"kept"`
	Removed   int `json:"removed"`
	Ready     int `json:"ready"`
	Draft     int `json:"draft"`
}

// Materialize makes the tickets of a roadmap's open steps.
func Materialize(w *workspace.Workspace, name string, opts MaterializeOptions) (result *MaterializeResult, err error) {
	err = w.InTurn(func() error {
		result, err = materializeInTurn(w, name, opts)
		return err
	})
	return result, err
}

func materializeInTurn(w *workspace.Workspace, name string, opts MaterializeOptions) (*MaterializeResult, error) {
	file, err := roadmapNamed(w, name)
	if err != nil {
		return nil, err
	}
	d := draft.New(w, file.Tree())
	if err := draftBoxes(d, file); err != nil {
		return nil, err
	}
	file = d.Tree.File(file.Path)
	plan, err := materialize.Plan(file, opts)
	if err != nil {
		return nil, err
	}
	result := &MaterializeResult{Roadmap: file.Path, Notes: plan.Notes, Written: workspace.Written{DryRun: w.DryRun}}
	if len(plan.Tickets) == 0 && bundle.At(file.Tree(), plan.Dir) == nil {
		return result, nil
	}
	if err := draftPlan(d, file, plan); err != nil {
		return nil, err
	}
	b := bundle.At(d.Tree, plan.Dir)
	if b == nil {
		return nil, fault.New(fault.Config,
			"holdfast would not see the tickets in %s; add that folder to paths under [kinds.ticket]", plan.Dir)
	}
	if err := d.Follow(b.Mendable()); err != nil {
		return nil, err
	}
	result.describe(b, plan)
	if b.UID() == "" {
		w.Noticef("the manifest has no uid yet, because this clone has neither an origin nor its first commit; " +
			"a later run adds it")
	}
	// The markers go first: with them, a run that was cut short is taken up where
	// it stopped. A ticket goes after its assets, since it is never made twice.
	changes := d.List()
	order := func(c store.Change) int {
		return slices.Index([]bool{c.Path == file.Path, c.Path == b.ManifestPath(), path.Dir(c.Path) != b.Dir, true},
			true)
	}
	slices.SortStableFunc(changes, func(a, b store.Change) int { return order(a) - order(b) })
	result.Written, err = w.Write(changes...)
	return result, err
}

// roadmapNamed returns the plan that a user named, which need not be a record.
func roadmapNamed(w *workspace.Workspace, name string) (*record.File, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	for _, candidate := range []string{name, path.Join(name, "tasks.md")} {
		if f := w.FileNamed(t, candidate); f != nil && record.IsMarkdown(f.Path) {
			return f, nil
		}
	}
	if p, err := w.RepoPath(name); err == nil && t.Snap.OnDisk(p) && t.Ignored(p) {
		return nil, fault.New(fault.Input,
			`git ignores %s, so no ticket could refer to it; move it, or "git add -f" it`, p)
	}
	r, err := w.Record(name, roadmap.KindName)
	if err != nil {
		return nil, err
	}
	return r.File, nil
}

// draftBoxes merges boxes and statuses first, since they say which steps are open.
func draftBoxes(d *draft.Draft, file *record.File) error {
	if err := materialize.Readable(file); err != nil {
		return err
	}
	var lags []bundle.Lag
	for _, b := range bundle.All(d.Tree) {
		if b.Roadmap == file {
			lags = append(lags, slices.DeleteFunc(b.Mendable(), func(lag bundle.Lag) bool {
				return !lag.AboutStatus()
			})...)
		}
	}
	if len(lags) == 0 {
		return nil
	}
	return cmp.Or(d.Follow(lags), d.Advance())
}

func draftPlan(d *draft.Draft, file *record.File, plan *materialize.Result) error {
	if _, err := d.Edit(file.Path, func(e *doc.Editor) { e.Replace(plan.Markers...) }); err != nil {
		return err
	}
	for _, asset := range plan.Assets {
		d.Create(asset.Path, asset.Content)
	}
	for _, t := range plan.Tickets {
		if t.Text == "" {
			continue
		}
		if d.Start.File(t.Path) != nil || d.Start.Snap.OnDisk(t.Path) {
			return fault.New(fault.Conflict, "%s is in the way of a new ticket; correct its id, or move it", t.Path)
		}
		d.Create(t.Path, []byte(t.Text))
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Edits)) {
		if _, err := d.Edit(name, plan.Edits[name]); err != nil {
			return err
		}
	}
	var uid string
	if b := bundle.At(d.Tree, plan.Dir); b == nil || b.UID() == "" {
		var err error
		if uid, err = bundle.NewUID(d.Tree, plan.Dir, b != nil || roadmap.HasMarkers(file)); err != nil {
			return err
		}
	}
	for _, b := range bundle.All(d.Tree) {
		if b.Dir != plan.Dir && !b.Archived() && b.Materialized() && b.States(file) {
			if err := d.Follow(b.Leave(file)); err != nil {
				return err
			}
		}
	}
	if _, err := d.Edit(path.Join(plan.Dir, ticket.ManifestName), func(e *doc.Editor) {
		m := bundle.NewManifest(plan.Tier)
		m.UID, m.Roadmap = doc.Quoted(uid), file.Path
		m.Write(e)
	}); err != nil {
		return err
	}
	if registry := path.Join(path.Dir(plan.Dir), bundle.RegistryName); d.Start.File(registry) == nil &&
		!d.Start.Ignored(registry) {
		d.Create(registry, []byte("bundles:\n"))
	}
	return d.Advance()
}

func (r *MaterializeResult) describe(b *bundle.Bundle, plan *materialize.Result) {
	r.Bundle, r.UID, r.Advice = b.Dir, b.UID(), advise(b)
	byPath := map[string]*ticket.Ticket{}
	for _, t := range b.Tickets {
		byPath[t.Path] = t
	}
	s := &r.Summary
	counts := map[string]*int{
		string(materialize.Created): &s.Created, string(materialize.Updated): &s.Updated,
		string(materialize.Unchanged): &s.Unchanged,
		string(materialize.Kept):      &s.Kept, string(materialize.Removed): &s.Removed, ticket.Ready: &s.Ready,
		ticket.Draft: &s.Draft,
	}
	for _, outcome := range plan.Tickets {
		t := byPath[outcome.Path]
		if t == nil {
			continue // the settings exclude it
		}
		entry := MaterializedTicket{
			TicketSummary: summarizeTicket(t), Action: outcome.Action, Conflicts: outcome.Clashes,
		}
		if t.Status == ticket.Draft {
			entry.Lacks = ticket.Blocking(t.Gaps())
		}
		for _, key := range []string{string(outcome.Action), t.Status} {
			if n := counts[key]; n != nil {
				*n++
			}
		}
		r.Tickets = append(r.Tickets, entry)
	}
}
