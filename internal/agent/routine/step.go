package routine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
)

const maxLogLines = 40

// runSteps returns what the model is to be shown or, with an error, the sink of
// the step that failed.
func (x *Runner) runSteps(ctx context.Context, run *Run) (asked []request, failedSink string, err error) {
	r := run.routine
	if err := r.Err(); err != nil {
		return nil, "", err
	}
	defer x.bookSteps(run)()
	for i, step := range r.Steps {
		name := fmt.Sprintf("step %d (%s)", i+1, phrase.Clip(step.Command, 80))
		output, failure := x.runStep(ctx, r, step, &run.Steps[i])
		switch {
		case r.Mode == Hybrid:
			payloads, rest, err := cutPayloads(output)
			if failure = cmp.Or(failure, err); failure == nil && step.Sink != config.SinkStdout {
				output = rest
			}
			for _, payload := range payloads {
				asked = append(asked, request{step, payloadKey, payload})
			}
		case r.Mode == Judgment && strings.TrimSpace(output) != "":
			asked = append(asked, request{step, "the output of " + name, output})
		}
		// What a step found before it failed is still found. On stdout it is in the log.
		if failure == nil || step.Sink != config.SinkStdout {
			if err := x.emit(ctx, run, step.Sink, output); failure == nil {
				failure = err
			} else if err != nil {
				failure = fmt.Errorf("%w; its output %w", failure, err)
			}
		}
		if failure != nil {
			return nil, step.Sink, fmt.Errorf("%s %w", name, failure)
		}
	}
	run.Reason = phrase.Count(len(r.Steps), "step") + " ran"
	return asked, "", nil
}

// bookSteps returns what adds to a run the cost of the model calls that its steps make from now on.
func (x *Runner) bookSteps(run *Run) func() {
	before, err := x.booked(run.routine)
	return func() {
		after, errAfter := x.booked(run.routine)
		if cmp.Or(err, errAfter) != nil || after.UnknownCalls > before.UnknownCalls {
			run.CostUSD = nil
		} else if after.CostUSD != nil {
			run.CostUSD = cost.Add(run.CostUSD, new(max(*after.CostUSD-*cmp.Or(before.CostUSD, new(0.0)), 0)))
		}
	}
}

// booked returns a routine's calls in the ledger, over as many days as one run can span.
func (x *Runner) booked(r *Routine) (cost.Line, error) {
	ledger, err := x.Host.Ledger()
	if err != nil {
		return cost.Line{}, err
	}
	report, err := ledger.Report(cost.Query{Days: 32, Source: cost.RoutineSource + r.Name})
	if err != nil {
		return cost.Line{}, err
	}
	return report.Total, nil
}

// environment tells a step's or an agent's own calls of holdfast whose books and brake they fall under.
func (x *Runner) environment(r *Routine) []string {
	if autonomy := x.Settings.Autonomy; autonomy.Enabled && !r.Security && !x.Force {
		return cost.RoutineEnv(r.Name, &autonomy.MonthlyUSD)
	}
	return cost.RoutineEnv(r.Name, nil)
}

// runStep returns a step's output, even with a failure, unless it was cut short or holds a secret.
func (x *Runner) runStep(ctx context.Context, r *Routine, step Step, into *StepResult) (string, error) {
	result, err := proc.Run(ctx, proc.Command{
		Args: step.Args, Dir: x.Files.Dir, Timeout: step.Timeout,
		Env: x.environment(r), Unset: credentialsBut(step.Env, os.Environ()),
	})
	if err != nil {
		return "", fmt.Errorf("did not start: %w", err)
	}
	into.Status, into.TimedOut = &result.Status, result.TimedOut
	if result.Truncated && (step.Sink != config.SinkNone || r.CallsModel()) {
		return "", fmt.Errorf("printed more than %d MiB; have it write a file", proc.DefaultMaxOutput>>20)
	}
	output, remarks := string(doc.Decode(result.Stdout)), string(doc.Decode(result.Stderr))
	ended, printed := !result.TimedOut && result.Status >= 0, strings.TrimSpace(output) != ""
	reports := printed && (step.Sink == config.SinkQueue || (r.Mode == Hybrid && strings.Contains(output, quotedKey)))
	switch {
	case result.OK():
		return output, nil
	case ended && slices.Contains(step.OKExit, result.Status):
		if !printed { // as go vet does it
			output = remarks
		}
		return output, nil
	case ended && reports && result.Status == 1 && step.OKExit == nil && strings.TrimSpace(remarks) == "":
		return output, nil // most scanners exit 1 for findings, and a crash has something to say
	}
	// All of it is screened: the last lines of a private key look harmless.
	if x.Host.Screen("the output", output+remarks) != nil {
		return "", fmt.Errorf("%s; %s", result.Ending(), withheld)
	}
	lines := slices.Collect(strings.Lines(output + remarks))
	into.Log = phrase.Clip(strings.Join(lines[max(0, len(lines)-maxLogLines):], ""), 200*maxLogLines)
	reason := strings.TrimSuffix(result.Ending()+": "+result.Message(), ": ")
	if !ended {
		return "", errors.New(reason)
	} else if reports {
		x.Noticef("%s: if status %d only means that the step found something, give it ok_exit: %[2]d",
			r.Name, result.Status)
	}
	return output, errors.New(reason)
}
