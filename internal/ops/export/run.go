package export

import (
	"cmp"
	"context"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/httpx"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/tickets"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/files"
	"holdfast/internal/plan/tracker/service"
)

// Run exports to a tracker.
func Run(ctx context.Context, w *workspace.Workspace, t *service.Tracker, opts Options) (x *Exported, err error) {
	settings, err := w.Config()
	if err != nil {
		return nil, err
	}
	to, err := t.At(settings, opts.Target)
	if err != nil {
		return nil, err
	}
	if w.DryRun = w.DryRun || opts.Check; !w.DryRun {
		// Runs in one clone take turns, so that each sees what the last one cached.
		lock, err := store.Acquire(ctx, w.Repo.StateDir("export.lock"))
		if err != nil {
			return nil, err
		}
		defer lock.Release()
	}
	r := run{Workspace: w, to: to, opts: opts, http: httpx.New(opts.MaxWait, w.Noticef)}
	if r.shared, err = share(w, to, opts.Remote); err != nil {
		return nil, err
	} else if r.sources, err = readSources(w, to, opts); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, r.shared.release(ctx)) }()
	// A run with nothing to do claims nothing. One that had to wait plans again.
	for moved := true; moved; {
		if x, err = r.plan(ctx); err != nil {
			return nil, err
		} else if moved, err = r.shared.take(ctx, r.http, x); err != nil {
			return nil, err
		}
	}
	if x.Written, err = r.pull(x); err != nil {
		return nil, err
	}
	opts.Planned(x)
	for i := 0; i < len(x.Bundles) && !w.DryRun; i++ {
		if err := r.apply(ctx, x, &x.Bundles[i]); err != nil {
			return nil, err
		}
	}
	x.Summary = tracker.Summarize(x.Steps())
	return x, nil
}

// run is one export.
type run struct {
	*workspace.Workspace
	to      *service.Destination
	opts    Options
	http    *httpx.Client
	sources []*source
	shared  *shared
}

// connect returns nil for a dry run that lacks a key.
func (r run) connect(ctx context.Context) (tracker.Tracker, error) {
	if err := r.to.Login(); err != nil && r.DryRun && !r.opts.Check {
		r.Noticef("this plan comes from the manifest alone, because %s", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return r.to.Connect(ctx, r.http)
}

func (r run) plan(ctx context.Context) (*Exported, error) {
	x := &Exported{Tracker: r.to.Name}
	if len(r.sources) == 0 {
		return x, nil
	} else if err := r.shared.inform(ctx, r.sources); err != nil {
		return nil, err
	}
	connection, err := r.connect(ctx)
	if err != nil {
		return nil, err
	}
	x.Offline = connection == nil
	for _, s := range r.sources {
		b := ExportedBundle{Name: s.Name, Path: s.Dir, source: s}
		if x.Offline {
			b.Tickets = tracker.Guess(s.content, s.options)
		} else if b.plan, err = tracker.NewPlan(ctx, connection, s.content, s.options); err != nil {
			return nil, err
		} else {
			b.Tickets, b.URL = b.plan.Steps, b.plan.URL()
		}
		// A finished bundle is taken only to carry its last changes to issues that it has.
		if s.finished && !(tracker.Differs(b.Tickets) && slices.ContainsFunc(b.Tickets,
			func(s *tracker.Step) bool { return s.Identifier != "" })) {
			continue
		}
		if x.Bundles = append(x.Bundles, b); !x.Offline {
			if err := b.plan.Admit(ctx); err != nil {
				return nil, err
			}
		}
	}
	// History that could not be read must not pass for history that is not there.
	return x, r.Err()
}

// pull edits the files as they were planned from, so one that has changed since refuses the write.
func (r run) pull(x *Exported) (written workspace.Written, err error) {
	edits := tickets.Edits{}
	for _, b := range x.Bundles {
		for _, s := range b.Tickets {
			if len(s.Pulled) > 0 {
				edits[b.source.Ticket(s.ID)] = func(e *doc.Editor) { files.Pull(e, s) }
			}
		}
	}
	if len(edits) == 0 {
		return workspace.Written{DryRun: r.DryRun}, nil
	}
	changes, err := tickets.Edit(r.Workspace, edits)
	if err != nil {
		return written, err
	} else if r.DryRun {
		return r.Write(changes...)
	}
	err = r.InTurn(func() (err error) {
		written, err = r.Write(changes...)
		return err
	})
	return written, err
}

func (r run) apply(ctx context.Context, x *Exported, b *ExportedBundle) error {
	cache := manifestCache{w: r.Workspace, cache: r.to.Cache, path: b.source.ManifestPath()}
	err := b.plan.Apply(ctx, func(t *tracker.Ticket, entry tracker.Cached) error {
		if err := r.shared.note(ctx, b.source, t.Key, entry); err != nil {
			return err
		}
		return cache.save(t, entry)
	}, func(s *tracker.Step) error {
		r.opts.Advance(s)
		return r.shared.renew(ctx)
	})
	if err = cmp.Or(err, cache.flush()); b.plan.Note != "" {
		r.Noticef("%s: %s", b.Name, b.plan.Note)
	}
	if b.URL = b.plan.URL(); cache.changed && !slices.Contains(x.Changed, cache.path) {
		x.Changed = append(x.Changed, cache.path)
	}
	return err
}
