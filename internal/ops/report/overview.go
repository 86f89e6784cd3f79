package report

import (
	"slices"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/digraph"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/mask"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/audit"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/graph"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/pins"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// Overview is what the other operations say of the whole working tree, gathered
// from one reading of it.
type Overview struct {
	// Name is the repository's, and Commit is HEAD, or "" before the first.
	Name, Commit string
	Made         time.Time
	Tree         *record.Tree
	// Entries are in the order of their paths.
	Entries []Entry
	Check   *check.Result
	Drift   *pins.DriftResult
	// Queue lists no item that git ignores, but its Summary counts them.
	Queue *queueops.SweepResult
	// Progress is of the roadmaps being worked on, and Parked has the others.
	Progress *tickets.ProgressResult
	Parked   []tickets.RoadmapProgress
	// Bundles come with those that have work left first.
	Bundles       []BundleOverview
	Supersessions *digraph.Drawing
	// Audit is nil unless it was asked for. Check then has its findings.
	Audit *audit.Result
	// Cost is nil unless it was asked for.
	Cost *cost.Report
	// Mask knows the secrets of all that was read, whichever detectors are off.
	Mask *mask.Mask

	permalink git.Permalink
}

// BundleOverview is a bundle as a board and as a graph.
type BundleOverview struct {
	tickets.Board
	Graph *digraph.Drawing `json:"graph"`
}

func overviewOf(w *workspace.Workspace, opts Options) (*Overview, error) {
	hide := new(mask.Mask)
	w.Repo.OnRead = func(content []byte) {
		hide.Learn(content)
		w.Mask.Learn(content)
	}
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	origin, err := w.Repo.Origin()
	if err != nil {
		return nil, err
	}
	o := &Overview{Name: origin.Name(), Commit: t.Snap.Head.Commit, Made: w.Now(), Tree: t, Mask: hide}
	o.permalink = origin.Permalink(t.Config.Export.Permalink)
	for _, add := range []func(*workspace.Workspace, Options) error{o.addSpend, o.addFindings, o.addWork} {
		if err := add(w, opts); err != nil {
			return nil, err
		}
	}
	o.Entries, o.Supersessions = entries(t, o.Check.Findings), graph.Supersessions(t)
	return o, t.Err()
}

func (o *Overview) addSpend(w *workspace.Workspace, opts Options) error {
	if opts.Spend == nil {
		return nil
	}
	ledger, err := models.Ledger(w)
	if err == nil {
		o.Cost, err = ledger.Report(*opts.Spend)
	}
	return err
}

func (o *Overview) addFindings(w *workspace.Workspace, opts Options) (err error) {
	if !opts.Audit {
		o.Check, err = gate.Check(w, gate.CheckOptions{})
	} else if o.Audit, err = audit.Run(w, audit.Options{}); err == nil {
		o.Check = o.Audit.Check
	}
	if err == nil {
		o.Drift, err = pins.Drift(w, nil)
	}
	return err
}

func (o *Overview) addWork(w *workspace.Workspace, _ Options) (err error) {
	if o.Queue, err = queueops.Sweep(w); err != nil {
		return err
	}
	o.Queue.Items = slices.DeleteFunc(o.Queue.Items, func(item queueops.Gated) bool {
		return ignored(o.Tree, item.Path)
	})
	if o.Progress, err = tickets.Progress(w, tickets.ProgressOptions{}); err != nil {
		return err
	}
	all, err := tickets.Progress(w, tickets.ProgressOptions{All: true})
	if err != nil {
		return err
	}
	o.Parked = slices.DeleteFunc(all.Roadmaps, func(r tickets.RoadmapProgress) bool {
		return slices.ContainsFunc(o.Progress.Roadmaps, func(live tickets.RoadmapProgress) bool {
			return live.Path == r.Path
		})
	})
	for _, open := range []bool{true, false} {
		for _, b := range bundle.All(o.Tree) {
			if b.Open() == open {
				o.Bundles = append(o.Bundles, BundleOverview{tickets.BoardOf(b), graph.Dependencies(b)})
			}
		}
	}
	return nil
}

// ignored reports whether a record is one that git does not list. The page is
// made to be passed around, and such a record was kept out of the repository.
func ignored(t *record.Tree, path string) bool {
	_, listed := t.Snap.Entry(path)
	return !listed
}
