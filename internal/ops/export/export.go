// Package export sends bundles to trackers, and brings their state home.
package export

import (
	"slices"
	"time"

	"holdfast/internal/base/doctor"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/service"
)

// Options chooses what is exported, and how.
type Options struct {
	// Options.Recreate and OverwriteTickets have ticket names as the user gave them.
	tracker.Options
	// Bundle is "" for every open one.
	Bundle string
	// Target is "" for the one in the settings.
	Target string
	// Remote, if set, is where clones claim a bundle before they export it.
	Remote string
	// Check plans, writes nothing, and needs the tracker.
	Check bool
	// MaxWait is nil for the default.
	MaxWait *time.Duration
	// Planned is called with the plan before it is applied, and Advance after
	// each ticket.
	Planned func(*Exported)
	Advance func(*tracker.Step)
}

// Exported is the plan of an export or, once applied, its result.
type Exported struct {
	Tracker string `json:"tracker"`
	// Offline means that the plan comes from the manifest's cache.
	Offline bool             `json:"offline"`
	Summary tracker.Summary  `json:"summary"`
	Bundles []ExportedBundle `json:"bundles"`
	workspace.Written
}

// ExportedBundle is one bundle's part.
type ExportedBundle struct {
	Name    string          `json:"name"`
	Path    string          `json:"path"`
	URL     string          `json:"url,omitzero"`
	Tickets []*tracker.Step `json:"tickets"`

	source *source
	plan   *tracker.Plan
}

// Steps returns those of every bundle.
func (x *Exported) Steps() []*tracker.Step {
	var steps []*tracker.Step
	for _, b := range x.Bundles {
		steps = append(steps, b.Tickets...)
	}
	return steps
}

// Differs reports whether a run has anything to do, in the tracker or the files.
func (x *Exported) Differs() bool { return tracker.Differs(x.Steps()) }

// NeedsPerson reports whether any ticket waits for someone's decision.
func (x *Exported) NeedsPerson() bool {
	return slices.ContainsFunc(x.Steps(), func(s *tracker.Step) bool { return s.Action == tracker.Conflict || s.Stuck })
}

// Needs asks for what it takes to reach each tracker that the settings or a bundle name.
func Needs(w *workspace.Workspace) ([]doctor.Need, error) {
	tree, err := w.Tree()
	if err != nil {
		return nil, err
	}
	return service.Needs(tree), nil
}
