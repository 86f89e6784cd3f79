// Package proc runs other people's programs: without a shell, within a time
// limit, and without leaving their children behind.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
)

// CannotStart is the code of a program that is missing or not executable.
const CannotStart fault.Code = "cannot_start"

// DefaultMaxOutput is how much of each stream is kept unless told otherwise.
const DefaultMaxOutput = 16 << 20

// windDown is how long a program has to end once asked to, and how long its
// children may hold its output open after it has.
const windDown = 2 * time.Second

// Command is one run of a program.
type Command struct {
	// Args is the program and its arguments. A program with a slash in its name
	// is relative to Dir.
	Args []string
	Dir  string
	// Env is added to this process's environment.
	Env []string
	// Unset names the variables of this process that the program does not get.
	Unset []string
	Stdin io.Reader
	// Timeout of zero means no limit.
	Timeout time.Duration
	// MaxOutput is the number of bytes kept of each stream.
	MaxOutput int
	// Echo, if set, also gets both streams as they are written.
	Echo io.Writer
	// Stdout and Stderr, if both are set, each get one stream, which the Result then lacks.
	Stdout, Stderr io.Writer
	// Terminal lets the program ask its own questions at this process's terminal,
	// if there is one. Its children are then not ended with it.
	Terminal bool
	// Sweep ends what the program leaves running, even if it succeeds. On Linux that
	// is every child that this process has by then, so it must have no others.
	Sweep bool
}

// Result is a run that has ended.
type Result struct {
	// Stdout is the start of standard output, Stderr the end of standard error.
	Stdout, Stderr []byte
	// Truncated means that there was more standard output than MaxOutput.
	Truncated bool
	// Status is the exit status, or -1 if a signal ended the program.
	Status   int
	TimedOut bool
	// Took runs until the program's output closed.
	Took time.Duration
	// Lingering means that something outlived a Sweep.
	Lingering bool

	ending string
	signal syscall.Signal
}

// ShellStatus is Status as a shell gives it: 128 and the number of a signal.
func (r Result) ShellStatus() int {
	if r.Status < 0 {
		return 128 + int(r.signal)
	}
	return r.Status
}

// Interrupted reports whether the program died of Ctrl-C.
func (r Result) Interrupted() bool { return r.signal == syscall.SIGINT }

// OK reports whether the program exited with 0 in time.
func (r Result) OK() bool { return r.Status == 0 && !r.TimedOut }

// Ending says how the run ended, as in "exited with status 3".
func (r Result) Ending() string { return r.ending }

// Message returns the program's last words on one line, or "".
func (r Result) Message() string {
	text := strings.TrimSpace(string(r.Stderr))
	if text == "" {
		text = strings.TrimSpace(string(r.Stdout))
	}
	lines := strings.Split(text, "\n")
	last := strings.Join(lines[max(0, len(lines)-3):], " ")
	return phrase.Clip(phrase.OneLine(last), 500)
}

// Run waits for the program. Its failure is a Result; an error means that it
// could not start, or that ctx ended. Unless it succeeds, every process that it
// started is ended too.
func Run(ctx context.Context, c Command) (Result, error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return Result{}, fault.New(fault.Usage, "the command is empty; name a program to run")
	}
	limited := ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	if c.MaxOutput == 0 {
		c.MaxOutput = DefaultMaxOutput
	}
	echo := &echoWriter{w: c.Echo}
	stdout := &capture{limit: c.MaxOutput, echo: echo}
	stderr := &capture{limit: c.MaxOutput, echo: echo, keepEnd: true}

	cmd := exec.CommandContext(limited, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, c.Stdin, stdout, stderr, windDown
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(c.Unset, name)
	}), c.Env...)
	if c.Stdout != nil {
		cmd.Stdout, cmd.Stderr = c.Stdout, c.Stderr
	}
	g, stopped := &group{cmd: cmd}, false
	cmd.Cancel = func() error {
		stopped = true
		return g.interrupt()
	}
	if err := g.start(c); err != nil {
		switch {
		case ctx.Err() != nil:
			return Result{}, ctx.Err()
		case limited.Err() != nil:
			return Result{Status: -1, TimedOut: true, ending: "timed out after " + c.Timeout.String()}, nil
		case errors.Is(err, exec.ErrNotFound):
			return Result{}, fault.New(CannotStart, "%q was not found; install it, or put it on PATH", c.Args[0])
		}
		return Result{}, fault.New(CannotStart,
			"cannot run %q (%w); check its path, and that it is executable", c.Args[0], err)
	}
	defer g.release()
	began := time.Now()
	err := cmd.Wait()
	if cmd.ProcessState == nil {
		return Result{}, err
	}

	r := Result{
		Stdout: stdout.bytes(), Stderr: stderr.bytes(), Truncated: stdout.dropped, Status: cmd.ProcessState.ExitCode(),
		TimedOut: stopped, Took: time.Since(began),
	}
	switch {
	case r.TimedOut:
		r.ending = "timed out after " + c.Timeout.String()
	case r.Status < 0:
		r.ending = "was ended by " + cmd.ProcessState.String()
	default:
		r.ending = fmt.Sprintf("exited with status %d", r.Status)
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		r.signal = status.Signal()
	}
	if c.Sweep {
		r.Lingering = !g.sweep(stopped)
	} else if !r.OK() {
		g.kill()
	}
	if stopped && ctx.Err() != nil {
		return Result{}, ctx.Err()
	}
	return r, nil
}
