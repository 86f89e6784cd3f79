package routine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/llm"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/doctor"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
)

// Run is one run, or the plan of one.
type Run struct {
	Entry
	Mode  Mode         `json:"mode"`
	Steps []StepResult `json:"steps"`
	// ModelPossible means that this run could call a model, at Tier.
	ModelPossible bool        `json:"model_possible"`
	Tier          config.Tier `json:"tier,omitzero"`
	// Precheck is set if it came to the question of starting a model.
	Precheck *Decision `json:"precheck,omitzero"`
	Answer   string    `json:"answer,omitzero"`
	// Stdout is what went to that sink, or could not go to another.
	Stdout string `json:"stdout"`
	// Filed lists the new queue items.
	Filed []string `json:"filed"`
	// Silenced means that a notice was not posted, because it keeps repeating.
	Silenced bool `json:"silenced"`
	// Paused is always false: a routine goes on running.
	Paused bool `json:"paused"`

	routine *Routine
	// before is the state that the run began in. The rest is for the state that it leaves.
	before          State
	scopeSHA, shown string
	repeats         map[string]int
	found           []string
}

// StepResult is a step that was run, or would be.
type StepResult struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Sink    string   `json:"sink"`
	// Env names the credentials that it gets.
	Env []string `json:"credentials"`
	// Status is nil if the step did not start, and -1 if a signal ended it.
	Status   *int `json:"exit_status"`
	TimedOut bool `json:"timed_out"`
	// Log is the end of what a failed step printed.
	Log string `json:"log,omitzero"`
}

const withheld = "its message holds a secret, and is withheld"

func (x *Runner) newRun(r *Routine, outcome Outcome, reason string) *Run {
	run := &Run{Entry: x.newEntry(r, outcome, reason), Mode: r.Mode, ModelPossible: r.CallsModel(), routine: r}
	if run.ModelPossible {
		run.Tier = r.Tier
	}
	for _, step := range r.Steps {
		run.Steps = append(run.Steps,
			StepResult{Command: step.Command, Args: step.Args, Sink: step.Sink, Env: step.Env})
	}
	return run
}

// plan says what a run would do.
func (x *Runner) plan(r *Routine, view *View) (*Run, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	run := x.newRun(r, Planned, "no model can be called")
	if r.CallsModel() {
		d, err := x.Precheck(r, view)
		if err != nil {
			return nil, err
		}
		run.Precheck, run.ModelPossible, run.Reason = &d, d.Go, fmt.Sprintf("a %s model would be called", r.Tier)
		if !d.Go {
			run.Reason = "no model would be called: " + d.Reason
		} else if r.Mode == Hybrid {
			run.Reason = fmt.Sprintf("a %s model could be called, if a step prints needs_judgment", r.Tier)
		}
	}
	return run, nil
}

// execute does a claimed run, and settles its outcome.
func (x *Runner) execute(ctx context.Context, run *Run) {
	started := time.Now()
	asked, failedSink, err := x.runSteps(ctx, run)
	if err == nil && run.routine.CallsModel() {
		err = x.judge(ctx, run, asked)
	}
	if run.Silenced {
		run.Reason += "; a notice that keeps repeating was not posted"
	}
	run.DurationMS = time.Since(started).Milliseconds()
	switch {
	case ctx.Err() != nil:
		run.Outcome, run.Reason = Failed, "it was interrupted"
	case err != nil:
		// The reason goes into a history that may be shared, and into an alert.
		if run.Outcome, run.Reason = Failed, err.Error(); x.Host.Screen("the reason", run.Reason) != nil {
			run.Reason = withheld
		}
		x.alert(ctx, run, failedSink)
	}
}

// judge calls the model, unless there is nothing to ask or the precheck says no.
func (x *Runner) judge(ctx context.Context, run *Run, asked []request) error {
	r := run.routine
	if r.Mode == Hybrid && len(asked) == 0 {
		run.scopeSHA, run.Reason = x.scopeSHA(r), run.Reason+", and left nothing to judge"
		return nil
	}
	view, err := x.History.View(ctx)
	if err != nil {
		return err
	}
	shown := ""
	for _, a := range asked {
		shown += "\n" + doc.Quote(a.label, a.payload)
	}
	if shown != "" {
		run.shown = digest(shown)
	}
	d, err := x.precheck(r, view, run.shown != run.before.Shown)
	if err != nil {
		return err
	}
	if run.Precheck, run.scopeSHA = &d, d.ScopeSHA; !d.Go {
		run.Outcome, run.Reason = Skipped, "no model was started: "+d.Reason
		return nil
	}
	prompt, sink := r.instructions()+"\n"+shown, cmp.Or(r.Sink, config.SinkStdout)
	if r.Sink == "" && len(asked) > 0 && r.Mode == Hybrid && asked[0].step.Sink != config.SinkNone {
		sink = asked[0].step.Sink
	}
	answer, err := x.Host.Ask(ctx, r, prompt, llm.Confinement{
		Tools: r.Mode == Judgment, Env: x.environment(r), Withheld: credentialsBut(r.env, os.Environ()),
	})
	if err != nil {
		if f := fault.Of(err); !f.Refusal && f.Code != doctor.Unmet {
			run.CostUSD = nil // a failed call may have been billed
		}
		return fmt.Errorf("the model gave no answer: %w", err)
	}
	run.Answer, run.Model, run.Cached = answer.Text, answer.Model, answer.Cached
	run.CostUSD = cost.Add(run.CostUSD, answer.CostUSD)
	if run.Reason = answer.Model + " answered"; answer.Cached {
		run.Reason = "the answer came from the cache"
	}
	if err := x.emit(ctx, run, sink, answer.Text); err != nil {
		return fmt.Errorf("the answer %w", err)
	}
	return nil
}

func digest(parts ...string) string { return store.Digest(fmt.Appendf(nil, "%q", parts))[:24] }
