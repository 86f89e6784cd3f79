package roadmap

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/lazyre"
)

var (
	// asidePattern fits the heading or label of a list that is not the work, and workPattern that of one that is.
	asidePattern = lazyre.New(
		`(?i)^[^\pL]*(?:(?:open|key|known|design|guiding|main) )?(?:goals?|non-?goals?|objectives?|why|` +
			`motivation|background|context|risks?|questions?|notes?|references?|links|see also|sources|assumptions?|` +
			`decisions?|alternatives?|options|constraints?|principles?|requirements?|prerequisites?|dependencies|` +
			`(?:table of )?contents|out of scope|rollback|history|changelog|verification|` + exitNames + `)\b` +
			`(?:[*_\s]*(?:[:(—–&]|and\b|considered\b)|[^\pL]*$)`)
	workPattern = lazyre.New(
		`(?i)\b(?:steps?|plan|tasks?|to-?dos?|work|implementation|milestones?|roadmap|actions?)\b`)
	finishedPattern = lazyre.New(`(?i)^[*_]*(?:~~|[✅✔✓☑]|done[*_]*\s*[:—–])|(?:[✅✔✓]\x{fe0f}?|[(\[]done[)\]])[.*_]*$`)
)

// isNumbered reports whether a plan's steps are the items of its numbered lists. They are
// if it has no boxes, and they stay so as those items are marked and then ticked.
func (p *Plan) isNumbered(lists []*ast.List) bool {
	if len(lists) == 0 || len(p.Phases) == 0 {
		return len(lists) > 0
	}
	mixed := false
	for _, list := range lists {
		_, hasSteps := p.items[list]
		for _, item := range p.bareItems(list) {
			if p.isMarked(item) {
				return true
			}
			mixed = mixed || hasSteps
		}
	}
	for _, phase := range p.Phases {
		if slices.ContainsFunc(phase.Steps, func(s *Step) bool {
			return s.Box().Mark == Open || !s.item.Parent().(*ast.List).IsOrdered()
		}) {
			return false
		}
	}
	return mixed || len(p.Markers) > 0
}

// bareItems returns the items of a list that have text, and no box at any depth.
func (p *Plan) bareItems(list *ast.List) []*ast.ListItem {
	var items []*ast.ListItem
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		if _, boxed := p.items[item]; !boxed && isParagraph(item.FirstChild()) {
			items = append(items, item.(*ast.ListItem))
		}
	}
	return items
}

func (p *Plan) isMarked(item ast.Node) bool {
	lines := item.FirstChild().Lines()
	return len(p.Markers) > 0 && markerPattern().Match(p.src.Text[lines.At(0).Start:lines.At(lines.Len()-1).Stop])
}

// numberedLists returns the lists that would be the steps of a numbered plan, and those
// that could as well be, and are passed over for a list whose heading says that it is the work.
func (p *Plan) numberedLists() (work, passed []*ast.List) {
	for _, s := range p.sections {
		for _, block := range s.blocks {
			list, ok := block.(*ast.List)
			if !ok || !list.IsOrdered() {
				continue
			}
			_, hasSteps := p.items[list]
			switch aside, named := p.describes(s, list); {
			case hasSteps || slices.ContainsFunc(p.bareItems(list), func(i *ast.ListItem) bool {
				return p.isMarked(i)
			}):
				work = append(work, list)
			case aside || len(s.steps) > 0 || (p.phased && p.phaseAround(s) == nil):
			case named || p.phased:
				work = append(work, list)
			default:
				passed = append(passed, list)
			}
		}
	}
	if !slices.ContainsFunc(p.sections, func(s *section) bool {
		return s != p.top() && workPattern().MatchString(s.title) &&
			slices.ContainsFunc(work, func(list *ast.List) bool { return slices.Contains(s.blocks, ast.Node(list)) })
	}) {
		return append(work, passed...), nil
	}
	return work, passed
}

// describes reports what the label and the headings above a list say that it is.
func (p *Plan) describes(s *section, list *ast.List) (aside, work bool) {
	if label := list.PreviousSibling(); isParagraph(label) {
		text := p.inline(label)
		aside = (strings.HasSuffix(strings.TrimRight(text, "*_"), ":") || strings.HasSuffix(text, "**")) &&
			asidePattern().MatchString(text)
	}
	for ; p.belowTop(s); s = s.parent {
		aside, work = aside || asidePattern().MatchString(s.title), work || workPattern().MatchString(s.title)
	}
	return aside, work
}

// bareBox stands in for the box of a numbered item. One that is struck out or has a tick is done.
func (p *Plan) bareBox(item *ast.ListItem) Box {
	box := Box{Mark: Open, Bare: true, At: p.src.Pos(item.FirstChild().Lines().At(0).Start)}
	if finishedPattern().MatchString(
		strings.TrimSpace(markerPattern().ReplaceAllString(p.inline(item.FirstChild()), ""))) {
		box.Mark = Done
	}
	return box
}

// number returns the number that a reader sees in front of an item, or 0.
func number(item ast.Node) int {
	list := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return 0
	}
	n := list.Start
	for item = item.PreviousSibling(); item != nil; item = item.PreviousSibling() {
		n++
	}
	return n
}
