package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"holdfast/internal/test/trackertest"
)

// maxGrowth is what ten times the size may cost, in CPU time.
const maxGrowth = 12

// growth is one dimension of a repository, and the commands whose work depends on it.
type growth struct {
	name string
	// size is large enough for the work to outweigh the program's start.
	size int
	// play fills the repository, and times commands in it.
	play func(r *sized)
}

// sized is a repository at one size, with the least CPU time that each command has taken.
type sized struct {
	*project
	b       *testing.B
	program string
	n       int
	took    map[string]time.Duration
}

// numbered puts a number for each "§" in a text, its successor for each "¶", and for each
// "¤" the number of its hundred.
func numbered(text string, i int) string {
	return strings.NewReplacer("§", strconv.Itoa(i), "¶", strconv.Itoa(i+1), "¤", strconv.Itoa(i/100)).Replace(text)
}

// many returns a text n times, numbered.
func (r *sized) many(text string) string { return repeated(r.n, text) }

func repeated(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(numbered(text, i))
	}
	return all.String()
}

// files writes n files, numbered.
func (r *sized) files(name, content string) {
	for i := range r.n {
		r.Write(numbered(name, i), numbered(content, i))
	}
}

// commits makes n commits, each of some numbered names and contents.
func (r *sized) commits(files ...string) {
	var stream strings.Builder
	for i := range r.n {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata 0\n",
			1767225600+i*60)
		for file := range slices.Chunk(files, 2) {
			content := numbered(file[1], i)
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", numbered(file[0], i), len(content), content)
		}
	}
	load := exec.Command("git", "fast-import", "--quiet")
	load.Dir, load.Stdin = r.Dir, strings.NewReader(stream.String())
	r.Must(load.Run())
	r.Git("reset", "-q", "--hard")
}

func (r *sized) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program, args...)
	cmd.Dir, cmd.Env = r.Dir, r.env
	return cmd
}

// time runs command lines, each of which must do its job. What follows a " | " in one
// is left out of its name.
func (r *sized) time(lines ...string) {
	for _, line := range lines {
		name, _, _ := strings.Cut(line, " | ")
		r.timeCommand(name, r.command(strings.Fields(strings.Replace(line, " | ", " ", 1))...))
	}
}

func (r *sized) timeCommand(name string, cmd *exec.Cmd) {
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() < 0 || cmd.ProcessState.ExitCode() > 1 {
		r.b.Fatalf("%s at %d: %v\n%.1000s", name, r.n, err, out)
	}
	r.note(name, cmd.ProcessState)
}

// note counts git's time too, where the system adds a child's to its parent's.
func (r *sized) note(name string, ended *os.ProcessState) {
	if took := ended.UserTime() + ended.SystemTime(); r.took[name] == 0 || took < r.took[name] {
		r.took[name] = took
	}
}

func (r *sized) serve(tr trackertest.Tracker) (flags string, fake trackertest.Fake) {
	fake = tr.New()
	r.env = append(r.env, tr.Serve(r.b, fake, nil)...)
	return strings.Join(tr.Flags, " "), fake
}

// BenchmarkGrowth runs each command, with no cache, at one and at ten times a size.
// Run it with -v, and with -benchtime 3x for the least of three runs.
func BenchmarkGrowth(b *testing.B) {
	program := builtProgram(b)
	for _, g := range slices.Concat(dimensions, awkwardShapes) {
		b.Run(g.name, func(b *testing.B) {
			small, large := map[string]time.Duration{}, map[string]time.Duration{}
			for b.Loop() {
				for n, took := range map[int]map[string]time.Duration{g.size: small, 10 * g.size: large} {
					p := newProject(b)
					p.env = append(p.env, "HOLDFAST_NO_CACHE=1", trackertest.Closed)
					g.play(&sized{p, b, program, n, took})
				}
			}
			worst := 0.0
			for _, name := range slices.Sorted(maps.Keys(small)) {
				times, report := large[name].Seconds()/small[name].Seconds(), b.Logf
				if worst = max(worst, times); times > maxGrowth {
					report = b.Errorf
				}
				report("| %s, %d | `%s` | %d | %d | %.1f× |", g.name, g.size, name, small[name].Milliseconds(),
					large[name].Milliseconds(), times)
			}
			b.ReportMetric(worst, "times")
		})
	}
}
