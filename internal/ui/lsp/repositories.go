package lsp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/base/pathset"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/editor"
	"holdfast/internal/ops/workspace"
)

// repositories is those that the open documents are in. It is used only in a turn.
type repositories struct {
	env    workspace.Env
	byRoot map[string]*repository
	warn   func(message string)
	// complaints has the last thing that was said of a folder, so that it is said once.
	complaints map[string]string
	shown      map[string]published
}

type repository struct {
	*editor.Session
	// root is as the editor spells it, which may be through a symlink.
	root string
}

// desk is the open documents, sorted into their repositories.
type desk struct {
	news
	// in has each repository's documents, by path. Symlinks can give a file several.
	in map[*repository]map[string][]document
}

func (r *repositories) init(env workspace.Env, warn func(string)) {
	env.Noticef = func(format string, args ...any) { warn(fmt.Sprintf(format, args...)) }
	*r = repositories{env, map[string]*repository{}, warn, map[string]string{}, map[string]published{}}
}

func (r *repositories) closeAll() {
	for root, repo := range r.byRoot {
		repo.Close()
		delete(r.byRoot, root)
	}
}

func (r *repositories) complain(folder, message string) {
	if r.complaints[folder] != message && message != "" {
		r.warn(message)
	}
	r.complaints[folder] = message
}

func (r *repositories) arrange(n news) desk {
	d := desk{n, map[*repository]map[string][]document{}}
	for _, doc := range slices.SortedFunc(maps.Values(n.open), func(a, b document) int { return b.order - a.order }) {
		if repo, path := r.find(n.folders, resolved(fileOf(doc.uri)), fileOf(doc.uri)); repo != nil {
			if d.in[repo] == nil {
				d.in[repo] = map[string][]document{}
			}
			d.in[repo][path] = append(d.in[repo][path], doc)
		}
	}
	for root, repo := range r.byRoot {
		if d.in[repo] == nil && !slices.ContainsFunc(n.folders, func(f string) bool { return overlaps(root, f) }) {
			repo.Close()
			delete(r.byRoot, root)
			continue
		}
		for file := range n.touched {
			if path, ok := within(repo.root, file); ok {
				repo.Touch(path)
			} else if path, ok := within(root, resolved(file)); ok {
				repo.Touch(path)
			}
		}
	}
	return d
}

// find returns the repository that holds a file, given its real path and the editor's name
// for it, and the path in there. While the editor has folders open, only theirs are served.
func (r *repositories) find(folders []string, file, spelled string) (*repository, string) {
	root := rootAbove(filepath.Dir(file))
	if file == "" || root == "" {
		if file != "" && len(folders) == 0 {
			r.complain("", noRepository(filepath.Dir(spelled)))
		}
		return nil, ""
	}
	path, _ := within(root, file)
	if pathset.Under(path, ".git") ||
		(len(folders) > 0 && !slices.ContainsFunc(folders, func(f string) bool { return overlaps(root, f) })) {
		return nil, ""
	}
	if r.byRoot[root] == nil {
		session, err := editor.Open(r.env, root)
		if err != nil {
			r.complain(root, err.Error())
			return nil, ""
		}
		r.byRoot[root] = &repository{session, root}
	}
	if above, ok := strings.CutSuffix(spelled, string(filepath.Separator)+filepath.FromSlash(path)); ok &&
		resolved(above) == root {
		r.byRoot[root].root = above
	}
	return r.byRoot[root], path
}

func noRepository(dir string) string {
	return dir +
		` is not in a git repository, so it is not checked; run "git init" there, or open a repository's folder`
}

// rootAbove returns the nearest folder that has git's own in it, or "".
func rootAbove(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// resolved keeps "", which is the file of a document that has none.
func resolved(file string) string {
	if file == "" {
		return ""
	}
	return store.RealPath(file)
}

func within(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	return filepath.ToSlash(rel), err == nil && !pathset.Escapes(filepath.ToSlash(rel))
}

// overlaps reports whether a repository lies in a folder, or the folder in it.
func overlaps(root, folder string) bool {
	_, inRoot := within(root, resolved(folder))
	_, inFolder := within(resolved(folder), root)
	return inRoot || inFolder
}
