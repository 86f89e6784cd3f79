package materialize

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

// findHome sets Dir to the roadmap's bundle, or to the place for it.
func (r *run) findHome() error {
	name := cmp.Or(r.Name, roadmap.Name(r.file))
	if strings.ContainsFunc(name, func(c rune) bool { return strings.ContainsRune(`/\:*?"<>|[]{} `, c) }) ||
		name[0] == '.' || name != strings.ToLower(name) {
		name = cmp.Or(record.Slug(name), "roadmap")
	}
	r.Dir, _ = r.tree.Resolve(path.Join(r.tree.Config.Tickets.Dir, name))
	there := bundle.At(r.tree, r.Dir)
	var own *bundle.Bundle
	for _, b := range bundle.All(r.tree) {
		if b.Roadmap == r.file && (own == nil || b == there || own.Archived()) &&
			((r.Name != "" && b == there) || !r.replaces(b)) {
			own = b
		}
	}
	switch {
	case own != nil && r.Name != "" && own != there:
		return fault.New(fault.Usage,
			`%s already has the bundle %s; drop --name, or rename that folder with "git mv"`, r.file.Path, own.Dir)
	case own != nil:
		r.Dir = own.Dir
	case there == nil || (there.Roadmap == nil && (r.Name != "" || !there.Materialized())):
	case r.Name != "" || (there.Roadmap != nil && there.Roadmap != r.file && !there.Roadmap.ClosedOrArchived() &&
		strings.EqualFold(roadmap.Name(there.Roadmap), roadmap.Name(r.file))):
		return fault.New(fault.Usage, "the bundle %s was made from %s; give this one another name with --name",
			r.Dir, there.Roadmap.Path)
	default:
		for n := 2; len(r.tree.Snap.Under(r.Dir)) > 0; n++ {
			r.Dir = fmt.Sprintf("%s-%d", there.Dir, n)
		}
		r.notef("%s is the bundle of an earlier roadmap with this name, so this one has %s", there.Dir, r.Dir)
	}
	switch sample := path.Join(r.Dir, ticket.ID(1)+".md"); {
	case record.IsArchived(sample):
		return fault.New(fault.Usage,
			"the bundle %s lies in an archive; move it out, or give --name another name", r.Dir)
	case !r.tree.InScope(sample) || r.tree.Ignored(sample):
		return fault.New(fault.Config, "holdfast would not see tickets in %s, which is ignored, excluded, "+
			"or named like a test or template folder; give --name another name, or set dir under [tickets] in %s",
			r.Dir, config.FileName)
	}
	return nil
}

// replaces reports whether the roadmap has only taken the place of the one that a bundle
// was made from. One whose steps were all rewritten, or lost their markers, is the same.
func (r *run) replaces(b *bundle.Bundle) bool {
	if !b.Materialized() || b.MarkedIn(r.file) {
		return false
	}
	known, steps := newFinder(b.Tickets), 0
	found := map[*ticket.Ticket]bool{}
	for _, step := range r.plan.Steps() {
		if t := known.take(r.plan.Read(step)); t != nil {
			found[t] = true
		}
		steps++
	}
	if 2*len(found) > max(min(steps, len(b.Tickets)), 1) {
		return false
	}
	title := roadmap.Escape(roadmap.Title(r.file))
	if !b.States(r.file) || !slices.ContainsFunc(b.Tickets, func(t *ticket.Ticket) bool {
		return t.Origin().Roadmap == title
	}) {
		return true
	}
	past, err := r.tree.Snap.Repo.Past(r.file.Path)
	r.tree.Fail(err)
	return slices.ContainsFunc(past, func(t git.Trace) bool { return t.Deleted })
}

// openBundle reads what the bundle in Dir says, if there is one yet.
func (r *run) openBundle() error {
	if r.bundle = bundle.At(r.tree, r.Dir); r.bundle == nil || r.bundle.Roadmap != r.file {
		r.bundle = bundle.Start(r.file, r.Dir)
	}
	if err := r.bundle.Usable(); err != nil {
		return err
	}
	stated, _ := config.ParseTier(r.bundle.Manifest.Get("builder_tier").String())
	field := r.file.Front().Get("builder_tier")
	own, err := config.ParseTier(field.String())
	if err != nil && !field.IsNothing() {
		return fault.New(fault.Input, "%s:%d: builder_tier: %w", r.file.Path, field.Where().Line, err)
	}
	r.Result.Tier = cmp.Or(r.Options.Tier, own, stated, r.tree.Config.Tickets.Tier)
	return nil
}

// finder knows some tickets by what their steps said, for steps that have lost their markers.
type finder struct {
	byText, byTitle map[string][]*ticket.Ticket
	taken           map[*ticket.Ticket]bool
}

func newFinder(tickets []*ticket.Ticket) *finder {
	f := &finder{
		byText: map[string][]*ticket.Ticket{}, byTitle: map[string][]*ticket.Ticket{}, taken: map[*ticket.Ticket]bool{},
	}
	for _, t := range tickets {
		text := t.Section(ticket.DoPart).Digest()
		for _, text := range slices.Compact([]string{text, t.Stamp.Base[ticket.DoPart]}) {
			f.byText[text] = append(f.byText[text], t)
		}
		f.byTitle[t.Title] = append(f.byTitle[t.Title], t)
	}
	return f
}

// take returns the ticket that was made from a step, once, or nil.
func (f *finder) take(task *roadmap.Task) *ticket.Ticket {
	if len(f.byTitle) == 0 {
		return nil
	}
	for _, t := range slices.Concat(f.byText[ticket.PartDigest(task.Text)], f.byTitle[task.Title]) {
		if !f.taken[t] && !t.CoversPhase() {
			f.taken[t] = true
			return t
		}
	}
	return nil
}
