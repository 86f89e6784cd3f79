package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/llm"
	"holdfast/internal/base/config"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/proc"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newLLM(c *CLI) *cobra.Command {
	return group(&cobra.Command{
		Use:     "llm",
		Short:   "Ask a model about some files, and pay for each answer once",
		Example: `  echo "Find unchecked errors." | holdfast llm run --task audit --scope src --attach --tier medium`,
	}, newLLMRun(c), newLLMKey(c), newLLMModels(c))
}

// modelFlags gives a command --model, and --tier unless it has its own.
func modelFlags(cmd *cobra.Command, tier *config.Tier, model *string) {
	if cmd.Flags().Lookup("tier") == nil {
		cmd.Flags().Var(tier, "tier", "use the model of this `TIER`: lite, medium, high or frontier")
	}
	cmd.Flags().StringVar(model, "model", "", "use the model with this `ID`, in place of the tier's")
	_ = cmd.RegisterFlagCompletionFunc("tier",
		cobra.FixedCompletions([]string{"lite", "medium", "high", "frontier"}, cobra.ShellCompDirectiveNoFileComp))
}

const questionUsage = " --task NAME --scope PATH… (--model M | --tier T) [-- COMMAND…]"

func newLLMRun(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run" + questionUsage,
		Short: "Print a model's answer, from the cache if the question and the files are unchanged",
		Long: `Print a model's answer to the prompt on standard input. It comes from the cache
if the prompt, model, provider and the content of each scope are unchanged.

A COMMAND runs at the repository's root with the prompt on its standard input
and $HOLDFAST_MODEL set, and its standard output is the answer. Exit status 1
means that a cap or a secret stopped the call, or that the answer fails --schema.`,
		Example: `  echo "Find unchecked errors." | holdfast llm run --task audit --scope src --attach --tier medium
  holdfast llm run --task docs --scope docs --attach --model llama3 --prompt-file ask.md -- ollama run llama3`,
	}
	flags := newQuestionFlags(cmd)
	return c.writes(c.inRepo(cmd, func(ctx context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		question, err := flags.question(w, args, c.stdin)
		if err != nil {
			return outcome{}, err
		}
		answer, err := models.Ask(ctx, w, question)
		if err != nil {
			return outcome{}, err
		}
		if flags.explain {
			c.noticef("%s", explainLookup(answer.Key, answer.Attempts[0].Cached, answer.Changed))
		}
		if answer.Rejected != "" || (answer.Doubt != "" && question.Cascade) {
			c.noticef("%s: %s", answer.Model, answer.Signal())
		}
		return outcome{result: answer, no: answer.Rejected != "", text: func(p *render.Printer) {
			if answer.DryRun && !answer.Cached {
				p.Linef("dry run: would ask %s, and reserve %s", answer.Model, cost.FormatKnown(answer.EstimateUSD))
			} else {
				p.Verbatim(answer.Text)
			}
		}}, nil
	}))
}

func explainLookup(key string, cached bool, changed []string) string {
	switch {
	case cached:
		return "hit " + llm.ShortKey(key)
	case len(changed) == 0:
		return fmt.Sprintf("miss %s; no earlier run of this task had a different key", llm.ShortKey(key))
	}
	return fmt.Sprintf("miss %s; changed since this task's last run: %s", llm.ShortKey(key), phrase.And(changed))
}

func newLLMKey(c *CLI) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "key" + questionUsage,
		Short:   "Print the cache key of a run and its parts, and call nothing",
		Example: "  holdfast llm key --task audit --scope src --tier medium --prompt-file audit.md",
	}
	flags := newQuestionFlags(cmd)
	return c.inRepo(cmd, func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		question, err := flags.question(w, args, c.stdin)
		if err != nil {
			return outcome{}, err
		}
		found, err := models.QuestionKey(w, question)
		return outcome{result: found, text: func(p *render.Printer) { printKey(p, found) }}, err
	})
}

func printKey(p *render.Printer, found *llm.Lookup) {
	k := found.Key
	settings := k.Settings
	if k.Attach {
		settings = append(settings, "attach")
	}
	for _, pattern := range k.Volatile {
		settings = append(settings, "volatile="+pattern)
	}
	var rows [][]any
	add := func(name, value string) {
		if value != "" {
			rows = append(rows, []any{render.Dim(name), value})
		}
	}
	add("task", k.Task)
	add("prompt", k.Prompt)
	add("model", k.Model)
	add("provider", k.Name)
	add("arguments", proc.Join(k.Args))
	add("base URL", k.BaseURL)
	add("settings", strings.Join(settings, " "))
	addAll := func(name string, parts []llm.Scope) {
		for _, s := range parts {
			add(name, s.SHA+" "+s.Path)
		}
	}
	addAll("script", k.Scripts)
	addAll("scope", k.Scope)
	addAll("linked", k.Linked)
	addAll("unversioned", k.Unversioned)
	add("cache", explainLookup(k.Key, found.Cached, found.Changed))
	p.Linef("%s", render.Bold(k.Key))
	p.Table(nil, rows)
}
