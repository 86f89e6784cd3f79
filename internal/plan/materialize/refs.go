package materialize

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// refs is the files and decisions that a unit names.
type refs struct {
	touch, avoid []string
	// sources are those that exist.
	sources []string
	adrs    []*record.Record
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

var adrPattern = lazyre.New(`\b(?i:ADR)[-_ ]?(?:[a-z][a-z0-9-]*?-)??\d+\b`)

// refsOf takes paths from the steps alone, and ADRs also from the text around them.
func (r *run) refsOf(u *unit, context string) refs {
	var found refs
	named := map[roadmap.Stance][]string{}
	for _, task := range r.tasks(u) {
		for _, word := range task.Words {
			p, ok := r.pathIn(word)
			if !ok || (p == r.file.Path && word.Stance < roadmap.Excluded) {
				continue
			}
			if named[word.Stance] = appendNew(named[word.Stance], p); word.Stance < roadmap.Excluded {
				r.pin(&found, p)
			}
		}
		r.addADRs(&found, task.Text)
	}
	r.addADRs(&found, context)
	found.avoid = named[roadmap.Forbidden]
	found.touch = slices.DeleteFunc(named[roadmap.Granted], pathset.Set(found.avoid).Match)
	for _, p := range slices.Concat(named[roadmap.Excluded], named[roadmap.Doubtful]) {
		switch {
		case slices.ContainsFunc(found.touch, pathset.Set{p}.Match), pathset.Set(found.avoid).Match(p):
			// The step has said more exactly what it means.
		case slices.Contains(named[roadmap.Excluded], p) || pathset.Set(found.touch).Match(p):
			found.avoid = append(found.avoid, p)
		default:
			r.notef("%s is not in the may_touch of %s, whose step may forbid changing it", p, u.id)
		}
	}
	return found
}

func (r *run) pin(found *refs, p string) {
	if rec := r.tree.Record(p); rec != nil && rec.Kind.Name == "adr" {
		found.adrs = appendNew(found.adrs, rec)
	} else if _, exists := r.existing(pathset.Clean(p)); exists {
		found.sources = appendNew(found.sources, pathset.Clean(p))
	}
}

func (r *run) addADRs(found *refs, text string) {
	if !strings.Contains(text, "ADR") && !strings.Contains(text, "adr") {
		return
	}
	for _, id := range adrPattern().FindAllString(text, -1) {
		rec, known := r.adrs[id]
		if !known {
			rec, _ = r.tree.ByID(id, "adr")
			if r.adrs[id] = rec; rec == nil {
				r.notef("%s is not pinned: no ADR has that id, or more than one has", id)
			}
		}
		if rec != nil {
			found.adrs = appendNew(found.adrs, rec)
		}
	}
}

// companions returns the proposal, design and specs beside a plan.
func companions(f *record.File) []string {
	if strings.EqualFold(path.Base(f.Dir()), "roadmaps") {
		return nil // they would be about some other roadmap
	}
	var beside, below []string
	for _, e := range f.Tree().Snap.Under(f.Dir()) {
		if name := strings.ToLower(path.Base(e.Path)); e.Path == f.Path || !e.Mode.IsFile() ||
			!slices.Contains(ticket.Companions, name) {
			continue
		} else if path.Dir(e.Path) == f.Dir() {
			beside = append(beside, e.Path)
		} else if name == "spec.md" && roadmap.IsTaskList(f) && pathset.Under(e.Path, path.Join(f.Dir(), "specs")) {
			below = append(below, e.Path)
		}
	}
	rank := func(p string) int { return slices.Index(ticket.Companions, strings.ToLower(path.Base(p))) }
	slices.SortFunc(beside, func(a, b string) int { return rank(a) - rank(b) })
	return append(beside, below...)
}

// pinLine is a pin that is written on one line.
type pinLine struct {
	Path string     `yaml:"path"`
	SHA  doc.Quoted `yaml:"sha"`
}

// pins leaves out what working the bundle itself changes. A path that the ticket
// had pinned keeps its SHA, since rewording a step is no review of that file.
func (r *run) pins(paths []string, old *ticket.Ticket) []pinLine {
	var had []pin.Pin
	if old != nil {
		had = pin.Of(old.File)
	}
	var pins []pinLine
	for _, p := range paths {
		root := r.tree.Config.Tickets.Dir
		if pathset.Under(r.file.Path, p) || pathset.Under(r.Dir, p) || pathset.Under(p, root) ||
			slices.ContainsFunc(pins, func(l pinLine) bool { return l.Path == p }) {
			continue
		}
		if i := slices.IndexFunc(had, func(before pin.Pin) bool { return before.Path == p }); i >= 0 {
			pins = append(pins, pinLine{p, had[i].SHA})
		} else if made, err := pin.Make(r.tree, pin.Pin{Path: p}); err == nil {
			pins = append(pins, pinLine{p, made.SHA})
		}
	}
	return pins
}
