package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/proc"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/workspace"
)

// HookResult says what became of each hook.
type HookResult struct {
	DryRun bool        `json:"dry_run"`
	Hooks  []HookState `json:"hooks"`
}

// HookState is one hook. Its State is installed, removed, present (it already
// runs holdfast), absent, or kept (it is someone else's).
type HookState struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	State string `json:"state"`
}

func hookStore(w *workspace.Workspace) (store.Root, error) {
	dir, err := w.Repo.HooksDir()
	return store.Root{Dir: dir, Lock: w.Files().Lock}, err
}

// readHook follows a link out of the hooks folder, which only reading may do.
func readHook(root store.Root, name string) (content []byte, exists bool) {
	file := filepath.Join(root.Dir, name)
	if _, err := os.Lstat(file); err != nil {
		return nil, false
	}
	content, _ = os.ReadFile(file)
	return content, true
}

// HookOptions chooses what InstallHooks adds to the commit hooks, and where it may write.
type HookOptions struct {
	PrePush bool
	// Global allows a hooks folder that every repository of the user shares.
	Global bool
}

// InstallHooks makes every commit run the gate. If someone's commit hook is in
// the way, it writes nothing.
func InstallHooks(w *workspace.Workspace, opts HookOptions) (*HookResult, error) {
	root, err := hookStore(w)
	if err != nil {
		return nil, err
	}
	hooks := commitHooks
	if opts.PrePush {
		hooks = append(slices.Clip(hooks), pushHook)
	}
	if dir, ok := huskyDir(w, root); ok {
		return installInHusky(w, root, dir, hooks)
	}
	if m, ok := findManager(w, root); ok {
		return m.confirm(w, root, hooks)
	}
	shared, err := w.Repo.SharesHooks()
	if err != nil {
		return nil, err
	}
	result, changes, err := planHooks(w, root, hooks)
	if shared && !opts.Global && (err != nil || len(changes) > 0) {
		return nil, fault.New(fault.Conflict, `nothing was installed, because a global core.hooksPath makes every `+
			`repository of yours run the hooks in %s; pass --global to "holdfast hook install" to gate them all, or `+
			`give this one its own hooks instead of those: %s`, root.Dir,
			proc.Join([]string{"git", "config", "core.hooksPath", filepath.Join(w.Repo.CommonDir, "hooks")}))
	} else if err != nil {
		return nil, err
	}
	for i, state := range result.Hooks {
		if state.State == "kept" {
			w.Noticef("to run holdfast in your %s hook too, add to it: holdfast %s || exit", state.Name,
				hooks[i].arguments)
		}
	}
	_, err = w.WriteTo(root, changes...)
	return result, err
}

func planHooks(w *workspace.Workspace, root store.Root, hooks []gitHook) (*HookResult, []store.Change, error) {
	fallback := ""
	if strings.HasPrefix(root.Dir, w.Repo.CommonDir+string(filepath.Separator)) {
		fallback, _ = os.Executable()
	}
	result := &HookResult{DryRun: w.DryRun}
	var changes []store.Change
	for _, h := range hooks {
		state := h.stateIn(w, root, "present")
		switch content, exists := readHook(root, h.name); {
		case !exists:
			state.State = "installed"
			changes = append(changes, store.Change{Path: h.name, New: h.script(fallback), Mode: 0o755})
		case !h.runsIn(content) && h.optional:
			state.State = "kept"
		case !h.runsIn(content):
			return nil, nil, h.inTheWay(state.Path)
		}
		result.Hooks = append(result.Hooks, state)
	}
	return result, changes, nil
}

func (h gitHook) stateIn(w *workspace.Workspace, root store.Root, state string) HookState {
	return HookState{Name: h.name, Path: w.Output(filepath.Join(root.Dir, h.name)).Path, State: state}
}

func (h gitHook) inTheWay(path string) error {
	input := ""
	if h == pushHook {
		input = ", with a copy of the hook's standard input"
	}
	return fault.New(fault.Conflict, `%s is someone else's hook, so nothing was installed; `+
		`add the line "holdfast %s || exit" to it (or to the settings of the tool that manages it)%s, `+
		`and run this again`, path, h.arguments, input)
}

// UninstallHooks removes the hooks that holdfast wrote and nobody has edited, and
// the lines that it added to husky's.
func UninstallHooks(w *workspace.Workspace) (*HookResult, error) {
	root, err := hookStore(w)
	if err != nil {
		return nil, err
	}
	without := func(h gitHook, content []byte) ([]byte, bool) { return nil, h.isOurs(content) }
	if dir, ok := huskyDir(w, root); ok {
		root.Dir, without = dir, gitHook.withoutLine
	}
	result := &HookResult{DryRun: w.DryRun}
	var changes []store.Change
	for _, h := range append(slices.Clip(commitHooks), pushHook) {
		content, exists := readHook(root, h.name)
		state := h.stateIn(w, root, "kept")
		switch rest, had := without(h, content); {
		case had:
			state.State, changes = "removed", append(changes, store.Change{Path: h.name, Old: content, New: rest})
		case h == pushHook:
			continue // few ask for it
		case !exists:
			state.State = "absent"
		}
		result.Hooks = append(result.Hooks, state)
	}
	_, err = w.WriteTo(root, changes...)
	return result, err
}

// HookRunner returns what runs the gate on each commit: "holdfast" for its own
// hook, the name of a program that manages hooks, or "" for nothing.
func HookRunner(w *workspace.Workspace) (string, error) {
	root, err := hookStore(w)
	h := commitHooks[0]
	content, exists := readHook(root, h.name)
	if err != nil || h.runsIn(content) {
		return "holdfast", err
	}
	if dir, ok := huskyDir(w, root); ok && exists {
		if script, _ := readHook(store.Root{Dir: dir}, h.name); h.runsIn(script) {
			return "husky", nil
		}
	}
	if m, ok := findManager(w, root); ok && m.lists(m.settings, h) && m.wrote(content) {
		return m.name, nil
	}
	return "", nil
}
