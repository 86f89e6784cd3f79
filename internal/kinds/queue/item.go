package queue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// Item is a queue item.
type Item struct{ *record.Record }

// Items returns every item, open or closed, tracked or ignored, by path.
func Items(t *record.Tree) []Item { return items.Of(t) }

var items = record.NewMemo(func(t *record.Tree) []Item {
	record.Each(t.Markdown(), func(f *record.File) {
		if kind := f.RecordKind(); kind != nil && kind.Name == Name {
			f.Record() // on every core
		}
	})
	var all []Item
	for _, r := range slices.Concat(t.Records(Name), unlisted.Of(t)) {
		all = append(all, Item{r})
	}
	slices.SortFunc(all, func(a, b Item) int { return strings.Compare(a.Path, b.Path) })
	return all
})

// Open returns the items that are not closed, the most urgent first, then the
// most severe, and of those the oldest.
func Open(t *record.Tree) []Item {
	open := slices.DeleteFunc(slices.Clone(Items(t)), func(it Item) bool { return it.Closed })
	slices.SortStableFunc(open, func(a, b Item) int {
		return cmp.Or(strings.Compare(a.Priority(), b.Priority()),
			urgency(a.Severity())-urgency(b.Severity()), strings.Compare(a.createdDay(),
				b.createdDay()))
	})
	return open
}

// createdDay sorts an item with no date last.
func (it Item) createdDay() string {
	if created := it.Field("created"); !created.IsNothing() {
		if day, err := created.Date(); err == nil {
			return day.UTC().Format("20060102150405")
		}
	}
	return "later"
}

// Priority returns P0, P1, P2 or P3. An item that states none has that of the
// backlog item that it was promoted from, or else goes by its severity.
func (it Item) Priority() string {
	stated := it.Field("priority")
	if source, ok := it.promotedFrom(); ok && stated.IsNothing() {
		stated = source.Field("priority")
	}
	if stated.IsNothing() {
		return fmt.Sprintf("P%d", urgency(it.Severity()))
	}
	return fmt.Sprintf("P%d", urgency(stated.Word()))
}

// urgency ranks the words for a priority or a severity, from 0 to 3.
func urgency(word string) int {
	switch strings.TrimPrefix(record.StatusWord(word), "p") {
	case "0", "critical", "crit", "urgent", "blocker":
		return 0
	case "1", "high", "major":
		return 1
	case "3", "low", "info", "informational", "trivial":
		return 3
	}
	return 2
}

// spelled returns a field of two words, also as files-touched or filesTouched.
func (it Item) spelled(key string) *doc.Value {
	return cmp.Or(it.Field(key), it.Field(strings.ReplaceAll(key, "_", "-")),
		it.Field(strings.ReplaceAll(key, "_", "")))
}

// FilesTouched returns the files, folders and globs that the item says it may edit.
func (it Item) FilesTouched() []string {
	var files []string
	for _, v := range it.spelled("files_touched").List() {
		files = append(files, it.listedPaths(v)...)
	}
	return files
}

// Signature returns what a routine filed the item for, or "".
func (it Item) Signature() string { return it.Field("signature").String() }

const awaitsAudit = "it waits for an independent audit"

// Obstacle says why an open item may not be picked up, or returns "".
func (it Item) Obstacle() string {
	switch bucket, class := it.Field("bucket").Word(), it.Field("classify").Word(); {
	case it.Unreadable():
		return "it cannot be read"
	case it.Status != "" && !slices.Contains(openStatuses, it.Status):
		return "its status is " + it.Status
	case isSet(it.Field("gated")):
		return "it is gated on " + it.Field("gated").String()
	case bucket == "initiative" || bucket == "decision":
		return "its bucket is " + bucket + ", which is for a person to start"
	case class == "decision" || class == "production" || record.InFolder(it.Path, "needs-confirm"):
		return "it waits for a person to confirm it"
	case isSet(it.spelled("architecture_impact")):
		return "it has architecture_impact, so waits for a person to confirm it"
	case it.awaitsPromotion():
		return "it is in the backlog, and has not been promoted to " + buildLoopQueue
	case it.HasNewerReceipts():
		return "a newer holdfast wrote its receipts"
	case it.Receipts().AuditDue() != "":
		return awaitsAudit
	}
	for _, b := range it.blockers() {
		switch {
		case b.unknown:
			return fmt.Sprintf("it is blocked by %q, which names no item%s", b.name, it.suggestBlocker(b.name))
		case b.open != nil:
			return "it is blocked by " + b.open.ID
		}
	}
	return ""
}

// isSet takes any word but a false or empty one for yes.
func isSet(v *doc.Value) bool {
	value, isBool := v.Bool()
	return value || (!isBool && !v.IsNothing())
}
