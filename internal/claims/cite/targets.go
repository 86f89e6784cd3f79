package cite

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/claims/symbol"
	"holdfast/internal/core/record"
)

// Target is something in the repository that a document cites.
type Target struct {
	// Path is real, and may be a folder.
	Path string
	// First and Last are set if lines are cited, and Name if a declaration is.
	First, Last int
	Name        string
	// Line is where the document cites it.
	Line int
}

// Holding returns, for some files of one tree, in a file's order and once each, what it
// cites that holds now. A name counts if one file declares it, and lines unless they have
// drifted since they were cited.
func Holding(files ...*record.File) map[*record.File][]Target {
	targets := map[*record.File][]Target{}
	if len(files) == 0 {
		return targets
	}
	j := newJudge(files[0].Tree(), nil)
	claims := claimsIn(files, func(_ *record.File, m Mention) bool { return m.Form != inDrawing })
	bySort := groupBy(claims, func(c *claim) Sort { return c.Sort })
	verdicts, declared := j.judge(bySort[Line]), j.declaredNow(bySort[Name])
	for f, own := range groupBy(claims, func(c *claim) *record.File { return c.file }) {
		targets[f] = j.holding(own, verdicts[f], declared)
	}
	return targets
}

// holding takes the claims of one file, and the verdict on its lines.
func (j *judge) holding(claims []*claim, lines *verdict, declared map[*claim][]Target) (targets []Target) {
	f := claims[0].file
	hasLines, drifted, cited, seen := map[doc.Pos]bool{}, map[doc.Pos]bool{}, map[string]bool{}, map[Target]bool{}
	for _, l := range cmp.Or(lines, new(verdict)).Lapses {
		drifted[l.At] = true
	}
	for _, c := range claims {
		if c.Sort == Line {
			hasLines[c.At] = true
		}
		if c.Sort == Path {
			cited[j.now.locate(f.Path, c)] = true
		}
	}
	for _, c := range claims {
		var target Target
		switch {
		case c.Sort == Name && len(declared[c]) == 1 && (cited[declared[c][0].Path] || !isEverydayWord(j, c)):
			target = declared[c][0]
		case c.Sort == Path && !hasLines[c.At]:
			target.Path = j.now.locate(f.Path, c)
		case c.Sort == Line && lineStanding(j, c) == inQuestion && !drifted[c.At]:
			c.then.Doc = f.Path
			if target.Path = lookUpLines(j.now, c); target.Path != "" {
				target.First, _ = c.lineRange()
				target.Last = target.First + len(c.cited(linesOf(j.now.Text(target.Path)))) - 1
			}
		}
		if target.Path == "" {
			continue
		}
		if target.Path, _ = j.now.resolve(target.Path); target.Path != f.Path && !seen[target] {
			seen[target] = true
			target.Line = c.At.Line
			targets = append(targets, target)
		}
	}
	return targets
}

// isEverydayWord reports whether a name such as `map` or `node` may only happen to be
// declared somewhere: the document does not call it.
func isEverydayWord(j *judge, c *claim) bool {
	return c.Text == strings.ToLower(c.Text) && !IsDistinctive(c.Text) &&
		!bytes.Contains(j.now.Text(c.file.Path), []byte("`"+c.Text+"("))
}

// declaredNow returns the declarations that each name may mean.
func (j *judge) declaredNow(claims []*claim) map[*claim][]Target {
	byWord := groupBy(claims, func(c *claim) string { return c.parts()[len(c.parts())-1] })
	found := map[*claim][]Target{}
	wanted := newNeedles(slices.Collect(maps.Keys(byWord)))
	for _, e := range j.tree.Snap.Entries {
		if len(claims) == 0 || !symbol.Supports(e.Path) || !isOwnCode(e.Path) {
			continue
		}
		words := map[string]bool{}
		wanted.each(j.read(e), func(n needle, _ int) { words[n.word] = true })
		for word := range words {
			for _, d := range j.code.declarations(e) {
				for _, c := range byWord[word] {
					if c.Form == inSpan && c.names(e.Path, d) {
						found[c] = append(found[c], Target{Path: e.Path, Name: d.Name})
					}
				}
			}
		}
	}
	return found
}

// Reference is a path that a document names, whether or not it is there.
type Reference struct {
	Path string
	Line int
}

// References returns the paths that a file cites, without reading history or code.
func References(f *record.File) []Reference {
	v := presentOf(f.Tree())
	var all []Reference
	for _, m := range Mentions(f) {
		if m.Sort != Path {
			continue
		}
		if p := v.locate(f.Path, &claim{Mention: m, file: f}); p != "" {
			all = append(all, Reference{p, m.At.Line})
		} else if m.Form == inSpan {
			all = append(all, Reference{m.Text, m.At.Line})
		}
	}
	return all
}

var commandName = lazyre.New(`^(--)?[A-Za-z_][\w:-]*$`)

// IsName reports whether some text is written as a name, a flag or a command's name is, and not as a file.
func IsName(text string) bool {
	return (namePattern().MatchString(text) || commandName().MatchString(text)) && !fileExtension().MatchString(text)
}

// Naming returns the lines of a file that cite a name, a variable, a flag or a command.
// Either side may leave out the type or package in front.
func Naming(f *record.File, name string) []int {
	name = "." + separators.Replace(strings.TrimSuffix(name, "()"))
	var lines []int
	for _, m := range Mentions(f) {
		text := "." + m.Text
		if (m.Sort == Name || m.Sort == Command) && (strings.Contains(text+".", name+".") ||
			(strings.HasSuffix(name, text) && IsDistinctive(m.Text))) {
			lines = append(lines, m.At.Line)
		}
	}
	return slices.Compact(lines)
}
