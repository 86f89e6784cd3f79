package fill

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/agent/llm"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// Proposal is all that a model may say about a ticket.
type Proposal struct {
	acceptance, must, may, notes []string
}

// Beyond returns the gap that no proposal could close, if the ticket has one.
func Beyond(t *ticket.Ticket) (ticket.Gap, bool) {
	gaps := ticket.Blocking(t.Gaps())
	if i := slices.IndexFunc(gaps, func(g ticket.Gap) bool { return g.Field == "boundaries" }); i >= 0 {
		return gaps[i], true
	}
	return ticket.Gap{}, false
}

// Read returns the proposal in an answer, or says why it will not do.
func Read(t *ticket.Ticket, answer string) (Proposal, error) {
	type touches struct {
		Must []string `json:"must_touch"`
		May  []string `json:"may_touch"`
	}
	var said struct {
		touches
		Boundaries                 touches // where the ticket itself has them
		Acceptance, Creates, Notes []string
	}
	if err := llm.ReadObject(answer, &said); err != nil {
		return Proposal{}, err
	}
	p := Proposal{
		acceptance: tidy(said.Acceptance, phrase.OneLine), notes: tidy(said.Notes, phrase.OneLine),
		must: tidy(append(said.Must, said.Boundaries.Must...), strings.TrimSpace),
		may:  tidy(append(said.May, said.Boundaries.May...), strings.TrimSpace),
	}
	const maxItems, maxBytes = 50, 2000
	all := slices.Concat(p.acceptance, p.must, p.may, p.notes)
	if len(all) > maxItems || slices.ContainsFunc(all,
		func(s string) bool { return len(s) > maxBytes || strings.ContainsFunc(s, unicode.IsControl) }) {
		return p, errors.New("the answer is too long for a ticket, or has control characters")
	}
	for _, name := range slices.Concat(p.must, p.may) {
		if problem := pathProblem(t, name, said.Creates); problem != "" {
			return p, fmt.Errorf("the answer names %q, which %s", phrase.Clip(name, 80), problem)
		}
	}
	return p, nil
}

// tidy cleans each item, and drops those that say nothing or say it again.
func tidy(items []string, clean func(string) string) []string {
	var kept []string
	for _, item := range items {
		if item = clean(item); !doc.MeansNothing(item) && !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func pathProblem(t *ticket.Ticket, name string, creates pathset.Set) string {
	p := pathset.Clean(name)
	exists := func(p string) bool {
		_, presence := t.Tree().Resolve(p)
		return presence == git.File || presence == git.Folder
	}
	folder := path.Dir(p)
	for pathset.IsGlob(folder) && !exists(folder) {
		folder = path.Dir(folder)
	}
	_, presence := t.Tree().Resolve(p)
	switch {
	case presence == git.Unknowable || path.IsAbs(name) || pathset.Under(strings.ToLower(p), ".git"):
		return "is outside the repository's files"
	case strings.Trim(p, "*/.") == "":
		return "is the whole repository"
	case t.Boundaries.MustNot.Match(p):
		return "is in must_not_touch"
	case !exists(folder) && !creates.Match(p) && !strings.Contains(string(t.Source().Text), p):
		return "lies in no folder of the repository, and is not in creates"
	}
	return ""
}

// Apply adds the proposal to its ticket and makes that ready. What the ticket
// already says stays, but for acceptance that is only a placeholder.
func (p Proposal) Apply(t *ticket.Ticket, e *doc.Editor, model string) {
	var added []string
	set := func(items []string, field ...string) {
		quoted := make([]doc.Quoted, len(items))
		for i, item := range items {
			quoted[i] = doc.Quoted(item)
		}
		e.Set(quoted, field...)
		added = append(added, doc.Code(strings.Join(field, ".")))
	}
	lacks := func(field string) bool {
		return slices.ContainsFunc(t.Gaps(), func(g ticket.Gap) bool { return strings.HasPrefix(g.Field, field) })
	}
	if lacks("acceptance") && len(p.acceptance) > 0 {
		kept := slices.DeleteFunc(slices.Clone(t.Acceptance), isPlaceholder)
		set(tidy(append(kept, p.acceptance...), strings.TrimSpace), "acceptance")
	}
	// Boundaries that a person drew are not widened. A step's own paths are only
	// those that it happened to name.
	untouched := t.Stamp.Materialized() && !t.Edited("boundaries.must_touch") && !t.Edited("boundaries.may_touch")
	if lacks("boundaries") || untouched {
		for _, side := range []struct {
			field     string
			old, more []string
		}{{"must_touch", t.Boundaries.Must, p.must}, {"may_touch", t.Boundaries.May, p.may}} {
			if all := tidy(slices.Concat(side.old, side.more), strings.TrimSpace); len(all) > len(side.old) {
				set(all, "boundaries", side.field)
			}
		}
	}
	e.Set(ticket.Ready, "status")
	e.AppendBlock(p.credit(t, model, added))
	ticket.StampFill(t, e)
}

// credit says which fields a model filled in. Its words are escaped, so that a note can
// add no heading, link, marker or quality gate.
func (p Proposal) credit(t *ticket.Ticket, model string, added []string) string {
	credit := "## " + ticket.CreditHeading + "\n\n" + roadmap.Escape(model) + " filled in " + phrase.And(added) + ".\n"
	if slices.Contains(added, doc.Code("acceptance")) {
		credit += "\n" + ticket.NotRun(slices.DeleteFunc(tidy(p.acceptance, strings.TrimSpace), func(c string) bool {
			return slices.Contains(t.Acceptance, c)
		})) + "\n"
	}
	for i, note := range p.notes {
		if i == 0 {
			credit += "\n"
		}
		credit += "- Note: " + roadmap.Escape(note) + "\n"
	}
	return credit
}

func isPlaceholder(criterion string) bool {
	return slices.ContainsFunc(ticket.Work{Acceptance: []string{criterion}}.Gaps(), func(g ticket.Gap) bool {
		return g.Field == "acceptance"
	})
}
