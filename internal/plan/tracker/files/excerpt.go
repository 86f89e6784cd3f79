package files

import (
	"bytes"
	"slices"

	"holdfast/internal/base/doc"
)

// PutInLines is Put for a manifest whose entries are as Put writes them, one on each line.
// It parses only the lines that change, since a create in doubt is saved before each is
// sent. For any other manifest it returns nil.
func (c Cache) PutInLines(manifest []byte, entries map[string]Entry) []byte {
	lines := slices.Collect(bytes.Lines(manifest))
	header := slices.IndexFunc(lines, func(line []byte) bool {
		return string(bytes.TrimRight(line, " \r\n")) == c.Key+":"
	})
	end, picked := header+1, []int{header}
	for ; header >= 0 && end < len(lines); end++ {
		id := idOnLine(lines[end])
		if id == "" {
			break
		} else if _, changes := entries[id]; changes {
			picked = append(picked, end)
		}
	}
	if end == header+1 || (end < len(lines) && bytes.IndexByte([]byte(" \t\r\n#"), lines[end][0]) >= 0) {
		return nil
	}
	picked = slices.Compact(append(picked, end-1)) // new ones follow the last
	var excerpt []byte
	for _, i := range picked {
		excerpt = append(excerpt, lines[i]...)
	}
	e := doc.NewYAMLEditor(excerpt)
	c.Put(e, entries)
	excerpt, err := e.Bytes()
	edited := slices.Collect(bytes.Lines(excerpt))
	if err != nil || len(edited) < len(picked) {
		return nil
	}
	for n, i := range picked {
		if idOnLine(edited[n]) != idOnLine(lines[i]) {
			return nil
		}
		lines[i] = edited[n]
	}
	return bytes.Join(slices.Insert(lines, end, edited[len(picked):]...), nil)
}

// idOnLine returns the id of a line such as "  T-001: {number: 4}", or "". One that could
// share a value with another line, or spell its id in another way, has none.
func idOnLine(line []byte) string {
	id, entry, _ := bytes.Cut(line, []byte(": {"))
	if !bytes.HasPrefix(id, []byte(" ")) || !bytes.HasSuffix(bytes.TrimRight(entry, "\r\n"), []byte("}")) ||
		bytes.ContainsAny(id, `"'#&*!?`) ||
		slices.ContainsFunc([]byte("&*{"), func(mark byte) bool { return bytes.IndexByte(entry, mark) >= 0 }) {
		return ""
	}
	return string(bytes.TrimSpace(id))
}
