package routine

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
)

// skillKind is the kind of record that a routine is.
const skillKind = "skill"

// All returns a tree's routines by name. Copies of one file count once. Two
// different files with one name share a history, so neither may run.
func All(t *record.Tree) []*Routine {
	var all []*Routine
	for _, skill := range t.Records(skillKind) {
		if r := load(skill); r != nil {
			all = append(all, r)
		}
	}
	generated := func(r *Routine) int {
		if t.Config.Generated.Match(r.File.Path) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b *Routine) int {
		return cmp.Or(strings.Compare(key(a.Name), key(b.Name)), generated(a)-generated(b))
	})
	var distinct []*Routine
	for _, r := range all {
		if len(distinct) == 0 || key(distinct[len(distinct)-1].Name) != key(r.Name) {
			distinct = append(distinct, r)
		} else if first := distinct[len(distinct)-1]; generated(r) == generated(first) &&
			!bytes.Equal(first.File.Source().Text, r.File.Source().Text) {
			first.problemf(first.File.Front().Get("name"), "name",
				"%s is another routine with this name; rename one, or list the copy under generated in holdfast.toml",
				r.File.Path)
		}
	}
	return distinct
}

// load is Of with the problems that other rules report.
func load(skill *record.Record) *Routine {
	if front := skill.Front(); front.Unreadable() {
		// A slip in the YAML must not make a scheduled routine vanish unnoticed.
		text := skill.Source().Text
		if skill.Closed || !bytes.Contains(text, []byte("\nmode:")) || !bytes.Contains(text, []byte("\nschedule:")) {
			return nil
		}
		return &Routine{
			File: skill.File, Name: skill.ID, Alert: skill.Tree().Config.Routine.Alert,
			Problems: []Problem{{front.Problem.Pos, "syntax", front.Problem.Message}},
		}
	}
	r := Of(skill.File)
	if r == nil {
		return nil
	}
	for _, p := range skill.Kind.Schema.Check(skill.Front().Root) {
		field, _, _ := strings.Cut(p.Field, ".")
		if !slices.Contains([]string{"description", "allowed-tools", "pins"}, field) { // a run reads none of these
			r.Problems = append(r.Problems, Problem{p.Pos, p.Field, p.Message})
		}
	}
	return r
}

// Find returns the routine with a name, or with a file or folder at a path.
func Find(t *record.Tree, name, path string) (*Routine, error) {
	var names []string
	all := All(t)
	for _, r := range all {
		if names = append(names, r.Name); key(r.Name) == key(name) {
			return r, nil
		}
	}
	path, _ = t.Resolve(path)
	for _, skill := range t.Records(skillKind) {
		if key(skill.ID) != key(name) && skill.Path != path && skill.Dir() != path {
			continue
		}
		if i := slices.IndexFunc(all, func(r *Routine) bool { return key(r.Name) == key(skill.ID) }); i >= 0 {
			return all[i], nil
		}
		if skill.Closed {
			return nil, fault.New(fault.NotFound,
				"%s is closed or archived, so it does not run; reopen it first", skill.Path)
		}
		return nil, fault.New(fault.NotFound, "%s is a skill but no routine; give it a mode (%s) and steps", skill.Path,
			phrase.Or(modeNames))
	}
	cure := phrase.Suggest(name, names)
	if cure == "" {
		cure = `; "holdfast routine list" shows them all`
	}
	return nil, fault.New(fault.NotFound, "no routine is named %q%s", name, cure)
}

// SameName reports whether two routines, of whatever trees, share a history.
func (r *Routine) SameName(other *Routine) bool { return key(r.Name) == key(other.Name) }

// Err returns the first reason that the routine cannot run, or nil.
func (r *Routine) Err() error {
	if len(r.Problems) == 0 {
		return nil
	}
	p := r.Problems[0]
	return fault.New(fault.Input, "%s:%d: %s", r.File.Path, max(p.At.Line, 1), p.Message)
}
