package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"

	json "github.com/go-json-experiment/json/v1"
)

// Signals are what a supervisor saw in its last window. Each may be missing.
type Signals struct {
	// Current is the workers that are running. None means a start.
	Current       int    `json:"current_concurrency"`
	StableWindows int    `json:"stable_windows"`
	RateLimits    int    `json:"provider_429s"`
	Errors        int    `json:"error_streak"`
	Thermal       string `json:"thermal_state"`
	// Load is the load average as a share of the cores.
	Load   *float64 `json:"load_percent"`
	Memory *float64 `json:"memory_percent"`
	Disk   *float64 `json:"disk_percent"`
	// Cores stands in for this machine's.
	Cores int `json:"cores"`
	// Spent and Cap, in dollars, stand in for the ledger's.
	Spent *float64 `json:"cost_used"`
	Cap   *float64 `json:"cost_ceiling"`
	// Groups stands in for the queue's independent groups.
	Groups *int `json:"independent_groups"`
}

// thermalStates are macOS's, coolest first.
var thermalStates = []string{"nominal", "fair", "serious", "critical"}

// notSignals are the other keys of "host signals --json".
var notSignals = []string{"version", "load_average"}

// ParseSignals reads JSON objects, of which the later has the last word. A key that
// it does not know is an error, since a mistyped alarm would otherwise read as calm.
func ParseSignals(objects ...[]byte) (Signals, error) {
	var s Signals
	for _, data := range objects {
		if err := s.read(doc.Decode(data)); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *Signals) read(data []byte) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return errors.New(`it is not a JSON object; write it like {"current_concurrency": 4, "provider_429s": 2}`)
	}
	// A result that carries signals, as that of "transcript tools" does, has much else in it.
	carried, isResult := given["signals"]
	if isResult {
		if err := s.read(carried); err != nil {
			return err
		}
	}
	var known []string
	for field := range reflect.TypeFor[Signals]().Fields() {
		known = append(known, field.Tag.Get("json"))
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		switch isSignal := slices.Contains(known, strings.ToLower(key)); {
		case !isSignal && !isResult && !slices.Contains(notSignals, key):
			return fmt.Errorf("%q is no signal; use %s", key, phrase.Or(known))
		case !isSignal || string(given[key]) == "null": // what one source lacks, another may have
			delete(given, key)
		case given[key][0] == '-':
			return fmt.Errorf("%s is negative; leave out a signal that you do not have", key)
		}
	}
	data, err := json.Marshal(given)
	if err != nil {
		return err
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, s)); ok {
		want := map[reflect.Kind]string{
			reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "a string",
		}
		return fmt.Errorf("%s must be %s", wrong.Field, want[wrong.Type.Kind()])
	}
	s.Thermal = strings.ToLower(strings.TrimSpace(s.Thermal))
	if s.Thermal != "" && !slices.Contains(thermalStates, s.Thermal) {
		return fmt.Errorf("thermal_state is %q; use %s", s.Thermal, phrase.Or(thermalStates))
	}
	return nil
}

// pressure is one signal and the levels at which it matters. A pause of 0 is never.
type pressure struct {
	name                 string
	level, reduce, pause float64
	says                 string
}

func (s Signals) pressures() []pressure {
	calm := new(0.0)
	load, memory, disk := *cmp.Or(s.Load, calm), *cmp.Or(s.Memory, calm), *cmp.Or(s.Disk, calm)
	all := []pressure{
		{"rate_limit", float64(s.RateLimits), 2, 0, fmt.Sprintf("the provider answered 429 %d times", s.RateLimits)},
		{"errors", float64(s.Errors), 2, 0, fmt.Sprintf("%d errors in a row", s.Errors)},
		{"memory", memory, 85, 95, fmt.Sprintf("memory is %g%% full", memory)},
		{"disk", disk, 90, 97, fmt.Sprintf("the disk is %g%% full", disk)},
		// Workers that fit the cores make a load of 100%, which is no pressure yet.
		{"load", load, 150, 0, fmt.Sprintf("the load is %g%% of the cores", load)},
		{"thermal", float64(slices.Index(thermalStates, s.Thermal)), 2, 3, "the thermal state is " + s.Thermal},
	}
	if s.Spent == nil || s.Cap == nil {
		return all
	}
	percent := 100.0
	if *s.Cap > 0 {
		percent = 100**s.Spent / *s.Cap + 1e-9 // 0.24 of 0.30 is 80%, whatever binary fractions say
	}
	return append(all,
		pressure{"budget", percent, 80, 100, fmt.Sprintf("$%.2f of the cap of $%.2f is spent", *s.Spent, *s.Cap)})
}
