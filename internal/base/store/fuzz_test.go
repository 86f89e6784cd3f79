package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzJournal requires that whatever a journal holds, settling it keeps to the root,
// spares a file that it does not describe, and either ends or says what to delete.
func FuzzJournal(f *testing.F) {
	// In base64 the paths are a, b and ../outside, and the contents "old" and "new".
	f.Add([]byte(`{"version":1,"entries":[{"path":"YQ==","old":"b2xk","new":"bmV3","mode":420},` +
		`{"path":"Yg==","new":"bmV3","mode":0}]}`))
	f.Add([]byte(`{"version":1,"entries":[{"path":"Li4vb3V0c2lkZQ==","new":"bmV3"},{"path":"Yg==","new":""}]}`))
	f.Add([]byte(`{"version":1,"entries":[{"path":"YQ==","ol`))
	f.Fuzz(func(t *testing.T, journal []byte) {
		dir := t.TempDir()
		above := Root{Dir: dir}
		r := Root{Dir: filepath.Join(dir, "root"), Lock: filepath.Join(dir, "lock"), Journal: filepath.Join(dir, "j")}
		must(t, os.Mkdir(r.Dir, 0o755))
		for name, content := range map[string]string{
			"root/a": "new", "root/mine": "a person's", "outside": "new", "j": string(journal),
		} {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
		}
		_, err := r.Recover()
		wantContent(t, above, "outside", "new")
		wantContent(t, r, "mine", "a person's")
		if err == nil && r.hasJournal() {
			t.Fatal("the journal is still there")
		} else if err != nil && !strings.Contains(err.Error(), r.Journal) {
			t.Fatalf("every write now fails with %q, which does not name the journal", err)
		}
	})
}
