package cite

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/claims/symbol"
)

// codeScan is one search, which reads several files at once.
type codeScan struct {
	*codeSearch
	wanted *needles
	// found has each word, and left counts those that are not.
	found map[string]*atomic.Bool
	left  atomic.Int64

	mu sync.Mutex // for inDoubt, and the codeSearch
	// inDoubt has the words that a file may have only in comments.
	inDoubt map[git.Entry][]needle
}

func (s *codeSearch) newScan(words []string) *codeScan {
	scan := &codeScan{
		codeSearch: s, wanted: newNeedles(words), found: map[string]*atomic.Bool{}, inDoubt: map[git.Entry][]needle{},
	}
	for _, word := range words {
		scan.found[word] = new(atomic.Bool)
	}
	scan.left.Store(int64(len(words)))
	return scan
}

func (s *codeScan) read(e git.Entry) {
	absences := s.j.absences.Load()
	file := &sourceFile{path: e.Path, text: s.j.read(e)}
	inCode := map[needle]bool{}
	s.wanted.each(file.text, func(found needle, offset int) {
		if !s.found[found.word].Load() && !inCode[found] &&
			(found.word[0] != '-' || file.mayMeanFlag(found, offset)) {
			inCode[found] = !file.mayBeComment(offset)
		}
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if file.text == nil && s.j.absences.Load() > absences && symbol.LanguageOf(e.Path) != "" {
		s.isPartial = true
	}
	for found, surely := range inCode {
		switch {
		case s.mentioned[found.word]:
		case surely:
			s.mentioned[found.word] = true
			s.found[found.word].Store(true)
			s.left.Add(-1)
		default:
			s.inDoubt[e] = append(s.inDoubt[e], found)
		}
	}
}

// sourceFile is a text in which words are being found.
type sourceFile struct {
	path string
	text []byte
	// derives is whether it makes flags of identifiers, once that is known.
	derives *bool
}

var (
	commentLine = lazyre.New(`^\s*(//|#($|[^\[!a-z])|/\*|\*\s|--\s|<!--)`)
	// These libraries make a flag of a field, a parameter or a key.
	flagDerivers = []string{
		"clap", "structopt", "argh", "typer", "fire", "cyclopts", "tyro", "kong", "yargs", "parseArgs",
		"minimist", "mri",
		"meow", "citty", "gunshi", "oclif", "cleye",
	}
)

// mayBeComment errs towards yes, which costs only a parse.
func (f *sourceFile) mayBeComment(offset int) bool {
	line, column := lineAt(f.text, offset)
	before := f.text[max(offset-8000, 0):offset]
	return strings.Contains(line[:column], "//") || strings.Contains(line[:column], "#") ||
		commentLine().MatchString(line) ||
		bytes.LastIndex(before, []byte("/*")) > bytes.LastIndex(before, []byte("*/")) ||
		(strings.HasSuffix(f.path, ".py") && bytes.Count(f.text[:offset], []byte(`"""`))%2 == 1)
}

func (f *sourceFile) mayMeanFlag(found needle, offset int) bool {
	before := f.text[max(offset-2, 0):offset]
	if string(before) == "--" {
		return true
	} else if ext := path.Ext(f.path); ext == ".json" || ext == ".html" || ext == ".css" {
		return false
	}
	isName := strings.HasSuffix(found.word, "-"+found.text)
	if isName && (strings.Contains(found.text, "-") ||
		(len(before) > 0 && strings.IndexByte("\"'`", before[len(before)-1]) >= 0)) {
		return true
	}
	if f.derives == nil {
		f.derives = new(slices.ContainsFunc(flagDerivers, func(library string) bool {
			return hasWord(f.text, library)
		}))
	}
	return *f.derives
}
