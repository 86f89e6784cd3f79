package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, store.Put(filepath.Join(dir, name), []byte(content)))
}

// Each case is what a writer leaves when it is killed one step later.
func TestTheNextWriterAddsTheRowsThatAKilledOneOwed(t *testing.T) {
	const content = "A fact.\n"
	event := fmt.Sprintf(
		`{"ts":"2026-03-02T09:00:00Z","schema_version":1,"event_id":"e1","project":"_global","action":"write","path":"lessons/a.md","sha256":%q}`, store.Digest([]byte(content)))
	steps := [][2]string{
		{journalFile, `{"version":1,"events":[` + event + `]}`},
		{"lessons/a.md", content},
		{
			"lessons/INDEX.jsonl",
			fmt.Sprintf(`{"ts":"2026-03-02T09:00:00Z","action":"write","file":"a.md","sha256":%q}`+"\n",
				store.Digest([]byte(content))),
		},
		{ledgerFile, event[:40]},
		{ledgerFile, event + "\n"},
	}
	for done := 1; done <= len(steps); done++ {
		s := &Store{Dir: t.TempDir(), Origin: git.Origin{Workdir: "/shop"}, Now: time.Now}
		for _, step := range steps[:done] {
			put(t, s.Dir, step[0], step[1])
		}
		owed := min(done-1, 1)
		tail, err := s.Tail(time.Time{}, 0)
		must(t, err)
		_, err = s.Write(Draft{Name: "b", Body: "Another.", Lane: SharedLane})
		must(t, err)
		events, err := s.ledger().Rows()
		must(t, err)
		index, err := store.Ledger[indexRow]{Root: s.files(), Name: "lessons/INDEX.jsonl"}.Rows()
		must(t, err)
		if len(tail) != owed || len(events) != owed+1 || len(index) != owed+1 {
			t.Errorf("killed after step %d: %d in the tail, then %d ledger rows and %d index rows", done, len(tail),
				len(events), len(index))
		}
	}
}

func longMap(lines int) string {
	var b strings.Builder
	for n := range lines {
		fmt.Fprintf(&b, "- [n](n%d.md)\n", n)
	}
	return b.String()
}

func TestTidyGoesByDatesWhereTopicsHaveThem(t *testing.T) {
	files := store.Root{Dir: t.TempDir()}
	put(t, files.Dir, MapName, longMap(BudgetLines+2))
	put(t, files.Dir, "n0.md", "---\ncreated_at: 2026-01-01\nlast_updated_at: 2026-03-01\n---\n")
	put(t, files.Dir, "n1.md", "---\n[unreadable\n---\n")
	put(t, files.Dir, "n90.md", "---\ncreated_at: 2026-02-01\n---\n")
	tidied, _, err := Tidy(files, MapName)
	must(t, err)
	if want := []string{"- [n](n90.md)", "- [n](n2.md)"}; !slices.Equal(tidied.Removed, want) {
		t.Errorf("removed %q, want %q", tidied.Removed, want)
	}
}

func TestTidyLeavesAMapThatChangedMeanwhile(t *testing.T) {
	files := store.Root{Dir: t.TempDir()}
	put(t, files.Dir, MapName, longMap(CutLines))
	_, change, err := Tidy(files, MapName)
	must(t, err)
	put(t, files.Dir, MapName, longMap(CutLines+1))
	if err := files.Apply(change); err == nil || fault.Of(err).Code != fault.Conflict {
		t.Errorf("got %v, want a conflict", err)
	}
	content, err := os.ReadFile(filepath.Join(files.Dir, MapName))
	must(t, err)
	if string(content) != longMap(CutLines+1) {
		t.Error("the other writer's map was changed")
	}
}
