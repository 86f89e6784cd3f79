package files

import (
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// Permalinks gives files their addresses on the web.
type Permalinks struct {
	template git.Permalink
	head     *record.Tree
}

// NewPermalinks follows the settings, or else the origin. Head is the commit
// that is being exported.
func NewPermalinks(head *record.Tree, origin git.Origin) (Permalinks, error) {
	template := origin.Permalink(head.Config.Export.Permalink)
	if scheme, _, _ := strings.Cut(strings.ToLower(string(template)), "://"); template != "" && scheme != "https" &&
		scheme != "http" {
		return Permalinks{}, fault.New(fault.Config, "permalink under [export] must start with https:// or http://, "+
			"since it goes into issues as a link; correct it in %s", config.FileName)
	}
	return Permalinks{template, head}, nil
}

// pinned returns a path's address at the commit or, if that lacks it, latest.
func (p Permalinks) pinned(path string) string {
	if _, presence := p.head.Resolve(path); presence == git.Missing {
		return p.latest(path)
	}
	return p.template.At(p.head.Snap.Commit, path)
}

// latest returns a path's address on the default branch.
func (p Permalinks) latest(path string) string { return p.template.At("HEAD", path) }
