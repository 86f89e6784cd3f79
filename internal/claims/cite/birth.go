package cite

import (
	"slices"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/base/lazyre"
)

// trail is a claim being followed back through the versions of its document.
type trail struct {
	*claim
	// offset is where a Line is written in the version that has been reached.
	offset int
}

// date finds the commit that first put each claim of one document there, as it is
// spelled now. One that is older than the base of a change is dated to the base.
func (l *timeline) date(claims []*claim) {
	file := claims[0].file
	src := file.Source()
	trails := make([]trail, len(claims))
	for i, c := range claims {
		trails[i] = trail{c, src.Offset(c.At)}
	}
	l.follow(trails, l.current(file), src.Text, 0)
	file.Release()
}

func (l *timeline) follow(trails []trail, version git.Entry, text []byte, from int) {
	born := func(commit string, unsure bool) {
		for _, t := range trails {
			t.then = origin{Commit: commit, Doc: version.Path, Unsure: unsure}
		}
	}
	made, ok := l.maker(version, from)
	if !ok {
		if born("", false); l.change != nil {
			born(l.change.Old.Commit, false)
		}
		return
	}
	step, parents := l.steps[made.place], made.Before
	if len(parents) == 0 && !step.Horizon {
		old, renamed, err := step.RenamedFrom(version.Path)
		if l.tree.Fail(err); renamed {
			parents = []git.Entry{old}
		}
	}
	unsure := step.Horizon
	for _, parent := range parents {
		earlier := l.read(parent)
		unsure = unsure || (earlier == nil && parent.Mode.IsFile())
		var older []trail
		has := spellings{text: earlier, known: map[Mention]bool{}, numbered: map[string][2][]numbered{}}
		trails = slices.DeleteFunc(trails, func(t trail) bool {
			var found bool
			if t.offset, found = has.find(t, text); found {
				older = append(older, t)
			}
			return found
		})
		if len(older) > 0 {
			l.follow(older, parent, earlier, made.place+1)
		}
	}
	born(step.Commit, unsure)
}

// spellings looks for claims in an earlier version of a document.
type spellings struct {
	text  []byte
	known map[Mention]bool
	// numbered has, for each path, its places in the later version and in this one.
	numbered map[string][2][]numbered
	// suffixes finds those places in the same two.
	suffixes [2]lineSuffixes
}

func (s *spellings) find(t trail, later []byte) (offset int, found bool) {
	if t.Sort == Line {
		return s.findLines(t, later)
	}
	key := Mention{Sort: t.Sort, Form: t.Form, Text: t.Text, Written: t.Written, Program: t.Program}
	found, ok := s.known[key]
	if !ok {
		found = s.has(key)
		s.known[key] = found
	}
	return 0, found
}

func (s *spellings) has(m Mention) bool {
	for at := range occurrences(s.text, m.written()) {
		line, column := lineAt(s.text, at)
		before, after := line[:column], line[min(column+len(m.written()), len(line)):]
		switch {
		case m.Sort == Command:
			// Its name is often a plain word, and may be the start of another's, as in test:unit.
			if hasWord([]byte(before), m.Program) && !goesOn(after, ':') {
				return true
			}
		case m.Sort == Path && m.Form == inDrawing:
			if strings.Trim(strings.TrimPrefix(before, branch().FindString(before)), " \t>") == "" ||
				branch().MatchString(strings.TrimLeft(before, "> ")) {
				return true
			}
		case m.Sort == Path: // and not the end of a longer one
			if !endsInFolder().MatchString(before) && !goesOn(after, '.') {
				return true
			}
		case m.Sort == Name && m.Form == inSpan && !strings.HasPrefix(m.Text, "-"):
			if strings.Contains(before, "`") || IsDistinctive(m.Text) {
				return true
			}
		default:
			return true
		}
	}
	return false
}

var endsInFolder = lazyre.New(`(?:[a-z0-9]|\.\.)/$`)

// goesOn reports whether the text after a word joins more to it with a mark.
func goesOn(after string, mark byte) bool {
	return len(after) > 1 && after[0] == mark && isWordByte(after[1])
}

// findLines follows one citation of lines by the words around it. Its numbers
// alone would not do: after an edit, those of one citation may be another's.
func (s *spellings) findLines(t trail, later []byte) (int, bool) {
	sides, ok := s.numbered[t.written()]
	if !ok {
		if s.suffixes[0].ends == nil {
			s.suffixes = [2]lineSuffixes{findLineSuffixes(later), findLineSuffixes(s.text)}
		}
		sides = [2][]numbered{s.suffixes[0].places(t.written()), s.suffixes[1].places(t.written())}
		s.numbered[t.written()] = sides
	}
	now, then := sides[0], sides[1]
	i := slices.IndexFunc(now, func(n numbered) bool { return n.offset == t.offset })
	if i < 0 {
		return 0, false
	}
	likeness := func(i, j int) int {
		if i == j { // which settles a tie
			return 2*now[i].likeness(then[j]) + 1
		}
		return 2 * now[i].likeness(then[j])
	}
	j := counterpart(i, len(now), len(then), likeness)
	if j < 0 || (then[j].lines != t.Lines && now[i].likeness(then[j]) < len(t.written())+minContext) {
		// Words that were rewritten leave the numbers as the only sign, if no other citation has a better claim.
		j = likeliest(len(then), func(j int) int {
			if then[j].lines == t.Lines &&
				counterpart(j, len(then), len(now), func(j, i int) int { return likeness(i, j) }) < 0 {
				return 0
			}
			return -1
		})
	}
	if j < 0 || then[j].lines != t.Lines {
		return 0, false
	}
	return then[j].offset, true
}
