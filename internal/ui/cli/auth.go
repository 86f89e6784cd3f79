package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"holdfast/internal/base/auth"
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/setup"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/ui/render"
)

func newAuth(c *CLI) *cobra.Command {
	return group(&cobra.Command{
		Use:   "auth",
		Short: "Keep the keys of trackers and models, encrypted",
		Long: `Keep keys in your own holdfast folder, encrypted with AES-256-GCM. The names are
linear, github, jira, anthropic and openai, or one of your own. A key's environment
variable, such as LINEAR_API_KEY, is used in place of the stored key.`,
		Example: "  holdfast auth set linear",
	}, newAuthSet(c), newAuthStatus(c), newAuthRemove(c))
}

func newAuthSet(c *CLI) *cobra.Command {
	return c.writes(c.anywhere(&cobra.Command{
		Use:     "set NAME",
		Short:   "Store a key, from a hidden prompt or standard input",
		Example: "  holdfast auth set linear\n  gh auth token | holdfast auth set github",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fault.New(fault.Usage, "a key is never an argument, where other programs could read it; "+
					"give only its name, and paste or pipe the key")
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
	}, func(ctx context.Context, env *workspace.Env, args []string) (outcome, error) {
		set, err := setup.SetKey(env, args[0], func(k auth.Key) ([]byte, error) { return c.readSecret(ctx, k) })
		return outcome{result: set, text: func(p *render.Printer) {
			if set.DryRun {
				p.Linef("dry run: the %s key %s would be stored", set.Name, set.Masked)
			} else {
				p.Linef("stored the %s key %s", set.Name, set.Masked)
			}
		}}, err
	}))
}

func (c *CLI) readSecret(ctx context.Context, k auth.Key) ([]byte, error) {
	if !render.IsTerminal(c.stdin) {
		return io.ReadAll(io.LimitReader(c.stdin, auth.MaxSecretBytes+1))
	}
	fd := int(c.stdin.(*os.File).Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return nil, err
	}
	// An interrupt must not leave the terminal with its echo off.
	defer context.AfterFunc(ctx, func() { _ = term.Restore(fd, state) })()
	fmt.Fprintf(c.stderr, "Paste the %s key (it is not shown): ", k.Name)
	defer fmt.Fprintln(c.stderr)
	return term.ReadPassword(fd)
}

func newAuthStatus(c *CLI) *cobra.Command {
	return c.anywhere(&cobra.Command{
		Use:   "status [NAME]",
		Short: "Show where each key comes from, and its last four characters",
		Long: "Show where each key comes from, and its last four characters. With a name, exit 1\n" +
			"if there is no such key.",
		Example: "  holdfast auth status linear",
		Args:    cobra.MaximumNArgs(1),
	}, func(_ context.Context, _ *workspace.Env, args []string) (outcome, error) {
		status, err := setup.KeyStatus(args)
		if err != nil {
			return outcome{}, err
		}
		return outcome{result: status, no: len(args) == 1 && status.Keys[0].Source == auth.Nowhere,
			text: func(p *render.Printer) {
				var rows [][]any
				for _, k := range status.Keys {
					switch k.Source {
					case auth.Environment:
						rows = append(rows, []any{k.Name, k.Masked, "from " + k.Env})
					case auth.Stored:
						rows = append(rows, []any{k.Name, k.Masked, "stored"})
					default:
						rows = append(rows, []any{k.Name, "", render.Dim("not set")})
					}
				}
				p.Table(nil, rows)
			}}, nil
	})
}

func newAuthRemove(c *CLI) *cobra.Command {
	return c.writes(c.anywhere(&cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a stored key",
		Example: "  holdfast auth remove linear",
		Args:    cobra.ExactArgs(1),
	}, func(_ context.Context, env *workspace.Env, args []string) (outcome, error) {
		removed, err := setup.RemoveKey(env, args[0])
		return outcome{result: removed, text: func(p *render.Printer) {
			if removed.DryRun {
				p.Linef("dry run: the %s key would be removed", removed.Name)
			} else {
				p.Linef("removed the %s key", removed.Name)
			}
		}}, err
	}))
}
