package roadmap

import (
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// isKiro goes by the path, since nothing in a task list says whose [-] it has.
func isKiro(f *record.File) bool { return strings.Contains("/"+f.Path, "/.kiro/specs/") }

var kiroFact = record.NewFact("kiro roadmap", func(src *doc.Source) Outline { return parseKiro(src).Outline })

// parseKiro reads a task list in which [-] is being worked on and [~] waits its turn.
func parseKiro(src *doc.Source) *Plan {
	p := Parse(src)
	for _, step := range p.Steps() {
		for i := range step.Boxes {
			box := &step.Boxes[i]
			switch box.Kiro = true; box.Mark {
			case Cancelled:
				box.Mark = InProgress
			case Deferred:
				box.Mark = Open
			}
		}
	}
	return p
}
