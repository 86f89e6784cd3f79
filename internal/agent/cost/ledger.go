package cost

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"holdfast/internal/agent/registry"
	"holdfast/internal/base/store"
)

const (
	rowVersion = 1
	// maxHeldUSD keeps a damaged row from making a sum infinite.
	maxHeldUSD = 1e12
)

// kind says what a row records.
type kind string

const (
	reserved kind = "reserve" // a call is about to be made
	settled  kind = "settle"  // it has ended; replaces the reservation
	released kind = "release" // it was never billed; cancels the reservation
	hit      kind = "hit"     // the cache answered instead
	imported kind = "import"  // a message in an agent's own transcript
)

// Call says what a model call is for.
type Call struct {
	Source string `json:"source"`
	// Via is the source that a routine's step gave, where Source is the routine. The caps of both hold.
	Via   string `json:"via,omitempty"`
	Task  string `json:"task,omitempty"`
	Tier  string `json:"tier,omitempty"`
	Model string `json:"model"`
}

// row is one line of the ledger. Of the rows with one id, the last is the truth.
type row struct {
	Version int       `json:"v"`
	Kind    kind      `json:"kind"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Call
	// Session is the id of the agent's session that an imported reply was in.
	Session string `json:"session,omitempty"`
	Uses    []Use  `json:"uses,omitempty"`
	// Ended marks an imported reply that was seen with its reason to stop.
	Ended bool `json:"ended,omitzero"`
	// Estimate is what was reserved.
	Estimate Estimate `json:"estimate,omitzero"`
	// HeldUSD is what the row counts against a cap that has no price for it.
	HeldUSD float64 `json:"held_usd,omitempty"`
}

// Ledger is the record of every call, in a file for each UTC day.
type Ledger struct {
	Dir    string
	Models registry.Registry
	Caps   []Cap
	// Brake, if set, stops its sources once they have spent it in a UTC month.
	Brake *Cap
	// Team is needed if any cap is shared.
	Team *Team
	Now  func() time.Time
}

const fileSuffix = ".jsonl"

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (l *Ledger) file(day string) store.Ledger[row] {
	return store.Ledger[row]{Root: store.Root{Dir: l.Dir}, Name: day + fileSuffix}
}

func (l *Ledger) newRow(k kind, call Call) row {
	return row{Version: rowVersion, Kind: k, ID: rand.Text(), Time: l.Now().UTC(), Call: call}
}

// RecordHit notes that the cache spared a call with these uses.
func (l *Ledger) RecordHit(call Call, uses []Use) error {
	r := l.newRow(hit, call)
	r.Uses = uses
	return l.file(dayOf(r.Time)).Append(r)
}

// days lists the days that have a file, oldest first.
func (l *Ledger) days() ([]string, error) {
	files, err := os.ReadDir(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var days []string
	for _, f := range files {
		if day, ok := strings.CutSuffix(f.Name(), fileSuffix); ok {
			if _, err := time.Parse(time.DateOnly, day); err == nil {
				days = append(days, day)
			}
		}
	}
	return days, err
}

// rowsSince returns what stands of each call made on the given day or later.
func (l *Ledger) rowsSince(first string) ([]row, error) {
	days, err := l.days()
	if err != nil {
		return nil, err
	}
	var all []row
	for _, day := range days {
		if day < first {
			continue
		}
		rows, err := l.file(day).Rows()
		if err != nil {
			return nil, err
		}
		all = append(all, standing(rows)...)
	}
	return all, nil
}

// standing keeps the last row of each id, and drops what was released or is in
// a format that this program does not know.
func standing(rows []row) []row {
	var kept []row
	place := map[string]int{}
	for _, r := range rows {
		if r.Version != rowVersion || r.ID == "" {
			continue
		}
		r.Uses, r.HeldUSD = Known(r.Uses...), min(max(r.HeldUSD, 0), maxHeldUSD)
		if !(Usage{Input: r.Estimate.Input, Output: r.Estimate.Output}).Plausible() {
			r.Estimate = Estimate{}
		}
		if i, seen := place[r.ID]; seen {
			kept[i] = r
		} else {
			place[r.ID], kept = len(kept), append(kept, r)
		}
	}
	return slices.DeleteFunc(kept, func(r row) bool { return r.Kind == released })
}

// Prune deletes the days that ended at least age ago, and returns them.
func (l *Ledger) Prune(age time.Duration, dryRun bool) ([]string, error) {
	days, err := l.days()
	first := dayOf(l.Now().Add(-age))
	days = slices.DeleteFunc(days, func(day string) bool { return day >= first })
	if err != nil || dryRun {
		return days, err
	}
	for _, day := range days {
		file := filepath.Join(l.Dir, day+fileSuffix)
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		_ = os.Remove(file + ".lock")
	}
	return days, nil
}
