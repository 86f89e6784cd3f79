package transcript

import (
	"strings"
	"testing"
)

// FuzzShell requires that a script which goes on to write is never called harmless, and
// that only known words of one are ever repeated.
func FuzzShell(f *testing.F) {
	f.Add("cd a && git -C b log -n 3 | head 2>&1 >/dev/null")
	f.Add("for f in $(ls); do sed -n 1p \"$f\" < x; done; npm run build # c")
	f.Fuzz(func(t *testing.T, script string) {
		if commands, _ := parseShell(script); len(commands) > 0 && !strings.Contains(script, "<<") &&
			repeatable(script+"\n\nrm -r src") {
			t.Fatal("it is called repeatable, with rm after it")
		}
		for word := range strings.FieldsSeq(soleJob(script)) {
			if known := knownPrograms + " " + knownVerbs; !strings.Contains(known, word) {
				t.Fatalf("it repeats %q", word)
			}
		}
	})
}
