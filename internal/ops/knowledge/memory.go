package knowledge

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/kinds/memory"
	"holdfast/internal/ops/workspace"
)

// MemoryOptions is what every operation on the memory store takes.
type MemoryOptions struct {
	// Root is an existing store to open instead of the user's own.
	Root string
	// RunID and Host are the provenance of what is written.
	RunID, Host string
}

// MemoryHosts are the values of source_host.
var MemoryHosts = []string{"claude_code", "codex", "gemini", "other"}

// memoryDir returns the store that was named or, for "", the user's own.
func memoryDir(w *workspace.Workspace, root string) (string, error) {
	if root == "" {
		own, err := homeStore("memory")
		return own.Dir, err
	}
	dir := w.Abs(root)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fault.New(fault.NotFound, "there is no store at %s; give --root a folder that exists", dir)
	}
	return dir, nil
}

func memoryStore(w *workspace.Workspace, opts MemoryOptions) (*memory.Store, error) {
	dir, err := memoryDir(w, opts.Root)
	if err != nil {
		return nil, err
	}
	s := &memory.Store{
		Dir: dir, Now: w.Now, DryRun: w.DryRun, Noticef: w.Noticef,
		RunID: cmp.Or(opts.RunID, "run_"+w.Now().UTC().Format("20060102T150405Z")),
		Host:  cmp.Or(strings.ToLower(opts.Host), "other"),
	}
	if !slices.Contains(MemoryHosts, s.Host) {
		return nil, fault.New(fault.Usage, "unknown host %q; use %s", opts.Host, phrase.Or(MemoryHosts))
	}
	if s.Origin, err = w.Repo.Origin(); err != nil {
		return nil, err
	}
	// Git's settings are not cloned, so a repository cannot claim another's memory.
	if s.Alias, err = w.Repo.Config("holdfast.project"); err != nil {
		return nil, err
	}
	s.Commit, err = w.Repo.Head()
	return s, err
}

// MemoryStored is the result of a change to one fact.
type MemoryStored struct {
	DryRun bool   `json:"dry_run"`
	Root   string `json:"root"`
	memory.Stored
}

// WriteMemory stores one fact, once it has passed the scan.
func WriteMemory(w *workspace.Workspace, opts MemoryOptions, draft memory.Draft) (*MemoryStored, error) {
	if len(draft.Body)+len(draft.Description) > memory.MaxFactBytes {
		return nil, fault.New(fault.Input, "the fact is over the limit of %d KiB; store one fact at a time",
			memory.MaxFactBytes>>10)
	}
	body := doc.NewSource([]byte(draft.Body))
	if draft.Body = strings.TrimSpace(cmp.Or(string(body.Text), draft.Description)); draft.Body == "" ||
		body.IsBinary() {
		return nil, fault.New(fault.Usage,
			`there is no text to store; give the fact after the name, or "-" to read it from standard input`)
	}
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	screen := w.Screen
	if draft.Lane == memory.SharedLane {
		screen = w.ScreenShared
	}
	if err := screen(workspace.Outgoing{Name: "name", Text: draft.Name},
		workspace.Outgoing{Name: "description", Text: draft.Description},
		workspace.Outgoing{Name: "type", Text: draft.Type},
		workspace.Outgoing{Name: "run id", Text: opts.RunID},
		workspace.Outgoing{Name: "text", Text: draft.Body}); err != nil {
		return nil, err
	}
	stored, err := s.Write(draft)
	return &MemoryStored{w.DryRun, s.Dir, stored}, err
}

// MemoryApplied is the result of MarkMemoryApplied.
type MemoryApplied struct {
	MemoryStored
	Repos     int  `json:"repos"`
	Validated bool `json:"validated"`
}

// MarkMemoryApplied records that a fact held in this repository.
func MarkMemoryApplied(w *workspace.Workspace, opts MemoryOptions, name string) (*MemoryApplied, error) {
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	stored, repos, err := s.Applied(name)
	return &MemoryApplied{MemoryStored{w.DryRun, s.Dir, stored}, repos, repos >= 2}, err
}

// MemoryRecall is the result of RecallMemory.
type MemoryRecall struct {
	Root     string            `json:"root"`
	Memories []memory.Recalled `json:"memories"`
	// Total counts the matches, those past the limit too.
	Total int `json:"total"`
}

// RecallMemory returns the best matches from this project and the shared lane,
// at most limit of them unless that is 0. It writes nothing.
func RecallMemory(w *workspace.Workspace, opts MemoryOptions, query string, limit int) (*MemoryRecall, error) {
	if err := workspace.CheckLimit(limit); err != nil {
		return nil, err
	}
	if strings.TrimSpace(query) == "" {
		return nil, fault.New(fault.Usage, "there is nothing to look for; give one or more words")
	}
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	found, err := s.Recall(query)
	result := &MemoryRecall{Root: s.Dir, Memories: found, Total: len(found)}
	if limit > 0 && limit < len(found) {
		result.Memories = found[:limit]
	}
	return result, err
}

// MemoryTail is the result of TailMemory.
type MemoryTail struct {
	Root   string         `json:"root"`
	Events []memory.Event `json:"events"`
}

// TailMemory returns what happened in this project and the shared lane after a
// time, or ever if that is empty.
func TailMemory(w *workspace.Workspace, opts MemoryOptions, after string, limit int) (*MemoryTail, error) {
	if err := workspace.CheckLimit(limit); err != nil {
		return nil, err
	}
	var since time.Time
	if after != "" {
		var err error
		if since, err = doc.ParseDate(after); err != nil {
			return nil, fault.New(fault.Usage, "--after: %w, or 2026-03-02T09:00:00Z", err)
		}
	}
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	events, err := s.Tail(since, limit)
	return &MemoryTail{s.Dir, events}, err
}

// MemoryMigration is the result of MigrateMemory.
type MemoryMigration struct {
	DryRun   bool            `json:"dry_run"`
	Root     string          `json:"root"`
	Migrated []memory.Stored `json:"migrated"`
	// Skipped lists the files whose frontmatter could not be edited.
	Skipped []memory.Skipped `json:"skipped"`
}

// MigrateMemory adds provenance to the facts that lack it.
func MigrateMemory(w *workspace.Workspace, opts MemoryOptions) (*MemoryMigration, error) {
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	migrated, skipped, err := s.Migrate()
	return &MemoryMigration{w.DryRun, s.Dir, migrated, skipped}, err
}

// MemoryMilestone is the result of AddMilestone.
type MemoryMilestone struct {
	DryRun    bool             `json:"dry_run"`
	Appended  bool             `json:"appended"`
	Milestone memory.Milestone `json:"milestone"`
}

// AddMilestone records what HEAD achieved, once for each commit and summary.
func AddMilestone(w *workspace.Workspace, opts MemoryOptions, summary string) (*MemoryMilestone, error) {
	if summary = phrase.OneLine(summary); summary == "" {
		return nil, fault.New(fault.Usage, "a milestone needs a summary; say what shipped with --summary")
	}
	s, err := memoryStore(w, opts)
	if err != nil {
		return nil, err
	}
	if s.Commit == "" {
		return nil, fault.New(fault.Git, "a milestone marks a commit, and there is none yet; commit first")
	}
	if err := w.Screen(workspace.Outgoing{Name: "summary", Text: summary}); err != nil {
		return nil, err
	}
	milestone, appended, err := s.AddMilestone(summary)
	return &MemoryMilestone{w.DryRun, appended, milestone}, err
}

// MemoryStaleness says whether HEAD has left the project's memory behind.
func MemoryStaleness(w *workspace.Workspace, opts MemoryOptions) (memory.Staleness, error) {
	s, err := memoryStore(w, opts)
	if err != nil {
		return memory.Staleness{}, err
	}
	return s.Staleness(w.Repo)
}
