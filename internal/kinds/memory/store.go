// Package memory keeps facts that outlive a session: a store of files with
// their ledgers, and the MEMORY.md maps that agents load at start.
package memory

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/store"

	json "github.com/go-json-experiment/json/v1"
)

// formatVersion is that of the claims, the journal and the ledger's rows.
const formatVersion = 1

// sharedProject is the project of the shared lane's ledger rows.
const sharedProject = "_global"

// sharedFolders make up the shared lane. New facts go into the first, as they
// do in a project.
var sharedFolders = []string{"lessons", "design", "debugging", "product", "architecture"}

// Store is a memory store as one project sees it.
type Store struct {
	Dir string
	// Origin is the repository that is asking.
	Origin git.Origin
	// Alias, if set, names the project's folder whatever the claims say.
	Alias string
	// Commit, RunID and Host say where new facts come from.
	Commit, RunID, Host string
	Now                 func() time.Time
	DryRun              bool
	// Noticef tells of a file that was passed over.
	Noticef func(format string, args ...any)
}

// files has a lock of its own, because commit holds the store's across several
// writes.
func (s *Store) files() store.Root {
	return store.Root{Dir: s.Dir, Lock: filepath.Join(s.Dir, ".write.lock")}
}

// claim is projects/SLUG/project.json. Two clients' repositories may both be
// called api, so a folder's name cannot say whose it is.
type claim struct {
	Version int `json:"version"`
	git.Origin
}

func projectDir(slug string) string { return path.Join("projects", slug) }

func claimFile(slug string) string { return path.Join(projectDir(slug), "project.json") }

// project returns the slug of the asking project, and the change that claims it.
func (s *Store) project() (string, store.Change, error) {
	if s.Alias != "" {
		return s.aliased()
	}
	dirs, err := os.ReadDir(filepath.Join(s.Dir, "projects"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", store.Change{}, err
	}
	slug := slugOf(s.Origin.Name())
	taken := false
	for _, dir := range dirs {
		if !dir.IsDir() {
			taken = taken || dir.Name() == slug
			continue
		}
		raw, err := s.files().Read(claimFile(dir.Name()))
		if err != nil {
			return "", store.Change{}, err
		}
		var c claim
		if raw == nil {
			continue
		} else if json.Unmarshal(raw, &c) != nil || !c.Same(s.Origin) {
			taken = taken || dir.Name() == slug
			continue
		}
		switch {
		case c.Version > formatVersion:
			return "", store.Change{}, s.newer(claimFile(dir.Name()))
		case c.Remote == "":
			return s.claim(dir.Name(), raw) // it may have gained a remote
		}
		return dir.Name(), store.Change{}, nil
	}
	if taken {
		slug += "-" + store.Digest([]byte(s.Origin.Key()))[:8]
	}
	return s.claim(slug, nil)
}

// aliased leaves a claim that is there, and makes one that is not.
func (s *Store) aliased() (string, store.Change, error) {
	slug, err := store.CleanName(s.Alias)
	if err != nil {
		return "", store.Change{}, fault.New(fault.Config, "git's setting holdfast.project: %w", err)
	}
	if raw, err := s.files().Read(claimFile(slug)); err != nil || raw != nil {
		return slug, store.Change{}, err
	}
	return s.claim(slug, nil)
}

func (s *Store) claim(slug string, old []byte) (string, store.Change, error) {
	content, err := store.FormatRows(claim{formatVersion, s.Origin})
	return slug, store.Change{Path: claimFile(slug), Old: old, New: content}, err
}

func (s *Store) newer(file string) error {
	return fault.New(fault.Input, "%s was written by a newer holdfast; upgrade this one", filepath.Join(s.Dir, file))
}

// slugOf spells a folder's name as build-loop does, so that its stores open.
func slugOf(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_'
	})
	slug := strings.TrimLeft(strings.Join(parts, "-"), ".")
	if slug == "" || slug == sharedProject {
		return "project"
	}
	return slug[:min(len(slug), 64)]
}
