package record

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
)

// Taken returns every name that a file in a folder, or in its archive, has ever had:
// here, in history, on other branches, in other worktrees and before the folder was moved.
// All numbers come from it, so that none is given twice.
func (t *Tree) Taken(dir string) ([]string, error) {
	dir = path.Clean(dir)
	var names []string
	add := func(dir, file string) {
		// A run that was killed leaves hidden files, and perhaps a folder for them.
		if name := path.Base(file); name[0] != '.' {
			below := path.Join(Unarchived(path.Dir(strings.TrimPrefix(file, dir+"/"))), name)
			name, _, _ = strings.Cut(below, "/")
			names = append(names, name)
		}
	}
	for _, place := range t.Places(dir) {
		traces, err := t.Snap.Repo.Traces(place)
		if err != nil {
			return nil, err
		}
		for _, trace := range traces {
			add(place, trace.Path)
		}
	}
	for _, e := range t.Snap.Under(dir) {
		add(dir, e.Path)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Places returns a folder's path, and then those that it has been moved from.
func (t *Tree) Places(dir string) []string {
	places := []string{dir}
	for _, e := range t.Snap.Under(dir) {
		for _, origin := range t.Origins(e.Path) {
			old, whole := strings.CutSuffix(origin, "/"+pathset.Rel(dir, e.Path))
			if whole && !slices.Contains(places, old) && t.Fate(old).MovedTo() == dir {
				if _, presence := t.Resolve(old); presence == git.Missing {
					places = append(places, old)
				}
			}
		}
	}
	return places
}

// Unarchived returns a folder without the archive that it is, or lies in.
func Unarchived(dir string) string {
	if !IsArchived(dir + "/") {
		return dir
	}
	return path.Clean(path.Join(slices.DeleteFunc(strings.Split(dir, "/"), func(name string) bool {
		return IsArchived(name + "/")
	})...))
}

var (
	datedName    = lazyre.New(`^\d{4}-\d\d-\d\d-`)
	numberedName = lazyre.New(`^([A-Za-z]+-)?(\d+)(?:[-_.]|$)`)
)

// nextLabel returns what follows the highest of the numbers that some names start with,
// such as "RFC-008", or "" if none has one.
func nextLabel(names []string) string {
	label, highest := "", -1
	for _, name := range names {
		if m := numberedName().FindStringSubmatch(name); m != nil && !datedName().MatchString(name) {
			if n, _ := strconv.Atoi(m[2]); n > highest {
				label, highest = fmt.Sprintf("%s%0*d", m[1], len(m[2]), n+1), n
			}
		}
	}
	return label
}

// nextID returns what follows the highest number in the id field of the kind's records,
// and of all that a folder has ever held. It is "" if none has a number.
func (k *Kind) nextID(t *Tree, dir string) (string, error) {
	var ids []string
	for _, r := range t.Records(k.Name) {
		ids = append(ids, r.Front().Get(k.IDField()).String())
	}
	traces, err := t.Snap.Repo.Traces(dir)
	read := map[string]bool{}
	for _, trace := range traces {
		if IsMarkdown(trace.Path) && !read[trace.Blob] && (len(k.Settings.Paths) == 0 ||
			k.Settings.Paths.Match(trace.Path)) {
			read[trace.Blob] = trace.Blob != ""
			content := t.Snap.Repo.ReadTrace(trace, doc.MaxFileBytes)
			ids = append(ids, doc.NewSource(content).Front().Get(k.IDField()).String())
		}
	}
	next, highest := "", -1
	for _, id := range ids {
		prefix := strings.TrimRight(id, "0123456789")
		if n, err := strconv.Atoi(id[len(prefix):]); err == nil && n > highest {
			next, highest = fmt.Sprintf("%s%0*d", prefix, len(id)-len(prefix), n+1), n
		}
	}
	return next, err
}

// Renumbered gives a record the next free number, in its kind's own way or else in its
// id field, its file name and its first heading, wherever it has one.
func (k *Kind) Renumbered(r *Record, e *doc.Editor) (Draft, error) {
	if k.Renumber != nil {
		return k.Renumber(r, e, r.Tree().Taken)
	}
	d, old := Draft{Path: r.Path}, r.Front().Get(k.IDField()).String()
	m := numberedName().FindStringSubmatch(r.Name())
	if datedName().MatchString(r.Name()) {
		m = nil
	}
	hasID := strings.TrimRight(old, "0123456789") != old
	if !hasID && m == nil {
		return d, fault.New(fault.Usage,
			`%s has no number in its id or its name; give it another id with "holdfast set"`, r.Path)
	}
	if m != nil {
		names, err := r.Tree().Taken(r.Dir())
		if err != nil {
			return d, err
		}
		label := nextLabel(append(names, r.Name()))
		d.Path = path.Join(r.Dir(), m[1]+label[strings.LastIndexByte(label, '-')+1:]+r.Name()[len(m[1]+m[2]):])
		if !hasID {
			d.ID = strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path))
			Reheading(e, m[1]+m[2], numberedName().ReplaceAllString(label, m[1]+"$2"))
			return d, nil
		}
	}
	var err error
	if d.ID, err = k.nextID(r.Tree(), r.Dir()); err != nil {
		return d, err
	}
	e.Set(doc.ParseValue(d.ID), k.IDField())
	Reheading(e, old, d.ID)
	return d, nil
}

// Reheading changes an id in a record's first heading.
func Reheading(e *doc.Editor, old, id string) {
	src := e.Source()
	if headings := src.Body().Headings; len(headings) > 0 {
		if before, _, found := strings.Cut(src.Line(headings[0].Line), old); found {
			start := src.LineStart(headings[0].Line) + len(before)
			e.Replace(doc.Edit{Span: src.Span(start, start+len(old)), Text: id})
		}
	}
}
