// Package grade asks a model whether the work for a ticket meets its acceptance, or a rubric.
package grade

import (
	"context"
	"os"
	"slices"
	"strings"

	"holdfast/internal/agent/judge"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/models"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
)

// task names the answers in the cache, and who pays for them.
const task = "grade"

// Options choose the standard, and where the work began.
type Options struct {
	Rubric, Since string
}

// Result is a model's advice on a ticket's work.
type Result struct {
	record.Summary
	*models.Judgement
	// Unmet are the criteria that the model says are not met.
	Unmet []string `json:"unmet"`
	// Standard is the file with the criteria: the rubric, or the ticket.
	Standard string `json:"standard"`
	// BaseCommit is what the work was compared with, and Graded how that was chosen.
	BaseCommit string   `json:"base_commit"`
	Graded     string   `json:"graded"`
	Files      []string `json:"files"`
	// Unseen are those of the Files that the model was only told of.
	Unseen []string `json:"unseen"`
	DryRun bool     `json:"dry_run"`
}

// Ticket grades the work for a ticket. Of the question, only the choice of model
// and Refresh are read. No file of the repository is changed.
func Ticket(
	ctx context.Context, w *workspace.Workspace, name string, opts Options, q models.Question,
) (*Result, error) {
	t, err := tickets.Named(w, name)
	if err != nil {
		return nil, err
	}
	// The frontmatter is left out, so that finishing the ticket keeps the answer.
	work := judge.Work{Case: judge.Case{Path: t.Path, Text: t.Title + "\n" + t.Source().BodyText()}}
	if work.Standard, work.StandardPath, err = standard(w, t, opts.Rubric); err != nil {
		return nil, err
	}
	c, err := findChange(w, t, opts.Since, work.StandardPath)
	if err != nil {
		return nil, err
	} else if len(c.paths) == 0 {
		return nil, fault.New(fault.NotFound,
			"there is no work for %s to grade; if it is committed, say where it began with --since REV", t.ID)
	}
	if was := ticket.Of(t.Tree().At(c.diff.Old).Record(t.Path)); was != nil && opts.Rubric == "" &&
		slices.ContainsFunc(was.Acceptance, func(old string) bool { return !slices.Contains(t.Acceptance, old) }) {
		w.Noticef("the acceptance of %s was edited along with the work, which is held to it as it is now", t.ID)
	}
	result := &Result{
		Summary: record.Summarize(t.Record), Standard: work.StandardPath, BaseCommit: c.diff.Old.Commit, Graded: c.what,
		Files: c.paths, DryRun: w.DryRun,
	}
	if work.Changes, result.Unseen, err = c.describe(w); err != nil {
		return nil, err
	} else if len(work.Prompt()) > models.MaxJudgedBytes {
		return nil, fault.New(fault.Input, "%s is over the limit of 200 KiB for one question, with the ticket; "+
			"grade less of it, with --since REV", c.what)
	}
	q.Source, q.Task, q.Name = task, task, "the question about "+t.Path
	q.Sources = append([]string{t.Path}, c.paths...)
	if rubric, err := w.RepoPath(opts.Rubric); err == nil && opts.Rubric != "" {
		q.Sources = append(q.Sources, rubric)
	}
	if result.Judgement, err = models.Judge(ctx, w, work, q); err != nil {
		return nil, err
	}
	result.Unmet = result.Opinion.Unmet
	return result, nil
}

// standard returns what the work is held to, and the file that has it.
func standard(w *workspace.Workspace, t *ticket.Ticket, rubric string) (text, path string, _ error) {
	if rubric == "" {
		if len(t.Acceptance) == 0 {
			return "", "", fault.New(fault.Input,
				"%s has no acceptance to grade against; add some, or give --rubric", t.Path)
		}
		return "- " + strings.Join(t.Acceptance, "\n- ") + "\n", t.Path, nil
	}
	if info, err := os.Stat(w.Abs(rubric)); err == nil && info.Size() > models.MaxJudgedBytes {
		return "", "", fault.New(fault.Input, "%s is over the limit of 200 KiB; shorten the rubric", rubric)
	}
	content, err := os.ReadFile(w.Abs(rubric))
	if err != nil {
		return "", "", fault.New(fault.Input, "cannot read the rubric (%w); check --rubric", err)
	}
	src := doc.NewSource(content)
	if text = string(src.Text); src.IsBinary() || strings.TrimSpace(text) == "" {
		return "", "", fault.New(fault.Input,
			"%s is empty or is not text; write the criteria in it as Markdown", rubric)
	}
	return text, w.Output(rubric).Path, nil
}
