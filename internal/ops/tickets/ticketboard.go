package tickets

import (
	"slices"

	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/bundle"
)

// Board is a bundle's tickets by what can be done about them.
type Board struct {
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Title   string         `json:"title"`
	Status  string         `json:"status"`
	Phases  []bundle.Phase `json:"phases"`
	Columns []Column       `json:"columns"`
	// Roadmap is a path, or "".
	Roadmap string `json:"roadmap"`
	// Problem says why no command will work on the bundle. There are then no Columns.
	Problem string `json:"problem"`
	// Tally counts tickets as a roadmap's does steps.
	Tally
}

// Column is draft, waiting, ready, in-progress (if any ticket is), done, deferred or cancelled.
type Column struct {
	Name    string          `json:"name"`
	Tickets []WaitingTicket `json:"tickets"`
}

// BoardOf sorts a bundle's tickets into columns. Those under ready can start now.
func BoardOf(b *bundle.Bundle) Board {
	board := Board{Name: b.Name, Path: b.Dir, Title: b.Title(), Status: b.Status(), Phases: b.Phases}
	if b.Roadmap != nil {
		board.Roadmap = b.Roadmap.Path
	}
	for _, t := range b.Tickets {
		if t.Status == ticket.Done {
			board.Done++
		} else if t.Pending() {
			board.Open++
		}
	}
	board.Percent = board.Counts.Percent()
	if err := b.Usable(); err != nil {
		board.Problem = err.Error()
		return board
	}
	const waiting = "waiting"
	names := []string{
		ticket.Draft, waiting, ticket.Ready, ticket.InProgress, ticket.Done, ticket.Deferred, ticket.Cancelled,
	}
	for _, name := range names {
		board.Columns = append(board.Columns, Column{Name: name})
	}
	waits := b.Waits()
	for _, t := range b.Tickets {
		name := t.Status
		if !slices.Contains(names, name) || (name == ticket.Ready && (waits[t] != nil || t.Closed)) {
			name = waiting
		}
		column := &board.Columns[slices.Index(names, name)]
		column.Tickets = append(column.Tickets, WaitingTicket{summarizeTicket(t), waits[t]})
	}
	board.Columns = slices.DeleteFunc(board.Columns, func(c Column) bool {
		return c.Name == ticket.InProgress && len(c.Tickets) == 0
	})
	return board
}
