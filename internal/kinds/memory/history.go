package memory

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/store"
)

// historyFolder has, under each fact's path, its earlier files as 1.txt, 2.txt and so on.
// They are not named .md, so that no other reader of the store takes them for facts.
const historyFolder = ".history"

func versionPath(f fact, n int) string {
	return path.Join(historyFolder, f.path, strconv.Itoa(n)+".txt")
}

// versions returns the files that a fact has had, oldest first, without the present one.
func (s *Store) versions(f fact) (earlier []fact, _ error) {
	for {
		raw, err := s.files().Read(versionPath(f, len(earlier)+1))
		if err != nil || raw == nil {
			// A writer that was killed may have kept the present file, and not replaced it.
			if last := len(earlier) - 1; last >= 0 && bytes.Equal(earlier[last].raw, f.raw) {
				earlier = earlier[:last]
			}
			return earlier, err
		}
		src := doc.NewSource(raw)
		earlier = append(earlier, fact{f.path, f.lane, raw, src, src.Front()})
	}
}

// keep has a batch save a fact's file before anything replaces it.
func (s *Store) keep(f fact, b *batch) error {
	earlier, err := s.versions(f)
	if err != nil {
		return err
	}
	kept := store.Change{Path: versionPath(f, len(earlier)+1), New: f.raw}
	kept.Old, err = s.files().Read(kept.Path)
	b.changes = slices.Insert(b.changes, 0, kept)
	return err
}

// Version is one text that a fact has had.
type Version struct {
	// Number counts from 1, the oldest. The last is the present text.
	Number int `json:"number"`
	Recalled
}

// lookUp finds a fact in the first of the lanes that has it, and its earlier files.
func (s *Store) lookUp(slug, name string, lanes []Lane) (fact, []fact, error) {
	name, err := store.CleanName(name)
	if err != nil {
		return fact{}, nil, err
	}
	facts, err := s.facts(slug, lanes...)
	f, found := named(facts, name)
	if err != nil || !found {
		return f, nil, cmp.Or(err, notFound(facts, name))
	}
	earlier, err := s.versions(f)
	return f, earlier, err
}

// History returns every text of a fact, oldest first.
func (s *Store) History(name string, lanes ...Lane) ([]Version, error) {
	slug, _, err := s.project()
	if err != nil {
		return nil, err
	}
	f, earlier, err := s.lookUp(slug, name, lanes)
	if err != nil {
		return nil, err
	}
	var all []Version
	for i, version := range append(earlier, f) {
		all = append(all, Version{i + 1, s.describe(version)})
	}
	return all, nil
}

// Restore brings back an earlier text with the trust that it had, and keeps the present
// one. A number of 0 means the last that was replaced.
func (s *Store) Restore(name string, number int, lanes ...Lane) (stored Stored, err error) {
	err = s.commit(func(slug string) (batch, error) {
		f, earlier, err := s.lookUp(slug, name, lanes)
		if err != nil {
			return batch{}, err
		}
		if number = cmp.Or(number, len(earlier)); number < 1 || number > len(earlier) {
			return batch{}, fault.New(fault.NotFound, `%s has %s; "holdfast memory history %[1]s" lists its texts`,
				f.name(), phrase.Count(len(earlier), "earlier text"))
		}
		old := earlier[number-1]
		change := store.Change{Path: f.path, Old: f.raw, New: old.raw}
		stored = Stored{actionUpdate, f.name(), f.lane, f.path}
		b := batch{
			changes: []store.Change{change},
			Events:  []Event{s.event(actionUpdate, slug, change, f.name(), old.description())},
		}
		err = s.keep(f, &b)
		return b, err
	})
	return stored, err
}
