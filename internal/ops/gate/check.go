// Package gate judges a snapshot or a change: check, its fixes, and what the hooks run.
package gate

import (
	"cmp"
	"slices"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/mask"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/workspace"
)

// CheckOptions chooses what check judges, and against what.
type CheckOptions struct {
	// Paths, from the command line, limit what is reported.
	Paths      []string
	Staged     bool
	Since, Rev string
	NoHistory  bool
	// Excerpts asks for each finding's source line.
	Excerpts bool
	// StartsOnly says that the output has no use for where a finding ends.
	StartsOnly bool
	// Extra analyzers run beside the usual ones, for a flag that adds a check.
	Extra []*check.Analyzer

	// baseCommits are the bases of a push.
	baseCommits []string
	// fromProgram means that the pre-commit program chose the paths and revisions.
	fromProgram bool
}

// Check runs the gate.
func Check(w *workspace.Workspace, opts CheckOptions) (*check.Result, error) {
	g, err := openGate(w, opts)
	if err != nil {
		return nil, err
	}
	return g.result(g.tree, g.findings(g.tree)), nil
}

// gate is a run of check that is ready to start.
type gate struct {
	opts   CheckOptions
	runner *check.Runner
	tree   *record.Tree
	bases  []*record.Tree // none for a full run
	paths  []string
}

func openGate(w *workspace.Workspace, opts CheckOptions) (*gate, error) {
	if opts.Staged && (opts.Since != "" || opts.Rev != "") {
		return nil, fault.New(fault.Usage,
			"--staged compares the index with HEAD, so it does not go with --since or --rev; drop one")
	}
	w.Loader().NoHistory = opts.NoHistory
	g := &gate{opts: opts}
	var err error
	if g.tree, err = judgedTree(w, opts); err != nil {
		return nil, err
	}
	if g.runner, err = w.Runner(g.tree, opts.Extra...); err != nil {
		return nil, err
	}
	g.runner.StartsOnly = opts.StartsOnly
	if g.bases, err = bases(w, g.tree, opts); err != nil {
		return nil, err
	}
	g.paths, err = checkedPaths(w, g)
	return g, err
}

func judgedTree(w *workspace.Workspace, opts CheckOptions) (*record.Tree, error) {
	var snap *git.Snapshot
	var err error
	switch {
	case opts.Staged:
		snap, err = w.Repo.Staged()
	case opts.Rev != "":
		var commit string
		if commit, err = w.Repo.ResolveCommit(opts.Rev); err == nil {
			snap, err = w.Repo.Commit(commit)
		}
	default:
		return w.Tree()
	}
	if err != nil {
		return nil, err
	}
	return w.TreeOf(snap)
}

// bases returns the trees whose findings a comparing run leaves out.
func bases(w *workspace.Workspace, t *record.Tree, opts CheckOptions) ([]*record.Tree, error) {
	head := t.Snap.Head
	commits := opts.baseCommits
	var err error
	switch {
	case opts.Staged:
		commits, err = w.Repo.MergeHeads()
		commits = slices.Insert(commits, 0, head.Commit)
	case opts.Since != "":
		commits, err = w.Repo.MergeBases(opts.Since, cmp.Or(head.Commit, "HEAD"))
	}
	if err != nil {
		return nil, err
	}
	bases := make([]*record.Tree, len(commits))
	for i, commit := range commits {
		snap := head
		if commit != head.Commit {
			if snap, err = w.Repo.Commit(commit); err != nil {
				return nil, err
			}
		}
		bases[i] = t.At(snap)
	}
	return bases, nil
}

// checkedPaths refuses a path that is not there, since it would pass unchecked.
func checkedPaths(w *workspace.Workspace, g *gate) ([]string, error) {
	paths, err := w.RepoPaths(g.opts.Paths)
	for i, p := range paths {
		resolved, presence := g.tree.Resolve(p)
		inBase := slices.ContainsFunc(g.bases, func(base *record.Tree) bool { return base.SHA(p) != "" })
		if presence == git.Missing && !inBase && !g.tree.Snap.OnDisk(p) {
			return nil, fault.New(fault.NotFound, "%s does not exist; name a file or folder of the repository",
				g.opts.Paths[i])
		}
		if paths[i] = resolved; record.IsMarkdown(resolved) && !inBase && !g.opts.fromProgram &&
			(presence != git.File || !g.tree.File(resolved).Checked()) {
			w.Noticef("%s is not checked: it is ignored, excluded, a template, or in a test or vendor folder", p)
		}
	}
	return paths, err
}

func (g *gate) findings(t *record.Tree) []check.Finding {
	if len(g.bases) == 0 {
		return g.runner.Full(t, g.paths)
	}
	return g.runner.Compare(check.Comparison{Tree: t, Bases: g.bases, Paths: g.paths, Staged: g.opts.Staged})
}

func (g *gate) result(t *record.Tree, findings []check.Finding) *check.Result {
	files := t.Markdown()
	if len(g.paths) > 0 {
		named := check.Under(g.paths)
		files = slices.DeleteFunc(slices.Clone(files), func(f *record.File) bool { return !named(f.Path) })
	}
	if g.opts.Excerpts {
		check.AddExcerpts(t, findings)
	}
	maskFindings(t, findings)
	result := check.NewResult(files, findings)
	result.Rules, result.Compared = check.Rules(g.runner.Analyzers), len(g.bases) > 0
	result.FixCommand, result.Commit = g.fixCommand(findings), g.tree.Snap.Commit
	return result
}

// maskFindings hides a secret in a link or a field that a rule quotes, also when
// the message cuts it short. Findings end up in the logs of CI.
func maskFindings(t *record.Tree, findings []check.Finding) {
	var files []*record.File
	for _, f := range findings {
		if file := t.File(f.Path); file != nil {
			files = append(files, file)
		}
	}
	m := mask.Of(slices.Compact(files)...)
	for i, f := range findings {
		findings[i].Message, findings[i].Subject = m.Text(f.Message), m.Text(f.Subject)
	}
}
