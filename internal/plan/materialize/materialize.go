// Package materialize turns the open steps of a roadmap into tickets. It carries
// over what the roadmap says and invents nothing, so it needs no model.
package materialize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/plan/bundle"
)

// Options are the choices of one run.
type Options struct {
	// Name is the bundle's, if it is not to be the roadmap's.
	Name string
	// Phases limit the run to those with these ids or titles.
	Phases []string
	// ByPhase makes one ticket of all the open steps of a phase.
	ByPhase bool
	// Tier is that of the tickets whose steps do not state one.
	Tier config.Tier
}

// Action is what a run does about a ticket.
type Action string

// The actions.
const (
	Created   Action = "created"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
	// Kept is a ticket with a field that both a person and its step have changed.
	Kept Action = "kept"
	// Removed is an open ticket whose step is gone. It stays.
	Removed Action = "removed"
)

// Outcome is one ticket's part in a run.
type Outcome struct {
	Path   string
	Action Action
	// Text is the file of a ticket that is created.
	Text    string
	Clashes []Clash
}

// Asset is an image to copy.
type Asset struct {
	Path    string
	Content []byte
}

// Result is what a run would write. Nothing has been written.
type Result struct {
	// Dir is the bundle's folder, and Tier that of its tickets by default.
	Dir  string
	Tier config.Tier
	// Markers are the edits to the roadmap.
	Markers []doc.Edit
	Tickets []Outcome
	// Edits are those to the bundle's files that are there already, by path.
	Edits  map[string]func(*doc.Editor)
	Assets []Asset
	// Notes say what could not be carried over.
	Notes []string
}

// run is the state of one.
type run struct {
	Options
	Result
	tree   *record.Tree
	file   *record.File
	plan   *roadmap.Plan
	bundle *bundle.Bundle
	chosen []*roadmap.Phase
	units  []*unit
	// idOf is the ticket of each step that has one.
	idOf map[*roadmap.Step]string

	reader  reader
	setting setting
	ledger  *ledger
	// earlier are surveys of the roadmap as some commits have it.
	earlier map[string]*run

	goal, acceptance string
	companions       []string
	adrs             map[string]*record.Record
	exits            map[*roadmap.Phase]exit
	noted            map[string]bool
}

const example = `a step is a checkbox under a heading, like "## Phase 1: ` +
	`Import" followed by "- [ ] Parse the feed in feed/parse.go"`

// Readable refuses a roadmap whose steps cannot be told for sure.
func Readable(file *record.File) error {
	src := file.Source()
	if file.TooLarge() || file.Binary() {
		return fault.New(fault.Input,
			"%s is over the limit of 16 MiB or is not text; split it, or save it as UTF-8", file.Path)
	} else if line := bundle.ConflictLine(file); line > 0 {
		return fault.New(fault.Input, `%s:%d: a merge left conflict markers here; settle the conflict, `+
			`by hand or with "holdfast check --fix", and run this again`, file.Path, line)
	}
	for n := 1; n <= src.LineCount(); n++ {
		if !utf8.ValidString(src.Line(n)) {
			return fault.New(fault.Input, "%s:%d: this is not UTF-8, but another encoding such as Windows-1252; "+
				"save the file as UTF-8", file.Path, n)
		}
	}
	if _, problem := src.Markdown(); problem != nil {
		return fault.New(fault.Input, "%s:%d: %s", file.Path, problem.Pos.Line, problem.Message)
	}
	return nil
}

func newRun(file *record.File, opts Options) *run {
	r := &run{
		Options: opts, tree: file.Tree(), file: file, plan: roadmap.Of(file), companions: companions(file),
		idOf: map[*roadmap.Step]string{}, adrs: map[string]*record.Record{}, exits: map[*roadmap.Phase]exit{},
		noted: map[string]bool{}, earlier: map[string]*run{},
	}
	r.reader, r.setting = reader{r.plan, map[*roadmap.Phase]string{}}, settingOf(file, r.companions)
	r.goal, r.acceptance = cmp.Or(r.plan.Goal(), r.setting.goal), r.plan.Acceptance()
	r.Edits = map[string]func(*doc.Editor){}
	return r
}

// survey matches a bundle's tickets to its roadmap's steps, and numbers none. It returns
// nil if that cannot be done.
func survey(b *bundle.Bundle) *run {
	if Readable(b.Roadmap) != nil {
		return nil
	}
	r := newRun(b.Roadmap, Options{})
	if r.Dir = b.Dir; r.openBundle() != nil {
		return nil
	}
	r.assign()
	r.order()
	return r
}

// Plan works out what materializing a roadmap changes.
func Plan(file *record.File, opts Options) (*Result, error) {
	if err := Readable(file); err != nil {
		return nil, err
	}
	r := newRun(file, opts)
	if r.Notes = r.plan.Strays(); len(r.plan.Phases) == 0 {
		return nil, fault.New(fault.Input,
			"%s has no steps; %s. In a file with phases, only the boxes inside them count%s", file.Path, example,
			strings.Join(append([]string{""}, r.Notes[:min(len(r.Notes), 1)]...), "; "))
	}
	var err error
	if r.chosen, err = r.chosenPhases(); err != nil {
		return nil, err
	}
	for _, prepare := range []func() error{r.findHome, r.openBundle, r.refuseTwins} {
		if err := prepare(); err != nil {
			return nil, err
		}
	}
	r.assign()
	r.order()
	for _, u := range r.units {
		if r.makes(u) {
			if err := r.settle(u); err != nil {
				return nil, err
			}
		}
	}
	r.realignRest()
	for _, t := range r.orphans() {
		if t.Stamp.Materialized() {
			r.Tickets = append(r.Tickets, Outcome{Path: t.Path, Action: Removed})
		}
	}
	return &r.Result, r.tree.Err()
}

func (r *run) refuseTwins() error {
	for _, t := range slices.Backward(r.bundle.Tickets) {
		if twins := t.Twins(); len(twins) > 0 {
			return fault.New(fault.Input, `%s and %s have the same id; run "holdfast renumber" on the newer one, `+
				"and then this again", twins[0].Path, t.Path)
		}
	}
	return nil
}

// realignRest has every ticket follow a renumbered phase in one run, whatever its phase.
func (r *run) realignRest() {
	for _, t := range r.bundle.Tickets {
		if edit := realign(r.bundle, t, false); edit != nil && r.Edits[t.Path] == nil {
			r.Edits[t.Path] = edit
		}
	}
	if field, stale := r.bundle.MisplacedOrder(); stale {
		r.Edits[r.bundle.ManifestPath()] = func(e *doc.Editor) { e.SetAll(field) }
	}
}

func (r *run) chosenPhases() ([]*roadmap.Phase, error) {
	if len(r.Phases) == 0 {
		return r.plan.Phases, nil
	}
	var phases []*roadmap.Phase
	for _, name := range r.Phases {
		phase := r.plan.Phase(strings.TrimSpace(name))
		if phase == nil {
			var ids []string
			for _, p := range r.plan.Phases {
				ids = append(ids, p.ID)
			}
			return nil, fault.New(fault.Usage, "%s has no phase %q with steps; use %s", r.file.Path,
				name, phrase.Or(ids))
		}
		phases = append(phases, phase)
	}
	return phases, nil
}

// settle decides what to do about one ticket.
func (r *run) settle(u *unit) error {
	if u.old == nil {
		made, err := r.render(u)
		if err == nil {
			r.Tickets = append(r.Tickets, Outcome{Path: made.path, Action: Created, Text: r.stamped(u, made)})
		}
		return err
	}
	outcome := Outcome{Path: u.old.Path, Action: Unchanged}
	if r.follows(u) && (r.changed(u) || (r.Options.Tier != "" && r.tierOf(u) != u.old.Tier)) {
		up, err := r.follow(u)
		if err != nil {
			return err
		}
		if len(up.take) > 0 || up.stamp.Quoted() != u.old.Stamp.Quoted() || len(up.clashes) > 0 {
			r.Edits[u.old.Path], outcome.Action = r.edit(u, up), Updated
		}
		if outcome.Clashes = up.clashes; len(up.clashes) > 0 {
			outcome.Action = Kept
		}
	}
	if outcome.Action == Unchanged && realign(r.bundle, u.old, false) != nil {
		outcome.Action = Updated
	}
	r.Tickets = append(r.Tickets, outcome)
	return nil
}

// follows reports whether a unit has a ticket that changes with its steps.
func (r *run) follows(u *unit) bool {
	return u.old != nil && u.old.Stamp.Materialized() && u.old.Pending() && u.isOpen() && len(u.old.Twins()) == 0
}

func (r *run) edit(u *unit, up *update) func(*doc.Editor) {
	return func(e *doc.Editor) {
		up.apply(e)
		realign(r.bundle, u.old, true)(e)
	}
}

func (r *run) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !r.noted[note] {
		r.noted[note], r.Notes = true, append(r.Notes, note)
	}
}
