package design

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/agent/tokens"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/surface"
	"holdfast/internal/ops/workspace"
)

// ExportOptions choose the surfaces, and where their bundle goes.
type ExportOptions struct {
	// Surfaces default to all that are open, and Out to a folder in git's own.
	Surfaces []string
	Out      string
	// Force replaces files of an earlier bundle that have been edited.
	Force bool
}

// Exported is a bundle.
type Exported struct {
	workspace.Written
	Path     string   `json:"path"`
	Surfaces []Listed `json:"surfaces"`
	// Files are all that it holds, relative to Path.
	Files   []string  `json:"files"`
	LeftOut []LeftOut `json:"left_out"`
}

// packer gathers a bundle in memory.
type packer struct {
	w      *workspace.Workspace
	tree   *record.Tree
	files  map[string][]byte
	tally  tally
	result *Exported
}

// Export writes the surfaces' tokens as JSON and CSS, their code and
// assets under the paths that they have here, and a manifest.
func Export(w *workspace.Workspace, opts ExportOptions) (*Exported, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	surfaces, err := chosen(w, t, opts.Surfaces)
	if err != nil {
		return nil, err
	}
	out := store.Root{Dir: filepath.Join(w.Repo.GitDir, "holdfast", "design"), Lock: w.Files().Lock}
	if opts.Out != "" {
		out.Dir = w.Abs(opts.Out)
	}
	// Half a bundle would be taken for someone's files, so each folder has a journal.
	out.Journal = w.Repo.StateDir("design-" + digest([]byte(store.RealPath(out.Dir)))[:12] + ".journal")
	// A store screens only the names within it.
	if err := w.Screen(workspace.Outgoing{Name: "--out", Text: opts.Out}); err != nil {
		return nil, err
	}
	p := &packer{w: w, tree: t, files: map[string][]byte{}, result: &Exported{Path: out.Dir}}
	if inside, err := w.RepoPath(out.Dir); err == nil {
		if p.result.Path = inside; inside == "." || slices.ContainsFunc(surfaces, func(s surface.Surface) bool {
			return slices.ContainsFunc(s.Parts,
				func(part surface.Part) bool { return pathset.Under(inside, part.Path) })
		}) {
			return nil, fault.New(fault.Usage, "a bundle in %s would mix with its sources; give --out another folder",
				opts.Out)
		}
	}
	for _, s := range surfaces {
		if err := p.add(s); err != nil {
			return nil, err
		}
	}
	return p.result, p.write(out, opts.Force)
}

func chosen(w *workspace.Workspace, t *record.Tree, names []string) ([]surface.Surface, error) {
	var records []*record.Record
	if len(names) == 0 {
		records = slices.DeleteFunc(slices.Clone(t.Records(surface.KindName)), (*record.Record).ClosedOrArchived)
	}
	for _, name := range names {
		r, err := w.Record(name, surface.KindName)
		if err != nil {
			return nil, err
		} else if !slices.Contains(records, r) {
			records = append(records, r)
		}
	}
	if len(records) == 0 {
		return nil, fault.New(fault.NotFound, `there is no open surface; start one with "holdfast new surface NAME"`)
	}
	surfaces := make([]surface.Surface, len(records))
	for i, r := range records {
		var err error
		if surfaces[i], err = usable(r); err != nil {
			return nil, err
		}
	}
	return surfaces, nil
}

func (p *packer) add(s surface.Surface) error {
	listed := Listed{
		Summary: record.Summarize(s.Record), TokenSources: s.Paths(surface.Tokens),
		CodeFolders: s.Paths(surface.Code), AssetFolders: s.Paths(surface.Assets),
	}
	listed.Description = strings.TrimSpace(s.Source().BodyText())
	if err := p.addTokens(s, &listed); err != nil {
		return err
	}
	for _, e := range p.entries(s.Folders()) {
		if e.Path == s.Path {
			continue
		} else if err := p.copy(e, &listed); err != nil {
			return err
		}
	}
	p.result.Surfaces = append(p.result.Surfaces, listed)
	return nil
}

// entries returns what git has, or would add, at some files and folders.
func (p *packer) entries(paths []string) []git.Entry {
	var entries []git.Entry
	for _, name := range paths {
		if e, ok := p.tree.Snap.Entry(name); ok {
			entries = append(entries, e)
		}
		entries = append(entries, p.tree.Snap.Under(name)...)
	}
	return entries
}

// read returns nil for what is left out.
func (p *packer) read(e git.Entry) ([]byte, error) {
	info, err := os.Lstat(p.w.Repo.Abs(e.Path))
	if errors.Is(err, fs.ErrNotExist) || (err == nil && !info.Mode().IsRegular()) {
		p.result.LeftOut = append(p.result.LeftOut,
			LeftOut{e.Path, "it is a link or a submodule, or is not checked out"})
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := p.tally.add(e.Path, info.Size()); err != nil {
		return nil, err
	}
	return p.w.Files().Read(e.Path)
}

func (p *packer) copy(e git.Entry, listed *Listed) error {
	if p.files[e.Path] == nil {
		content, err := p.read(e)
		if content == nil {
			return err
		}
		p.files[e.Path] = content
	}
	if !slices.Contains(listed.Files, e.Path) {
		listed.Files = append(listed.Files, e.Path)
	}
	return nil
}

// addTokens gives surfaces with the same sources the same two files. Tokens that
// are not JSON, such as a style sheet, go as they are.
func (p *packer) addTokens(s surface.Surface, listed *Listed) error {
	var sources []git.Entry
	for _, source := range listed.TokenSources {
		resolved, _ := p.tree.Resolve(source)
		entries := p.entries([]string{resolved})
		if len(entries) == 0 {
			return fault.New(fault.NotFound,
				"%s: tokens names %s, which git does not have; correct the path", s.Path, source)
		}
		for _, e := range entries {
			if slices.Contains([]string{".json", ".jsonc", ".tokens"}, strings.ToLower(path.Ext(e.Path))) {
				sources = append(sources, e)
			} else if err := p.copy(e, listed); err != nil {
				return err
			}
		}
	}
	for _, other := range p.result.Surfaces {
		if slices.Equal(other.TokenSources, listed.TokenSources) {
			listed.TokensJSON, listed.TokensCSS = other.TokensJSON, other.TokensCSS
			return nil
		}
	}
	stem := "tokens"
	for p.files[stem+".json"] != nil {
		stem += "-" + record.Slug(s.Stem())
	}
	listed.TokensJSON, listed.TokensCSS = stem+".json", stem+".css"
	return p.mergeTokens(sources, listed)
}

func (p *packer) mergeTokens(sources []git.Entry, listed *Listed) (err error) {
	var set tokens.Set
	for _, e := range sources {
		if content, err := p.read(e); err != nil {
			return err
		} else if content == nil {
			continue
		} else if err := set.Add(content); err != nil {
			return fault.New(fault.Input, "cannot read the tokens in %s (%w); correct the file", e.Path, err)
		}
	}
	css, flaws := set.CSS()
	for _, flaw := range flaws {
		p.result.LeftOut = append(p.result.LeftOut, LeftOut{listed.TokensCSS, flaw.Error()})
	}
	// A source at the root may have this very name.
	p.files[listed.TokensCSS] = slices.Concat(p.files[listed.TokensCSS], css)
	p.files[listed.TokensJSON], err = set.JSON()
	return err
}

// write replaces and removes only what an earlier export wrote, and nobody has edited.
func (p *packer) write(out store.Root, force bool) error {
	if !p.w.DryRun {
		if _, err := out.Recover(); err != nil {
			return err
		}
	}
	earlier, err := earlierBundle(out)
	if err != nil {
		return err
	}
	next := manifest{Version: manifestVersion, Surfaces: p.result.Surfaces, Digests: map[string]string{}}
	for name, content := range p.files {
		next.Digests[name] = digest(content)
	}
	if p.files[manifestName], err = json.Marshal(next, json.Deterministic(true),
		jsontext.WithIndent("  ")); err != nil {
		return err
	}
	names := slices.Concat(slices.Collect(maps.Keys(next.Digests)), slices.Collect(maps.Keys(earlier)))
	slices.Sort(names)
	var changes []store.Change
	var edited []string
	for _, name := range append(slices.Compact(names), manifestName) {
		c := store.Change{Path: name, New: p.files[name]}
		if c.Old, err = out.Read(name); err != nil {
			return err
		}
		if c.Old != nil && !c.Empty() && name != manifestName && digest(c.Old) != earlier[name] {
			edited = append(edited, name)
		}
		changes = append(changes, c)
	}
	if len(edited) > 0 && !force {
		return fault.Refuse(fault.Conflict, `the bundle in %s has edits that would be lost, to %s; `+
			`run "holdfast design land" first, give another --out, or pass --force`, p.result.Path,
			phrase.Few(edited, 5))
	}
	p.result.Files = slices.Sorted(maps.Keys(p.files))
	p.result.Written, err = p.w.WriteTo(out, changes...)
	for i, name := range p.result.Changed {
		p.result.Changed[i] = path.Join(filepath.ToSlash(p.result.Path), name)
	}
	return err
}

// earlierBundle returns the digests of the bundle in a folder, which must otherwise be empty.
func earlierBundle(out store.Root) (map[string]string, error) {
	present, err := os.ReadDir(out.Dir)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(present) == 0) {
		return nil, nil
	} else if err != nil {
		return nil, fault.New(fault.Usage, "cannot write a bundle there (%w); give --out a folder", err)
	}
	m, err := readManifest(out)
	if err != nil {
		return nil, err
	} else if m == nil {
		return nil, fault.New(fault.Conflict,
			"%s has files, and is no bundle; give --out a new or empty folder", out.Dir)
	}
	return m.Digests, nil
}
