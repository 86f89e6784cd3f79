package cite

import (
	"bytes"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/record"
)

// notCode are the extensions of prose, data and binary files.
var notCode = lazyre.New(`^\.(txt|rst|adoc|org|tex|lock|sum|snap|golden|log|patch|diff|map|csv|tsv|jsonl|ndjson|po|` +
	`svg|png|jpe?g|gif|ico|icns|webp|avif|pdf|woff2?|ttf|otf|eot|mp[34]|mov|webm|wav|zip|t?gz|jar|wasm|bin|db|sqlite)$`)

// isCode reports whether a file may be a program, or settings that one reads.
func isCode(e git.Entry) bool {
	name := strings.ToLower(e.Path[strings.LastIndexByte(e.Path, '/')+1:])
	return e.Mode.IsFile() && !record.IsMarkdown(name) && !notCode().MatchString(path.Ext(name)) &&
		!strings.HasPrefix(name, ".env") && !strings.Contains(name, "-lock.") && name != "changelog" &&
		(!e.Untracked || path.Ext(name) != ".html") // such as a report of these very findings
}

var testName = lazyre.New(`(^test_|_test\.|\.(test|spec|min)\.|Test\.java$)`)

// isOwnCode reports whether what a file declares is the repository's own, and not
// a library's or a stand-in for a test.
func isOwnCode(p string) bool {
	return !record.InFolder(p, "vendor", "node_modules", "third_party", "third-party", "dist", "testdata",
		"fixtures", "__mocks__")
}

func isTest(p string) bool {
	return testName().MatchString(path.Base(p)) || record.InFolder(p, "test", "tests", "__tests__", "e2e")
}

// codeSearch finds the words of names in code, now and in earlier commits.
type codeSearch struct {
	j *judge
	// mentioned has each word that was searched for, and whether code has it now.
	mentioned map[string]bool
	// isPartial means that the clone lacks some of that code, so that no name is surely gone.
	isPartial bool
	// absent finds the others, and inBlob remembers which of them each earlier file has.
	absent *needles
	inBlob map[string][]string
	decls  map[git.Entry][]symbol.Decl
	// leftBy has, for a step and one of those words, the files that the step left with it.
	leftBy map[*git.Step]map[string][]git.Edit
	// wasSought has the words that absent finds.
	wasSought map[string]bool
}

func newCodeSearch(j *judge) *codeSearch {
	return &codeSearch{
		j: j, mentioned: map[string]bool{}, inBlob: map[string][]string{}, decls: map[git.Entry][]symbol.Decl{},
		leftBy: map[*git.Step]map[string][]git.Edit{}, wasSought: map[string]bool{},
	}
}

// searchPresent learns which words of the claims the code still has outside its comments.
func (s *codeSearch) searchPresent(claims []*claim) {
	var words []string
	for _, c := range claims {
		if c.Sort == Name {
			words = append(words, c.parts()...)
		}
	}
	words = s.search(words, s.everywhere)
	for _, word := range words {
		s.wasSought[word] = true
	}
	s.absent = newNeedles(words)
}

// everywhere returns the present files, the likeliest places first.
func (s *codeSearch) everywhere() []git.Entry {
	c := s.j.change
	if c == nil {
		return s.j.tree.Snap.Entries
	}
	// What left one file is likely to be in its namesakes, and then in others of its language.
	names, extensions := map[string]bool{}, map[string]bool{}
	for _, old := range formerVersions(c) {
		names[path.Base(old.Path)], extensions[path.Ext(old.Path)] = true, true
	}
	var namesakes, kindred, others []git.Entry
	for _, e := range s.j.tree.Snap.Entries {
		switch {
		case names[path.Base(e.Path)]:
			namesakes = append(namesakes, e)
		case extensions[path.Ext(e.Path)]:
			kindred = append(kindred, e)
		default:
			others = append(others, e)
		}
	}
	return slices.Concat(c.Modified, c.Added, namesakes, kindred, others)
}

// isMentioned reports whether code has a word now. It looks first in the file where it should be.
func (s *codeSearch) isMentioned(word, likely string) bool {
	e, _ := s.j.tree.Snap.Entry(likely)
	return len(s.search(s.search([]string{word}, func() []git.Entry { return []git.Entry{e} }), s.everywhere)) == 0
}

// search returns those of some words that no code in some places mentions.
func (s *codeSearch) search(words []string, places func() []git.Entry) []string {
	words = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(words))),
		func(word string) bool { return s.mentioned[word] })
	if len(words) == 0 {
		return nil
	}
	entries, scan := places(), s.newScan(words)
	var scans errgroup.Group
	scans.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(entries) && scan.left.Load() > 0; i++ {
		if isCode(entries[i]) {
			s.j.progress(i, len(entries), "reading code")
			scans.Go(func() error { scan.read(entries[i]); return nil })
		}
	}
	_ = scans.Wait() // a failure to read is the tree's
	for e, doubts := range scan.inDoubt {
		s.settle(e, slices.DeleteFunc(doubts, func(n needle) bool { return s.mentioned[n.word] }))
	}
	return slices.DeleteFunc(words, func(word string) bool { return s.mentioned[word] })
}

// settle parses a file to learn whether some words are only in its comments.
func (s *codeSearch) settle(e git.Entry, doubts []needle) {
	if len(doubts) == 0 {
		return
	}
	text := s.j.read(e)
	var code []byte
	if symbol.Supports(e.Path) {
		for token := range symbol.Identifiers(e.Path, text) {
			code = append(append(code, token...), '\n')
		}
	}
	if len(code) == 0 { // without a parser, only a whole line is surely a comment
		for line := range bytes.Lines(text) {
			if !commentLine().Match(line) {
				code = append(code, line...)
			}
		}
	}
	for _, n := range doubts {
		s.mentioned[n.word] = s.mentioned[n.word] || hasWord(code, n.text)
	}
}

// sourcesOf returns the files of an earlier snapshot that have a word that no code has now.
func (v *view) sourcesOf(word string) []git.Entry {
	if v.sources != nil {
		return v.sources[word]
	}
	v.sources = map[string][]git.Entry{}
	entries := v.snap.Entries
	if c := v.j.change; c != nil && v.snap == c.Old {
		entries = formerVersions(c)
	}
	for _, e := range entries {
		for _, w := range v.j.code.absentIn(e) {
			v.sources[w] = append(v.sources[w], e)
		}
	}
	return v.sources[word]
}

// absentIn returns the words that no code has now, and that an earlier file has.
func (s *codeSearch) absentIn(e git.Entry) []string {
	words, ok := s.inBlob[e.Blob]
	if !ok {
		if now, _ := s.j.tree.Snap.Entry(e.Path); now.Blob != e.Blob && isCode(e) {
			s.absent.each(s.j.read(e), func(found needle, _ int) { words = append(words, found.word) })
			words = slices.Compact(slices.Sorted(slices.Values(words)))
		}
		s.inBlob[e.Blob] = words
	}
	return words
}

// mayKeep returns the edits of a step after which a file may have a word.
func (s *codeSearch) mayKeep(step *git.Step, word string) []git.Edit {
	if !s.wasSought[word] {
		return step.Edits
	}
	if s.leftBy[step] == nil {
		s.leftBy[step] = map[string][]git.Edit{}
		for _, e := range step.Edits {
			for _, w := range s.absentIn(e.After) {
				s.leftBy[step][w] = append(s.leftBy[step][w], e)
			}
		}
	}
	return s.leftBy[step][word]
}

func (s *codeSearch) declarations(e git.Entry) []symbol.Decl {
	decls, ok := s.decls[e]
	if !ok && symbol.Supports(e.Path) {
		decls, _ = symbol.Declarations(e.Path, s.j.text(e)) // what could be read is enough
		s.decls[e] = decls
	}
	return decls
}
