package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"holdfast/internal/base/config"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/setup"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/claudehook"
	"holdfast/internal/ui/render"
)

func newInit(c *CLI) *cobra.Command {
	var opts setup.InitOptions
	var forClaude bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Say what is here, and write a commented holdfast.toml",
		Long: `Say which records holdfast finds, and write a commented holdfast.toml that
proposes a kind for each folder of look-alike files. No file is replaced.`,
		Example: "  holdfast init --hook --github",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&opts.Hook, "hook", false, "also install the git hooks")
	cmd.Flags().BoolVar(&opts.GitHub, "github", false, "also write a GitHub Actions workflow")
	cmd.Flags().StringSliceVar(&opts.Export, "export", nil,
		"with --github, also write one that exports to `TRACKER` on each push to the default branch")
	cmd.Flags().BoolVar(&forClaude, "claude", false, "also add hooks to Claude Code's project settings, and a skill")
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, _ []string) (outcome, error) {
		if forClaude {
			opts.More = append(opts.More, func() ([]store.Change, error) { return claudehook.Install(w.Files()) })
		}
		result, err := setup.Init(w, opts)
		c.showEntries(err)
		return outcome{result: result, text: func(p *render.Printer) { printInit(p, result) }}, err
	})
}

func printInit(p *render.Printer, result *setup.InitResult) {
	s := result.Summary
	p.Linef("found %s%s", phrase.Count(s.Files, "Markdown file"), render.RecordCounts(s.Records))
	if s.Errors+s.Warnings > 0 {
		p.Linef(`they have %s and %s, which "holdfast check" lists; the gate blames a commit only for new ones`,
			phrase.Count(s.Errors, "error"), phrase.Count(s.Warnings, "warning"))
	}
	// The proposals are written only into a new settings file.
	if !slices.Contains(result.Kept, config.FileName) {
		for _, kind := range result.Proposed {
			p.Linef("proposed the kind %s for %s (%s with %s)", render.Bold(kind.Name), kind.Paths[0],
				phrase.Count(kind.Files, "file"), phrase.And(kind.Fields))
		}
	}
	for _, path := range result.Kept {
		p.Linef("kept %s, which was there already", path)
	}
	printWritten(p, result.Written)
	printHooks(p, &setup.HookResult{DryRun: result.DryRun, Hooks: result.Hooks})
}
