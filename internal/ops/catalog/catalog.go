// Package catalog lists the kinds of record and the analyzers. A new one of either is added here.
package catalog

import (
	"holdfast/internal/agent/mission"
	"holdfast/internal/agent/routine"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/leak"
	"holdfast/internal/claims/link"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/adr"
	"holdfast/internal/kinds/card"
	"holdfast/internal/kinds/memory"
	"holdfast/internal/kinds/pattern"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/skill"
	"holdfast/internal/kinds/spec"
	"holdfast/internal/kinds/surface"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/materialize"
)

// Kinds lists the kinds. The first to claim a file has it.
func Kinds() []*record.Kind {
	return []*record.Kind{
		skill.Kind, ticket.Kind, roadmap.Kind, queue.Kind, adr.Kind, card.Kind, pattern.Kind, memory.Kind,
		surface.Kind, spec.Kind,
	}
}

// Analyzers lists everything that check runs.
func Analyzers() []*check.Analyzer {
	return []*check.Analyzer{
		check.Syntax, check.Fields, check.TeamIDs, check.Required,
		link.Analyzer, cite.Analyzer, pin.Analyzer,
		adr.Analyzer, skill.Analyzer, ticket.Analyzer, bundle.Analyzer, materialize.Analyzer, queue.Analyzer,
		routine.Analyzer, mission.Analyzer,
		leak.Analyzer, card.Analyzer, pattern.Analyzer, memory.Analyzer, surface.Analyzer,
	}
}
