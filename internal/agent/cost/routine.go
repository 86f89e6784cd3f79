package cost

import (
	"os"
	"strconv"

	"holdfast/internal/base/fault"
)

// RoutineSource starts the source that a routine's model calls are booked to.
const RoutineSource = "cron:"

// The variables by which a routine tells the programs that it runs whose money they spend.
const (
	routineVariable = "HOLDFAST_ROUTINE"
	brakeVariable   = "HOLDFAST_ROUTINE_MONTHLY_USD"
)

// RoutineEnv returns the variables for a program that a routine runs. The brake is
// what all routines may spend in a month, or nil where that does not apply.
func RoutineEnv(name string, brake *float64) []string {
	usd := ""
	if brake != nil {
		usd = strconv.FormatFloat(*brake, 'f', -1, 64)
	}
	return []string{routineVariable + "=" + name, brakeVariable + "=" + usd}
}

// EnclosingRoutine returns the source and the brake of the routine that runs this
// process, or "" if none does.
func EnclosingRoutine() (source string, brake *Cap, _ error) {
	name, text := os.Getenv(routineVariable), os.Getenv(brakeVariable)
	if name == "" {
		return "", nil, nil
	} else if text == "" {
		return RoutineSource + name, nil, nil
	}
	usd, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return "", nil, fault.New(fault.Config, "%s is %q, which is no amount; leave it to the routine to set",
			brakeVariable, text)
	}
	return RoutineSource + name, &Cap{Source: RoutineSource + "*", USD: usd}, nil
}
