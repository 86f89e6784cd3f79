package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRecover cuts one write short after some steps, lets a person edit, and settles it.
// The write changes a, makes b, changes c and deletes d.
func TestRecover(t *testing.T) {
	for _, c := range []struct {
		name   string
		steps  int
		edited string
		want   string
	}{
		{"nothing was replaced", 0, "", "old - old old"},
		{"half done is undone", 2, "", "old - old old"},
		{"all but the deletion is undone", 3, "", "old - old old"},
		{"all done stays", 4, "", "new new new -"},
		{"an edit to a file that it had not reached", 2, "c", "old - mine old"},
		{"an edit to the file that it would delete", 3, "d", "old - old mine"},
		{"an edit on top of its work", 2, "b", "new mine new -"},
		{"edits on both sides", 2, "b c", "old mine mine old"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := Root{
				Dir: t.TempDir(), Lock: filepath.Join(t.TempDir(), "lock"), Journal: filepath.Join(t.TempDir(), "j"),
			}
			old, next := []byte("old"), []byte("new")
			must(t, r.Apply(Change{Path: "a", New: old}, Change{Path: "c", New: old}, Change{Path: "d", New: old}))
			changes := []Change{{"a", old, next, 0}, {"b", nil, next, 0}, {"c", old, next, 0}, {"d", old, nil, 0}}
			root, err := os.OpenRoot(r.Dir)
			must(t, err)
			defer root.Close()
			must(t, r.beginJournal(root, changes))
			must(t, stage(root, changes))
			for _, change := range changes[:c.steps] {
				must(t, replace(root, change))
			}
			for name := range strings.FieldsSeq(c.edited) {
				must(t, root.WriteFile(name, []byte("mine"), 0o644))
			}

			_, err = r.Recover()
			must(t, err)
			got, files := []string{"-", "-", "-", "-"}, 0
			for i, change := range changes {
				if content, _ := r.Read(change.Path); content != nil {
					got[i], files = string(content), files+1
				}
			}
			if left, _ := os.ReadDir(r.Dir); strings.Join(got, " ") != c.want || len(left) != files || r.hasJournal() {
				t.Errorf("the files hold %q, want %q; the folder has %v", got, c.want, left)
			}
		})
	}
}

// A folder where a file was to go must not stop every later command, and the write's own folders go.
func TestRecoverAmongFolders(t *testing.T) {
	r := Root{Dir: t.TempDir(), Lock: filepath.Join(t.TempDir(), "lock"), Journal: filepath.Join(t.TempDir(), "j")}
	root, err := os.OpenRoot(r.Dir)
	must(t, err)
	defer root.Close()
	changes := []Change{{Path: "made/deep/a", New: []byte("new")}, {Path: "b", New: []byte("new")}}
	must(t, r.beginJournal(root, changes))
	must(t, stage(root, changes))
	must(t, replace(root, changes[0]))
	must(t, root.Mkdir("b", 0o755))

	done, err := r.Recover()
	must(t, err)
	if left, _ := os.ReadDir(r.Dir); len(left) != 1 || strings.Join(done.Edited, " ") != "b" {
		t.Errorf("the folder has %v, and %v count as edited", left, done.Edited)
	}
}

func TestLongestName(t *testing.T) {
	r, name := Root{Dir: t.TempDir()}, strings.Repeat("n", 252)+".md"
	must(t, r.Apply(Change{Path: name, New: []byte("1")}))
	must(t, r.Apply(Change{Path: name, Old: []byte("1"), New: []byte("2")}))
	wantContent(t, r, name, "2")
}
