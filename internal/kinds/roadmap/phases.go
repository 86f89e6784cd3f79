package roadmap

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

var (
	phasePattern = lazyre.New(
		`^[^\pL\d]*(?i:phase)\s+(-?\d+(?:\.\d+)*[A-Za-z]?|[IVX]+|[A-Z]\d*[a-z]??\d+|[A-Z])(?:$|[\s:.)—–-]+(.*))`)
	numberedPattern = lazyre.New(`^(\d+(?:\.\d+)*[a-z]?)(?:[.):]|\s+[—–-])\s+(.+)`)
)

// top returns the section that the others lie in: the title's, if there is one.
func (p *Plan) top() *section {
	if root := p.sections[0]; len(root.children) == 1 && root.children[0].level == 1 {
		return root.children[0]
	}
	return p.sections[0]
}

// belowTop reports whether a section has a heading that is not the title.
func (p *Plan) belowTop(s *section) bool { return s != p.top() && s.parent != nil }

func (p *Plan) findPhases() {
	top := p.top()
	p.phased = slices.ContainsFunc(p.sections, func(s *section) bool {
		return s != top && phasePattern().MatchString(s.title)
	})
	byID := map[string]*Phase{}
	for _, s := range p.sections {
		if len(s.steps) == 0 {
			continue
		}
		find := groupOf
		if p.phased {
			find = phaseOf
		}
		opener, id, title := find(s, top)
		if opener == nil {
			s.unphased = slices.ContainsFunc(s.steps, func(step *Step) bool { return step.Box().Mark == Open })
			s.steps = nil
			continue
		}
		key := strings.ToLower(id)
		if byID[key] == nil {
			byID[key] = &Phase{ID: id, Title: title}
			p.Phases = append(p.Phases, byID[key])
		}
		opener.opens = byID[key]
		for _, step := range s.steps {
			p.add(step, byID[key], opener)
		}
		for above := s; above != nil; above = above.parent {
			above.holdsSteps = true
		}
	}
	if len(p.Phases) == 1 && p.Phases[0].ID == ungrouped {
		p.Phases[0].ID = "1"
	}
}

func (p *Plan) add(step *Step, phase *Phase, opener *section) {
	phase.Steps = append(phase.Steps, step)
	step.of, step.phase, step.nth = phase, opener, len(phase.Steps)
	for above := step.item.Parent(); above != nil; above = above.Parent() {
		p.items[above] = nil
	}
	p.items[step.item] = step
}

// phaseOf finds the nearest phase heading. One that repeats the id of the phase
// that it lies in, as "Phase 2 checkpoint" does, is only a part of that phase.
// A heading with a number in front, such as "2. Phase 2", counts where no other does.
func phaseOf(in, top *section) (opener *section, id, title string) {
	for s := in; s != nil && s != top; s = s.parent {
		if m := phasePattern().FindStringSubmatch(s.title); m != nil && (opener == nil || strings.EqualFold(m[1], id)) {
			opener, id, title = s, m[1], strings.TrimSpace(m[2])
		}
	}
	for s := in; opener == nil && s != nil && s != top; s = s.parent {
		if m := phasePattern().FindStringSubmatch(strings.TrimLeft(s.title, "0123456789.")); m != nil {
			opener, id, title = s, m[1], strings.TrimSpace(m[2])
		}
	}
	return opener, id, title
}

// ungrouped is the phase of the steps that come before any heading.
const ungrouped = "0"

// groupOf stands in for phaseOf in a file without phases, where each outermost
// heading is one. An unnumbered heading gives its slug, which a new heading
// above it cannot change.
func groupOf(s, top *section) (opener *section, id, title string) {
	if s == top || s.parent == nil {
		return s, ungrouped, ""
	}
	for ; ; s = s.parent {
		m := numberedPattern().FindStringSubmatch(s.title)
		switch {
		case m == nil && isAcceptance(s.title):
			return nil, "", ""
		case m != nil && (s.parent == top || !numberedPattern().MatchString(s.parent.title)):
			return s, m[1], m[2]
		case s.parent == top:
			return s, cmp.Or(strings.Trim(doc.Slug(s.title), "-"), ungrouped), s.title
		}
	}
}

func isAcceptance(title string) bool {
	switch plainTitle(title) {
	case "acceptance", "acceptance criteria", "success criteria", "exit criteria", "definition of done", "done when":
		return true
	}
	return false
}

// plainTitle is a heading in lower case, without its decoration or a note.
func plainTitle(title string) string {
	title, _, _ = strings.Cut(title, "(")
	title, _, _ = strings.Cut(title, "—")
	return strings.ToLower(strings.TrimFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }))
}
