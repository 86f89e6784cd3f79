// Package design has the operations that send surfaces to a design tool, and bring
// its work back. The tool itself is called by the user, or by their agent.
package design

import (
	"github.com/go-json-experiment/json"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/surface"
	"holdfast/internal/ops/workspace"
)

const (
	manifestName    = "surfaces.json"
	manifestVersion = 1
)

// The most that is carried, either way.
const (
	maxFiles      = 5000
	maxFileBytes  = 16 << 20
	maxTotalBytes = 256 << 20
)

// manifest says what a bundle holds.
type manifest struct {
	Version  int      `json:"version"`
	Surfaces []Listed `json:"surfaces"`
	// Digests has each other file as it was exported: the base of the merge that landing is.
	Digests map[string]string `json:"digests"`
}

// Listed is one surface of a bundle.
type Listed struct {
	record.Summary
	// Description is the record's body. A copy of the file would be a second surface
	// with this id, in a bundle that lies in the repository.
	Description string `json:"description"`
	// TokensJSON and TokensCSS are its files in the bundle.
	TokensJSON   string   `json:"tokens_json"`
	TokensCSS    string   `json:"tokens_css"`
	TokenSources []string `json:"token_sources"`
	CodeFolders  []string `json:"code_folders"`
	AssetFolders []string `json:"asset_folders"`
	Files        []string `json:"files"`
}

// LeftOut is a file that was not carried.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// readManifest returns nil for a folder that is no bundle of holdfast's.
func readManifest(dir store.Root) (*manifest, error) {
	data, err := dir.Read(manifestName)
	if err != nil || data == nil {
		return nil, err
	}
	m := new(manifest)
	switch err := json.Unmarshal(doc.Decode(data), m); {
	case m.Version > manifestVersion && m.Digests != nil:
		return nil, fault.New(fault.Input, "the bundle in %s is of a later holdfast; upgrade this one", dir.Dir)
	case err != nil && m.Version == manifestVersion:
		return nil, fault.New(fault.Input, "the %s in %s is damaged (%w); restore it, or delete it", manifestName,
			dir.Dir, err)
	case m.Digests == nil:
		return nil, nil
	}
	return m, nil
}

// digest is "" for a file that is not there.
func digest(content []byte) string {
	if content == nil {
		return ""
	}
	return store.Digest(content)
}

// tally refuses too much before any of it is read.
type tally struct {
	files int
	bytes int64
}

func (t *tally) add(name string, size int64) error {
	switch t.files, t.bytes = t.files+1, t.bytes+size; {
	case size > maxFileBytes:
		return fault.New(fault.Input, "%s is over the limit of 16 MiB for one file; move it out of the folder", name)
	case t.files > maxFiles || t.bytes > maxTotalBytes:
		return fault.New(fault.Input, "there are over %d files or 256 MiB; name a narrower folder, or fewer surfaces",
			maxFiles)
	}
	return nil
}

// usable reads a surface whose paths can be trusted.
func usable(r *record.Record) (surface.Surface, error) {
	s := surface.Of(r)
	if err := workspace.Readable(r.File); err != nil {
		return s, err
	}
	for _, part := range s.Parts {
		if flaw := part.Flaw(); flaw != "" {
			return s, fault.New(fault.Input, "%s: %s names %s, which %s; name a file or folder of the screen", r.Path,
				part.Role, part.Path, flaw)
		}
	}
	return s, nil
}
