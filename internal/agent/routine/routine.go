// Package routine reads, checks, schedules and runs routines: skills with a
// mode and steps.
package routine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
	"holdfast/internal/core/record"
)

// Mode says when a routine calls a model.
type Mode string

// The modes: never, when a step asks, and always.
const (
	Deterministic Mode = "deterministic"
	Hybrid        Mode = "hybrid"
	Judgment      Mode = "judgment"
)

var modeNames = []string{string(Deterministic), string(Hybrid), string(Judgment)}

// Routine is a skill's frontmatter, read for running, with the settings'
// defaults filled in.
type Routine struct {
	File  *record.File
	Name  string
	Mode  Mode
	Steps []Step
	// Schedule is nil if there is none, or it is among the Problems.
	Schedule *Schedule
	Scope    []string
	Tier     config.Tier
	Timeout  time.Duration
	// Sink is empty unless the routine names one.
	Sink, Alert             string
	Cache, Attach, Security bool
	PauseAfter              int
	// Problems keep it from running.
	Problems []Problem

	// env names the credentials that every step gets, and the model's program.
	env []string
	// sinks are the fields that name one.
	sinks []*doc.Value
}

// Step is one command.
type Step struct {
	Command string
	// Args is nil if the command is among the Problems.
	Args    []string
	Sink    string
	Timeout time.Duration
	// Env names the credentials that it gets.
	Env []string
	// OKExit lists the exit statuses that mean it found something.
	OKExit []int

	at doc.Pos
}

// Problem is a mistake in a routine's definition.
type Problem struct {
	At               doc.Pos
	Subject, Message string
}

func modeOf(front doc.Front) Mode {
	return Mode(strings.Replace(front.Get("mode").Word(), "judgement", string(Judgment), 1))
}

func (m Mode) known() bool { return slices.Contains(modeNames, string(m)) }

// isRoutine tells a routine from the skills that use "mode" or "steps" for
// something else. Without a known mode, it takes commands and one more sign.
func isRoutine(front doc.Front) bool {
	if modeOf(front).known() {
		return true
	}
	return stepHas(front, "command") && (surelyMeant(front) || !front.Get("schedule").IsNothing())
}

// surelyMeant reports whether a skill has a word that only routines use.
func surelyMeant(front doc.Front) bool {
	_, near := phrase.Nearest(string(modeOf(front)), modeNames)
	return near || stepHas(front, "sink")
}

func stepHas(front doc.Front, key string) bool {
	return slices.ContainsFunc(front.Get("steps").List(), func(step *doc.Value) bool { return step.Get(key) != nil })
}

// Of returns a skill as a routine, or nil if it is none or is closed.
func Of(f *record.File) *Routine {
	front := f.Front()
	if !isRoutine(front) || f.ClosedOrArchived() {
		return nil
	}
	defaults := f.Tree().Config.Routine
	r := &Routine{
		File: f, Name: f.Record().ID, Mode: modeOf(front), PauseAfter: defaults.PauseAfter,
		Cache: front.Get("cache").True(), Attach: front.Get("attach").True(), Security: front.Get("security").True(),
	}
	r.Sink, r.Alert = r.sink(front.Get("sink")), cmp.Or(r.sink(front.Get("alert")), defaults.Alert)
	r.Timeout = r.timeout(front.Get("timeout"), time.Duration(defaults.Timeout))
	tier, _ := config.ParseTier(front.Get("tier").String()) // the schema reports a wrong one
	if r.Tier = cmp.Or(tier, config.Medium); tier == "" && r.Mode == Hybrid {
		r.Tier = config.Lite
	}
	if n, ok := front.Get("pause_after").Int(); ok {
		r.PauseAfter = n
	}
	for _, p := range front.Get("scope").Strings() {
		if r.Scope = append(r.Scope, pathset.Clean(p)); pathset.Escapes(pathset.Clean(p)) {
			r.problemf(front.Get("scope"), "scope "+p,
				"the scope %s is outside the repository; name a path from its root", p)
		}
	}
	r.readSchedule(front.Get("schedule"), front.Get("timezone").String())
	r.env = r.variables(front.Get("env"))
	for _, step := range front.Get("steps").List() {
		r.readStep(step)
	}
	switch {
	case !r.Mode.known():
		r.Problems = nil // they may be another tool's way of writing it
		r.problemf(front.Get("mode"), "mode", "the routine's mode is %s; use %s", cmp.Or(string(r.Mode), "missing"),
			phrase.Or(modeNames))
	case len(r.Steps) == 0 && r.Mode != Judgment:
		r.problemf(front.Get("mode"), "no steps",
			"a %s routine needs steps, and this has none; add steps, each with a command", r.Mode)
	}
	return r
}

func (r *Routine) problemf(at *doc.Value, subject, format string, args ...any) {
	r.Problems = append(r.Problems, Problem{at.Where(), subject, fmt.Sprintf(format, args...)})
}

func (r *Routine) sink(v *doc.Value) string {
	if v.String() == "" {
		return ""
	} else if v.IsNothing() {
		return config.SinkNone
	}
	r.sinks = append(r.sinks, v)
	return config.SinkName(v.String())
}

func (r *Routine) timeout(v *doc.Value, usual time.Duration) time.Duration {
	if v.IsNothing() || !v.IsScalar() {
		return usual
	}
	text := v.String()
	if v.Is(doc.Number) {
		text += "s"
	}
	d, err := config.ParseDuration(text)
	if err != nil || d == 0 {
		r.problemf(v, "timeout",
			`the timeout %q is not a length of time above zero; write it like "90s" or "10m"`, v.String())
	}
	return d
}

func (r *Routine) readSchedule(v *doc.Value, zone string) {
	if v.IsNothing() || !v.IsScalar() {
		return
	}
	var err error
	if r.Schedule, err = ParseSchedule(v.String(), zone); err != nil {
		r.problemf(v, "schedule", "the schedule %q %v", v.String(), err)
	}
}

func (r *Routine) readStep(v *doc.Value) {
	command := v
	if v.Is(doc.Map) {
		command = v.Get("command")
	}
	step := Step{
		Command: command.String(), Sink: cmp.Or(r.sink(v.Get("sink")), r.Sink, config.SinkStdout),
		Timeout: r.timeout(v.Get("timeout"), r.Timeout), at: command.Where(),
		Env: slices.Concat(r.env, r.variables(v.Get("env"))),
	}
	for _, status := range v.Get("ok_exit").List() {
		if n, ok := status.Int(); ok { // the schema reports the rest
			step.OKExit = append(step.OKExit, n)
		}
	}
	var err error
	if command.IsNothing() {
		r.problemf(v, "no command",
			"this step has no command; write it like {command: sh scripts/audit.sh, sink: stdout}")
	} else if step.Args, err = proc.Split(step.Command); err != nil && command.IsScalar() {
		r.problemf(command, step.Command, "%v", err)
	}
	r.Steps = append(r.Steps, step)
}

// Notice heads some text with the routine's name and what it watches.
func (r *Routine) Notice(text string) string {
	return fmt.Sprintf("Routine %s (watches %s)\n%s", r.Name, r.watches(), strings.Trim(text, "\n"))
}

func (r *Routine) watches() string {
	if len(r.Scope) > 0 && !slices.Contains(r.Scope, ".") {
		return phrase.Clip(phrase.And(r.Scope), 300)
	}
	description := phrase.OneLine(r.File.Front().Get("description").String())
	return strings.TrimSuffix("the repository: "+phrase.Clip(description, 200), ": ")
}

// Sinks lists the sinks that a run may use, alerts included.
func (r *Routine) Sinks() []string {
	names := []string{r.Sink, r.Alert}
	for _, step := range r.Steps {
		names = append(names, step.Sink)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// CallsModel reports whether a run could start a model.
func (r *Routine) CallsModel() bool { return r.Mode == Hybrid || r.Mode == Judgment }

// instructions returns the body.
func (r *Routine) instructions() string {
	return cmp.Or(strings.TrimSpace(r.File.Source().BodyText()), r.File.Front().Get("description").String())
}
