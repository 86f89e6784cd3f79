// Package transcript reads Claude Code's transcripts, and says what they show of
// the tools that were called. The format is not a published one, so whatever
// cannot be understood is passed over.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"holdfast/internal/base/fault"
)

// maxLineBytes allows for a line that carries whole files and images.
const maxLineBytes = 256 << 20

// NoneFound is the notice for folders that hold no transcript.
const NoneFound = "no transcript was found; Claude Code keeps its .jsonl files in ~/.claude/projects"

// File is one transcript.
type File struct {
	Path     string
	Modified time.Time
	// Named is false for a file that was only found in a folder.
	Named bool
}

// Find lists files, and the .jsonl files in folders, each once.
func Find(paths ...string) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	for _, p := range paths {
		root, err := filepath.EvalSymlinks(p)
		if err != nil {
			return nil, unreadable(err)
		}
		err = filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
			switch named := file == root; {
			case err != nil || d.IsDir() || seen[file]:
				return err
			case named && !d.Type().IsRegular():
				return errors.New(p + " is not a regular file")
			case !named && (!d.Type().IsRegular() || !strings.EqualFold(filepath.Ext(file), ".jsonl")):
				return nil
			}
			info, err := d.Info()
			if err == nil {
				seen[file], files = true, append(files, File{file, info.ModTime().UTC(), file == root})
			}
			return err
		})
		if err != nil {
			return nil, unreadable(err)
		}
	}
	return files, nil
}

func unreadable(err error) error {
	return fault.New(fault.Input, "cannot read transcripts (%w); name .jsonl files, or folders of them", err)
}

// Session returns the id that the file's place gives it, and whether it is a
// subagent's. Those lie in SESSION/subagents/.
func (f File) Session() (id string, ofSubagent bool) {
	parts := strings.Split(filepath.ToSlash(f.Path), "/")
	if i := slices.Index(parts, "subagents"); i > 0 {
		return parts[i-1], true
	}
	return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)), false
}

// Line is one line of a transcript. One reply spans several.
type Line struct {
	Number    int    `json:"-"`
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	UUID      string `json:"uuid"`
	RequestID string `json:"requestId"`
	Session   string `json:"sessionId,case:ignore"`
	// ForkedFrom is set on a line that a fork copied.
	ForkedFrom  jsontext.Value `json:"forkedFrom"`
	Dir         string         `json:"cwd"`
	Timestamp   string         `json:"timestamp"`
	IsSidechain bool           `json:"isSidechain"`
	Message     struct {
		ID      string         `json:"id"`
		Model   string         `json:"model"`
		Content jsontext.Value `json:"content"`
		Usage   jsontext.Value `json:"usage"`
		// StopReason is null until the reply has ended.
		StopReason jsontext.Value `json:"stop_reason"`
	} `json:"message"`
	// Details is what Claude Code knows of a tool's result beyond its text.
	Details jsontext.Value `json:"toolUseResult,case:ignore"`

	IsAPIError bool           `json:"isApiErrorMessage"`
	APIStatus  jsontext.Value `json:"apiErrorStatus"`
	Error      jsontext.Value `json:"error"`
}

// Time is zero if the line has none, or none in a year of four digits.
func (l *Line) Time() time.Time {
	at, _ := time.Parse(time.RFC3339, l.Timestamp)
	if at = at.UTC(); at.Year() < 1970 || at.Year() > 9999 {
		return time.Time{}
	}
	return at
}

// Origin returns the session that the line was first written in, or "".
func (l *Line) Origin() string {
	var fork struct {
		Session string `json:"sessionId"`
	}
	if len(l.ForkedFrom) > 0 {
		decode(l.ForkedFrom, &fork)
	}
	return cmp.Or(fork.Session, l.Session)
}

// IsReply is true of a model's own lines, and not of the stand-ins for a request that failed.
func (l *Line) IsReply() bool {
	return l.Type == "assistant" && l.Message.Model != "<synthetic>" && !l.IsAPIError
}

// decode allows half a surrogate pair, which output that was cut short often ends in.
func decode(text []byte, into any) bool {
	return json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil
}

// Scan visits each line that has some text in it, and counts those that cannot be read.
func (f File) Scan(having string, visit func(*Line)) (skipped int, err error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return 0, unreadable(err)
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<16), maxLineBytes)
	for n := 1; lines.Scan(); n++ {
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 || !bytes.Contains(text, []byte(having)) {
			continue
		}
		if line := (&Line{Number: n}); decode(text, line) {
			visit(line)
		} else {
			skipped++
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return 0, fault.New(fault.Input, "%s has a line of over %d MiB; leave that file out", f.Path, maxLineBytes>>20)
	} else if err != nil {
		return 0, unreadable(err)
	}
	return skipped, nil
}
