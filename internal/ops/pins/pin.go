// Package pins has the operations that pin what a record relies on, and explain its drift.
package pins

import (
	"cmp"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/workspace"
)

// PinOptions says what to pin in a record.
type PinOptions struct {
	// Records has one name, or with Cited several.
	Records []string
	// Targets are as on the command line. With none, and neither Links nor Cited,
	// the record's own pins are meant.
	Targets []string
	Links   bool
	Cited   bool
	// Reviewed allows re-pinning content that has changed.
	Reviewed bool
	Strict   bool
	// Remove takes the pins on the targets out.
	Remove bool
}

// PinResult is what became of each pin.
type PinResult struct {
	draft.Edited
	Pins []PinOutcome `json:"pins"`
	// Unreviewed are the drifted pins that were left as they are.
	Unreviewed []Unreviewed `json:"unreviewed"`
}

// Unreviewed is a drifted pin, and the path of the record that has it.
type Unreviewed struct {
	pin.Drift
	Record string `json:"record"`
}

// PinOutcome is one pin. Its Action is added, filled, repinned, unchanged or
// removed.
type PinOutcome struct {
	Record string `json:"record"`
	Target string `json:"target"`
	Path   string `json:"path"`
	SHA    string `json:"sha"`
	Action string `json:"action"`
}

// pinner works out the edits to one file's pins.
type pinner struct {
	w      *workspace.Workspace
	opts   PinOptions
	file   *record.File
	result *PinResult
	// held has the file's pins by their path.
	held map[string][]pin.Pin
	// cited is what --cited asks for.
	cited []pin.Pin

	// The edits are gathered, since each one parses all of the frontmatter.
	changed []doc.Field
	removed []pin.Pin
	added   []any
}

// Pin adds pins to records, fills in pending ones, and re-pins reviewed ones.
func Pin(w *workspace.Workspace, opts PinOptions) (result *PinResult, err error) {
	err = w.InTurn(func() error {
		result, err = pinInTurn(w, opts)
		return err
	})
	return result, err
}

func pinInTurn(w *workspace.Workspace, opts PinOptions) (*PinResult, error) {
	if opts.Cited && opts.Remove {
		return nil, fault.New(fault.Usage, "--remove takes the targets of the pins to remove, and no --cited")
	}
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	files, err := recordsNamed(w, opts.Records)
	if err != nil {
		return nil, err
	}
	var holding map[*record.File][]cite.Target
	if opts.Cited {
		holding = cite.Holding(files...)
	}
	d, result := draft.New(w, t), new(PinResult)
	var paths []string
	for _, f := range files {
		p := &pinner{w: w, opts: opts, result: result}
		if opts.Cited {
			p.cited = citedBy(f, holding[f])
		}
		// A pin made for an earlier record can rule one out, but showing those costs a whole tree.
		if len(paths) > 0 && p.mayPinRecords() {
			if err := d.Advance(); err != nil {
				return nil, err
			}
		}
		p.file, paths = cmp.Or(d.Tree.File(f.Path), f), append(paths, f.Path)
		if err := p.run(d); err != nil {
			return nil, err
		}
	}
	if err := d.Advance(); err != nil {
		return nil, err
	}
	if len(paths) > 1 { // one may have pinned another before that got its own pins
		if err := d.CarryPins(); err != nil {
			return nil, err
		}
	}
	result.Edited, err = d.Commit(paths...)
	return result, err
}

// run edits one record in the draft.
func (p *pinner) run(d *draft.Draft) (err error) {
	p.held = map[string][]pin.Pin{}
	for _, old := range pin.Of(p.file) {
		p.held[old.Path] = append(p.held[old.Path], old)
	}
	switch {
	case p.opts.Remove:
		err = p.remove()
	case len(p.opts.Targets) > 0 || p.opts.Links || p.opts.Cited:
		if err = p.addWanted(); err == nil && p.opts.Cited {
			err = p.addCited()
		}
	default:
		err = p.renewAll()
	}
	if err != nil {
		return err
	}
	_, err = d.Edit(p.file.Path, func(e *doc.Editor) {
		if len(p.changed) > 0 {
			e.SetAll(p.changed...)
		}
		for _, old := range slices.Backward(p.removed) {
			e.Delete(old.Keys...)
		}
		e.AppendAll(p.added, "pins") // last, since it may turn a lone pin into a list
	})
	return err
}

func (p *pinner) addWanted() error {
	wanted, err := wantedPins(p.w, p.file, p.opts)
	if err != nil {
		return err
	}
	for _, want := range wanted {
		if err := p.add(want); err != nil {
			return err
		}
	}
	return nil
}

func (p *pinner) renewAll() error {
	if len(pin.Of(p.file)) == 0 {
		return fault.New(fault.Usage,
			"%s has no pins; name what it was written against, or pass --cited or --links", p.file.Path)
	}
	for _, old := range pin.Of(p.file) {
		if err := p.renew(old, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *pinner) remove() error {
	if len(p.opts.Targets) == 0 || p.opts.Links {
		return fault.New(fault.Usage, "--remove takes the targets of the pins to remove, and no --links")
	}
	targets, err := p.w.RepoPaths(p.opts.Targets)
	if err != nil {
		return err
	}
	var held []string
	for _, old := range pin.Of(p.file) {
		if held = append(held, old.Target()); slices.Contains(targets, old.Target()) {
			p.record(old, "removed")
			p.removed = append(p.removed, old)
		}
	}
	for _, target := range targets {
		if !slices.Contains(held, target) {
			return fault.New(fault.NotFound, `%s has no pin on %s; "holdfast show %[1]s" lists its pins`,
				p.file.Path, target)
		}
	}
	return nil
}

// add pins a target, which the record may have a pin on already.
func (p *pinner) add(want pin.Pin) error {
	t := p.file.Tree()
	want.Strict = p.opts.Strict
	next, err := p.make(want)
	if err != nil {
		return err
	}
	if resolved, _ := t.Resolve(next.Path); next.Lines != "" && next.Repeats(t.File(resolved).Source()) {
		p.w.Noticef("the lines of %s stand elsewhere in the file too, so the pin will hold while either copy does; "+
			"a wider range is safer", next.Target())
	}
	for _, old := range p.held[next.Path] {
		same := strings.EqualFold(old.Section, next.Section) && old.Symbol == next.Symbol && old.Lines+next.Lines == ""
		if next.Lines != "" {
			same = old.Digest == next.Digest || (old.Overlaps(next) && pin.Judge(t, old).State != pin.Holds)
		}
		if same {
			return p.renew(old, &next)
		}
	}
	p.record(next, "added")
	p.added = append(p.added, next)
	return nil
}

func (p *pinner) make(want pin.Pin) (pin.Pin, error) {
	next, err := pin.Make(p.file.Tree(), want)
	if err != nil {
		return next, fault.New(fault.Input, "cannot pin: %w", err)
	}
	if pin.WouldCycle(p.file, next) {
		return next, fault.Refuse(fault.Input, "a pin on %s could never settle, because that holds %s or pins it "+
			"back; pin a section or a narrower path", next.Path, p.file.Path)
	}
	return next, nil
}

// renew brings a pin up to date: to next, if the user named it.
func (p *pinner) renew(old pin.Pin, next *pin.Pin) error {
	t := p.file.Tree()
	v := pin.Judge(t, old)
	action := "filled"
	switch {
	case v.State == pin.Holds || v.State == pin.Unknown:
		p.record(old, "unchanged")
		p.markStrict(old)
		return nil
	case (v.State == pin.Changed || v.State == pin.Missing) && !p.opts.Reviewed,
		v.State.Drifted() && old.IsGone(t, v):
		p.result.Unreviewed = append(p.result.Unreviewed, Unreviewed{pin.Explain(p.file, old, v), p.file.Path})
		return nil
	case v.State.Drifted():
		action = "repinned"
	}
	if next == nil {
		want := old
		if v.State == pin.Moved || v.State == pin.Missing {
			want.Path = v.Path
		}
		var err error
		if v.State.Drifted() && old.Lines != "" {
			if want, err = pin.Renew(t, want, pin.Pinned(t, old)); err != nil {
				return fault.New(fault.Input, "cannot pin: %w", err)
			}
		}
		if want, err = p.make(want); err != nil {
			return err
		}
		next = &want
	}
	p.record(*next, action)
	p.changed = append(p.changed, old.Changes(*next)...)
	p.markStrict(old)
	return nil
}

func (p *pinner) markStrict(old pin.Pin) {
	if p.opts.Strict {
		p.changed = append(p.changed, old.Field("strict", true))
	}
}

func (p *pinner) record(made pin.Pin, action string) {
	p.result.Pins = append(p.result.Pins,
		PinOutcome{Record: p.file.Path, Target: made.Target(), Path: made.Path, SHA: string(made.SHA), Action: action})
}
