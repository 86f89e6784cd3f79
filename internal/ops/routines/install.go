package routines

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/agent/routine"
	"holdfast/internal/base/auth"
	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/proc"
	"holdfast/internal/base/store"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/workflow"
	"holdfast/internal/ops/workspace"
)

// InstallOptions says what is to run "routine tick", and how often.
type InstallOptions struct {
	GitHub bool
	// Schedule is five cron fields.
	Schedule string
	Remote   string
	// Force replaces a workflow that differs.
	Force bool
}

// InstallResult is a crontab line, or a workflow and where it was written.
type InstallResult struct {
	workspace.Written
	Content string `json:"content"`
	// Secrets are the variables that the routines need.
	Secrets []string `json:"secrets"`
}

// Install gives the one line or file that serves every routine. It never
// edits a crontab.
func Install(w *workspace.Workspace, o InstallOptions) (*InstallResult, error) {
	fields := strings.Fields(o.Schedule)
	if len(fields) > 0 {
		if _, err := routine.ParseSchedule(o.Schedule, ""); err != nil {
			return nil, fault.New(fault.Usage, "--schedule %q %w", o.Schedule, err)
		} else if len(fields) != 5 {
			return nil, fault.New(fault.Usage,
				`--schedule takes five cron fields and no zone; write it like "17 3 * * *"`)
		}
	}
	o.Schedule = strings.Join(fields, " ")
	all, err := All(w)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(all, (*routine.Routine).Scheduled) {
		w.Noticef("warning: no routine has a schedule yet, so a tick will do nothing")
	}
	secrets, outputs := routineUses(all)
	result := &InstallResult{Written: workspace.Written{DryRun: w.DryRun}, Secrets: secrets}
	if !o.GitHub {
		result.Content, err = cronLine(w, o)
		return result, err
	}
	if o.Remote != "" && o.Remote != "origin" {
		return nil, fault.New(fault.Usage, "a workflow's only remote is origin; drop --remote")
	}
	if result.Content, err = workflowText(cmp.Or(o.Schedule, "17 * * * *"), secrets, outputs); err != nil {
		return nil, err
	}
	old, err := w.Files().Read(workflowPath)
	switch {
	case err != nil || bytes.Equal(doc.Decode(old), []byte(result.Content)):
		return result, err
	case len(old) > 0 && !o.Force && !w.DryRun:
		return nil, fault.New(fault.Conflict,
			"%s exists and differs; see the new one with --dry-run, and replace it with --force", workflowPath)
	}
	result.Written, err = w.Write(store.Change{Path: workflowPath, Old: old, New: []byte(result.Content)})
	if err == nil && workflow.Advice() != "" {
		w.Noticef("%s", workflow.Advice())
	}
	return result, err
}

// routineUses lists the variables that scheduled routines read, and the paths that
// their sinks write and git does not ignore.
func routineUses(all []*routine.Routine) (secrets, outputs []string) {
	for _, r := range all {
		if !r.Scheduled() {
			continue
		}
		if r.CallsModel() {
			secrets = append(secrets, auth.Anthropic.Env, auth.OpenAI.Env)
		}
		secrets = append(secrets, r.Credentials()...)
		t := r.File.Tree()
		for _, name := range r.Sinks() {
			switch sink := t.Config.Sinks[name]; {
			case sink.Webhook:
				secrets = append(secrets, config.WebhookVariable(name))
			case sink.File != "" && !t.Ignored(sink.File):
				outputs = append(outputs, sink.File)
			case name == config.SinkQueue && !t.Ignored(queue.Dir(t)+"/item.md"):
				outputs = append(outputs, queue.Dir(t))
			}
		}
	}
	slices.Sort(secrets)
	slices.Sort(outputs)
	return slices.Compact(secrets), slices.Compact(outputs)
}

func cronLine(w *workspace.Workspace, o InstallOptions) (string, error) {
	// The name on PATH outlives an upgrade that moves the file behind it.
	program, err := exec.LookPath("holdfast")
	if err != nil || !filepath.IsAbs(program) {
		if program, err = os.Executable(); err != nil {
			return "", err
		}
	}
	args := []string{program, "-C", w.Repo.Root, "routine", "tick"}
	if o.Remote != "" {
		if _, err := w.Repo.Shared(o.Remote, routine.SharedName); err != nil {
			return "", err
		}
		args = append(args, "--remote", o.Remote)
	}
	// Cron ends a command at a percent sign or a line break, even inside quotes.
	command := proc.Join(args)
	if strings.ContainsAny(command, "\r\n") {
		return "", fault.New(fault.Usage, "a crontab cannot hold a path with a line break; move the repository")
	}
	return cmp.Or(o.Schedule, "* * * * *") + " " + strings.ReplaceAll(command, "%", `\%`) + "\n", nil
}
