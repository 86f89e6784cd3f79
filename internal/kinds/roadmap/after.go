package roadmap

import (
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/lazyre"
)

// reference is one thing that a step says it comes after.
type reference struct {
	// phase and label may each be empty, but not both.
	phase, label string
	// through ends a range of labels.
	through string
	// firm means that a step is surely meant, as it is not in "after 3 tries".
	firm bool
}

var (
	afterPattern = lazyre.New(`(?i)\b(not |no longer )?(depends on|depend on|blocked by|after)\b[*_:\s]+`)
	// Its groups are a phase, "step", a label, the end of a range, a unit that
	// makes it a quantity, and what leads to another reference.
	referencePattern = lazyre.New(
		"^[*_`\\[]*" + `(?:(?i:phase)\s+(-?` + idSyntax + `|[A-Z]+)\b[,\s]*)?((?i:steps?|tasks?)\s+)?` +
			`(?:#?(` + idSyntax + `)\b(?:\s*(?:[–-]|\.\.|to|through)\s*(` + idSyntax + `)\b)?)?` + "[*_`\\]]*" +
			`(\s*(?:%|(?:ms|s|sec|second|minute|hour|day|week|month|time|attempt|trie|` +
			`retrie)s?\b))?(?:\s*\([^)]*\))?(\s*(?:[,&+/]|and\b)(?:\s*and\b)?\s*)?`)
)

func references(text string) []reference {
	var all []reference
	masked := maskCode(text)
	for _, verb := range afterPattern().FindAllStringSubmatchIndex(masked, -1) {
		if verb[2] >= 0 {
			continue
		}
		last := reference{firm: !strings.EqualFold(text[verb[4]:verb[5]], "after")}
		for rest := text[verb[1]:]; ; {
			m := referencePattern().FindStringSubmatch(rest)
			if m[1]+m[3] == "" || m[5] != "" {
				break
			}
			next := reference{phase: m[1], label: m[3], through: m[4], firm: last.firm || m[1]+m[2] != ""}
			if next.phase == "" && m[2] == "" && last.label != "" {
				next.phase = last.phase // "Phase 1 steps 2 and 3"
			}
			if all, last, rest = append(all, next), next, rest[len(m[0]):]; m[6] == "" {
				break
			}
		}
	}
	return all
}

// Dependencies is what a step waits for.
type Dependencies struct {
	Steps []*Step
	// Tickets are those that it names by their ids.
	Tickets []string
	// Unknown are the names that fit no step, or more than one.
	Unknown []string
}

// After resolves what a task says it depends on. A whole phase before the step's
// own gives nothing, since phases are in order anyway.
func (p *Plan) After(step *Step, task *Task) Dependencies {
	var d Dependencies
	for _, ref := range task.after {
		phase := step.of
		if ref.phase != "" {
			if phase = p.Phase(ref.phase); phase == nil {
				d.Unknown = append(d.Unknown, "phase "+ref.phase)
				continue
			}
		}
		if ref.label == "" {
			if slices.Index(p.Phases, phase) > slices.Index(p.Phases, step.of) {
				d.Steps = append(d.Steps, phase.Steps...)
			}
			continue
		}
		first := p.find(phase, ref, ref.label)
		switch last := p.find(phase, ref, ref.through); {
		case first != nil && last != nil && last.of == first.of && last.nth > first.nth:
			d.Steps = append(d.Steps, first.of.Steps[first.nth-1:last.nth]...)
		case first != nil && last != nil:
			d.Steps = append(d.Steps, first, last)
		case first != nil:
			d.Steps = append(d.Steps, first)
		case strings.HasPrefix(strings.ToUpper(ref.label), "T-"):
			d.Tickets = append(d.Tickets, strings.ToUpper(ref.label))
		case ref.firm && !strings.HasPrefix(strings.ToUpper(ref.label), "ADR"):
			d.Unknown = append(d.Unknown, ref.label)
		}
	}
	return d
}

// Phase returns the phase with an id or a title, or nil.
func (p *Plan) Phase(name string) *Phase {
	if m := phasePattern().FindStringSubmatch(name); m != nil {
		name = m[1]
	}
	for _, byID := range []bool{true, false} {
		for _, phase := range p.Phases {
			if (byID && strings.EqualFold(phase.ID, name)) || (!byID && strings.EqualFold(phase.Title, name)) {
				return phase
			}
		}
	}
	return nil
}

// find looks for a label in one phase, and then in all. Steps without labels go
// by their place, and 2.3 may be step 3 of phase 2.
func (p *Plan) find(phase *Phase, ref reference, label string) *Step {
	n, err := strconv.Atoi(label)
	if label == "" || (err == nil && !ref.firm) {
		return nil
	}
	labelled := p.labelled(label)
	if i := slices.IndexFunc(labelled, func(s *Step) bool { return s.of == phase }); i >= 0 {
		return labelled[i]
	}
	if len(labelled) == 1 && ref.phase == "" {
		return labelled[0]
	}
	if err == nil && n >= 1 && n <= len(phase.Steps) {
		if own, _, _ := p.headline(phase.Steps[n-1]); own == "" || strings.HasSuffix(own, "."+label) {
			return phase.Steps[n-1]
		}
	}
	if i := strings.LastIndexByte(label, '.'); i > 0 && ref.firm && p.Phase(label[:i]) != nil {
		return p.find(p.Phase(label[:i]), reference{phase: label[:i], firm: true}, label[i+1:])
	}
	return nil
}

func (p *Plan) labelled(label string) []*Step {
	if p.labels == nil {
		p.labels = map[string][]*Step{}
		for _, step := range p.Steps() {
			own, _, _ := p.headline(step)
			p.labels[strings.ToLower(own)] = append(p.labels[strings.ToLower(own)], step)
		}
	}
	return p.labels[strings.ToLower(label)]
}
