package gate

import (
	"strings"
	"testing"

	"holdfast/internal/base/git"
	"holdfast/internal/test/gittest"
)

// FuzzPushes requires that no line before it hides a branch that is pushed: the input is
// refused, or the commit is judged, once.
func FuzzPushes(f *testing.F) {
	gittest.Isolate()
	dir := gittest.New(f)
	commit, none := dir.Commit("start"), strings.Repeat("0", 40)
	repo, err := git.Open(dir.Dir)
	dir.Must(err)
	f.Cleanup(repo.Close)
	f.Add("(delete) " + none + " refs/heads/old " + commit + "\r\n")
	f.Add("HEAD@{1 day ago} " + commit + " refs/notes/a " + none)
	f.Add("a b")
	f.Fuzz(func(t *testing.T, before string) {
		pushes, err := readPushes(repo, strings.NewReader(before+"\nHEAD "+commit+" refs/heads/main "+none+"\n"))
		if err == nil && (len(pushes) != 1 || pushes[0].Commit != commit) {
			t.Fatalf("it would judge %+v", pushes)
		}
	})
}
