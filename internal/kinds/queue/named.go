package queue

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// Named returns, by path, the items that have an id, a file name or a path. It reads
// no other item as a record.
func Named(t *record.Tree, name string) []Item {
	key := record.FoldID(name)
	var named []Item
	for _, read := range mayBeNamed.Of(t)[key] {
		if r := read(); r != nil && r.Kind.Name == Name && !slices.Contains(named, Item{r}) &&
			slices.ContainsFunc(Item{r}.names(), func(own string) bool { return record.FoldID(own) == key }) {
			named = append(named, Item{r})
		}
	}
	slices.SortFunc(named, func(a, b Item) int { return strings.Compare(a.Path, b.Path) })
	return named
}

func (it Item) names() []string {
	if isPromoted(it.File) {
		return []string{it.ID, it.Path}
	}
	return []string{it.ID, it.Path, it.Stem(), it.Name()}
}

var idFact = record.NewFact("queue/id", func(src *doc.Source) string { return src.Front().Get("id").String() })

// mayBeNamed has, for each name, what reads the files that may be items of that name.
var mayBeNamed = record.NewMemo(func(t *record.Tree) map[string][]func() *record.Record {
	kind, index := t.Kinds.Named(Name), map[string][]func() *record.Record{}
	add := func(read func() *record.Record, names ...string) {
		for _, name := range names {
			key := record.FoldID(name)
			index[key] = append(index[key], read)
		}
	}
	files := slices.DeleteFunc(slices.Clone(t.Markdown()), func(f *record.File) bool {
		return !inPlace(t, f.Path) && !kind.Settings.Paths.Match(f.Path)
	})
	idOf := idFact.Of
	if field := kind.IDField(); field != "id" {
		idOf = func(f *record.File) string { return f.Front().Get(field).String() }
	}
	record.Each(files, func(f *record.File) { idOf(f) }) // on every core
	for _, f := range files {
		id := idOf(f)
		if add(f.Record, f.Path, f.Stem(), f.Name()); id == "" {
			id = f.Stem()
		} else {
			add(f.Record, id)
		}
		if isPromoted(f) {
			add(f.Record, backlogPrefix+id)
		}
	}
	for _, r := range unlisted.Of(t) {
		add(func() *record.Record { return r }, Item{r}.names()...)
	}
	return index
})
