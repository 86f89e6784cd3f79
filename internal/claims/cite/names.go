package cite

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/record"
)

// parts returns the words of a Name: a type and its method, say.
func (m Mention) parts() []string { return strings.Split(m.Text, ".") }

// IsDistinctive reports whether a name, which is not empty, could hardly be a word of prose.
func IsDistinctive(name string) bool {
	return strings.ContainsAny(name, "_.-") ||
		(strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower))
}

// fileStems are the names of a tree's files and folders without their extensions.
var fileStems = record.NewMemo(func(t *record.Tree) map[string]bool {
	stems := map[string]bool{}
	for name := range pathsByName.Of(t) {
		stem, _, _ := strings.Cut(name, ".")
		stems[stem] = true
	}
	return stems
})

// othersVariable is read by a library, a runtime or a service, whether or not the code names it.
var othersVariable = lazyre.New(
	`^(AWS|AZURE|GOOGLE|OPENAI|ANTHROPIC|CLAUDE_CODE|CLAUDE_PLUGIN|CLAUDE_PROJECT|NODE|NPM|` +
		`RUST|CARGO|PYTHON|UV|PIP|XDG|GIT|GH|DOCKER|OTEL|SSL|LC|HTTPS?|NO|FORCE|CGO|JAVA)_|^GITHUB_TOKEN$`)

func nameStanding(j *judge, c *claim) standing {
	for _, word := range c.parts() {
		if !j.code.mentioned[word] {
			c.word = word
		}
	}
	switch {
	case c.word == "" && IsDistinctive(c.Text):
		return holds
	case c.word == "" || fileStems.Of(j.tree)[c.word] || othersVariable().MatchString(c.word):
		return noClaim
	}
	return inQuestion
}

func lookUpName(v *view, c *claim) string {
	for _, e := range v.sourcesOf(c.word) {
		if v.j.code.definition(e, c.Mention, c.word) != "" {
			return e.Path
		}
	}
	return ""
}

// names reports whether a mention is of a declaration in a file. What comes before
// the name must be its type, or its package or module: anything else is a library's.
func (m Mention) names(file string, d symbol.Decl) bool {
	written, declared := m.parts(), strings.Split(d.Name, ".")
	if written[len(written)-1] != declared[len(declared)-1] {
		return false
	} else if len(written) == 1 {
		return IsDistinctive(m.Text) || len(declared) == 1
	}
	qualifier := strings.ToLower(written[len(written)-2])
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return qualifier == "this" || qualifier == "self" || strings.EqualFold(qualifier, stem) ||
		strings.EqualFold(qualifier, path.Base(path.Dir(file))) ||
		(len(declared) > 1 && strings.HasSuffix(strings.ToLower(declared[len(declared)-2]), qualifier))
}

func explainName(j *judge, c *claim) *lapse {
	l := &lapse{Subject: c.Text}
	file, m, word := c.then.Path, c.Mention, c.word
	var step *git.Step
	from := file
	for range maxRenames {
		defines := func(e git.Entry) bool { return j.code.definition(e, m, word) != "" }
		lost, before, after := j.departure(file, defines)
		if lost == nil {
			break
		}
		edits := j.code.mayKeep(lost, word)
		if i := slices.IndexFunc(edits, func(e git.Edit) bool { return defines(e.After) }); i >= 0 {
			file = edits[i].Path // it only moved, that time
			continue
		}
		if j.isBuiltFromParts(word, lost) {
			return nil
		} else if word == c.word {
			step, from = lost, file
		}
		next := j.renamedTo(m, word, before, after)
		if next == "" {
			break
		}
		m.Text, word = replaceWord(m.Text, word, next), next
		if j.code.isMentioned(word, file) {
			l.successor, l.Edits = word, c.respell(replaceWord(c.written(), c.word, word))
			break
		}
	}
	l.Message = "names " + c.word + ", which " + removedOrRenamed(step, from, l.successor)
	return l
}

// isBuiltFromParts reports whether a step took to making a variable's name from a
// prefix and the rest, as libraries for settings do.
func (j *judge) isBuiltFromParts(name string, step *git.Step) bool {
	if !variable().MatchString(name) {
		return false
	}
	var code []byte
	for _, e := range step.Edits {
		if isCode(e.After) {
			code = append(code, j.text(e.After)...)
		}
	}
	plain := bytes.ToLower(bytes.ReplaceAll(bytes.ReplaceAll(code, []byte("_"), nil), []byte("-"), nil))
	for i := range len(name) {
		if name[i] != '_' || !bytes.Contains(plain, []byte(strings.ToLower(strings.ReplaceAll(name[i:], "_", "")))) {
			continue
		}
		for _, prefix := range []string{name[:i+1] + `"`, name[:i+1] + "'", name[:i+1] + "$", name[:i+1] + "{",
			`refix("` + name[:i] + `"`, `refix("` + strings.ToLower(name[:i]) + `"`} {
			if bytes.Contains(code, []byte(prefix)) {
				return true
			}
		}
	}
	return false
}

func replaceWord(text, word, with string) string {
	for at := range occurrences([]byte(text), word) {
		return text[:at] + with + text[at+len(word):]
	}
	return text
}

// rewrite is an edit of a file, read for its names or for its flags.
type rewrite struct {
	before, after git.Entry
	flags         bool
}

// newWords returns the words that only the later side has.
func (j *judge) newWords(r rewrite) []string {
	if words, ok := j.added[r]; ok {
		return words
	}
	pattern, earlier := identifier, j.text(r.before)
	if r.flags {
		pattern = flagName
	}
	words := slices.Compact(slices.Sorted(slices.Values(pattern().FindAllString(string(j.text(r.after)), -1))))
	j.added[r] = slices.DeleteFunc(words, func(word string) bool { return hasWord(earlier, word) })
	return j.added[r]
}

// renamedTo returns the one new word with which an edit wrote a definition again, and changed nothing else in it.
func (j *judge) renamedTo(m Mention, word string, before, after git.Entry) string {
	name, old := strings.TrimPrefix(word, "--"), []byte(j.code.definition(before, m, word))
	var pieces []string
	end := 0
	for at := range occurrences(old, name) {
		pieces, end = append(pieces, squeezed(string(old[end:at]))), at+len(name)
	}
	pieces = append(pieces, squeezed(string(old[end:])))
	found := ""
	for _, candidate := range j.newWords(rewrite{before, after, word != name}) {
		renamed, next := m, strings.TrimSuffix(word, name)+candidate
		renamed.Text = replaceWord(m.Text, word, next)
		if len(pieces) < 2 || squeezed(j.code.definition(after, renamed, next)) != strings.Join(pieces, candidate) {
			continue
		}
		if found != "" {
			return ""
		}
		found = next
	}
	return found
}
