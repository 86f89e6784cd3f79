// Package setup has the operations that prepare a repository and a machine: init, hooks, keys and doctor.
package setup

import (
	"path"
	"slices"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/core/check"
	"holdfast/internal/ops/export"
	"holdfast/internal/ops/gate"
	"holdfast/internal/ops/workflow"
	"holdfast/internal/ops/workspace"
	"holdfast/templates"
)

// InitOptions chooses what init adds beside holdfast.toml.
type InitOptions struct {
	Hook, GitHub bool
	// Export names the trackers that get a workflow too.
	Export []string
	// More returns further files to write.
	More []func() ([]store.Change, error)
}

// InitResult is what init found and wrote.
type InitResult struct {
	workspace.Written
	// Summary is that of a full check.
	Summary  check.Summary  `json:"summary"`
	Proposed []ProposedKind `json:"proposed"`
	// Kept are the files that were there already.
	Kept  []string    `json:"kept"`
	Hooks []HookState `json:"hooks"`
}

// Init writes a commented holdfast.toml, and what else is asked for. It replaces
// no file.
func Init(w *workspace.Workspace, opts InitOptions) (*InitResult, error) {
	if len(opts.Export) > 0 && !opts.GitHub {
		return nil, fault.New(fault.Usage, "--export writes a GitHub workflow; give --github too")
	}
	checked, err := gate.Check(w, gate.CheckOptions{})
	if err != nil {
		return nil, err
	}
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	result := &InitResult{Summary: checked.Summary, Proposed: proposeKinds(t)}
	settings, err := templates.FS.ReadFile("holdfast.toml")
	if err != nil {
		return nil, err
	}
	for _, kind := range result.Proposed {
		settings = append(settings, kind.settings()...)
	}
	changes := []store.Change{{Path: config.FileName, New: settings}}
	if opts.GitHub {
		changes = append(changes, store.Change{Path: workflow.GatePath, New: workflow.Gate(w.Repo.DefaultBranch())})
	}
	needs := map[string][]string{}
	for _, name := range opts.Export {
		file, missing, err := export.Workflow(w, name)
		if err != nil {
			return nil, err
		} else if _, repeated := needs[file.Path]; !repeated {
			changes, needs[file.Path] = append(changes, file), missing
		}
	}
	changes = slices.DeleteFunc(changes, func(c store.Change) bool {
		exists := t.Snap.OnDisk(c.Path)
		if exists {
			result.Kept = append(result.Kept, c.Path)
		}
		return exists
	})
	for _, more := range opts.More {
		extra, err := more()
		if err != nil {
			return nil, err
		}
		changes = append(changes, extra...)
	}
	if opts.Hook {
		hooks, err := InstallHooks(w, HookOptions{})
		if err != nil {
			return nil, err
		}
		result.Hooks = hooks.Hooks
	}
	result.Written, err = w.Write(changes...)
	if err == nil && workflow.Advice() != "" && slices.ContainsFunc(result.Changed, func(p string) bool {
		return path.Dir(p) == path.Dir(workflow.GatePath)
	}) {
		w.Noticef("%s", workflow.Advice())
	}
	for _, p := range result.Changed {
		if err == nil && len(needs[p]) > 0 {
			w.Noticef("%s needs %s", p, phrase.And(needs[p]))
		}
	}
	return result, err
}
