package git

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Step is what one commit did, or what is not yet committed.
type Step struct {
	// Commit is "" for work that is not yet committed.
	Commit string
	// Horizon means that a shallow clone begins here, so that all that the commit
	// seems to add may be older.
	Horizon bool
	// Edits are sorted by path. A merge has only those that differ from every parent.
	Edits []Edit

	repo *Repo
	// diffs holds, for each extension, the once-function that pairs renamed files.
	diffs sync.Map
}

// Edit is one file's part in a Step. An Entry with no Path stands for no file.
type Edit struct {
	Path string
	// Before has what each parent had, leaving out those that had nothing.
	Before []Entry
	After  Entry
}

// Steps returns the commits that tips reach and except do not, each before its
// parents. It reads no file's content, and so is quick and works in a blobless clone.
func (r *Repo) Steps(tips, except []string) ([]*Step, error) {
	steps, err := r.steps(slices.Concat(tips, []string{"--not"}, except, []string{"--"})...)
	if wantedToFetch(err) {
		return nil, r.absent("the history of "+Short(tips[0]), tips[0])
	}
	return steps, err
}

// steps returns what git printed even if it then failed.
func (r *Repo) steps(selection ...string) ([]*Step, error) {
	// -c shows what a merge itself brought in, such as a file that was renumbered in it.
	out, err := r.output(append([]string{
		"log", "--date-order", "--raw", "-c", "--root", "-z", "--no-abbrev", "--no-renames", "--format=%H %P",
		"--no-show-signature", "--no-notes", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative",
	}, selection...)...)
	var steps []*Step
	for rest := fields(out); len(rest) > 0; rest = rest[1:] {
		switch head := strings.TrimLeft(rest[0], "\n"); {
		case head == "":
		case head[0] != ':':
			commits := strings.Fields(head)
			steps = append(steps, &Step{Commit: commits[0], Horizon: r.Shallow && len(commits) == 1, repo: r})
		case len(rest) > 1:
			step := steps[len(steps)-1]
			step.Edits, rest = append(step.Edits, parseEdit(head, rest[1])), rest[1:]
		}
	}
	return steps, err
}

// parseEdit reads a colon for each parent, then the modes, the SHAs and a status.
func parseEdit(raw, p string) Edit {
	f := strings.Fields(strings.TrimLeft(raw, ":"))
	e, sides := Edit{Path: p}, len(f)/2
	for i := range sides {
		switch entry := (Entry{Path: p, Mode: Mode(f[i]), Blob: f[sides+i]}); {
		case entry.Mode == "000000":
		case i == sides-1:
			e.After = entry
		default:
			e.Before = append(e.Before, entry)
		}
	}
	return e
}

// Step returns the difference as a step that is not yet committed.
func (d *Diff) Step() *Step {
	step := &Step{repo: d.New.Repo}
	step.diffs.Store("*", func() (*Diff, error) { return d, nil })
	for _, p := range d.Paths() {
		e := Edit{Path: p}
		e.After, _ = d.New.Entry(p)
		if before, ok := d.Old.Entry(p); ok {
			e.Before = []Entry{before}
		}
		step.Edits = append(step.Edits, e)
	}
	return step
}

// RenamedFrom returns the file that became one that the step adds, if any.
func (s *Step) RenamedFrom(added string) (Entry, bool, error) {
	once, ok := s.diffs.Load("*")
	if !ok {
		ext := renameClass(added)
		once, _ = s.diffs.LoadOrStore(ext, sync.OnceValues(func() (*Diff, error) { return s.comingsAndGoings(ext) }))
	}
	diff, err := once.(func() (*Diff, error))()
	if err != nil {
		return Entry{}, false, err
	}
	moves, err := diff.moves()
	var sources []string
	for _, e := range diff.Deleted {
		if slices.Contains(moves[e.Path], added) {
			sources = append(sources, e.Path)
		}
	}
	if len(sources) == 0 {
		return Entry{}, false, err
	}
	e, ok := diff.Old.Entry(mostAlike(added, sources)[0])
	return e, ok, err
}

// renameClass keeps the search for a file's old name among files of its own sort.
func renameClass(p string) string {
	ext := strings.ToLower(path.Ext(p))
	if ext == ".mdc" || ext == ".mdx" || ext == ".markdown" || strings.HasSuffix(ext, "rules") {
		return ".md"
	}
	return ext
}

func (s *Step) comingsAndGoings(class string) (*Diff, error) {
	var deleted, added []Entry
	for _, e := range s.Edits {
		switch {
		case renameClass(e.Path) != class:
		case len(e.Before) == 0:
			added = append(added, e.After)
		case e.After.Path == "":
			deleted = append(deleted, e.Before[0])
		}
	}
	return Compare(s.repo.newSnapshot(s.Commit, deleted), s.repo.newSnapshot(s.Commit, added))
}
