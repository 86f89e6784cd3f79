// Package pathset matches repository paths against the patterns that people
// write in settings and records: files, folders and globs.
package pathset

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Set is a list of patterns relative to the repository root. A pattern covers
// the paths it matches and everything below them, so "src", "src/" and
// "src/**" mean the same.
type Set []string

// Split reads patterns that are typed as one text. It cuts at line ends, and at the commas
// outside a glob's braces.
func Split(text string) Set {
	var patterns Set
	for line := range strings.Lines(text) {
		braces := 0
		for pattern := range strings.FieldsFuncSeq(line, func(r rune) bool {
			switch r {
			case '{':
				braces++
			case '}':
				braces--
			}
			return r == ',' && braces <= 0
		}) {
			if pattern = strings.TrimSpace(pattern); pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
	}
	return patterns
}

// Match reports whether any pattern covers p.
func (s Set) Match(p string) bool {
	for _, pattern := range s {
		if Match(pattern, p) {
			return true
		}
	}
	return false
}

// Validate names the first pattern that is not a well-formed glob.
func (s Set) Validate() error {
	for _, pattern := range s {
		if strings.TrimSpace(pattern) == "" || !doublestar.ValidatePattern(Clean(pattern)) {
			return fmt.Errorf("%q is not a valid path or glob; write it like \"docs/\" or \"src/**/*.go\"", pattern)
		}
	}
	return nil
}

// Match reports whether one pattern covers p.
func Match(pattern, p string) bool {
	pattern = Clean(pattern)
	// The literal reading comes first: app/[id]/page.tsx is a real file name.
	if Under(p, pattern) {
		return true
	}
	return IsGlob(pattern) &&
		(doublestar.MatchUnvalidated(pattern, p) || doublestar.MatchUnvalidated(pattern+"/**", p))
}

// IsGlob reports whether the pattern has wildcards.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// Clean spells a typed path the way git does: forward slashes, and no leading
// "./" or "/" or trailing "/". The root is ".".
func Clean(p string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(strings.TrimSpace(p), `\`, "/"), "/"))
}

// Under reports whether the clean path p is dir or lies below it.
func Under(p, dir string) bool {
	return dir == "." || p == dir || (strings.HasPrefix(p, dir) && p[len(dir)] == '/')
}

// Join is path.Join for a clean folder and a relative path. It is several times quicker for
// a path whose only dots as steps are those that it starts with, as nearly every link's are.
func Join(dir, rel string) string {
	rest, base := strings.TrimPrefix(rel, "./"), dir
	for base != "." && !Escapes(base) && strings.HasPrefix(rest, "../") {
		if rest, base = rest[len("../"):], base[:max(strings.LastIndexByte(base, '/'), 0)]; base == "" {
			base = "."
		}
	}
	switch {
	case rest == "" || rest[0] == '.' || rest[0] == '/' || rest[len(rest)-1] == '/' || strings.Contains(rest, "/.") ||
		strings.Contains(rest, "//") || dir == "" || dir[0] == '/':
		return path.Join(dir, rel)
	case base == ".":
		return rest
	}
	return base + "/" + rest
}

// Dir is path.Dir for a clean path, at a fraction of the cost.
func Dir(p string) string {
	if end := strings.LastIndexByte(p, '/'); end > 0 {
		return p[:end]
	}
	return path.Dir(p)
}

// Escapes reports whether the clean path p leaves the root.
func Escapes(p string) bool { return Under(p, "..") }

// Rel returns the relative path that leads from the folder dir to target. Both
// are clean and relative to the root.
func Rel(dir, target string) string {
	up := ""
	for !Under(target, dir) {
		dir, up = path.Dir(dir), up+"../"
	}
	if dir != "." {
		target = strings.TrimPrefix(target[len(dir):], "/")
	}
	return path.Clean(up + target)
}
