package memory

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
)

// Lane says who may recall a fact.
type Lane string

// The lanes.
const (
	ProjectLane Lane = "project"
	SharedLane  Lane = "shared"
)

// fact is one memory file of a store.
type fact struct {
	path  string
	lane  Lane
	raw   []byte
	src   *doc.Source
	front doc.Front
}

// field reads a key from the top level or from under metadata, where Claude
// Code puts it.
func field(front doc.Front, key string) *doc.Value {
	return cmp.Or(front.Get(key), front.Get("metadata", key))
}

func (f fact) stem() string { return strings.TrimSuffix(path.Base(f.path), path.Ext(f.path)) }

func (f fact) name() string { return cmp.Or(f.front.Get("name").String(), f.stem()) }

func (f fact) body() string { return strings.TrimSpace(f.src.BodyText()) }

func (f fact) origin() git.Origin {
	return originOf(f.front.Get("source_repo").String(), f.front.Get("source_workdir").String())
}

func (f fact) description() string { return f.front.Get("description").String() }

// textSHA names a text, however it is spaced.
func textSHA(body string) string { return "sha256:" + store.Digest([]byte(phrase.OneLine(body)))[:16] }

// outdates reports whether an entry of applied_in_repos was about another text.
func (f fact) outdates(entry *doc.Value) bool {
	sha := entry.Get("text_sha").String()
	return sha != "" && sha != textSHA(f.body())
}

func (f fact) appliedIn() []git.Origin {
	var origins []git.Origin
	for _, entry := range f.front.Get("applied_in_repos").List() {
		if f.outdates(entry) {
			continue
		}
		origins = append(origins,
			originOf(cmp.Or(entry.Get("repo").String(), entry.String()), entry.Get("workdir").String()))
	}
	return origins
}

// repos counts the repositories that wrote or applied the fact, and some more.
// Worktrees and clones count once.
func (f fact) repos(more ...git.Origin) int {
	var seen []git.Origin
	for _, o := range slices.Concat(f.appliedIn(), more, []git.Origin{f.origin()}) {
		if o.Key() != "" && !slices.ContainsFunc(seen, o.Same) {
			seen = append(seen, o)
		}
	}
	// An update from a repository that had applied it hides the first writer.
	if f.front.Get("cross_repo_validated").True() &&
		!slices.ContainsFunc(f.front.Get("applied_in_repos").List(), f.outdates) {
		return max(len(seen), 2)
	}
	return len(seen)
}

// isTopic tells a memory file from the maps, guides and leftovers beside it.
func isTopic(name string) bool {
	name = strings.ToLower(name)
	return path.Ext(name) == ".md" && !strings.HasPrefix(name,
		".") && !slices.Contains([]string{"memory.md", "readme.md", "index.md"}, name)
}

// facts reads the lanes, in the order given. It follows no link, so nothing can
// lead it into another project.
func (s *Store) facts(slug string, lanes ...Lane) ([]fact, error) {
	root, err := os.OpenRoot(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	var facts []fact
	for _, lane := range lanes {
		err := fs.WalkDir(root.FS(), ".", func(p string, entry fs.DirEntry, err error) error {
			switch inside := inLane(lane, slug, p, entry != nil && entry.IsDir()); {
			case err != nil:
				return err
			case !inside && entry.IsDir():
				return fs.SkipDir
			case !inside || !entry.Type().IsRegular() || !isTopic(entry.Name()):
				return nil
			}
			if info, err := entry.Info(); err == nil && info.Size() > doc.MaxFileBytes {
				s.Noticef("%s is over the limit of 16 MiB, and was passed over", p)
				return nil
			}
			raw, err := root.ReadFile(p)
			src := doc.NewSource(raw)
			facts = append(facts, fact{p, lane, raw, src, src.Front()})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// inLane reports whether a file belongs to a lane, or a folder leads to one that
// may. Files at the top of the store are shared.
func inLane(lane Lane, slug, p string, isDir bool) bool {
	top, _, nested := strings.Cut(p, "/")
	switch {
	case p == ".":
		return true
	case lane == SharedLane:
		return slices.Contains(sharedFolders, top) || (!nested && !isDir)
	}
	return p == "projects" || strings.HasPrefix(p+"/", projectDir(slug)+"/")
}

// named finds a fact by its name field or its file's name.
func named(facts []fact, name string) (fact, bool) {
	i := slices.IndexFunc(facts, func(f fact) bool {
		own, _ := store.CleanName(f.name())
		return own == name || strings.EqualFold(f.stem(), name)
	})
	if i < 0 {
		return fact{}, false
	}
	return facts[i], true
}

func notFound(facts []fact, name string) error {
	names := make([]string, len(facts))
	for i, f := range facts {
		names[i] = f.name()
	}
	return fault.New(fault.NotFound, "there is no memory %q here%s", name,
		cmp.Or(phrase.Suggest(name, names), `; look for it with "holdfast memory recall"`))
}
