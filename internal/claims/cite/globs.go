package cite

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// globFields say which files a rule applies to, in Cursor and Windsurf, Copilot,
// Claude Code and Cline, and Kiro.
var globFields = []string{"globs", "applyTo", "paths", "fileMatchPattern"}

func (r *reader) globs() {
	if !r.src.HasFront() {
		return
	}
	front, head := r.src.CursorFront(), r.src.Text[:r.src.BodyStart()]
	for _, key := range globFields {
		field := front.Get(key)
		if field == nil {
			continue
		}
		offset := r.src.Offset(field.KeyPos) + len(key)
		for _, pattern := range pathset.Split(strings.Join(field.Strings(), "\n")) {
			pattern = trimListItem(pattern)
			if i := strings.Index(string(head[min(offset, len(head)):]), pattern); i >= 0 && pattern != "" {
				r.add(Mention{Sort: Glob, Form: inFront, Text: pattern}, offset+i)
				offset += i + len(pattern)
			}
		}
	}
}

// trimListItem takes a pattern out of the marks of a list that is not well-formed YAML.
func trimListItem(text string) string {
	text = strings.TrimPrefix(text, "- ")
	if !bracket.Balanced(text, "[]") || (strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")) {
		text = strings.Trim(text, "[]")
	}
	return strings.Trim(text, ` "'`)
}

// firstMatch returns a file that a rule's pattern covers, or "". One with no slash
// matches at any depth, and a rule below the root may mean its own folder.
func (v *view) firstMatch(document, pattern string) string {
	if pattern = pathset.Clean(pattern); !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	for _, dir := range slices.Backward(foldersAbove(document)) {
		whole := path.Join(dir, pattern)
		if v.has(whole) {
			return whole
		}
		for _, e := range v.snap.Under(fixedFolder(whole)) {
			if pathset.Match(whole, e.Path) && e.Path != document {
				return e.Path
			}
		}
	}
	return ""
}

func isRuleFile(f *record.File) bool { return AgentsLoad(f) || record.InFolder(f.Path, "rules") }

func globStanding(j *judge, c *claim) standing {
	switch {
	case !isRuleFile(c.file), strings.HasPrefix(c.Text, "!"),
		!doublestar.ValidatePattern(c.Text):
		return noClaim
	case j.now.firstMatch(c.file.Path, c.Text) != "":
		return holds
	}
	return inQuestion
}

func lookUpGlob(v *view, c *claim) string { return v.firstMatch(c.then.Doc, c.Text) }

func explainGlob(j *judge, c *claim) *lapse {
	if j.now.firstMatch(c.then.Doc, c.Text) != "" {
		return nil // the rule moved away from its files
	}
	l := &lapse{Subject: c.Text, moot: j.tree.Ignored(c.then.Path)}
	// fixed is the start of the pattern that has no wildcard, and gone the real path that it stood for.
	fixed := pathset.Clean(c.Text)
	if strings.ContainsAny(fixed, "*?{") {
		fixed = fixedFolder(fixed)
	}
	gone := j.lastMatch(c)
	if at := strings.Index("/"+c.then.Path+"/", "/"+fixed+"/"); at >= 0 && !j.now.has(c.then.Path[:at+len(fixed)]) {
		gone = c.then.Path[:at+len(fixed)]
		if to, ok := strings.CutPrefix(j.tree.Fate(gone).MovedTo(), c.then.Path[:at]); ok && to != "" &&
			!strings.ContainsAny(to, ` ,"'#:*?[{`) {
			if pattern := strings.Replace(c.Text, fixed, to, 1); j.now.firstMatch(c.file.Path, pattern) != "" {
				l.Edits = c.respell(pattern)
			}
		}
	}
	l.Message = "applies to " + c.Text + ", which matches nothing; it matched " +
		strings.TrimPrefix(goneMessage(gone, j.tree.Fate(gone)), "names ")
	return l
}

// lastMatch returns the file that a pattern matched last.
func (j *judge) lastMatch(c *claim) string {
	j.load()
	for _, step := range j.steps {
		i := slices.IndexFunc(step.Edits, func(e git.Edit) bool {
			return e.After.Path == "" && (pathset.Match(c.Text, e.Path) ||
				(!strings.Contains(c.Text, "/") && pathset.Match(c.Text, path.Base(e.Path))))
		})
		if i >= 0 {
			return step.Edits[i].Path
		}
	}
	return c.then.Path
}
