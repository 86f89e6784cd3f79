package setup

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/core/record"
)

// ProposedKind is a folder of look-alike files that no kind claims.
type ProposedKind struct {
	Name  string   `json:"name"`
	Paths []string `json:"paths"`
	Files int      `json:"count"`
	// Fields are those that all of them have.
	Fields []string `json:"required"`
}

// A folder is proposed when it has this many files, sharing this many fields.
const (
	minLookAlikes   = 3
	minSharedFields = 2
)

func proposeKinds(t *record.Tree) []ProposedKind {
	folders := map[string][]*record.File{}
	for _, f := range t.Markdown() {
		if f.RecordKind() == nil && !record.IsIndex(f.Name()) && f.Dir() != "." && !f.ClosedOrArchived() &&
			len(f.Front().Root.Fields()) > 0 {
			folders[f.Dir()] = append(folders[f.Dir()], f)
		}
	}
	var proposed []ProposedKind
	taken := t.Kinds.Names()
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		files := folders[dir]
		var shared []string
		for _, field := range files[0].Front().Root.Fields() {
			if !slices.ContainsFunc(files, func(f *record.File) bool { return f.Front().Get(field.Key).IsNothing() }) {
				shared = append(shared, field.Key)
			}
		}
		if len(files) < minLookAlikes || len(shared) < minSharedFields {
			continue
		}
		name := kindName(path.Base(dir))
		if slices.Contains(taken, name) {
			name = kindName(dir)
		}
		taken = append(taken, name)
		proposed = append(proposed,
			ProposedKind{Name: name, Paths: []string{dir + "/*.md"}, Files: len(files), Fields: shared})
	}
	return proposed
}

func kindName(folder string) string {
	name := strings.Map(func(r rune) rune {
		if r > 'z' {
			return -1
		}
		return r
	}, record.Slug(folder))
	return cmp.Or(strings.TrimLeft(name, "-0123456789"), "notes")
}

func (k ProposedKind) settings() string {
	quote := func(items []string) string {
		quoted := make([]string, len(items))
		for i, item := range items {
			quoted[i] = strconv.Quote(item)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	return fmt.Sprintf("\n# These %d files look alike. Uncomment this to check them as a kind.\n# [kinds.%s]\n"+
		"# paths = %s\n# required = %s\n",
		k.Files, k.Name, quote(k.Paths), quote(k.Fields))
}
