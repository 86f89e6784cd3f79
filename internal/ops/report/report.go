// Package report gathers everything that the HTML page shows.
package report

import (
	"holdfast/internal/agent/cost"
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/workspace"
)

// Options says where the page goes, and what it includes.
type Options struct {
	// Out is from the command line, and may lie outside the repository.
	Out string
	// Spend is nil to leave spending out.
	Spend *cost.Query
	// Audit adds the findings of audit to those of check.
	Audit bool
}

// Result describes the page that was written.
type Result struct {
	// Path is relative to the repository's root, or absolute outside it.
	Path    string  `json:"path"`
	Bytes   int     `json:"bytes"`
	Summary Summary `json:"summary"`
	workspace.Written
}

// Summary counts what the page shows.
type Summary struct {
	Records  int `json:"records"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Drifted  int `json:"drifted"`
}

// Write writes the overview as render draws it.
func Write(w *workspace.Workspace, opts Options, render func(*Overview) ([]byte, error)) (*Result, error) {
	if err := workspace.Required("out", opts.Out, "name the HTML file to write, such as report.html"); err != nil {
		return nil, err
	}
	if err := w.MayReplace(opts.Out, ".html", ".htm"); err != nil {
		return nil, err
	}
	o, err := overviewOf(w, opts)
	if err != nil {
		return nil, err
	}
	page, err := render(o)
	if err == nil {
		err = w.Err()
	}
	if err != nil {
		return nil, err
	}
	out := w.Output(opts.Out)
	result := &Result{Path: out.Path, Bytes: len(page), Summary: Summary{
		Errors: o.Check.Summary.Errors, Warnings: o.Check.Summary.Warnings,
		Drifted: len(o.Drift.Records),
	}}
	for _, e := range o.Entries {
		if e.Role == Record {
			result.Summary.Records++
		}
	}
	old, err := out.Read()
	if err == nil {
		result.Written, err = w.Replace(out, old, page)
	}
	if err != nil {
		return nil, fault.New(fault.Of(err).Code, "cannot write %s (%w); give --out another place", opts.Out, err)
	}
	return result, nil
}
