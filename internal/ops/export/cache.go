package export

import (
	"cmp"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/files"
)

// manifestCache saves entries as a run goes. Each save rewrites the manifest, so
// entries that come faster than that are saved together.
type manifestCache struct {
	w       *workspace.Workspace
	cache   files.Cache
	path    string
	pending map[string]files.Entry
	due     time.Time
	changed bool
}

func (c *manifestCache) save(t *tracker.Ticket, entry tracker.Cached) error {
	if c.pending == nil {
		c.pending = map[string]files.Entry{}
	}
	if c.pending[t.ID] = (files.Entry{Key: t.Key, Cached: entry}); !entry.InDoubt && time.Now().Before(c.due) {
		return nil
	}
	return c.flush()
}

func (c *manifestCache) flush() error {
	if len(c.pending) == 0 {
		return nil
	}
	start, root := time.Now(), c.w.Files()
	defer c.w.Refresh()
	err := root.Update(func() ([]store.Change, error) {
		raw, err := root.Read(c.path)
		if err != nil || raw == nil {
			return nil, cmp.Or(err, fault.New(fault.Conflict,
				"%s went away during the export; restore it, and run the command again", c.path))
		}
		change := store.Change{Path: c.path, Old: raw, New: c.cache.PutInLines(raw, c.pending)}
		if change.New == nil {
			change, err = workspace.EditContent(c.path, raw, func(e *doc.Editor) { c.cache.Put(e, c.pending) })
		}
		c.changed = c.changed || !change.Empty()
		return []store.Change{change}, err
	})
	c.pending, c.due = nil, time.Now().Add(time.Since(start))
	return err
}
