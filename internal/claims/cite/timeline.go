package cite

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// timeline is the steps that lead to a tree, from the first commit or from the
// base of a change. It is read when first needed.
type timeline struct {
	tree   *record.Tree
	change *check.Change
	trees  *git.Trees

	// steps are newest first, and so are the edits of each path.
	steps []*git.Step
	edits map[string][]edit
	// gone lists, by its last part, each file that a step deleted and each folder above one.
	gone map[string][]string

	texts     map[string][]byte
	textBytes int
	// absences counts the contents that a partial clone could not give.
	absences atomic.Int64
}

// edit is a git.Edit, and its step's place in the timeline.
type edit struct {
	*git.Edit
	place int
}

func newTimeline(t *record.Tree, change *check.Change) *timeline {
	return &timeline{tree: t, change: change, trees: t.Snap.Repo.Trees(), texts: map[string][]byte{}}
}

func (l *timeline) load() {
	if l.edits != nil {
		return
	}
	l.steps = l.readSteps()
	l.edits, l.gone = map[string][]edit{}, map[string][]string{}
	seen := map[string]bool{".": true}
	for place, step := range l.steps {
		for i, e := range step.Edits {
			l.edits[e.Path] = append(l.edits[e.Path], edit{&step.Edits[i], place})
			for p := e.Path; e.After.Path == "" && !seen[p]; p = path.Dir(p) {
				seen[p], l.gone[path.Base(p)] = true, append(l.gone[path.Base(p)], p)
			}
		}
	}
}

func (l *timeline) readSteps() []*git.Step {
	snap := l.tree.Snap
	if c := l.change; c != nil && (c.Old.Commit == snap.Head.Commit || !l.tree.ReadsHistory()) {
		return []*git.Step{c.Step()}
	}
	diff, err := git.Compare(snap.Head, snap)
	l.tree.Fail(err)
	steps := []*git.Step{diff.Step()}
	if snap.Head.Commit == "" {
		return steps
	}
	var except []string
	if l.change != nil {
		except = l.change.BaseCommits
	}
	committed, err := snap.Repo.Steps([]string{snap.Head.Commit}, except)
	l.tree.Fail(err)
	return append(steps, committed...)
}

// goneNamed returns the paths with a name that some step deleted, or deleted from.
func (l *timeline) goneNamed(name string) []string {
	l.load()
	return l.gone[name]
}

const (
	// maxTextBytes bounds a file that is read, and keptTextBytes all that are kept at once.
	maxTextBytes, keptTextBytes = 4 << 20, 64 << 20
	// maxAbsences ends the asking in a blobless clone, where each refusal costs a new git.
	maxAbsences = 100
)

// text returns a file's decoded content, or nil if that cannot be had.
func (l *timeline) text(e git.Entry) []byte {
	key := e.Blob
	if key == "" {
		key = "/" + e.Path
	}
	text, ok := l.texts[key]
	if !ok {
		if l.textBytes > keptTextBytes {
			l.texts, l.textBytes = map[string][]byte{}, 0
		}
		if text = l.read(e); text != nil {
			l.texts[key], l.textBytes = text, l.textBytes+len(text)
		}
	}
	return text
}

// read is text for a file that is needed only once.
func (l *timeline) read(e git.Entry) []byte {
	var content []byte
	var err error
	switch now, _ := l.tree.Snap.Entry(e.Path); {
	case e.Path == "" || !e.Mode.IsFile():
		return nil
	case now.Path != "" && now.Blob == e.Blob:
		content, err = l.tree.Snap.Read(now, maxTextBytes)
	case l.absences.Load() > maxAbsences:
		err = git.ErrAbsent
	default:
		content, err = l.tree.Snap.Repo.ReadBlob(e.Blob, maxTextBytes)
	}
	if errors.Is(err, git.ErrAbsent) {
		l.absences.Add(1)
	} else if !errors.Is(err, git.ErrTooLarge) {
		l.tree.Fail(err)
	}
	if err != nil {
		return nil
	} else if len(content) == 0 {
		return []byte{}
	}
	return doc.Decode(content)
}

// maker returns the edit, at a place or earlier, that left a file as an entry has it.
func (l *timeline) maker(e git.Entry, from int) (edit, bool) {
	l.load()
	i := slices.IndexFunc(l.edits[e.Path], func(made edit) bool {
		return made.place >= from && made.After.Path != "" && made.After.Blob == e.Blob
	})
	if i < 0 {
		return edit{}, false
	}
	return l.edits[e.Path][i], true
}

// current returns a document's entry as the timeline has it, where content that
// was written back to what is committed has that content's SHA.
func (l *timeline) current(f *record.File) git.Entry {
	e, _ := l.tree.Snap.Entry(f.Path)
	if _, edited := l.maker(e, 0); !edited && e.Blob == "" {
		e.Blob = l.tree.SHA(f.Path)
	}
	return e
}

// versionKey names a document's content, and the last commit that changed it.
func (l *timeline) versionKey(f *record.File) string {
	if l.change != nil {
		return ""
	}
	l.load()
	key := []string{f.Path, l.tree.SHA(f.Path), l.tree.Snap.Repo.Horizon(), l.tree.Snap.Head.Commit}
	if made, ok := l.maker(l.current(f), 0); ok && made.place > 0 {
		key[3] = l.steps[made.place].Commit
	}
	return strings.Join(key, "\x00")
}

// departure finds the step that last took away what a file had, on any
// branch. It returns nil if none did.
func (l *timeline) departure(
	file string, has func(git.Entry) bool,
) (step *git.Step, before, after git.Entry) {
	l.load()
	for _, e := range l.edits[file] {
		// A merge takes away only what none of its parents had lost.
		if len(e.Before) > 0 && !slices.ContainsFunc(e.Before, func(b git.Entry) bool { return !has(b) }) &&
			(e.After.Path == "" || !has(e.After)) {
			return l.steps[e.place], e.Before[0], e.After
		}
	}
	return nil, git.Entry{}, git.Entry{}
}
