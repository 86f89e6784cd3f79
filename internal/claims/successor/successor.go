// Package successor decides what a mention of a missing path may be repaired to.
// History must show that it is the file that the writer meant, and the repair must
// leave the sentence true.
package successor

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
)

// Mention is a path as a file spells it.
type Mention struct {
	File *record.File
	Span doc.Span
	// Text is what the span holds, up to any fragment.
	Text string
}

// Trail is where history says that a mention's target went.
type Trail struct {
	// Now is nowhere, one path, or several that are equally likely.
	Now []string
	// Doubtful means that the mention has also stood, or may stand, for another file than those.
	Doubtful bool
}

// Join returns the trail of a mention that can be read both ways.
func (t Trail) Join(other Trail) Trail {
	now := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Now, other.Now))))
	return Trail{Now: now, Doubtful: t.Doubtful || other.Doubtful}
}

// Of returns the path that the text in a span, which names a missing path, may be
// repaired to, or "".
func Of(f *record.File, span doc.Span, missing string) string {
	m := Mention{File: f, Span: span, Text: f.Source().Slice(span)}
	return m.Repair(missing, m.Follow(missing))
}

// Repair returns the one safe end of a trail, or "".
func (m Mention) Repair(missing string, trail Trail) string {
	if len(trail.Now) != 1 || trail.Doubtful || m.IsOwn(trail.Now[0]) ||
		RecordsMove(m.File, m.Span, missing, trail.Now[0]) {
		return ""
	}
	return trail.Now[0]
}

// IsOwn reports whether a path shows the mention's own file, as a folder does its README.
func (m Mention) IsOwn(p string) bool {
	return p == m.File.Path || (p == m.File.Dir() && record.IsIndex(m.File.Name()))
}

// Follow returns what became of the last file or folder at a missing path.
func (m Mention) Follow(missing string) Trail {
	tree := m.File.Tree()
	now := tree.Fate(missing).Now
	departures := tree.Departures(missing)
	if len(now) == 0 || len(departures) == 0 {
		return Trail{Now: now}
	}
	return Trail{Now: now, Doubtful: m.meantAnother(departures[1:], now) || m.mayMeanNamesake(departures[0], now[0])}
}

// mayMeanNamesake reports whether a mention was written only after its path's file took another
// name, while some other file has the old one. It may then be a slip for that file.
func (m Mention) mayMeanNamesake(d record.Departure, now string) bool {
	name := path.Base(d.Path)
	return name != path.Base(now) && fileNames.Of(m.File.Tree())[name] && !m.mayPrecede(d)
}

var fileNames = record.NewMemo(func(t *record.Tree) map[string]bool {
	names := make(map[string]bool, len(t.Snap.Entries)/2)
	for _, e := range t.Snap.Entries {
		names[path.Base(e.Path)] = true
	}
	return names
})

// BeforeMoves returns what became of the targets that a relative mention had in the
// places that its file has left. read gives the path that it names from one of them.
func (m Mention) BeforeMoves(read func(from string) string) Trail {
	var trail Trail
	tree, today := m.File.Tree(), read(m.File.Path)
	for _, move := range tree.Moves(m.File.Path) {
		target := read(move.Path)
		if target == today {
			continue
		}
		// Of the files that have been there, the one at the time is the first to leave afterwards.
		departures := tree.Departures(target)
		earlier := slices.IndexFunc(departures, func(d record.Departure) bool { return d.Precedes(move) })
		if earlier < 0 {
			earlier = len(departures)
		}
		var now []string
		resolved, presence := tree.Resolve(target)
		switch {
		case earlier > 0:
			now = departures[earlier-1].Now
		case presence == git.File || presence == git.Folder:
			now = []string{target}
		case !tree.Fate(resolved).Tracked:
			continue
		default:
			now = tree.Fate(resolved).Now
		}
		if !m.stoodIn(move.Before, move.Path) {
			continue
		}
		// A link that was broken before the move still means the file that had left.
		if !m.existedAt(move.Before, resolved) {
			if earlier == len(departures) {
				continue
			}
			now = departures[earlier].Now
		}
		trail = trail.Join(Trail{Now: now, Doubtful: len(now) == 0 || m.meantAnother(departures[earlier:], now)})
	}
	return trail
}

// meantAnother reports whether the mention was already there for an earlier holder of
// its path, which is not the file that is now in that place.
func (m Mention) meantAnother(earlier []record.Departure, now []string) bool {
	return slices.ContainsFunc(earlier, func(d record.Departure) bool {
		return !slices.Equal(d.Now, now) && m.mayPrecede(d)
	})
}

// mayPrecede reports whether the mention may have been there before a file left its path.
func (m Mention) mayPrecede(d record.Departure) bool {
	names := append([]string{m.File.Path}, m.File.Tree().Origins(m.File.Path)...)
	return slices.ContainsFunc(names, func(name string) bool {
		return m.existedAt(d.Before, name) && m.mayHaveStoodIn(d.Before, name)
	})
}

// mayHaveStoodIn counts any spelling of the mention, and a version that a partial clone lacks.
func (m Mention) mayHaveStoodIn(rev, name string) bool {
	return m.File.Recall([]string{"named in", rev, name, m.Text}, func() (yes, sure bool) {
		text := textAt.Of(m.File.Tree(), version{rev, name})
		return text == nil || bytes.Contains(text, []byte(path.Base(m.Text))), text != nil
	})
}

// stoodIn reports whether an earlier version of the file had the mention, as it is spelled.
func (m Mention) stoodIn(rev, name string) bool {
	return m.File.Recall([]string{"stood in", rev, name, m.Text}, func() (yes, sure bool) {
		text := textAt.Of(m.File.Tree(), version{rev, name})
		return m.isIn(text), text != nil
	})
}

func (m Mention) isIn(text []byte) bool {
	for m.Text != "" {
		i := bytes.Index(text, []byte(m.Text))
		if i < 0 {
			break
		}
		end := i + len(m.Text)
		if (i == 0 || strings.IndexByte(" \t\n(<\"'`=,:@", text[i-1]) >= 0) && (end == len(text) || text[end] != '/') {
			return true
		}
		text = text[end:]
	}
	return false
}

// version is a path at a revision.
type version struct{ rev, path string }

// What was read of other revisions is kept, since one move breaks many links.
var (
	textAt = record.NewKeyedMemo(func(tree *record.Tree, v version) []byte {
		text, err := tree.Snap.Repo.FileAt(v.rev, v.path)
		tree.Fail(err)
		return text
	})
	namesAt = record.NewKeyedMemo(func(tree *record.Tree, v version) []string {
		names, err := tree.Snap.Repo.NamesAt(v.rev, v.path)
		tree.Fail(err)
		return names
	})
)

func (m Mention) existedAt(rev, p string) bool {
	return m.File.Recall([]string{"existed at", rev, p}, func() (yes, sure bool) {
		return isListed(m.File.Tree(), rev, p)
	})
}

// isListed is not sure where a folder was there and this clone cannot list it.
func isListed(tree *record.Tree, rev, p string) (yes, sure bool) {
	if p == "." {
		return true, true
	}
	if names := namesAt.Of(tree, version{rev, path.Dir(p)}); len(names) > 0 {
		return slices.Contains(names, path.Base(p)), true
	}
	hadFolder, sure := isListed(tree, rev, path.Dir(p))
	return false, sure && !hadFolder
}
