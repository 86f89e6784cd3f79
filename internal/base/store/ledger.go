package store

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	json "github.com/go-json-experiment/json/v1"
)

// Ledger is an append-only JSON Lines file with a ".lock" file beside it.
type Ledger[Row any] struct {
	Root Root
	Name string
}

// Rows returns every row that can be read. A missing file has none.
func (l Ledger[Row]) Rows() ([]Row, error) {
	data, err := l.Root.Read(l.Name)
	return ParseRows[Row](data), err
}

// ParseRows reads JSON Lines, skipping blank, torn and foreign lines.
func ParseRows[Row any](data []byte) []Row {
	var rows []Row
	for line := range bytes.Lines(data) {
		var row Row
		if json.Unmarshal(line, &row) == nil {
			rows = append(rows, row)
		}
	}
	return rows
}

// FormatRows writes rows as JSON Lines.
func FormatRows[Row any](rows ...Row) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	for _, row := range rows {
		if err := enc.Encode(row); err != nil {
			return nil, err
		}
	}
	return buf.Bytes(), nil
}

// WithRows returns some JSON Lines with more rows, the first on a line of its own even after a torn one.
func WithRows[Row any](content []byte, rows ...Row) ([]byte, error) {
	added, err := FormatRows(rows...)
	if len(content) > 0 && content[len(content)-1] != '\n' {
		return slices.Concat(content, []byte{'\n'}, added), err
	}
	return slices.Concat(content, added), err
}

// Append adds rows under the ledger's lock.
func (l Ledger[Row]) Append(rows ...Row) error {
	return l.locked(func() error { return l.append(rows) })
}

// Update appends what decide returns for the rows so far, with no other writer
// in between.
func (l Ledger[Row]) Update(decide func(rows []Row) ([]Row, error)) error {
	return l.locked(func() error {
		rows, err := l.Rows()
		if err != nil {
			return err
		}
		if rows, err = decide(rows); err != nil || len(rows) == 0 {
			return err
		}
		return l.append(rows)
	})
}

func (l Ledger[Row]) locked(fn func() error) error {
	if err := os.MkdirAll(l.Root.Dir, 0o755); err != nil {
		return err
	}
	// Made through the root first, so that the lock cannot lie outside it.
	f, err := l.open(l.Name + ".lock")
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return WithLock(filepath.Join(l.Root.Dir, l.Name+".lock"), fn)
}

func (l Ledger[Row]) open(name string) (*os.File, error) {
	root, err := os.OpenRoot(l.Root.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return nil, err
	}
	return root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
}

func (l Ledger[Row]) append(rows []Row) error {
	data, err := FormatRows(rows...)
	if err == nil {
		err = Screen(Change{Path: l.Name, New: data})
	}
	if err != nil {
		return err
	}
	f, err := l.open(l.Name)
	if err != nil {
		return err
	}
	if endsTorn(f) {
		data = append([]byte{'\n'}, data...)
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// endsTorn reports whether a killed writer left the last line unfinished.
func endsTorn(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err != nil || last[0] != '\n'
}
