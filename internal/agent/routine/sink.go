package routine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
)

// emit sends a step's output, or the model's answer, to its sink. What cannot be
// delivered is printed, so that it is not lost. An error completes a sentence.
func (x *Runner) emit(ctx context.Context, run *Run, sink, text string) error {
	if strings.TrimSpace(text) == "" || sink == config.SinkNone {
		return nil
	}
	send := x.deliver
	if x.Settings.Sinks[sink].Webhook {
		send = x.deliverUnlessRepeated
	}
	if err := send(ctx, run, sink, text); err != nil {
		if !fault.Of(err).Refusal {
			run.print(text)
		}
		return fmt.Errorf("did not reach the sink %s: %w", sink, err)
	}
	return nil
}

// tiresAt reports whether a notice that so many runs in a row have had is posted no more.
func (r *Routine) tiresAt(runs int) bool { return r.PauseAfter > 0 && runs >= max(r.PauseAfter, 2) }

// deliverUnlessRepeated spares a chat the same notice for ever. Each notice has its own
// count, so one that repeats never holds back another.
func (x *Runner) deliverUnlessRepeated(ctx context.Context, run *Run, sink, text string) error {
	r, id := run.routine, digest(strings.TrimSpace(text))
	if run.repeats == nil {
		run.repeats = map[string]int{}
	}
	earlier := run.before.Repeats[id]
	if run.repeats[id] = earlier + 1; r.tiresAt(earlier) && !x.Force {
		run.Silenced = true
		return nil
	}
	if err := x.deliver(ctx, run, sink, text); err != nil || r.tiresAt(earlier) || !r.tiresAt(earlier+1) {
		return err
	}
	return x.deliver(ctx, run, sink, fmt.Sprintf("That notice has been unchanged for %d runs in a row. "+
		"The routine keeps running, and posts again when it changes, or after %q.",
		earlier+1, ResumeCommand(r.Name, x.History.Remote())))
}

// file puts findings in the queue.
func (x *Runner) file(run *Run, text string) error {
	findings, err := findingsIn(run.routine, text)
	if err != nil {
		return err
	}
	var found []string
	for i, f := range findings {
		_, known := slices.BinarySearch(run.before.Findings, f.Fingerprint)
		findings[i].WasGone, found = run.before.Findings != nil && !known, append(found, f.Fingerprint)
	}
	filed, err := x.Host.File(run.routine, findings)
	if run.Filed = append(run.Filed, filed...); err == nil {
		run.found = append(run.found, found...)
	}
	return err
}

func (run *Run) print(text string) { run.Stdout += strings.TrimRight(text, "\n") + "\n" }

func (x *Runner) deliver(ctx context.Context, run *Run, sink, text string) error {
	r := run.routine
	if !slices.Contains(x.Settings.SinkNames(), sink) {
		x.Noticef("warning: %s: the sink %q is not in %s, so its text is printed", r.Name, sink, config.FileName)
		sink = config.SinkStdout
	}
	if sink == config.SinkStdout {
		run.print(text)
		return nil
	}
	// A file or a queue item is likely to be committed, so it leaves as well.
	notice := r.Notice(text)
	if err := x.Host.Screen("notice", notice); err != nil {
		return err
	}
	if sink == config.SinkQueue {
		return x.file(run, text)
	}
	file := x.Settings.Sinks[sink].File
	if file == "" {
		return post(ctx, sink, r.Name, notice)
	}
	return x.Files.Update(func() ([]store.Change, error) {
		old, err := x.Files.Read(file)
		gap := ""
		if len(old) > 0 {
			gap = "\n"
		}
		content := fmt.Appendf(slices.Clone(old), "%s%s %s\n", gap, run.Time.Format(time.RFC3339), notice)
		return []store.Change{{Path: file, Old: old, New: content}}, err
	})
}

// alert tells of a failure. With no sink set for that, it tells those who would
// have had the output.
func (x *Runner) alert(ctx context.Context, run *Run, stepSink string) {
	r := run.routine
	fallback := ""
	for _, name := range append([]string{stepSink}, r.Sinks()...) {
		if _, named := x.Settings.Sinks[name]; named {
			fallback = cmp.Or(fallback, name)
		}
	}
	// The command prints every failure anyway.
	if sink := cmp.Or(r.Alert, fallback, config.SinkNone); sink != config.SinkNone && sink != config.SinkStdout {
		if err := x.deliver(ctx, run, sink, "Failed: "+run.Reason); err != nil {
			x.Noticef("warning: %s: the alert did not reach the sink %s: %v", r.Name, sink, err)
		}
	}
}
