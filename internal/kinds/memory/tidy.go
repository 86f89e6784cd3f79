package memory

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
)

// keepNewest is how many of a map's newest entries always stay.
const keepNewest = 5

// entry is a list item of a map that links to topic files.
type entry struct {
	first, last int
	// written is the topic's date, if it has one.
	written time.Time
	spared  bool
}

// Tidied is the plan for one map.
type Tidied struct {
	Before Size `json:"size_before"`
	After  Size `json:"size_after"`
	// Fits is false when what may not be removed is itself over budget.
	Fits bool `json:"fits"`
	// Removed holds the text of each entry that goes.
	Removed []string `json:"removed"`
}

// Tidy plans the removal of a map's oldest entries until it is within budget.
// The change applies only to the bytes that were read.
func Tidy(files store.Root, name string) (Tidied, store.Change, error) {
	raw, err := files.Read(name)
	if err != nil || raw == nil {
		return Tidied{}, store.Change{}, cmp.Or(err,
			fault.New(fault.NotFound, "there is no %s in %s; name a memory map", name, files.Dir))
	}
	editor := doc.NewEditor(raw)
	src := editor.Source()
	var t Tidied
	t.Before, _ = Measure(src)
	var edits []doc.Edit
	if size := t.Before; size.Over() {
		entries := oldestFirst(readEntries(src, files, path.Dir(name)))
		for _, e := range entries[:max(0, len(entries)-keepNewest)] {
			if e.spared || !size.Over() {
				continue
			}
			text := src.Lines(e.first, e.last)
			size.Lines, size.Bytes = size.Lines-(e.last-e.first+1), size.Bytes-len(text)
			t.Removed = append(t.Removed, strings.TrimSpace(text))
			edits = append(edits, doc.Edit{Span: doc.LineSpan(e.first, e.last)})
		}
	}
	editor.Replace(edits...)
	t.After, _ = Measure(editor.Source())
	t.Fits = !t.After.Over()
	content, err := editor.Bytes()
	if err != nil {
		err = fault.New(fault.Input, "%s: %w", name, err)
	}
	return t, store.Change{Path: name, Old: raw, New: content}, err
}

// readEntries finds the top-level list items that link to a Markdown file. An
// item with no such link is the only copy of what it says, so it is no entry.
func readEntries(src *doc.Source, files store.Root, dir string) []entry {
	var entries []entry
	root, _ := src.Markdown()
	for list := root.FirstChild(); list != nil; list = list.NextSibling() {
		for item := list.FirstChild(); item != nil && list.Kind() == ast.KindList; item = item.NextSibling() {
			topics := topicsOf(item)
			if len(topics) == 0 {
				continue
			}
			e := entry{first: src.LineOf(item.Pos()), last: src.LastLine(item), spared: item.ChildCount() > 1}
			for item.NextSibling() == nil && e.last > e.first && strings.TrimSpace(src.Line(e.last)) == "" {
				e.last-- // the blank lines after a list are not its last item's
			}
			for _, topic := range topics {
				e.learn(files, path.Join(dir, topic))
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func topicsOf(item ast.Node) []string {
	var topics []string
	_ = ast.Walk(item, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := n.(*ast.Link); ok && entering {
			if u, err := url.Parse(string(link.Destination)); err == nil && u.Scheme == "" &&
				strings.EqualFold(path.Ext(u.Path), ".md") {
				topics = append(topics, u.Path)
			}
		}
		return ast.WalkContinue, nil
	})
	return topics
}

// learn takes in what a topic file says of itself. One that cannot be read may
// be pinned, so it is spared.
func (e *entry) learn(files store.Root, topic string) {
	raw, err := files.Read(topic)
	front := doc.NewSource(raw).Front()
	e.spared = e.spared || err != nil || front.Unreadable() ||
		strings.HasPrefix(strings.ToLower(path.Base(topic)), "feedback_") ||
		slices.Contains([]string{"user", "feedback"}, field(front, "type").Word()) || field(front, "pin").True() ||
		field(front, "pinned").True()
	if date, err := cmp.Or(field(front, "last_updated_at"), field(front, "created_at")).Date(); err == nil &&
		date.After(e.written) {
		e.written = date
	}
}

// oldestFirst takes the top of the map for the oldest, except that the entries
// with dates are put in order among themselves.
func oldestFirst(entries []entry) []entry {
	dated := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.written.IsZero() })
	slices.SortStableFunc(dated, func(a, b entry) int { return a.written.Compare(b.written) })
	for i, e := range entries {
		if !e.written.IsZero() {
			entries[i], dated = dated[0], dated[1:]
		}
	}
	return entries
}
