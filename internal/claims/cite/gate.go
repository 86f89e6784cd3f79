package cite

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/claims/cite/runner"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// judgeChange reports the citations that a change made false. It starts from what
// the change took away, and parses only the documents that have a word of that.
func judgeChange(p *check.Pass, c *check.Change) {
	if len(c.Deleted)+len(c.Modified) == 0 {
		return
	}
	j := newJudge(p.Tree, c)
	lost := j.losses()
	files := filesWhere(Documents(p.Tree), func(f *record.File) bool {
		concerned := (lost.mayConcern(f) || (len(c.Deleted) > 0 && f.HasFront() && isRuleFile(f))) &&
			!f.ClosedOrArchived() && lost.concernsAny(f) && TellsThePresent(f)
		return concerned && len(Mentions(f)) > 0 // while the parse is at hand
	})
	verdicts := j.judge(claimsIn(files, func(f *record.File, m Mention) bool {
		return lost.concerns(m.Sort, m.Text) && p.Enabled(m.Sort.rule(), f.Path)
	}))
	dropInherited(p.Tree, c, verdicts)
	for f, v := range verdicts {
		v.report(p, f.Path)
	}
}

// dropInherited takes out what was stale before the change: lines that had already
// moved at the base, and whatever another parent of a merge brings along.
func dropInherited(t *record.Tree, c *check.Change, verdicts map[*record.File]*verdict) {
	for i, commit := range c.BaseCommits {
		inQuestion := func(sort Sort) bool { return i > 0 || sort == Line }
		var paths []string
		for f, v := range verdicts {
			if slices.ContainsFunc(v.Lapses, func(l lapse) bool { return inQuestion(l.Sort) }) {
				paths = append(paths, f.Path)
			}
		}
		if len(paths) == 0 || !t.ReadsHistory() {
			continue
		}
		base := c.Base
		if i > 0 {
			snap, err := t.Snap.Repo.Commit(commit)
			if t.Fail(err); err != nil {
				return
			}
			base = t.At(snap)
		}
		files := slices.DeleteFunc(slices.Clone(Documents(base)), func(f *record.File) bool {
			return !slices.Contains(paths, f.Path)
		})
		before := newJudge(base, nil).judge(claimsIn(files, func(_ *record.File, m Mention) bool {
			return inQuestion(m.Sort)
		}))
		for f, old := range before {
			v := verdicts[t.File(f.Path)]
			v.Lapses = slices.DeleteFunc(v.Lapses, func(l lapse) bool {
				return slices.ContainsFunc(old.Lapses, func(o lapse) bool {
					return o.Sort == l.Sort && o.Subject == l.Subject
				})
			})
		}
	}
}

// losses is what a change may have taken from under a citation.
type losses struct {
	// paths are the last parts of what is gone, and edited those of the files that changed.
	paths, edited map[string]bool
	// words left some file of code.
	words map[string]bool
	// commands means that a file that may define some has changed.
	commands bool
	// hashes has each of those as wordsFact would.
	hashes [1 << 16]bool
}

// formerVersions returns the files that a change modifies or deletes, as they were.
func formerVersions(c *check.Change) []git.Entry {
	entries := slices.Clone(c.Deleted)
	for _, e := range c.Modified {
		old, _ := c.Old.Entry(e.Path)
		entries = append(entries, old)
	}
	return entries
}

func (j *judge) losses() *losses {
	l := &losses{paths: map[string]bool{}, edited: map[string]bool{}, words: map[string]bool{}}
	expect := func(word string, salt uint16) { l.hashes[hashOf([]byte(word))^salt] = true }
	for _, old := range formerVersions(j.change) {
		l.edited[path.Base(old.Path)] = true
		expect(stemOf(old.Path), beforeLines)
		for p := old.Path; !j.now.has(p); p = path.Dir(p) {
			l.paths[path.Base(p)] = true
			expect(stemOf(p), 0)
		}
		if !isCode(old) {
			continue
		}
		now, _ := j.tree.Snap.Entry(old.Path)
		for _, word := range lostWords(j.text(old), &sourceFile{path: old.Path, text: j.text(now)}) {
			l.words[word], l.hashes[hashOf([]byte(word))] = true, true
		}
		if l.commands = l.commands || runner.MayDefine(old.Path); runner.MayInclude(old.Path) {
			for _, program := range []string{"make", "just", "task"} {
				expect(program, 0)
			}
		}
	}
	return l
}

// lostWords returns the words of the lines that an edit took away. Outside a file of
// commands, it leaves out those that the code plainly still has, quoted or not as they were.
func lostWords(before []byte, file *sourceFile) []string {
	after, all := file.text, runner.MayDefine(file.path)
	kept := map[string]bool{}
	for line := range bytes.Lines(after) {
		kept[string(line)] = true
	}
	type use struct {
		word   string
		quoted bool
	}
	eachUse := func(line []byte, visit func(use)) {
		for at, token := range tokensIn(line) {
			quoted := at > 0 && bytes.IndexByte([]byte("\"'`-"), line[at-1]) >= 0
			visit(use{string(token), quoted})
			for _, word := range wordsIn(token) {
				visit(use{string(word), quoted})
			}
		}
	}
	lost := map[use]bool{}
	for line := range bytes.Lines(before) {
		if !kept[string(line)] {
			eachUse(line, func(u use) { lost[u] = true })
		}
	}
	// Without a parser, only a whole line is a comment, as codeSearch.settle has it.
	offset, parsed := 0, symbol.Supports(file.path)
	for line := range bytes.Lines(after) {
		if !all && len(lost) > 0 && (parsed || !commentLine().Match(line)) {
			eachUse(line, func(u use) {
				if lost[u] && (!parsed || !file.mayBeComment(offset+bytes.Index(line, []byte(u.word)))) {
					delete(lost, u)
				}
			})
		}
		offset += len(line)
	}
	var words []string
	for u := range lost {
		words = append(words, u.word, strings.ReplaceAll(u.word, "_", "-")) // a field may be a flag
	}
	return words
}

func (l *losses) concerns(sort Sort, text string) bool {
	switch sort {
	case Path:
		return l.paths[path.Base(text)]
	case Line:
		return l.edited[path.Base(text)]
	case Command:
		return l.commands
	case Name:
		for word := range strings.SplitSeq(text, ".") {
			if l.words[strings.TrimPrefix(word, "--")] {
				return true
			}
		}
		return false
	}
	return len(l.paths) > 0
}

func (l *losses) concernsAny(f *record.File) bool {
	for key := range strings.SplitSeq(keysFact.Of(f), "\x00") {
		if key != "" && l.concerns(Sort(key[0]-'0'), key[1:]) {
			return true
		}
	}
	return false
}

func (l *losses) mayConcern(f *record.File) bool {
	for hash := range slices.Chunk(wordsFact.Of(f), 2) {
		if l.hashes[binary.LittleEndian.Uint16(hash)] {
			return true
		}
	}
	return false
}
