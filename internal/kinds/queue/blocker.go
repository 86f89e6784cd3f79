package queue

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// blocker is one name under blocked_by.
type blocker struct {
	name string
	at   doc.Pos
	// open is the record that it waits for, if there is one.
	open *record.Record
	// unknown means that nothing has, or ever had, that name.
	unknown bool
}

func (it Item) blockers() []blocker {
	all := it.blockerNames()
	for i, b := range all {
		all[i] = it.lookUp(b)
	}
	return all
}

func (it Item) blockerNames() []blocker {
	var all []blocker
	for _, v := range it.spelled("blocked_by").List() {
		for name := range strings.SplitSeq(v.String(), ",") {
			if name = strings.Trim(name, " `[]"); !doc.MeansNothing(name) {
				all = append(all, blocker{name: name, at: v.Where()})
			}
		}
	}
	return all
}

// lookUp also takes a record of another kind, such as a ticket or a decision.
func (it Item) lookUp(b blocker) blocker {
	name, t := b.name, it.Tree()
	var records []*record.Record
	for _, named := range slices.Concat(Named(t, name), Named(t, path.Join(it.Dir(), name))) {
		records = append(records, named.Record)
	}
	if len(records) == 0 {
		if r, err := t.ByID(name, ""); err == nil {
			records = append(records, r)
		} else if r := t.Record(pathset.Clean(name)); r != nil {
			records = append(records, r)
		} else {
			records, b.unknown = formerItem(t, name)
		}
	}
	for _, r := range records {
		if !r.Closed && r.Status != "accepted" {
			b.open = r
		}
	}
	return b
}

// formerItem follows an item whose file has been renamed. One that was deleted is known, and is done with.
func formerItem(t *record.Tree, name string) (now []*record.Record, unknown bool) {
	paths := everInQueue.Of(t)[foldedStem(name)]
	for _, p := range paths {
		for _, to := range t.Fate(p).Now {
			if r := t.Record(to); r != nil {
				now = append(now, r)
			}
		}
	}
	return now, len(paths) == 0
}

func foldedStem(p string) string { return record.FoldID(strings.TrimSuffix(path.Base(p), ".md")) }

// everInQueue has the paths that history knows in the queue's folders, by their stems.
var everInQueue = record.NewMemo(func(t *record.Tree) map[string][]string {
	paths := map[string][]string{}
	for _, folder := range Folders(t) {
		for _, p := range t.Activity().Paths(folder) {
			paths[foldedStem(p)] = append(paths[foldedStem(p)], p)
		}
	}
	return paths
})

func (it Item) suggestBlocker(name string) string {
	var ids []string
	for _, other := range Items(it.Tree()) {
		if other.Path != it.Path {
			ids = append(ids, other.ID)
		}
	}
	return cmp.Or(phrase.Suggest(name, ids), "; correct blocked_by, or take the name out")
}

var unknownBlocker = &check.Rule{
	ID: "queue/blocker", Severity: check.Warning,
	Summary: "a queue item that is blocked by something that does not exist",
	Doc: `An item is not handed out while its blocked_by names something that is no item or other record, ` +
		`and never was an item's file. ` +
		`Correct the name, or take it out.`,
}

func checkBlockers(p *check.Pass, it Item) {
	for _, b := range it.blockers() {
		if b.unknown {
			p.Reportf(unknownBlocker, it.Path, b.at, b.name,
				"%q names no item, so this one waits for ever%s", b.name, it.suggestBlocker(b.name))
		}
	}
}
