package bundle

import (
	"slices"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/kinds/ticket"
)

// formatVersion is that of the manifest. One without a version has it too.
const formatVersion = 1

// inProgress is a bundle's status once work has begun.
const inProgress = "in_progress"

// Usable refuses a bundle whose manifest cannot be understood.
func (b *Bundle) Usable() error {
	if line := ConflictLine(b.tree.File(b.ManifestPath())); line > 0 {
		return fault.New(fault.Input, `%s:%d: a merge left a conflict here; run "holdfast check --fix"`,
			b.ManifestPath(), line)
	}
	if problem := b.Manifest.Problem; b.Manifest.Unreadable() {
		return fault.New(fault.Input, "%s:%d: %s", b.ManifestPath(), problem.Pos.Line, problem.Message)
	}
	if version, _ := b.Manifest.Get("version").Int(); version > formatVersion {
		return fault.New(fault.Input, "%s has format version %d, and this holdfast reads version %d; upgrade it",
			b.ManifestPath(), version, formatVersion)
	}
	return nil
}

// Status returns the bundle's status, as its tickets make it. A manifest may say
// that work has begun before any ticket is done.
func (b *Bundle) Status() string {
	has := func(status string) bool {
		return slices.ContainsFunc(b.Tickets, func(t *ticket.Ticket) bool { return t.Status == status })
	}
	switch {
	case len(b.Tickets) > 0 && !b.Open():
		return ticket.Done
	case has(ticket.Done), has(ticket.InProgress), b.Manifest.Get("status").Word() == inProgress:
		return inProgress
	case has(ticket.Ready):
		return ticket.Ready
	}
	return ticket.Draft
}

// Manifest is the fields of a new manifest.yml, before its graph is added.
type Manifest struct {
	Version     int         `yaml:"version"`
	UID         doc.Quoted  `yaml:"uid,omitempty"`
	Roadmap     string      `yaml:"source_roadmap,omitempty"`
	Status      string      `yaml:"status"`
	PlannerTier config.Tier `yaml:"planner_tier"`
	BuilderTier config.Tier `yaml:"builder_tier"`
	PhaseOrder  string      `yaml:"phase_order"`
}

// NewManifest returns the fields that a bundle starts with.
func NewManifest(builder config.Tier) Manifest {
	return Manifest{
		Version: formatVersion, Status: ticket.Draft, PlannerTier: config.High, BuilderTier: builder,
		PhaseOrder: "sequential",
	}
}

// Write puts the fields in an empty file. One that has fields gets only a uid and
// a roadmap, if it lacks them.
func (m Manifest) Write(e *doc.Editor) {
	if len(e.Front().Root.Fields()) == 0 {
		fields, err := doc.MarshalFields(m)
		if err != nil {
			e.Fail(err)
		}
		e.AppendBlock(fields)
		return
	}
	if e.Front().Get("uid").IsNothing() && m.UID != "" {
		e.Set(m.UID, "uid")
	}
	if e.Front().Get("source_roadmap").IsNothing() && m.Roadmap != "" {
		e.Set(m.Roadmap, "source_roadmap")
	}
}
