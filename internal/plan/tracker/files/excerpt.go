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
	end := header + 1
	for header >= 0 && end < len(lines) && idOnLine(lines[end]) != "" {
		end++
	}
	if end == header+1 || (end < len(lines) && bytes.IndexByte([]byte(" \t\r\n#"), lines[end][0]) >= 0) {
		return nil
	}
	excerpt, picked := slices.Clone(lines[header]), []int{header}
	for i := header + 1; i < end; i++ {
		if _, changes := entries[idOnLine(lines[i])]; changes || i == end-1 { // new ones follow the last
			excerpt, picked = append(excerpt, lines[i]...), append(picked, i)
		}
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
		bytes.ContainsAny(id, `"'#&*!?`) || bytes.ContainsAny(entry, "&*{") {
		return ""
	}
	return string(bytes.TrimSpace(id))
}
