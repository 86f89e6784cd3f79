package materialize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
)

// ledger is the numbers and keys that a bundle has used, here and elsewhere.
type ledger struct {
	highest int
	// past has the versions of ticket files that this branch has had, newest first, by
	// number and by slug. elsewhere has, by slug, those whose numbers it has never used.
	past, pastBySlug, elsewhere map[string][]git.Trace
	// ids and keys are those that are spoken for.
	ids, keys map[string]bool
}

// slugIn returns what follows the id in the name of a ticket's file.
func slugIn(file string) string {
	return strings.TrimLeft(strings.TrimSuffix(path.Base(file), ".md")[len("T-"):], "0123456789")
}

func (r *run) fileName(u *unit) string {
	return strings.TrimSuffix(u.id+"-"+record.Slug(r.title(u)), "-") + ".md"
}

// history reads git's log once, and only in a run that needs it.
func (r *run) history() *ledger {
	if r.ledger != nil {
		return r.ledger
	}
	l := &ledger{
		past: map[string][]git.Trace{}, pastBySlug: map[string][]git.Trace{}, ids: map[string]bool{},
		keys: map[string]bool{},
	}
	for _, trace := range r.traces(r.tree.Snap.Repo.Past) {
		if n := ticket.Number(path.Base(trace.Path)); n > 0 && record.IsMarkdown(trace.Path) {
			id, slug := ticket.ID(n), slugIn(trace.Path)
			if !slices.ContainsFunc(l.past[id], func(newer git.Trace) bool { return newer.Path == trace.Path }) {
				l.pastBySlug[slug] = append(l.pastBySlug[slug], trace)
			}
			l.past[id], l.ids[id] = append(l.past[id], trace), true
		}
	}
	for _, m := range r.plan.Markers {
		l.highest, l.ids[ticket.ID(ticket.Number(m.ID))] = max(l.highest, ticket.Number(m.ID)), true
	}
	for _, t := range r.bundle.Tickets {
		l.keys[t.Key()], l.ids[ticket.ID(ticket.Number(t.ID))] = true, true
	}
	r.ledger = l
	return l
}

// traces asks about the bundle's folder, wherever that has been.
func (r *run) traces(of func(dir string) ([]git.Trace, error)) []git.Trace {
	var all []git.Trace
	for _, place := range r.tree.Places(r.Dir) {
		traces, err := of(place)
		r.tree.Fail(err)
		all = append(all, traces...)
	}
	return all
}

func (r *run) frontOf(trace git.Trace) doc.Front {
	return doc.NewSource(r.tree.Snap.Repo.ReadTrace(trace, doc.MaxFileBytes)).Front()
}

// former returns the fields of the deleted ticket that last had an id.
func (r *run) former(id string) doc.Front {
	if versions := r.history().past[ticket.ID(ticket.Number(id))]; len(versions) > 0 {
		return r.frontOf(versions[0])
	}
	return doc.Front{}
}

func keyIn(front doc.Front) string {
	return cmp.Or(front.Get(ticket.KeyField).String(), strings.ToUpper(front.Get("id").String()))
}

// identify gives a key, and an id if it has none, to a unit that is to get a ticket. One
// that is made again for a marked step keeps the key that it had.
func (r *run) identify(u *unit) {
	l := r.history()
	if u.id != "" {
		u.key = cmp.Or(keyIn(r.former(u.id)), r.bundle.ExportedKey(u.id))
	}
	slug := strings.TrimSuffix("-"+record.Slug(r.title(u)), "-")
	if u.key == "" || l.keys[u.key] {
		// A step that says what a deleted one said is another step.
		for _, trace := range l.pastBySlug[slug] {
			l.keys[keyIn(r.frontOf(trace))] = true
		}
		delete(l.pastBySlug, slug)
		words := []string{r.bundle.PhaseKey(u.phase.ID)}
		for _, task := range r.tasks(u) {
			words = append(words, ticket.Gist(task.Text))
		}
		u.key = ticket.DeriveKey(func(key string) bool { return l.keys[key] }, words...)
	}
	if l.keys[u.key] = true; u.id == "" {
		u.id = r.number(u.key, slug)
		l.ids[u.id] = true
	}
}

// number returns an id that no other step has had. Where another branch has made a ticket
// of this very step, that is its id, so that the two merge.
func (r *run) number(key, slug string) string {
	l := r.history()
	if l.elsewhere == nil {
		highest, err := ticket.Highest(r.tree, r.Dir)
		r.tree.Fail(err)
		l.highest, l.elsewhere = max(l.highest, highest), map[string][]git.Trace{}
		var traces []git.Trace
		if highest > 0 {
			traces = r.traces(r.tree.Snap.Repo.Traces)
		}
		for _, trace := range traces {
			if n := ticket.Number(path.Base(trace.Path)); n > 0 && !l.ids[ticket.ID(n)] &&
				record.IsMarkdown(trace.Path) {
				l.elsewhere[slugIn(trace.Path)] = append(l.elsewhere[slugIn(trace.Path)], trace)
			}
		}
	}
	for _, trace := range l.elsewhere[slug] {
		if id := ticket.ID(ticket.Number(path.Base(trace.Path))); !l.ids[id] && keyIn(r.frontOf(trace)) == key {
			return id
		}
	}
	l.highest++
	return ticket.ID(l.highest)
}
