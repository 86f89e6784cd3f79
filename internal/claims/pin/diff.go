package pin

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"
)

var errGone = errors.New("this clone no longer has the pinned content, so there is no diff; the verdict stands")

func (h *trace) diff() (string, error) {
	file := h.tree.File(h.path)
	switch {
	case file == nil:
		return h.folderDiff()
	case file.TooLarge():
		return "", errors.New("the file is over 16 MiB, so there is no diff")
	case h.old == nil:
		return "", errGone
	case !h.pin.IsPart():
		return fileDiff(h.pin.Path, h.path, h.old, file.Source()), nil
	}
	was, ok := h.pin.pinnedIn(h.old)
	if !ok {
		return "", errGone
	}
	now, text := Part{First: 1}, ""
	if part, ok := h.pin.Locate(h.old, file.Source()); ok {
		now, text = part, file.Source().Lines(part.First, part.Last)
	}
	return shiftHunks(doc.Diff("a/"+h.pin.Path, "b/"+h.path, h.old.Lines(was.First, was.Last), text), was.First-1,
		now.First-1), nil
}

func fileDiff(oldPath, newPath string, old, today *doc.Source) string {
	if old.IsBinary() || today.IsBinary() {
		return fmt.Sprintf("Binary file %s differs\n", newPath)
	}
	if diff := doc.Diff("a/"+oldPath, "b/"+newPath, string(old.Text), string(today.Text)); diff != "" {
		return diff
	}
	return fmt.Sprintf("%s differs only in its line ends, BOM or mode\n", newPath)
}

var hunkHeader = lazyre.New(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)`)

// shiftHunks makes a diff of two parts count the lines of their whole files.
func shiftHunks(diff string, oldBy, newBy int) string {
	return hunkHeader().ReplaceAllStringFunc(diff, func(hunk string) string {
		m := hunkHeader().FindStringSubmatch(hunk)
		oldStart, _ := strconv.Atoi(m[1])
		newStart, _ := strconv.Atoi(m[3])
		return fmt.Sprintf("@@ -%d%s +%d", oldStart+oldBy, m[2], newStart+newBy)
	})
}

func (h *trace) folderDiff() (string, error) {
	entries, err := h.tree.Snap.Repo.ListTree(string(h.pin.SHA))
	if err != nil {
		return "", errGone
	}
	type sides struct{ old, today git.Entry }
	files := map[string]sides{}
	for _, e := range entries {
		files[e.Path] = sides{old: e}
	}
	for _, e := range h.tree.Snap.Under(h.path) {
		if name := strings.TrimPrefix(e.Path, h.path+"/"); !e.Untracked {
			e.Blob = h.tree.SHA(e.Path)
			files[name] = sides{files[name].old, e}
		}
	}
	maps.DeleteFunc(files, func(_ string, s sides) bool {
		return s.old.Blob == s.today.Blob && s.old.Mode == s.today.Mode
	})
	var diff strings.Builder
	for i, name := range slices.Sorted(maps.Keys(files)) {
		if i == maxFolderDiffs {
			fmt.Fprintf(&diff, "and %s\n", phrase.Count(len(files)-i, "more file"))
			break
		}
		old, today := new(doc.Source), new(doc.Source)
		if s := files[name]; s.old.Blob != "" {
			old = h.read(s.old.Blob)
		}
		if file := h.tree.File(files[name].today.Path); file != nil {
			today = file.Source()
		}
		if old == nil || len(old.Text)+len(today.Text) == 0 {
			fmt.Fprintf(&diff, "%s differs\n", path.Join(h.path, name))
		} else {
			diff.WriteString(fileDiff(path.Join(h.pin.Path, name), path.Join(h.path, name), old, today))
		}
	}
	return diff.String(), nil
}
