package pins

import (
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/cite"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/card"
)

// addCited pins what a record cites. The user named none of it, so what cannot be
// pinned is left out with a word, and stops nothing.
func (p *pinner) addCited() error {
	f := p.file
	// A folder is cited to say where things are, which stays true when a file in it changes.
	var folders []string
	cited := slices.DeleteFunc(p.cited, func(want pin.Pin) bool {
		_, presence := f.Tree().Resolve(want.Path)
		if presence == git.Folder {
			folders = append(folders, want.Path)
		}
		return presence == git.Folder
	})
	if len(folders) > 0 {
		p.w.Noticef("left the folders that %s cites unpinned (%s); name one to pin all that is in it", f.Path,
			phrase.Few(folders, 3))
	} else if len(cited) == 0 {
		p.w.Noticef("%s cites nothing that is in the repository now", f.Path)
	}
	for _, want := range cited {
		if _, err := p.make(want); err != nil {
			p.w.Noticef("left %s out of %s: %v", want.Target(), f.Path, err)
		} else if err := p.add(want); err != nil {
			return err
		}
	}
	return nil
}

func citedBy(f *record.File, holding []cite.Target) []pin.Pin {
	var all []pin.Pin
	inParts := map[string]bool{}
	for _, target := range slices.Concat(holding, sourcesOf(f)) {
		p := pin.Pin{Path: target.Path, Symbol: target.Name}
		if target.First > 0 {
			p.Lines = pin.Part{First: target.First, Last: target.Last}.Range()
		}
		all, inParts[p.Path] = append(all, p), inParts[p.Path] || p.IsPart()
	}
	// In "`ParseDate`, in `feed/date.go`", the path only says where the name is.
	return slices.DeleteFunc(distinct(all), func(p pin.Pin) bool { return !p.IsPart() && inParts[p.Path] })
}

// sourcesOf returns the files and lines that a card gives as "source=".
func sourcesOf(f *record.File) []cite.Target {
	if kind := f.RecordKind(); kind == nil || kind.Name != card.Kind.Name {
		return nil
	}
	var targets []cite.Target
	for _, source := range card.Read(f.Source()).Sources {
		written, first, last := doc.SplitLines(source.Text)
		for _, reading := range []string{written, f.Dir() + "/" + written} {
			if resolved, presence := f.Tree().Resolve(pathset.Clean(reading)); presence == git.File {
				targets = append(targets, cite.Target{Path: resolved, First: first, Last: last})
				break
			}
		}
	}
	return targets
}
