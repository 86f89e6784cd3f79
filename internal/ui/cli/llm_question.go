package cli

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/llm"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

// callFlags are the arguments of every command that can call a model.
type callFlags struct {
	models.Question
	cmd *cobra.Command
}

func newCallFlags(cmd *cobra.Command) *callFlags {
	q, f := &callFlags{cmd: cmd}, cmd.Flags()
	modelFlags(cmd, &q.Tier, &q.Model)
	f.StringVar(&q.Provider.Name, "provider", "", "reach the model through `NAME`: "+phrase.Or(llm.ProviderNames()))
	f.BoolVar(&q.Refresh, "refresh", false, "ask again, and replace the cached answer")
	return q
}

// takeCommand makes what follows "--" the provider, and returns what came before.
func (q *callFlags) takeCommand(args []string) ([]string, error) {
	dash := q.cmd.ArgsLenAtDash()
	if dash < 0 {
		return args, nil
	} else if dash == len(args) {
		return nil, fault.New(fault.Usage, `nothing follows "--"; name the command to run, or leave it out`)
	}
	q.Provider.Command = args[dash:]
	return args[:dash], nil
}

// modelOption is a flag that makes a command call a model.
type modelOption struct {
	*callFlags
	name string
	on   bool
}

func newModelOption(cmd *cobra.Command, name, usage string) *modelOption {
	o := &modelOption{callFlags: newCallFlags(cmd), name: name}
	cmd.Flags().BoolVar(&o.on, name, false, usage)
	return o
}

// parse returns the command's own arguments.
func (o *modelOption) parse(args []string) ([]string, error) {
	if o.on {
		return o.takeCommand(args)
	}
	if o.Tier != "" || o.Model != "" || o.Provider.Name != "" || o.Refresh {
		return nil, fault.New(fault.Usage,
			"no model is called without --%s; add --%s, or leave out the model's flags", o.name, o.name)
	}
	return args, nil
}

// questionFlags are the arguments that llm run and llm key share.
type questionFlags struct {
	*callFlags
	promptFile, schema string
	explain, noAttach  bool
}

func newQuestionFlags(cmd *cobra.Command) *questionFlags {
	q, f := &questionFlags{callFlags: newCallFlags(cmd)}, cmd.Flags()
	f.StringVar(&q.Task, "task", "", "the `NAME` of the job, which is part of the key")
	f.StringArrayVar(&q.Scope, "scope", nil, "a `PATH` or glob that the answer depends on; more may follow")
	f.StringVar(&q.promptFile, "prompt-file", "", "read the prompt from `FILE`, not standard input")
	f.BoolVar(&q.Attach, "attach", false, "put the scope's text into the prompt, fenced as data")
	f.BoolVar(&q.noAttach, "no-attach", false, "ask a model that has no tools without showing it the scope")
	f.StringVar(&q.Provider.BaseURL, "base-url", "", "send API requests to `URL`")
	f.IntVar(&q.Provider.MaxTokens, "max-tokens", 0,
		"let an API's answer take `N` tokens (default 4096, or 16384 if it thinks)")
	f.BoolVar(&q.Tools, "tools", false, "let claude or codex use its tools, and read the project's instructions")
	f.Var(&q.Provider.Timeout, "timeout", "give up on a call after `DURATION` (default 10m)")
	f.BoolVar(&q.Cascade, "cascade", false,
		"go up a tier, at most twice, when the answer fails --schema or ends in CONFIDENCE: low or ESCALATE: yes")
	f.StringVar(&q.schema, "schema", "", "require JSON that fits the JSON Schema in `FILE`")
	f.BoolVar(&q.NoCache, "no-cache", false, "neither read nor write the cache")
	f.StringVar(&q.Source, "source", "llm", "book the cost to `NAME`, and obey that source's cap")
	f.BoolVar(&q.explain, "explain", false,
		"say whether it was a hit, and which parts of the key differ from the task's last run")
	return q
}

func (q *questionFlags) question(
	w *workspace.Workspace, args []string, stdin io.Reader,
) (question models.Question, err error) {
	if args, err = q.takeCommand(args); err != nil {
		return question, err
	}
	paths := slices.Concat(q.Scope, args)
	switch {
	case strings.TrimSpace(q.Task) == "":
		return question, fault.New(fault.Usage, "the job has no name; give it one with --task")
	case len(q.Scope) == 0 || slices.Contains(paths, ""):
		return question, fault.New(fault.Usage,
			`say which files the answer depends on with --scope PATH, or "--scope ." for all of them`)
	case q.Tier == "" && strings.TrimSpace(q.Model) == "":
		return question, fault.New(fault.Usage, "no model is chosen; give --model or --tier")
	case q.Attach && q.noAttach:
		return question, fault.New(fault.Usage, "give either --attach or --no-attach")
	case q.Tier == "" && q.Cascade:
		return question, fault.New(fault.Usage, "--cascade climbs from a tier; give --tier")
	case q.Provider.MaxTokens < 0:
		return question, fault.New(fault.Usage, "--max-tokens is %d; give a number above zero", q.Provider.MaxTokens)
	case strings.TrimSpace(q.Source) == "":
		return question, fault.New(fault.Usage, "--source is empty; give a name, or leave it out")
	}
	question = q.Question
	question.MustSeeScope = !q.noAttach
	if question.Scope, err = w.RepoPaths(paths); err != nil {
		return question, err
	}
	if q.schema != "" {
		if question.Check, err = llm.SchemaCheck(w.Abs(q.schema)); err != nil {
			return question, err
		}
	}
	question.Prompt, err = q.readPrompt(w.Env, stdin)
	return question, err
}

func (q *questionFlags) readPrompt(env *workspace.Env, from io.Reader) (string, error) {
	if q.promptFile != "" && q.promptFile != "-" {
		f, err := os.Open(env.Abs(q.promptFile))
		if err != nil {
			return "", fault.New(fault.Input, "cannot read the prompt (%w); check --prompt-file", err)
		}
		defer f.Close()
		from = f
	} else if render.IsTerminal(from) {
		return "", fault.New(fault.Usage,
			"there is no prompt; pipe it to standard input, or name it with --prompt-file")
	}
	prompt, err := io.ReadAll(io.LimitReader(from, llm.MaxPromptBytes+1))
	if err != nil {
		return "", fault.New(fault.Input,
			"cannot read the prompt (%w); give it as a file, or pipe it to standard input", err)
	}
	return string(prompt), nil
}
