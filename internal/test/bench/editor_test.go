package bench

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"holdfast/internal/test/lsptest"
)

// BenchmarkEditor types a broken link into a record of the generated repository. Each keystroke
// makes a path that the server has not seen, and is timed until its diagnostics arrive.
func BenchmarkEditor(b *testing.B) {
	r := newRig(b).in(generate(b, standard))
	const record = "docs/decisions/00001-choice.md"
	cmd := exec.Command("holdfast", "lsp")
	editor, text := lsptest.Start(b, cmd), r.Read(record)+"\nSee [this]("
	editor.Mute = true
	editor.Initialize(lsptest.Object{}, r.Dir)
	editor.Open(r.Path(record), text+"gone.md)\n")
	editor.Diagnostics(r.Path(record), 1)

	var keystrokes, statuses []time.Duration
	var megabytes []string
	for i := 1; i <= 10_000; i++ {
		start := time.Now()
		editor.Change(r.Path(record), nil, fmt.Sprintf("%sgone%d.md)\n", text, i))
		editor.Diagnostics(r.Path(record), 1)
		if keystrokes = append(keystrokes, time.Since(start)); i%50 == 0 {
			start = time.Now()
			r.Git("status")
			statuses = append(statuses, time.Since(start))
		}
		if i%1000 == 0 {
			megabytes = append(megabytes, r.resident(cmd.Process.Pid))
		}
	}
	header("holdfast lsp, over 10,000 edits")
	status := percentile(statuses, 50)
	for _, p := range []int{50, 95} {
		took := percentile(keystrokes, p)
		row(fmt.Sprintf("a keystroke to its diagnostics, percentile %d", p), took, "`git status`", status,
			float64(took/status), 1, "×")
	}
	fmt.Printf("\nResident MB after each 1,000 edits: %s.\n", strings.Join(megabytes, ", "))
}

// resident returns the megabytes that a running process holds.
func (r rig) resident(pid int) string {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	r.Must(err)
	kibibytes, err := strconv.Atoi(strings.TrimSpace(string(out)))
	r.Must(err)
	return strconv.Itoa(kibibytes * 1024 / 1e6)
}
