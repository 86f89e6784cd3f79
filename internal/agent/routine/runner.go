package routine

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/llm"
	"holdfast/internal/base/config"
	"holdfast/internal/base/proc"
	"holdfast/internal/base/store"
)

// Host is what a run needs from the rest of holdfast.
type Host interface {
	// Ask puts a prompt to the routine's model.
	Ask(ctx context.Context, r *Routine, prompt string, within llm.Confinement) (*llm.Answer, error)
	// ScopeSHA names the content of a scope as it is now.
	ScopeSHA(scope []string) (string, error)
	// Committed returns when a file last changed, or zero if git does not know.
	Committed(path string) (time.Time, error)
	// Waiting counts the queue items that could be worked on.
	Waiting() (int, error)
	// Ledger returns the user's record of model calls.
	Ledger() (*cost.Ledger, error)
	// Screen refuses text that holds a secret.
	Screen(name, text string) error
	// File adds findings to the queue, and returns the paths of the new ones.
	File(r *Routine, findings []Finding) ([]string, error)
}

// Runner runs routines, and keeps their history.
type Runner struct {
	// Files is the working tree.
	Files    store.Root
	Settings *config.Routines
	History  History
	Host     Host
	Now      func() time.Time
	Noticef  func(format string, args ...any)
	// DryRun gives the plan of a run, and starts and records nothing.
	DryRun bool
	// Force goes on where the precheck would stop, and posts a notice that is silenced.
	Force bool
	// Vouch, if set, returns the reason why a routine that is due may not run.
	Vouch func(*Routine) error
}

const (
	// firstLookBack is the least that a routine's first tick looks back, since the
	// tick that is meant for a due time comes a little after it.
	firstLookBack = time.Hour
	// claimSlack covers a run's work between its commands, and clocks that differ.
	claimSlack = 5 * time.Minute
	// remindAfter is how long a routine that cannot run goes between alerts.
	remindAfter = 24 * time.Hour
)

func (x *Runner) now() time.Time { return x.Now().UTC().Truncate(time.Second) }

func (x *Runner) newEntry(r *Routine, outcome Outcome, reason string) Entry {
	return Entry{
		ID: rand.Text()[:12], Routine: r.Name, Time: x.now(), Outcome: outcome, Reason: reason, CostUSD: new(0.0),
	}
}

// Run runs a routine now. That also answers for any time that was due.
func (x *Runner) Run(ctx context.Context, r *Routine) (*Run, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	if !x.DryRun {
		return x.start(ctx, r, func(*State) (time.Time, bool) { return time.Time{}, true })
	}
	view, err := x.History.View(ctx)
	if err != nil {
		return nil, err
	}
	return x.plan(r, view)
}

// start claims a routine and runs it, if wanted says so of its current state. It
// returns nil if there was nothing to do.
func (x *Runner) start(ctx context.Context, r *Routine, wanted func(*State) (due time.Time, ok bool)) (*Run, error) {
	lock, err := store.TryAcquire(filepath.Join(x.History.LocalDir(), "locks", key(r.Name)+".lock"))
	if err != nil {
		return nil, err
	} else if lock != nil {
		defer lock.Release()
	}
	var run, lost *Run
	err = x.History.update(ctx, r.Name, func(s *State) (entries []Entry) {
		run, lost = nil, nil
		// This clone's lock is proof of life; another machine has only its lease.
		if s.Claim != nil && lock != nil && (x.History.Remote() == "" || x.now().After(s.Claim.Until)) {
			lost = x.newRun(r, Failed, "the run never ended: its process was killed, or its machine went away")
			lost.ID, lost.Time = s.Claim.ID+"-lost", s.Claim.Since
			s.Claim, s.Last, s.Repeats, entries = nil, new(lost.Entry), nil, append(entries, lost.Entry)
		}
		due, ok := wanted(s)
		busy := lock == nil || s.Claim != nil
		if !ok || (busy && !due.IsZero() && due.Equal(s.Deferred)) {
			return entries
		}
		run = x.newRun(r, OK, "")
		if run.Due, run.before = due, *s; busy { // the time stays due, for the first tick after that run
			run.Outcome, run.Reason, s.Deferred = Skipped, "it is already running", due
			return append(entries, run.Entry)
		}
		s.Claim = &Claim{ID: run.ID, Since: run.Time, Until: run.Time.Add(r.longestRun() + claimSlack)}
		s.serve(run.Time)
		return entries
	})
	if err != nil {
		return nil, err
	}
	if lost != nil {
		x.alert(ctx, lost, "")
		if run == nil {
			return lost, nil
		}
		x.Noticef("%s: %s", r.Name, lost.Reason)
	}
	if run != nil && run.Outcome == OK {
		x.execute(ctx, run)
		x.finish(ctx, run)
	}
	return run, ctx.Err()
}

func (r *Routine) longestRun() (total time.Duration) {
	for _, step := range r.Steps {
		total += step.Timeout
	}
	if r.CallsModel() {
		total += r.Timeout
	}
	return total
}

// finish records a run, even one that was interrupted, and gives up its claim.
func (x *Runner) finish(ctx context.Context, run *Run) {
	err := x.History.update(context.WithoutCancel(ctx), run.Routine, func(s *State) []Entry {
		if s.Claim != nil && s.Claim.ID == run.ID {
			s.Claim = nil
		}
		s.Last = new(run.Entry)
		s.book(run.Entry)
		s.learnFrom(run)
		return []Entry{run.Entry}
	})
	if err != nil {
		run.Outcome, run.Reason = Failed, fmt.Sprintf("the run ended (%s: %s) but is not in the history: %v",
			run.Outcome, run.Reason, err)
	}
}

// Resume lets a routine post the notices that it has silenced, and reports whether it had any.
func (x *Runner) Resume(ctx context.Context, r *Routine) (silenced bool, err error) {
	err = x.History.update(ctx, r.Name, func(s *State) []Entry {
		if silenced = s.Silenced(r); !silenced {
			return nil
		}
		s.Repeats = nil
		return []Entry{x.newEntry(r, Resumed, "the silence was ended by hand")}
	})
	return silenced, err
}

// ResumeCommand is what ends a routine's silence. A remote that was given by its
// address is not repeated, since that may hold a password.
func ResumeCommand(name, remote string) string {
	args := []string{"holdfast", "routine", "resume", name}
	if strings.ContainsAny(remote, `:@\`) {
		remote = "REMOTE"
	}
	if remote != "" {
		args = append(args, "--remote", remote)
	}
	return proc.Join(args)
}
