package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/ticket"
)

// UID returns the bundle's identity in trackers, or "" if it has none yet.
func (b *Bundle) UID() string { return uidIn(b.Manifest) }

// UIDAt returns the uid in the manifest at a path, or "".
func UIDAt(tree *record.Tree, manifest string) string { return uidIn(readYAML(tree, manifest)) }

func uidIn(manifest doc.Front) string { return cmp.Or(manifest.Get("uid").Strings()...) }

// DeriveUID returns the uid for the first bundle of this name, which is the same in every
// clone. It is "" in a repository with no origin and no root commit.
func DeriveUID(repo *git.Repo, name string) (string, error) {
	return deriveUID(repo, name, nil)
}

func deriveUID(repo *git.Repo, name string, taken map[string]bool) (string, error) {
	origin, err := repo.Origin()
	identity := origin.Key()
	if origin.Remote == "" && err == nil {
		identity, err = repo.RootCommit()
	}
	if identity == "" || err != nil {
		return "", err
	}
	for text := "holdfast bundle v1\x00" + identity + "\x00" + name; ; text += "\x00" {
		sum := sha256.Sum256([]byte(text))
		if uid := hex.EncodeToString(sum[:16]); !taken[uid] {
			return uid, nil
		}
	}
}

// NewUID returns the uid for a bundle in a folder that has none. One that is made again,
// for a roadmap that still has its markers, gets back the uid that it had. Any other gets
// one that no bundle has had.
func NewUID(tree *record.Tree, dir string, again bool) (string, error) {
	repo, taken := tree.Snap.Repo, map[string]bool{}
	for _, b := range All(tree) {
		taken[b.UID()] = true
	}
	traces, err := repo.Past(path.Join(dir, ticket.ManifestName))
	if err != nil {
		return "", err
	}
	for _, trace := range traces {
		uid := uidIn(doc.NewSource(repo.ReadTrace(trace, doc.MaxFileBytes)).YAML())
		if again && uid != "" && !taken[uid] {
			return uid, nil
		}
		taken[uid], again = true, again && uid == ""
	}
	return deriveUID(repo, path.Base(dir), taken)
}
