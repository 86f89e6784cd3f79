package llm

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/doctor"
	"holdfast/internal/base/proc"
)

// command is a provider that is a program: a preset, or any that reads a prompt
// and prints an answer.
type command struct {
	name, model string
	settings    Settings
	args        []string
	// apart runs the program in an empty folder, where it finds no project.
	apart bool
	// noTools marks a preset whose tools are off.
	noTools bool
	// steering is what else tells a preset who answers, and how.
	steering []string
	// parse reads a preset's output. It runs even after a non-zero exit, whose
	// reason is usually there.
	parse func(stdout []byte, model string) (reply, error)
}

func newCommand(s Settings, model string) *command {
	c := &command{name: "command", model: model, settings: s}
	for _, arg := range s.Command {
		c.args = append(c.args, strings.ReplaceAll(arg, "{model}", model))
	}
	return c
}

// newPreset starts from the user's own command, if they gave one.
func newPreset(name string, s Settings, model string, parse func([]byte, string) (reply, error)) *command {
	c := newCommand(s, model)
	c.name, c.parse = name, parse
	if len(c.args) == 0 {
		c.args, c.apart = []string{name}, !s.Tools
	}
	return c
}

// has reports whether the arguments hold any of a flag's spellings.
func (c *command) has(flags ...string) bool {
	return slices.ContainsFunc(c.args[1:], func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// ensure adds a flag and its values, unless the user gave that flag.
func (c *command) ensure(flagAndValues ...string) {
	if !c.has(flagAndValues[0]) {
		c.args = append(c.args, flagAndValues...)
	}
}

// presetOf names the provider that understands a command.
func presetOf(args []string) string {
	c := &command{args: args}
	program := strings.ToLower(filepath.Base(args[0]))
	switch program = strings.TrimSuffix(strings.TrimSuffix(program, ".exe"), ".cmd"); {
	case program == "claude" && c.has("-p", "--print"), program == "codex" && c.has("exec"):
		return program
	}
	return "command"
}

func (c *command) identity() Identity {
	id := Identity{Name: c.name, Args: c.args, Settings: c.steering, Scripts: c.scripts()}
	// An agent sends its requests where these say, so they choose who answers.
	switch c.name {
	case "claude":
		id.BaseURL = publicURL(os.Getenv(anthropic{}.about().baseVariable))
	case "codex":
		id.BaseURL = publicURL(os.Getenv(openAI{}.about().baseVariable))
	}
	return id
}

func (c *command) blind() bool { return c.noTools }

func (c *command) need() doctor.Need {
	program := c.args[0]
	if isRelativePath(program) {
		program = c.abs(program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return doctor.Lacking("model/provider", "the provider's program "+c.args[0]+" is missing or not executable",
			"install it, or choose another provider")
	}
	return doctor.Met("model/provider", "models are reached through "+c.args[0])
}

// estimate is a guess, at four bytes to the token: a program has no bound.
func (c *command) estimate(prompt string) cost.Estimate {
	return cost.Estimate{Input: int64(len(prompt)/4 + 1), Output: int64(cmp.Or(c.settings.MaxTokens, 1000))}
}

func (c *command) call(ctx context.Context, task, prompt string) (reply, error) {
	run := proc.Command{
		Args: c.args, Dir: c.settings.Dir, Timeout: c.settings.timeout(), MaxOutput: maxAnswerBytes,
		Env:   append([]string{"HOLDFAST_MODEL=" + c.model, "HOLDFAST_TASK=" + task}, c.settings.Env...),
		Unset: c.withheld(),
	}
	if c.parse != nil {
		prompt, run.MaxOutput = string(doc.Decode([]byte(prompt))), 16*maxAnswerBytes // events as well as the answer
	}
	run.Stdin = strings.NewReader(prompt)
	if c.apart {
		empty, err := os.MkdirTemp("", "holdfast-llm-")
		if err != nil {
			return reply{unbilled: true}, err
		}
		defer os.RemoveAll(empty)
		run.Dir = empty
	}
	result, err := proc.Run(ctx, run)
	if err != nil {
		return reply{unbilled: ctx.Err() == nil}, err
	}
	r, message := reply{text: string(result.Stdout)}, result.Message()
	if c.parse != nil {
		if r, err = c.parse(result.Stdout, c.model); err != nil && r.text != "" {
			message = oneLine(r.text)
		}
	}
	switch {
	case result.TimedOut:
		return r, timedOut(c.args[0], run.Timeout)
	case !result.OK() && c.name == "claude" && refusesSafeMode(result.Message()):
		return reply{unbilled: true}, oldClaude().Err()
	case !result.OK():
		return r, failed("%s %s: %s", c.args[0], result.Ending(), cmp.Or(message, "it gave no message"))
	case result.Truncated:
		return r, failed("%s printed more than %d MiB", c.args[0], run.MaxOutput>>20)
	}
	return r, err
}

// reported is an error that a preset found in its program's output. The reply
// carries the program's own words in place of an answer.
func reported(r reply, program, message string) (reply, error) {
	r.text = message
	return r, failed("%s reported an error: %s", program, oneLine(message))
}
