// Package transcripts has the operations on an agent's transcripts. None writes anything.
package transcripts

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"holdfast/internal/agent/transcript"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/workspace"
)

// Tools counts the calls in transcripts: files, or folders of them.
func Tools(e *workspace.Env, args []string, o transcript.ToolOptions) (*transcript.ToolReport, error) {
	paths := make([]string, len(args))
	for i, arg := range args {
		paths[i] = e.Abs(arg)
	}
	files, err := transcript.Find(paths...)
	if err != nil {
		return nil, err
	}
	report, err := transcript.CountTools(files, o)
	if err == nil && report.Summary.Files == 0 {
		e.Noticef(transcript.NoneFound)
	}
	return report, err
}

func readOne(e *workspace.Env, arg string) (*transcript.Log, error) {
	files, err := transcript.Find(e.Abs(arg))
	if err != nil {
		return nil, err
	} else if len(files) != 1 || !files[0].Named {
		return nil, fault.New(fault.Usage, "%s is a folder; name one transcript in it", arg)
	}
	return transcript.Read(files[0])
}

// Stale reports one transcript's stale output, and lists the largest, or with a limit of 0 all.
func Stale(e *workspace.Env, arg string, limit int) (*transcript.StaleReport, error) {
	if err := workspace.CheckLimit(limit); err != nil {
		return nil, err
	}
	log, err := readOne(e, arg)
	if err != nil {
		return nil, err
	}
	report := log.Stale()
	if limit > 0 {
		report.Stale = report.Stale[:min(limit, report.Total)]
	}
	if w, outside := e.Open(); outside == nil {
		defer w.Repo.Close()
		for i, s := range report.Stale {
			if p, err := w.RepoPath(s.Path); err == nil && filepath.IsAbs(s.Path) {
				report.Stale[i].Path = p
			}
		}
	}
	return report, nil
}

// Changed is a file of the repository that is not as the agent last read it.
type Changed struct {
	Path string
	// Edited means that the session's own tools have changed it.
	Gone, Edited bool
}

// ChangedSinceRead holds a transcript's readings to the working tree, the latest first.
func ChangedSinceRead(w *workspace.Workspace, file string) ([]Changed, error) {
	log, err := readOne(w.Env, file)
	if err != nil {
		return nil, err
	}
	var changed []Changed
	seen := map[string]bool{}
	for _, reading := range log.Readings() {
		p, outside := w.RepoPath(store.RealPath(w.Abs(filepath.FromSlash(reading.Path))))
		if outside != nil || seen[p] {
			continue
		}
		seen[p] = true
		info, err := os.Stat(w.Repo.Abs(p))
		if err != nil || !info.Mode().IsRegular() {
			if !errors.Is(err, fs.ErrPermission) {
				changed = append(changed, Changed{Path: p, Gone: true})
			}
			continue
		} else if info.Size() > doc.MaxFileBytes {
			continue
		}
		if content, err := w.Files().Read(p); err == nil && reading.Differs(content, info.ModTime()) {
			changed = append(changed, Changed{Path: p, Edited: reading.Edited})
		}
	}
	return changed, nil
}
