package routine

import (
	"slices"

	"holdfast/internal/base/config"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

var (
	stepsRule = &check.Rule{
		ID: "routine/steps", Severity: check.Error,
		Summary: "a routine that could not run",
		Doc: `Finds a deterministic or hybrid routine with no steps, shell syntax in a command (steps run without a shell), a script that is not in the repository, and a mode, schedule or timeout that cannot be read. So deleting a routine's script fails that commit. A sink that holdfast.toml does not define is a warning.

A script is the program itself if it is a relative path, or the file given to an interpreter such as sh, node or python. One that git ignores, or that an earlier step names, is not judged. A skill that uses "mode" or "steps" for something else is no routine.`,
	}
	deterministicRule = &check.Rule{
		ID: "routine/deterministic", Severity: check.Error,
		Summary: "a deterministic routine whose body gives orders",
		Doc: `No model reads the body of a deterministic routine, so an order there is never carried out. Finds orders to commit, push, deploy, edit or write free text, and a fenced shell command that is not one of the steps.

Descriptions ("the script commits the report") and negations ("never pushes", "do not edit the report") are fine. Move the work into a step, reword the sentence, or make the routine hybrid.`,
	}
)

// Analyzer checks routines.
var Analyzer = &check.Analyzer{
	Rules: []*check.Rule{stepsRule, deterministicRule},
	Kind:  skillKind,
	// Only the coming and going of a script matters to an untouched routine.
	Affected: func(c *check.Change, _ *record.File) bool { return len(c.Added)+len(c.Deleted) > 0 },
	File: func(p *check.Pass, f *record.File) {
		r := Of(f)
		if r == nil {
			return
		}
		for _, problem := range r.Problems {
			finding := p.Reportf(stepsRule, f.Path, problem.At, problem.Subject, "%s", problem.Message)
			if !surelyMeant(f.Front()) {
				finding.Severity = check.Warning
			}
		}
		if r.Mode.known() {
			checkScripts(p, r)
			checkSinks(p, r)
		}
		if r.Mode == Deterministic {
			checkBody(p, r)
		}
	},
}

func checkScripts(p *check.Pass, r *Routine) {
	for i, step := range r.Steps {
		script := scriptOf(step.Args)
		makes := func(earlier Step) bool { return mayMake(earlier.Args, script) }
		if script == "" || slices.ContainsFunc(r.Steps[:i], makes) {
			continue
		}
		if resolved, presence := p.Tree.Resolve(script); presence == git.Missing && !p.Tree.Ignored(resolved) {
			p.Reportf(stepsRule, r.File.Path, step.at, script, "the step runs %s, which %s; %s", script,
				p.Tree.Fate(resolved), scriptCure(r, script))
		}
	}
}

func scriptCure(r *Routine, script string) string {
	if beside := r.File.Dir() + "/" + script; r.File.Tree().File(beside) != nil {
		return "steps start in the repository's root, so write " + beside
	}
	return "correct the command, or add the script"
}

func checkSinks(p *check.Pass, r *Routine) {
	known := p.Tree.Config.SinkNames()
	for _, field := range r.sinks {
		if name := config.SinkName(field.String()); !slices.Contains(known, name) {
			p.Reportf(stepsRule, r.File.Path, field.Where(), "sink "+name,
				"the sink %q is unknown; use %s, or add [sinks.%s] to %s",
				field.String(), phrase.Or(known), name, config.FileName).Severity = check.Warning
		}
	}
}

func checkBody(p *check.Pass, r *Routine) {
	body := bodyFact.Of(r.File)
	for _, o := range body.Orders {
		if o.Command == "" || !r.runs(o.Command) {
			p.Reportf(deterministicRule, r.File.Path, o.At, o.Text,
				"%q orders %s, but no model reads a deterministic routine; make it a step, or use mode: hybrid",
				phrase.Clip(o.Text, 60), o.What)
		}
	}
	for _, c := range body.Commands {
		if r.runs(c.Text) || (!c.Sure && !r.usesProgramOf(c.Text)) {
			continue
		}
		p.Reportf(deterministicRule, r.File.Path, c.At, c.Text,
			"the fenced command %q is not one of the steps, so it never runs; make the two agree",
			phrase.Clip(c.Text, 80))
	}
}

// runs reports whether a command is a step's, or one that starts the routine.
func (r *Routine) runs(command string) bool {
	args, _ := proc.Split(command)
	if len(args) > 1 && args[0] == "holdfast" && args[1] == "routine" {
		return true
	}
	return slices.ContainsFunc(r.Steps, func(step Step) bool {
		return step.Command == command || (args != nil && slices.EqualFunc(args, step.Args, samePath))
	})
}

// usesProgramOf tells a command from sample output in a fence with no language.
func (r *Routine) usesProgramOf(line string) bool {
	args, _ := proc.Split(line)
	return len(args) > 0 && (args[0] == "git" || scriptOf(args) != "" && len(args) > 1 && isInterpreter(args[0]) ||
		slices.ContainsFunc(r.Steps, func(step Step) bool {
			return len(step.Args) > 0 && samePath(step.Args[0], args[0])
		}))
}
