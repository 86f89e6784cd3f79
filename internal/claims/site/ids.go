package site

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// idRules is how a reader gives a page its anchors, besides those of HTML and {#id}.
// What each pattern finds is in its groups.
type idRules struct {
	// slugs returns the ids that a heading may have.
	slugs func(heading string) []string
	// repeat comes before the number of a repeated id.
	repeat string
	// roughly means that the rule is not published, or has changed between versions.
	roughly bool
	// labels finds ids that are written out.
	labels lazyre.Regexp
	// titles finds other things that get an id, such as tabs.
	titles lazyre.Regexp
	// stems finds the start of a family of ids, such as those of a module's members.
	stems lazyre.Regexp
	// unseen reports whether a page has code that may make any id.
	unseen func(text []byte) bool
}

// pageIDs is the anchors that one reader gives one page.
type pageIDs struct {
	_ struct{} `cbor:",toarray"`
	// Exact is folded, and has no hyphen at either end.
	Exact []string
	// Rough, Headings and Stems are letters and digits alone. Headings count only
	// where a site makes ids in its own way.
	Rough, Headings, Stems []string
	Unseen                 bool
}

func newIDs(name string, rules idRules) *record.Fact[pageIDs] {
	return record.NewFact("site/"+name, rules.read)
}

var (
	attributes = lazyre.New(
		`\s*\{(?::[^{}]*|\s*(?:[#.][^{}]*|[\w-]+=[^{}]*|/\*.*\*/))\}\s*$|\s+:id=\S+|\s*<!--.*-->`)
	writtenID = lazyre.New(
		`\{:?[^{}\n]*?(?:#|\bid=["']?)([^\s{}"'*]+)|<!--\s*#(\S+)\s*-->|\s(?:id|name)=["']([^"'\n]+)`)
	givenID    = lazyre.New(`\{[:/* ]*#[^\s{}]+[^{}]*\}\s*$`)
	inlineLink = lazyre.New(`\]\([^)]*\)|<[^>]*>`)
	oddHeading = lazyre.New(`[<>${}\\*]|:[\w+-]+:|--|\.\.\.`)
	emojiName  = lazyre.New(`:[\w+-]+:`)
)

func (rules idRules) read(src *doc.Source) pageIDs {
	ids := pageIDs{Unseen: rules.unseen != nil && rules.unseen(src.Text)}
	for _, label := range slices.Concat(writtenIDs(src.Text), groups(rules.labels, src.Text)) {
		ids.Exact = append(ids.Exact, trimID(label))
	}
	for _, title := range append(groups(rules.titles, src.Text), src.Front().Get("title").String()) {
		ids.Rough = append(ids.Rough, lettersOf(title))
	}
	for _, stem := range groups(rules.stems, src.Text) {
		ids.Stems = append(ids.Stems, lettersOf(stem))
	}
	parsed, repeats := map[int]bool{}, map[string]int{}
	for _, h := range src.Body().Headings {
		parsed[h.Line] = true
		// A heading that is given an id has no other.
		if !rules.roughly && givenID().MatchString(src.Line(h.Line)) {
			continue
		}
		line := attributes().ReplaceAllString(src.Line(h.Line), "")
		rules.addHeading(&ids, repeats, attributes().ReplaceAllString(h.Text, ""), oddHeading().MatchString(line))
		if before, _, computed := strings.Cut(line, "{"); computed && (src.IsMDX() || strings.Contains(line, "{{")) {
			ids.Stems = append(ids.Stems, lettersOf(before))
		} else if strings.ContainsAny(line, "<&") || strings.Contains(line, "](") {
			ids.Rough = append(ids.Rough, lettersOf(line), lettersOf(strings.Split(line, "<")[0]))
		}
	}
	for i, line := range strings.Split(string(withoutCode(src.Text)), "\n") {
		if line = strings.TrimLeft(line, " \t>"); strings.HasPrefix(line, "#") && !parsed[i+1] {
			// A generator sees headings where GitHub does not: in tags, in indented boxes, and with no space.
			text := attributes().ReplaceAllString(strings.Trim(line, "# \t"), "")
			rules.addHeading(&ids, repeats, inlineLink().ReplaceAllString(text, ""), true)
		}
	}
	for _, list := range []*[]string{&ids.Exact, &ids.Rough, &ids.Headings, &ids.Stems} {
		*list = slices.Compact(slices.Sorted(slices.Values(*list)))
	}
	return ids
}

// addHeading adds a heading's ids. An odd one has markup that a plugin may turn into anything.
func (rules idRules) addHeading(ids *pageIDs, repeats map[string]int, text string, odd bool) {
	slugs := []string{doc.Slug(text)}
	if rules.slugs != nil {
		slugs = rules.slugs(text)
	}
	for _, slug := range slices.Compact(append(slugs, doc.Slug(text))) {
		n := repeats[slug]
		if repeats[slug]++; slug == "" && rules.repeat == "_" { // an empty id is taken from the start
			n++
		}
		if n > 0 {
			slug += rules.repeat + strconv.Itoa(n)
		}
		ids.Exact, ids.Headings = append(ids.Exact, trimID(slug)), append(ids.Headings, lettersOf(slug))
		if odd || rules.roughly {
			ids.Rough = append(ids.Rough, lettersOf(slug))
		}
	}
	if odd {
		ids.Rough = append(ids.Rough, lettersOf(emojiName().ReplaceAllString(text, "")))
	}
}

// groups returns what the groups of each match hold.
func groups(pattern lazyre.Regexp, text []byte) []string {
	if pattern == nil {
		return nil
	}
	var found []string
	for _, m := range pattern().FindAllSubmatch(text, -1) {
		for _, group := range m[1:] {
			if len(group) > 0 {
				found = append(found, string(group))
			}
		}
	}
	return found
}

// linesWith returns the lines that hold one of the marks, which spares a pattern the rest.
func linesWith(text []byte, marks ...string) []byte {
	var kept []byte
	for line := range bytes.Lines(text) {
		if slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) }) {
			kept = append(kept, line...)
		}
	}
	return kept
}

func writtenIDs(text []byte) []string {
	return groups(writtenID, linesWith(text, "{", "<!--", "id=", "name="))
}

func matches(pattern lazyre.Regexp) func([]byte) bool {
	return func(text []byte) bool { return pattern().Match(text) }
}

func trimID(id string) string { return strings.Trim(Fold(strings.TrimSpace(id)), "-") }

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// hasID reports whether a fragment leads somewhere on a page, or may, with what the
// page includes down to some depth.
func (s *site) hasID(page, fragment string, depth int) bool {
	f := s.tree.File(page)
	if HasAnchor(f, fragment) {
		return true
	}
	ids, letters := s.ids.Of(f), lettersOf(fragment)
	in := func(list []string, id string) bool {
		_, ok := slices.BinarySearch(list, id)
		return ok
	}
	if ids.Unseen || in(ids.Exact, trimID(fragment)) || (letters != "" && in(ids.Rough, letters)) ||
		(s.ownSlugs && in(ids.Headings, letters)) {
		return true
	}
	for end := range len(letters) + 1 {
		if in(ids.Stems, letters[:end]) {
			return true
		}
	}
	return slices.ContainsFunc(includesFact.Of(f), func(written string) bool {
		part, known := s.included(page, written)
		return !known || (part != "" && (depth == 0 || s.hasID(part, fragment, depth-1)))
	})
}

var labelsFact = record.NewFact("site/labels", func(src *doc.Source) []string {
	return slices.Concat(writtenIDs(src.Text), groups(mystLabel, src.Text))
})

func (s *site) readLabels() map[string]bool {
	labels := map[string]bool{}
	if s.labelFiles != nil {
		for _, f := range s.labelFiles() {
			for _, label := range labelsFact.Of(f) {
				labels[Fold(strings.TrimSpace(label))] = true
			}
		}
	}
	return labels
}
