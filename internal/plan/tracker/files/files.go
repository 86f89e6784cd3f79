// Package files is the repository's side of an export: it reads a bundle into
// the engine's terms, and keeps the cache in its manifest.
package files

import (
	"cmp"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/tracker"
)

// Read returns a bundle as it is to be exported.
func Read(b *bundle.Bundle, links Permalinks, cache Cache) (*tracker.Bundle, error) {
	out := &tracker.Bundle{UID: b.UID(), Name: b.Name, Title: cmp.Or(b.Title(), b.Name)}
	for _, phase := range b.Phases {
		out.Milestones = append(out.Milestones,
			tracker.Milestone{Key: phase.Key, ID: phase.ID, Heading: phase.Title, Unnumbered: b.Board != nil})
	}
	entries := cache.read(b.Manifest)
	out.Epic = entries.of(tracker.EpicName, tracker.EpicName)
	for _, t := range b.Tickets {
		exported, err := readTicket(b, t, links)
		if err != nil {
			return nil, err
		}
		exported.Cached = entries.of(exported.Key, t.ID)
		out.Tickets = append(out.Tickets, exported)
	}
	return out, nil
}

func readTicket(b *bundle.Bundle, t *ticket.Ticket, links Permalinks) (*tracker.Ticket, error) {
	d, err := describe(t, links)
	if err != nil {
		return nil, err
	}
	exported := &tracker.Ticket{
		Key: t.Key(), KeyEnd: t.KeyEnd(), ID: t.ID, Path: t.Path, URL: links.latest(t.Path),
		Title: phrase.OneLine(t.Title), Status: t.Status, Buildable: len(ticket.Blocking(t.Gaps())) == 0,
		Owner: phrase.OneLine(t.Owner), Phase: b.PhaseOf(t).Key, Priority: t.Priority, Labels: t.Labels,
		Body: d.text, Assets: d.assets, Render: d.render,
	}
	if !t.Front().Get("estimate").IsNothing() {
		exported.Estimate = t.Estimate
	}
	exported.Holds = func(f tracker.Field, value string) bool {
		renamed := map[tracker.Field]string{tracker.State: "status", tracker.Assignee: "owner"}
		return t.Holds(cmp.Or(renamed[f], string(f)), value)
	}
	if t.Parent != nil {
		exported.Parent = t.Parent.Key()
	}
	for _, blocker := range t.Blockers {
		exported.BlockedBy = append(exported.BlockedBy, blocker.Key())
	}
	return exported, nil
}

// Pull writes into a ticket's file what a step has brought home.
func Pull(e *doc.Editor, s *tracker.Step) {
	set := func(key string, value any, given bool) {
		if given {
			e.Set(value, key)
		} else {
			e.Delete(key)
		}
	}
	t := s.Ticket()
	for _, f := range s.Pulled {
		switch f {
		case tracker.State:
			e.Set(t.Status, "status")
		case tracker.Title:
			e.Set(t.Title, "title")
		case tracker.Priority:
			set("priority", t.Priority, t.Priority != 0)
		case tracker.Estimate:
			if points, err := strconv.Atoi(t.Estimate); err == nil && strconv.Itoa(points) == t.Estimate {
				e.Set(points, "estimate")
			} else {
				set("estimate", t.Estimate, t.Estimate != "")
			}
		case tracker.Labels:
			set("labels", t.Labels, len(t.Labels) > 0)
		case tracker.Assignee:
			set("owner", t.Owner, t.Owner != "")
		}
	}
}

// Committed reports whether a commit has a manifest with the uid, wherever the
// bundle has moved since.
func Committed(head *record.Tree, uid string) bool {
	for _, e := range head.Snap.Entries {
		if strings.HasSuffix(e.Path, "/"+ticket.ManifestName) && bundle.UIDAt(head, e.Path) == uid {
			return uid != ""
		}
	}
	return false
}
