package bundle

import (
	"path"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/schema"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/merge"
)

var syncRule = &check.Rule{
	ID: "bundle/sync", Severity: check.Warning,
	Summary: "a manifest, registry, checkbox or ticket status that is out of step",
	Doc: `The manifest's status and dependency_graph, and the entry in _registry.yml, are copies of what the tickets say. A box and its ticket's status follow each other: whichever differs from the manifest has changed. "holdfast check --fix" brings them all in step, unless box and status have both changed; then choose with "holdfast set".

A conflict that a merge has left in any of these files is an error. --fix settles it in the manifest and the registry, and between neighbouring lines of a roadmap or of a ticket's frontmatter.`,
}

var manifestSchema = schema.Builtin("manifest")

// Analyzer holds each bundle's files to one another.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{
		syncRule, boundaryRule, ticket.Unknown, ticket.Cycle, check.IDDuplicate,
		check.FrontmatterSyntax, check.FrontmatterSchema,
	},
	Tree: func(p *check.Pass) {
		registries := []string{path.Join(p.Tree.Config.Tickets.Dir, RegistryName)}
		for _, b := range All(p.Tree) {
			if b.Archived() || b.Board != nil {
				continue
			}
			checkManifest(p, b)
			reportLags(p, b.Lags())
			checkTickets(p, b)
			checkCopies(p, b)
			if !slices.Contains(registries, b.RegistryPath()) {
				registries = append(registries, b.RegistryPath())
			}
		}
		for _, registry := range registries {
			checkRegistry(p, registry)
		}
		checkMarkers(p)
	},
}

func checkManifest(p *check.Pass, b *Bundle) {
	f := p.Tree.File(b.ManifestPath())
	if reportConflict(p, f, func(base *doc.Source) *check.Fix { return settleYAML(f, base, b) }) {
		return
	}
	if p.ReportProblem(b.ManifestPath(), b.Manifest.Problem, true); f != nil && !b.Manifest.Unreadable() {
		p.ReportSchema(b.ManifestPath(), manifestSchema, b.Manifest.Root)
	}
}

// maxSingleFixes is how many of a file's lags are each mended alone. Each takes
// a parse of the file, so past this any one fix mends them all at once.
const maxSingleFixes = 20

func reportLags(p *check.Pass, lags []Lag) {
	for _, group := range ByFile(lags) {
		var mended *doc.Editor
		mendAll := func(e *doc.Editor) {
			if mended != e {
				mended = e
				Mend(e, slices.DeleteFunc(slices.Clone(group), func(lag Lag) bool { return lag.waits }))
			}
		}
		for _, lag := range group {
			fix := &check.Fix{Edits: lag.edits}
			switch {
			case lag.waits || lag.box == merge.Conflict:
				fix = nil
			case lag.target != "":
				fix = &check.Fix{Path: lag.target, Then: lag.then}
			case lag.edits == nil && len(group) > maxSingleFixes:
				fix.Then = mendAll
			case lag.edits == nil:
				fix.Then = func(e *doc.Editor) { Mend(e, []Lag{lag}) }
			}
			p.Reportf(syncRule, lag.Path, lag.At, lag.Subject, "%s", lag.Message).Fix = fix
		}
	}
}

func checkTickets(p *check.Pass, b *Bundle) {
	unjudged := slices.ContainsFunc(b.statedRoadmaps(), func(stated string) bool {
		resolved, presence := p.Tree.Resolve(stated)
		return presence == git.Unknowable || (presence == git.Missing && p.Tree.Ignored(resolved))
	})
	for _, f := range b.roadmaps() {
		reportConflict(p, f, func(base *doc.Source) *check.Fix { return b.settleRoadmap(f, base) })
	}
	for _, t := range b.Tickets {
		if t.Unreadable() {
			reportConflict(p, t.File, func(base *doc.Source) *check.Fix { return settleTicket(t.File, base) })
		}
		if t.Closed || t.Roadmap == "" {
			continue
		}
		switch f := b.RoadmapOf(t); {
		case f == nil && !unjudged:
			p.Reportf(ticket.Unknown, t.Path, t.Where("roadmap"), "roadmap "+t.Roadmap,
				"there is no roadmap %q; give the stem of its file, or the folder of a tasks.md", t.Roadmap)
		case f != nil && !isMarked(f, t.ID):
			p.Reportf(ticket.Unknown, t.Path, t.Where("id"), "marker", "no step of %s has the marker <!-- ticket: "+
				"%s -->; add it to the step, or cancel the ticket if its step is gone", f.Path,
				t.ID).Severity = check.Warning
		}
		for _, blocker := range t.Blockers {
			if b.InOrder() && t.Pending() && blocker.Pending() && b.Rank(blocker) > b.Rank(t) {
				p.Reportf(ticket.Cycle, t.Path, t.Where("blocked_by"), "phase "+blocker.ID, "%s → %s → %s: "+
					"it is blocked by a ticket of phase %s, which waits for phase %s; "+
					"move one of them, or set phase_order: parallel in the manifest",
					t.ID, blocker.ID, t.ID, b.PhaseOf(blocker).ID, b.PhaseOf(t).ID).Severity = check.Warning
			}
		}
	}
}
