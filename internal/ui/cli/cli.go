// Package cli is the command line: flags in, one operation, output out. Each
// command has its own file, and root.go lists them.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/mask"
	"holdfast/internal/ui/render"
)

// The exit statuses.
const (
	exitYes         = 0
	exitNo          = 1
	exitFailed      = 2
	exitInterrupted = 130
)

// grace is how long an interrupted command has to end its children and save.
const grace = 3 * time.Second

// tuneCollector trades memory for time. Most runs are short and end before the first collection,
// at 40 MB. After it the heap may treble, until it nears a gigabyte.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(1000)
	debug.SetMemoryLimit(1 << 30)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 200)
}

// CLI is one run of the program.
type CLI struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// mask is shared by all that writes to them, and by the operation, which teaches it.
	mask *mask.Mask

	dirs   []string // each -C
	json   bool
	format string
	dryRun bool
	status int

	noticeMu sync.Mutex
}

// Main runs the program and returns its exit status.
func Main(args []string) int {
	// The first signal asks the command to wind down. A second one ends it, and
	// so does the grace period: writes are atomic, so that is always safe.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(grace)
		os.Exit(exitInterrupted)
	})()

	tuneCollector()
	c := &CLI{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, mask: &mask.Mask{Obeys: true}}
	c.mask.Learn([]byte(strings.Join(args, "\n")))
	root := c.newRoot(args...)
	root.SetArgs(args)
	cobraOut := c.mask.Writer(c.stdout) // help and completions
	root.SetOut(cobraOut)
	cmd, err := root.ExecuteContextC(ctx)
	_ = cobraOut.Flush()
	if err == nil {
		return c.status
	}
	if ctx.Err() != nil || errors.Is(err, fault.ErrInterrupted) {
		c.noticef("interrupted")
		return exitInterrupted
	}
	if _, ours := errors.AsType[*fault.Error](err); !ours {
		// Only cobra's own errors arrive without a code.
		err = fault.New(fault.Usage, "%s; see %q", phrase.OneLine(err.Error()), cmd.CommandPath()+" --help")
	}
	c.noticef("%s", err)
	if asksForJSON(args) {
		_ = render.JSON(c.stdout, render.NewFailure(err), c.mask)
	}
	if fault.Of(err).Refusal {
		return exitNo
	}
	return exitFailed
}

// asksForJSON reads the arguments itself, because an error may have stopped
// cobra before it reached the flag.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args {
		if i > 0 && args[i-1] == "--format" {
			arg = "--format=" + arg
		}
		if slices.Contains([]string{"--json", "--json=true", "--format=json"}, strings.ToLower(arg)) {
			return true
		}
	}
	return false
}

// noticef writes one line to standard error.
func (c *CLI) noticef(format string, args ...any) {
	c.noticeMu.Lock()
	defer c.noticeMu.Unlock()
	p := render.NewPrinter(c.stderr, c.mask)
	p.Linef("holdfast: "+format, args...)
	_ = p.Flush()
}
