package pins

import (
	"slices"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/claims/link"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/workspace"
)

// recordsNamed returns each file once.
func recordsNamed(w *workspace.Workspace, names []string) (files []*record.File, _ error) {
	seen := map[string]bool{}
	for _, name := range names {
		f, err := w.Markdown(name)
		if err == nil {
			err = workspace.Readable(f)
		}
		if err != nil {
			return nil, err
		} else if !seen[f.Path] {
			seen[f.Path], files = true, append(files, f)
		}
	}
	return files, nil
}

// mayPinRecords is false if all that is to be pinned in a file is code that it cites.
func (p *pinner) mayPinRecords() bool {
	return !p.opts.Cited || len(p.opts.Targets) > 0 || p.opts.Links ||
		slices.ContainsFunc(p.cited, func(on pin.Pin) bool { return record.IsMarkdown(on.Path) })
}

// wantedPins returns the targets on the command line and, if asked, the files that f links to.
func wantedPins(w *workspace.Workspace, f *record.File, opts PinOptions) ([]pin.Pin, error) {
	t := f.Tree()
	exists := func(arg string) bool {
		p, err := w.RepoPath(arg)
		_, presence := t.Resolve(p)
		return err == nil && presence != git.Missing
	}
	var wanted []pin.Pin
	for _, target := range opts.Targets {
		p, err := pin.ParseTarget(target, exists)
		if err != nil {
			return nil, fault.New(fault.Usage, "%w", err)
		}
		if p.Path, err = w.RepoPath(p.Path); err != nil {
			return nil, err
		}
		wanted = append(wanted, p)
	}
	if !opts.Links {
		return distinct(wanted), nil
	}
	for _, l := range f.Links().List {
		resolved, presence := t.Resolve(link.Parse(f.Path, l.Dest).Path)
		switch p := (pin.Pin{Path: resolved}); {
		case presence != git.File || resolved == f.Path:
		case pin.WouldCycle(f, p):
			w.Noticef("left out %s, which pins this record back", resolved)
		default:
			wanted = append(wanted, p)
		}
	}
	return distinct(wanted), nil
}

// distinct keeps the first pin on each target.
func distinct(pins []pin.Pin) []pin.Pin {
	seen := map[string]bool{}
	return slices.DeleteFunc(pins, func(p pin.Pin) bool {
		again := seen[p.Target()]
		seen[p.Target()] = true
		return again
	})
}
