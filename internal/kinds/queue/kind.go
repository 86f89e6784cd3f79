// Package queue is the kind of queue items: work that is written at one moment
// and done at another, so that its premise must be checked in between.
package queue

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
	"holdfast/internal/core/schema"
)

// Name is the kind's name.
const Name = "queue"

var (
	openStatuses   = []string{"open", "todo", "new", "ready", "pending", "queued"}
	heldStatuses   = []string{"in-progress", "in progress", "in_progress", "blocked", "deferred", quarantined}
	closedStatuses = []string{"fixed", "resolved", "complete", "completed", "wontfix"}
)

// Kind is a Markdown file under the queue's folder, or in one of .build-loop's.
var Kind = &record.Kind{
	Name:   Name,
	Noun:   "queue item",
	At:     func(f *record.File) bool { return inPlace(f.Tree(), f.Path) },
	Shape:  func(f *record.File) bool { return f.Name() != "BACKLOG.md" },
	Schema: schema.Builtin(Name),
	Describe: func(r *record.Record) {
		if r.Aliases = []string{r.Stem()}; isPromoted(r.File) {
			r.ID, r.Aliases = backlogPrefix+r.ID, nil
		}
		r.Closed = slices.Contains(closedStatuses, r.Status)
	},
	Place: func(t *record.Tree, request record.Request) (record.Draft, error) {
		dir, id := Dir(t), request.Slug
		if request.DirChosen {
			dir = request.Dir
		}
		if record.IsTemplate(id+".md") || record.IsIndex(id+".md") {
			id += "-item"
		}
		return record.Draft{Path: path.Join(dir, id+".md"), ID: id}, nil
	},
	Unlisted: unlisted.Of,
}

func inPlace(t *record.Tree, p string) bool {
	if rest, ok := strings.CutPrefix(p, buildLoop+"/"); ok && slices.Contains(buildLoopFolders, path.Dir(rest)) {
		return true
	}
	return pathset.Under(p, t.Config.Queue.Dir)
}

// Dir returns the folder that new items go in.
func Dir(t *record.Tree) string {
	dir, paths := t.Config.Queue.Dir, t.Config.Kinds[Name].Paths
	if len(paths) == 0 || paths.Match(dir+"/item.md") {
		return dir
	}
	if dir = pathset.Clean(paths[0]); pathset.IsGlob(dir) {
		dir, _ = doublestar.SplitPattern(dir)
	}
	return dir
}

// Folders returns those that items lie under, unless the kind's paths are set.
func Folders(t *record.Tree) []string {
	folders := []string{Dir(t)}
	for _, folder := range buildLoopFolders {
		if !strings.Contains(folder, "/") {
			folders = append(folders, path.Join(buildLoop, folder))
		}
	}
	return folders
}

// unlisted is the items that git ignores.
var unlisted = record.NewMemo(func(t *record.Tree) []*record.Record {
	root, err := os.OpenRoot(t.Snap.Repo.Root)
	if t.Fail(err); err != nil {
		return nil
	}
	defer root.Close()
	kind := t.Kinds.Named(Name)
	var records []*record.Record
	seen := map[string]bool{}
	for _, top := range Folders(t) {
		if info, err := root.Lstat(top); err != nil || !info.IsDir() {
			continue
		}
		t.Fail(fs.WalkDir(root.FS(), top, func(p string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !record.IsMarkdown(p) || seen[p] {
				return err
			}
			if _, listed := t.Snap.Entry(p); listed || record.IsIndex(entry.Name()) || !t.InScope(p) ||
				kind.Settings.Exclude.Match(p) {
				return nil
			}
			if f := t.DiskFile(p); (inPlace(t, p) || kind.Settings.Paths.Match(p)) && kind.Shape(f) {
				seen[p], records = true, append(records, kind.Read(f))
			}
			return nil
		}))
	}
	return records
})
