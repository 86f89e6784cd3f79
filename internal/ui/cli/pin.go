package cli

import (
	"context"

	"github.com/spf13/cobra"

	"holdfast/internal/base/git"
	"holdfast/internal/ops/draft"
	"holdfast/internal/ops/pins"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newPin(c *CLI) *cobra.Command {
	var opts pins.PinOptions
	cmd := &cobra.Command{
		Use:   "pin RECORD [TARGET…]",
		Short: "Hold a record to the code that it was written against",
		Long: `Add pins to a record, or to any Markdown file. A target is path, dir/, path:40-72,
path#Heading or path#Symbol. With no target, fill in the pending pins.

With --cited, every argument is a record, and each gets a pin on all that it cites:
a name as a symbol, lines as a range, and a file whole. Folders are left out.

Re-pinning content that has changed is a review: without --reviewed the command
prints the diff and exits 1.`,
		Example: `  holdfast pin ADR-12 src/cache.go src/api.go#Client.Do
  holdfast pin docs/design.md --links
  holdfast pin AGENTS.md ADR-12 --cited
  holdfast pin ADR-12 --reviewed`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: c.completeRecords(""),
	}
	cmd.Flags().BoolVar(&opts.Links, "links", false, "pin every local file that the record links to")
	cmd.Flags().BoolVar(&opts.Cited, "cited", false, "pin what the records cite, each as narrowly as it is cited")
	cmd.Flags().BoolVar(&opts.Reviewed, "reviewed", false, "accept changed content: the record is still true of it")
	cmd.Flags().BoolVar(&opts.Strict, "strict", false, "make a change to these targets an error")
	cmd.Flags().BoolVar(&opts.Remove, "remove", false, "take out the pins on these targets")
	return c.inRepo(c.writes(cmd), func(_ context.Context, w *workspace.Workspace, args []string) (outcome, error) {
		if opts.Records = args; !opts.Cited {
			opts.Records, opts.Targets = args[:1], args[1:]
		}
		result, err := pins.Pin(w, opts)
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: result, no: len(result.Unreviewed) > 0, text: func(p *render.Printer) {
			for _, made := range result.Pins {
				p.Linef("%-9s %s %s", made.Action, made.Target, render.Dim(git.Short(made.SHA)))
			}
			printEdited(p, result.Edited)
			for _, d := range result.Unreviewed {
				printDrift(p, d.Record, d.Drift)
				if d.Gone {
					p.Linef("%s is gone; take its pin out with --remove, and pin what took its place", d.Target)
				} else {
					p.Linef("if the record is still true of %s, run this again with --reviewed", d.Target)
				}
			}
		}}, nil
	})
}

const brokenPinNotice = `this breaks the pin of %s on %s; see "holdfast drift %s"`

func printEdited(p *render.Printer, edited draft.Edited) {
	printWritten(p, edited.Written)
	for _, broken := range edited.BrokenPins {
		p.Linef(brokenPinNotice, broken.Record, broken.Target, broken.Record)
	}
}
