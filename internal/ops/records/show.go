package records

import (
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/mask"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/workspace"
)

// ShowResult holds one record, in the shape of a listing.
type ShowResult struct {
	Records []Detail `json:"records"`
}

// Detail is all that is known of a record.
type Detail struct {
	record.Summary
	// Fields is the frontmatter as it was written, but for its secrets.
	Fields     any        `json:"fields"`
	Body       string     `json:"body"`
	Pins       []PinState `json:"pins"`
	ReferredBy []Referrer `json:"referred_by"`
}

// PinState is a pin and how it stands today.
type PinState struct {
	Target string    `json:"target"`
	Path   string    `json:"path"`
	SHA    string    `json:"sha"`
	State  pin.State `json:"state"`
}

// Show describes the record that a user named. Agents read the result, so the
// record's secrets are masked.
func Show(w *workspace.Workspace, name string) (*ShowResult, error) {
	f, err := w.Markdown(name)
	if err != nil {
		return nil, err
	}
	t, hide := f.Tree(), mask.Of(f)
	detail := Detail{
		Summary: record.SummarizeFile(t, f), Fields: struct{}{}, Body: hide.Text(f.Source().BodyText()),
		Pins:       PinStates(f),
		ReferredBy: referring(t, true, func(target string) bool { return target == f.Path }),
	}
	detail.Title, detail.Status = hide.Text(detail.Title), hide.Text(detail.Status)
	if root := f.Front().Root; root != nil {
		detail.Fields = hide.Fields(root).Plain()
	}
	return &ShowResult{[]Detail{detail}}, nil
}

// PinStates says how each of a file's pins stands.
func PinStates(f *record.File) []PinState {
	var states []PinState
	for _, p := range pin.Of(f) {
		states = append(states, PinState{p.Target(), p.Path, string(p.SHA), pin.Judge(f.Tree(), p).State})
	}
	return states
}
