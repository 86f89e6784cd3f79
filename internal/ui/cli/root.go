package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/ops/workspace"
)

// topLevel lists the commands. Each constructor adds its own subcommands.
var topLevel = map[string]func(*CLI) *cobra.Command{
	"audit": newAudit, "check": newCheck, "why": newWhy, "pin": newPin, "materialize": newMaterialize,
	"export": newExport,
	"list":   newList, "show": newShow, "search": newSearch, "new": newNew,
	"set": newSet, "renumber": newRenumber, "drift": newDrift, "report": newReport,
	"ready": newReady, "brief": newBrief, "done": newDone, "progress": newProgress, "graph": newGraph,
	"queue": newQueue, "risk": newRisk, "routine": newRoutine, "learn": newLearn,
	"transcript": newTranscript, "mcp": newMCP, "lsp": newLSP, "design": newDesign, "grade": newGrade, "host": newHost,
	"card": newCard, "evidence": newEvidence, "pattern": newPattern, "memory": newMemory,
	"llm": newLLM, "cache": newCache, "cost": newCost,
	"init": newInit, "hook": newHook, "rules": newRules, "doctor": newDoctor, "auth": newAuth,
}

// leading are the commands that the help opens with.
var leading = []string{"audit", "check", "why", "pin", "materialize", "export"}

// helpGroups place the other commands, a line for each group, so that the help
// fits one screen.
var helpGroups = []struct {
	title    string
	commands []string
}{
	{"Records", []string{"list", "show", "search", "new", "set", "renumber", "drift", "report", "design"}},
	{"Tickets", []string{"ready", "brief", "done", "grade", "progress", "graph"}},
	{"Agents", []string{"queue", "risk", "routine", "learn", "transcript", "host", "mcp"}},
	{"Knowledge", []string{"card", "evidence", "pattern", "memory"}},
	{"Models", []string{"llm", "cache", "cost"}},
	{"Set-up", []string{"init", "hook", "rules", "doctor", "auth", "lsp", "completion"}},
}

// newRoot builds only the command that the arguments start with, if they start with one.
func (c *CLI) newRoot(args ...string) *cobra.Command {
	root := &cobra.Command{
		Use:           "holdfast",
		Short:         "holdfast keeps a repository's Markdown records true to its code.",
		Example:       "  holdfast check --staged",
		Version:       workspace.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(c.stdin)
	root.SetErr(c.stderr)
	root.SetVersionTemplate("holdfast {{.Version}}\n")
	root.PersistentFlags().StringArrayVarP(&c.dirs, "directory", "C", nil, "run as if started in `DIR`")

	if len(args) > 0 && topLevel[args[0]] != nil {
		root.AddCommand(topLevel[args[0]](c))
	} else if !slices.Equal(args, []string{"--version"}) {
		for _, build := range topLevel {
			root.AddCommand(build(c))
		}
	}

	commandHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root {
			fmt.Fprint(cmd.OutOrStdout(), overview(root))
		} else {
			commandHelp(cmd, args)
		}
	})
	return root
}

func subcommand(parent *cobra.Command, name string) *cobra.Command {
	if i := slices.IndexFunc(parent.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name }); i >= 0 {
		return parent.Commands()[i]
	}
	return nil
}

// group makes a command that only holds others. Cobra would answer a mistyped
// subcommand with help and exit 0.
func group(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(children...)
	cmd.FParseErrWhitelist.UnknownFlags = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var names []string
		for _, child := range cmd.Commands() {
			names = append(names, child.Name())
		}
		if len(args) == 0 {
			return fault.New(fault.Usage, "%q needs a subcommand: %s", cmd.CommandPath(), phrase.Or(names))
		}
		return fault.New(fault.Usage, "%q has no subcommand %q; use %s", cmd.CommandPath(), args[0], phrase.Or(names))
	}
	return cmd
}

func overview(root *cobra.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\nUsage: holdfast [-C DIR] COMMAND [flags]\n\n", root.Short)
	for _, name := range leading {
		fmt.Fprintf(&b, "  %-12s %s\n", name, subcommand(root, name).Short)
	}
	b.WriteString("\n")
	for _, g := range helpGroups {
		fmt.Fprintf(&b, "  %-12s %s\n", g.title+":", strings.Join(g.commands, ", "))
	}
	fmt.Fprintf(&b, "\nExample:\n%s\n\n", root.Example)
	b.WriteString("Exit status: 0 done or yes, 1 findings or no, 2 the job could not be done.\n")
	b.WriteString("Run \"holdfast COMMAND --help\" for flags and examples, or \"holdfast --version\".\n")
	return b.String()
}
