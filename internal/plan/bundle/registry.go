package bundle

import (
	"path"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/check"
)

// registration is a bundle's entry in the registry.
type registration struct {
	Manifest string `yaml:"manifest_path"`
	Roadmap  string `yaml:"source_roadmap,omitempty"`
	Status   string `yaml:"status"`
}

// registryLags asks for no registry where there is none.
func (b *Bundle) registryLags() []Lag {
	file := b.RegistryPath()
	registry := readYAML(b.tree, file)
	if b.tree.File(file) == nil || registry.Unreadable() {
		return nil
	}
	if len(registry.Get("bundles", b.Name).Fields()) == 0 {
		entry := registration{Manifest: b.ManifestPath(), Status: b.Status()}
		if b.Roadmap != nil {
			entry.Roadmap = b.Roadmap.Path
		}
		return []Lag{{Path: file, At: registry.Get("bundles").Where(), Subject: "bundles." + b.Name,
			Message: "the registry lacks the bundle " + b.Name,
			then:    func(e *doc.Editor) { e.Set(entry, "bundles", b.Name) }}}
	}
	return slices.Concat(
		stale(file, registry, b.ManifestPath(), "the manifest is", "bundles", b.Name, "manifest_path"),
		b.staleRoadmap(file, registry, "bundles", b.Name, "source_roadmap"),
		stale(file, registry, b.Status(), "the tickets make it", "bundles", b.Name, "status"),
	)
}

// checkRegistry finds the entries of bundles that were archived or are gone.
func checkRegistry(p *check.Pass, file string) {
	registry, f := readYAML(p.Tree, file), p.Tree.File(file)
	if reportConflict(p, f, func(base *doc.Source) *check.Fix { return settleYAML(f, base, nil) }) {
		return
	}
	p.ReportProblem(file, registry.Problem, true)
	var lags []Lag
	for _, entry := range registry.Get("bundles").Fields() {
		stated := pathset.Clean(entry.Get("manifest_path").String())
		if _, presence := p.Tree.Resolve(stated); presence != git.Missing || At(p.Tree,
			path.Join(path.Dir(file), entry.Key)) != nil || p.Tree.Ignored(stated) {
			continue
		}
		if b, err := Find(p.Tree, entry.Key, ""); err == nil {
			lags = append(lags,
				stale(file, registry, b.ManifestPath(), "the manifest is", "bundles", entry.Key, "manifest_path")...)
		} else {
			lags = append(lags, Lag{Path: file, At: entry.Where(), Subject: "bundles." + entry.Key,
				Message: "the registry has " + entry.Key + ", which is no bundle",
				then:    func(e *doc.Editor) { e.Delete("bundles", entry.Key) }})
		}
	}
	reportLags(p, lags)
}
