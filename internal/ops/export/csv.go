package export

import (
	"holdfast/internal/base/fault"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/files"
)

// ExportedCSV is the result of CSV.
type ExportedCSV struct {
	Rows int `json:"rows"`
	// CSV is the content, unless it went to a file.
	CSV string `json:"csv,omitzero"`
	workspace.Written
}

// CSV makes a file for a one-time import, of one bundle or, for "", every
// open one. With no output file it returns the content.
func CSV(w *workspace.Workspace, name, output string, readyOnly bool) (*ExportedCSV, error) {
	bundles, err := tickets.Bundles(w, name)
	if err != nil {
		return nil, err
	}
	contents := make([]*tracker.Bundle, len(bundles))
	for i, b := range bundles {
		if contents[i], err = exportable(w, b, files.Cache{}); err != nil {
			return nil, err
		}
	}
	content, rows, err := tracker.CSV(contents, readyOnly)
	if err != nil || output == "" {
		return &ExportedCSV{Rows: rows, CSV: string(content), Written: workspace.Written{DryRun: w.DryRun}}, err
	}
	if err := w.MayReplace(output, ".csv"); err != nil {
		return nil, err
	}
	out := w.Output(output)
	old, err := out.Read()
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot write %s (%w); give --out a file", output, err)
	}
	written, err := w.Replace(out, old, content)
	return &ExportedCSV{Rows: rows, Written: written}, err
}
