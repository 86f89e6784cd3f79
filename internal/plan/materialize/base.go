package materialize

import (
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

// base is what a step gave when its ticket last followed it.
type base struct {
	// digests are by part. Unless known, a part that has none may have been anything.
	digests map[string]string
	known   bool
	// copies are the criteria that a ticket of the first version repeats in its body.
	copies []string
}

func digestsOf(parts []ticket.Part) map[string]string {
	digests := map[string]string{}
	for _, part := range slices.Backward(parts) {
		digests[part.Name] = part.Digest()
	}
	return digests
}

// baseOf returns the base of a unit's ticket. A stamp of the first version has none. It is
// then the ticket as it was written, or else what the step gives as it was at the time.
func (r *run) baseOf(u *unit) base {
	t := u.old
	if !t.Stamp.First() {
		return base{digests: maps.Clone(t.Stamp.Base), known: true}
	}
	written, commit := r.asWritten(t)
	if written != nil {
		criteria := written.Front().Get("acceptance").Strings()
		e := doc.NewEditor(written.Text)
		ticket.DropCopies(e, criteria)
		return base{digestsOf(ticket.Parts(e.Source())), true, criteria}
	}
	b := base{digests: map[string]string{}, copies: slices.Concat(t.Acceptance, t.ReplacedAcceptance())}
	if then, u := r.asItWas(u, commit); u != nil {
		if text, err := then.render(u); err == nil {
			b.digests, b.known = digestsOf(text.parts()), true
		}
	}
	// The first version read less from a step, and cut titles elsewhere.
	own := digestsOf(ticket.Parts(t.Source()))
	for _, name := range []string{"owner", "priority", "estimate"} {
		delete(b.digests, name)
	}
	if copied := t.Section("#acceptance").Text; !slices.ContainsFunc(t.Acceptance,
		func(criterion string) bool { return !strings.Contains(copied, criterion) }) &&
		strings.Count("\n"+copied, "\n- ") == len(t.Acceptance) {
		b.digests["acceptance"] = own["acceptance"]
	}
	if strings.HasSuffix(t.Title, "…") {
		b.digests["title"], b.digests[ticket.TitlePart] = own["title"], own[ticket.TitlePart]
	}
	return b
}

// asWritten returns a ticket as it was when it got its stamp, if it or its history has
// that, and else the first commit that has the stamp.
func (r *run) asWritten(t *ticket.Ticket) (written *doc.Source, commit string) {
	if ticket.Sealed(t.Source()) {
		return t.Source(), ""
	}
	for _, trace := range r.history().past[ticket.ID(ticket.Number(t.ID))] {
		src := doc.NewSource(r.tree.Snap.Repo.ReadTrace(trace, doc.MaxFileBytes))
		if src.Front().Get(ticket.StampField).String() != t.Front().Get(ticket.StampField).String() {
			continue
		} else if ticket.Sealed(src) {
			return src, ""
		}
		commit = trace.Commit
	}
	return nil, commit
}

// asItWas returns a unit whose steps have the digest in its ticket's stamp: itself if only
// its phase has been renumbered, or else that of a commit.
func (r *run) asItWas(u *unit, commit string) (*run, *unit) {
	if r.firstDigest(u, u.old.Phase) == u.old.Stamp.Step || r.firstDigest(u, u.phase.ID) == u.old.Stamp.Step {
		return r, u
	}
	then, tried := r.earlier[commit]
	if !tried && commit != "" {
		if snap, err := r.tree.Snap.Repo.Commit(commit); err == nil {
			then = r.runAt(snap)
		}
		r.earlier[commit] = then
	}
	if then != nil {
		for _, former := range then.units {
			if former.old != nil && former.old.Stamp.Step == u.old.Stamp.Step &&
				then.firstDigest(former, former.phase.ID) == u.old.Stamp.Step {
				return then, former
			}
		}
	}
	return nil, nil
}

func (r *run) runAt(snap *git.Snapshot) *run {
	if b := bundle.At(r.tree.At(snap), r.Dir); b != nil && b.Roadmap != nil {
		return survey(b)
	}
	return nil
}
