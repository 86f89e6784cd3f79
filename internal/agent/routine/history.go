package routine

import (
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/state"
	"holdfast/internal/base/store"

	json "github.com/go-json-experiment/json/v1"
)

// SharedName is the ref, under refs/holdfast/, of a shared history.
const SharedName = "routines"

// History holds state/NAME.json and history/MONTH/NAME.jsonl, in this clone or on a remote.
type History struct{ *state.Store }

// key is a routine's name as a file name.
func key(name string) string { return url.QueryEscape(strings.ToLower(strings.TrimSpace(name))) }

func statePath(name string) string { return "state/" + key(name) + ".json" }

// View is a history at one moment.
type View struct{ *state.View }

// View returns the history as it is now.
func (h History) View(ctx context.Context) (*View, error) {
	files, err := h.Store.View(ctx)
	return &View{files}, err
}

// State returns a routine's state. A damaged one counts as none, so that it
// cannot stop the routine for good.
func (v *View) State(name string) (State, error) { return v.stateAt(statePath(name)) }

func (v *View) stateAt(path string) (State, error) {
	data, err := v.Read(path)
	// The first release's states count one notice alone, as output and streak.
	var stored struct {
		State
		Output string `json:"output"`
		Streak int    `json:"streak"`
	}
	damaged := json.Unmarshal(data, &stored) != nil
	s := stored.State
	if stored.Output != "" {
		s.Repeats = map[string]int{stored.Output: stored.Streak}
	}
	switch {
	case s.Version > formatVersion:
		return State{}, fault.New(fault.Input,
			"a newer holdfast wrote %s in the routines' history; upgrade this one", path)
	case damaged:
		s = State{}
	}
	return s, err
}

// Entries returns the history of one routine, or of all for "", oldest first. It
// skips torn rows, and those of a newer version.
func Entries(views []*View, name string) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	for _, v := range views {
		paths, err := v.Glob("history/*/*.jsonl")
		if err != nil {
			return nil, err
		}
		for _, p := range paths {
			if name != "" && !strings.HasSuffix(p, "/"+key(name)+".jsonl") {
				continue
			}
			data, err := v.Read(p)
			if err != nil {
				return nil, err
			}
			for _, r := range store.ParseRows[row](data) {
				if r.Version == formatVersion && !seen[r.ID] {
					entries, seen[r.ID] = append(entries, r.Entry), true
				}
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries, nil
}

// update changes a routine's state, and adds the entries that decide returns, as
// one step. Decide runs again if another machine got in first.
func (h History) update(ctx context.Context, name string, decide func(*State) []Entry) error {
	return h.Update(ctx, "routine "+key(name), func(files *state.View) (state.Changes, error) {
		return (&View{files}).plan(name, decide)
	})
}

// plan returns the new content of each file that an update changes.
func (v *View) plan(name string, decide func(*State) []Entry) (state.Changes, error) {
	s, err := v.State(name)
	if err != nil {
		return nil, err
	}
	files := state.Changes{}
	for _, e := range decide(&s) {
		p := "history/" + monthOf(e.Time) + "/" + key(name) + ".jsonl"
		if files[p] == nil {
			if files[p], err = v.Read(p); err != nil {
				return nil, err
			}
		}
		if files[p], err = store.WithRows(files[p], row{formatVersion, e}); err != nil {
			return nil, err
		}
	}
	if !reflect.ValueOf(s).IsZero() {
		s.Version = formatVersion
		files[statePath(name)], err = store.FormatRows(s)
	}
	return files, err
}
