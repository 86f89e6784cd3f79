package memory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/store"

	json "github.com/go-json-experiment/json/v1"
)

const (
	ledgerFile  = "indexes/updates.jsonl"
	journalFile = ".pending.json"
)

// Event is a row of the store's ledger.
type Event struct {
	Time    string `json:"ts"`
	Version int    `json:"schema_version"`
	ID      string `json:"event_id"`
	Project string `json:"project"`
	Lane    string `json:"lane"`
	Action  string `json:"action"`
	// Path is relative to the store.
	Path          string `json:"path"`
	Writer        string `json:"writer"`
	RunID         string `json:"run_id"`
	SourceRepo    string `json:"source_repo"`
	SourceWorkdir string `json:"source_workdir"`
	SourceCommit  string `json:"source_commit"`
	SourceHost    string `json:"source_host"`
	MemoryID      string `json:"memory_id"`
	Summary       string `json:"summary"`
	SHA256        string `json:"sha256"`
}

// The actions that holdfast records.
const (
	actionWrite   = "write"
	actionUpdate  = "update"
	actionApplied = "mark-applied"
	actionMigrate = "migrate"
	actionAppend  = "append"
)

// indexRow is a row of one folder's INDEX.jsonl.
type indexRow struct {
	Time          string `json:"ts"`
	RunID         string `json:"run_id"`
	Action        string `json:"action"`
	File          string `json:"file"`
	SHA256        string `json:"sha256"`
	SourceRepo    string `json:"source_repo"`
	SourceWorkdir string `json:"source_workdir"`
	SourceHost    string `json:"source_host"`
}

func (s *Store) ledger() store.Ledger[Event] {
	return store.Ledger[Event]{Root: s.files(), Name: ledgerFile}
}

// event describes a change to a file of the store.
func (s *Store) event(action, slug string, change store.Change, name, summary string) Event {
	e := Event{
		Time: s.Now().UTC().Truncate(time.Microsecond).Format(time.RFC3339Nano), Version: formatVersion,
		Project: sharedProject, Action: action, Path: change.Path, Writer: "holdfast", RunID: s.RunID,
		SourceRepo: s.Origin.Remote, SourceWorkdir: s.Origin.Workdir, SourceCommit: s.Commit, SourceHost: s.Host,
		MemoryID: name, Summary: summary, SHA256: store.Digest(change.New),
	}
	inside, own := strings.CutPrefix(change.Path, projectDir(slug)+"/")
	if own {
		e.Project = slug
	}
	if lane, _, nested := strings.Cut(inside, "/"); nested {
		e.Lane = lane
	}
	e.ID = store.Digest([]byte(strings.Join([]string{
		e.Time, e.Path, e.Action, e.SHA256, e.SourceCommit, e.Summary, store.Digest(change.Old),
	}, "\x00")))[:24]
	return e
}

// batch is one writer's work. Its rows are also the journal, which is on disk
// from before the first file changes until the last row is in. So the rows that
// a killed writer owed are never lost: the next one adds them.
type batch struct {
	Version   int        `json:"version"`
	Events    []Event    `json:"events"`
	Milestone *Milestone `json:"milestone,omitempty"`

	changes []store.Change
}

// commit carries out what plan decides for the project, with no other writer in
// between.
func (s *Store) commit(plan func(slug string) (batch, error)) error {
	decide := func() (batch, error) {
		slug, claim, err := s.project()
		if err != nil {
			return batch{}, err
		}
		b, err := plan(slug)
		b.Version, b.changes = formatVersion, append([]store.Change{claim}, b.changes...)
		return b, err
	}
	if s.DryRun {
		_, err := decide()
		return err
	}
	return store.WithLock(filepath.Join(s.Dir, ".lock"), func() error {
		owed, journal, err := s.owed()
		if err == nil && journal != nil {
			err = s.finish(owed, journal, true)
		}
		if err != nil {
			return err
		}
		b, err := decide()
		if err != nil || len(b.Events) == 0 {
			return err
		}
		if journal, err = json.Marshal(b); err != nil {
			return err
		}
		if err := s.files().Apply(append([]store.Change{{Path: journalFile, New: journal}},
			b.changes...)...); err != nil {
			return err
		}
		return s.finish(b, journal, false)
	})
}

// owed reads the journal, and keeps the events whose files were written.
func (s *Store) owed() (batch, []byte, error) {
	var b batch
	journal, err := s.files().Read(journalFile)
	if err != nil || journal == nil {
		return b, nil, err
	}
	if json.Unmarshal(journal, &b) != nil || b.Version > formatVersion {
		return b, nil, s.newer(journalFile)
	}
	b.Events = slices.DeleteFunc(b.Events, func(e Event) bool {
		content, readErr := s.files().Read(e.Path)
		err = cmp.Or(err, readErr)
		return e.Action != actionAppend && store.Digest(content) != e.SHA256
	})
	return b, journal, err
}

// finish appends a batch's rows and drops its journal. A resumed batch may have
// got some of them in.
func (s *Store) finish(b batch, journal []byte, resumed bool) error {
	indexes := map[string][]indexRow{}
	for _, e := range b.Events {
		if e.Action == actionAppend {
			if err := appendRows(s.milestones(e.Project), resumed, *b.Milestone); err != nil {
				return err
			}
			continue
		}
		action, index := actionUpdate, path.Join(path.Dir(e.Path), "INDEX.jsonl")
		if e.Action == actionWrite {
			action = actionWrite
		}
		indexes[index] = append(indexes[index],
			indexRow{e.Time, e.RunID, action, path.Base(e.Path), e.SHA256, e.SourceRepo, e.SourceWorkdir, e.SourceHost})
	}
	for index, rows := range indexes {
		if err := appendRows(store.Ledger[indexRow]{Root: s.files(), Name: index}, resumed, rows...); err != nil {
			return err
		}
	}
	if err := appendRows(s.ledger(), resumed, b.Events...); err != nil {
		return err
	}
	return s.files().Apply(store.Change{Path: journalFile, Old: journal})
}

func appendRows[Row comparable](ledger store.Ledger[Row], resumed bool, rows ...Row) error {
	if !resumed {
		return ledger.Append(rows...)
	}
	return ledger.Update(func(have []Row) ([]Row, error) { return lacking(have, rows), nil })
}

func lacking[Row comparable](have, rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return slices.Contains(have, row) })
}

// events returns the ledger's rows for the project and the shared lane, with
// those that a killed writer still owes.
func (s *Store) events(slug string) ([]Event, error) {
	owed, _, err := s.owed()
	if err != nil {
		return nil, err
	}
	rows, err := s.ledger().Rows()
	return slices.DeleteFunc(append(rows, lacking(rows, owed.Events)...), func(e Event) bool {
		return e.Version > formatVersion ||
			(e.Project != sharedProject && e.Project != slug && !strings.HasPrefix(e.Project, slug+"/"))
	}), err
}

// Tail returns the newest events after a time, at most limit of them unless that
// is 0, oldest first. It leaves out where other projects' events came from.
func (s *Store) Tail(after time.Time, limit int) ([]Event, error) {
	slug, _, err := s.project()
	if err != nil {
		return nil, err
	}
	events, err := s.events(slug)
	events = slices.DeleteFunc(events, func(e Event) bool { return !after.IsZero() && !timeOf(e.Time).After(after) })
	if limit > 0 {
		events = events[max(0, len(events)-limit):]
	}
	for i, e := range events {
		if e.Project == sharedProject && !s.Origin.Same(originOf(e.SourceRepo, e.SourceWorkdir)) {
			events[i].SourceRepo, events[i].SourceWorkdir, events[i].SourceCommit = "", "", ""
		}
	}
	return events, err
}
