package routines

import (
	"cmp"
	"context"
	"fmt"

	"holdfast/internal/agent/routine"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doctor"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/workspace"
)

// Needs lists what the repository's routines need in order to run.
func Needs(w *workspace.Workspace) ([]doctor.Need, error) {
	list, err := List(context.Background(), w, Options{})
	if err != nil {
		return []doctor.Need{doctor.Failed("routines", err)}, nil
	}
	var all []doctor.Need
	var tiers []config.Tier
	for _, status := range list.Routines {
		r := status.routine
		if status.State != "manual" {
			all = append(all, status.need())
		}
		if r.CallsModel() {
			tiers = append(tiers, r.Tier)
		}
		for _, sink := range r.Sinks() {
			if r.File.Tree().Config.Sinks[sink].Webhook {
				_, need := doctor.Key(routine.WebhookKey(sink))
				all = append(all, need)
			}
		}
	}
	models, err := models.Needs(w, tiers...)
	return append(all, models...), err
}

func (s Listed) need() doctor.Need {
	id := "routine/" + s.Name
	cure := fmt.Sprintf(`see that something runs "holdfast routine tick" ("holdfast routine install" sets that up), `+
		`and that the default branch has the routine; `+
		`if another machine does, "holdfast routine list --remote %s" fetches its history`,
		cmp.Or(s.Remote, "origin"))
	switch {
	case s.State == "invalid":
		return doctor.Failed(id, s.routine.Err())
	case s.State == "running":
		return doctor.Met(id, s.Name+" is running")
	case s.LastRun == nil:
		return doctor.Lacking(id, s.Name+" has a schedule, and has never run", cure)
	case s.State == "overdue":
		return doctor.Lacking(id, fmt.Sprintf("%s is overdue since %s", s.Name, FormatTime(*s.NextRun)), cure)
	}
	return doctor.Met(id, fmt.Sprintf("%s last ran at %s (%s)", s.Name, FormatTime(s.LastRun.Time), s.LastRun.Outcome))
}
