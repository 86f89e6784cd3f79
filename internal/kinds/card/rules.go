package card

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

const (
	maxLines = 150
	// maxSpanDays keeps a card from stitching together what was true at different
	// times.
	maxSpanDays = 7
)

var (
	sizeRule = &check.Rule{
		ID: "card/size", Severity: check.Error,
		Summary: "a card of more than 150 lines",
		Doc: `An agent reads a card whole, so it holds the few facts that are hard to find and points to the ` +
			`rest. Frontmatter counts. Split the card by subject, or replace copied text with a pointer.`,
	}
	pointerRule = &check.Rule{
		ID: "card/pointer", Severity: check.Error,
		Summary: "a card with no authoritative pointer, or one that leads nowhere",
		Doc: `An external card needs links.authoritative: a URL, or a path from the repository's root. In any card, a path in links.authoritative, links.local or "source=path:line" must exist, and the file must have that line.

URLs are never requested. A path that git ignores, such as one in node_modules, is not judged. A placeholder for the authoritative pointer is a warning.`,
	}
	evidenceRule = &check.Rule{
		ID: "card/evidence", Severity: check.Error,
		Summary: "a card whose evidence does not hang together",
		Doc: `The keyed observed_at dates, in the frontmatter and the body, must lie within seven days. The source_version values that are commits of this repository must lie on one line of history; other versions, and a shallow clone, are not judged. Each row under Negative facts needs searched and revalidate_if.

Observe the older lines again, or remove them.`,
	}
	staleRule = &check.Rule{
		ID: "card/stale", Severity: check.Warning,
		Summary: "a card that is past its expiry, or was last observed 90 days ago",
		Doc: `Age is counted from the newest observed_at. An experience card goes by its expiry instead. ` +
			`Check the card against its source and update the dates, or move it to an archive folder.`,
	}
)

// Analyzer holds cards to their size, pointers, evidence and age.
var Analyzer = &check.Analyzer{
	Rules:    []*check.Rule{sizeRule, pointerRule, evidenceRule, staleRule},
	Kind:     Kind.Name,
	Affected: pointsAtChange,
	File: func(p *check.Pass, f *record.File) {
		if f.Unreadable() {
			return
		}
		c := cardFact.Of(f)
		checkPointers(p, f, c)
		if f.ClosedOrArchived() {
			return
		}
		if c.Lines > maxLines {
			p.Reportf(sizeRule, f.Path, doc.Pos{Line: maxLines + 1}, "lines",
				"the card has %d lines; shorten it to %d, or split it", c.Lines, maxLines)
		}
		checkDates(p, f, c)
		checkVersions(p, f, c)
		checkNegatives(p, f, c)
		checkAge(p, f, c)
	},
}

func isPlaceholder(text string) bool {
	return strings.ContainsAny(text, "<>{}*$…") || strings.Contains(text, "YYYY")
}

func checkPointers(p *check.Pass, f *record.File, c *Card) {
	authoritative := c.Front.Get("links", "authoritative")
	if !isExperience(c.Front) && (authoritative.IsNothing() ||
		(isPlaceholder(authoritative.String()) && !doc.IsExternal(authoritative.String()))) {
		finding := p.Reportf(pointerRule, f.Path, authoritative.Where(), "links.authoritative",
			"the card does not say where its facts come from; set links.authoritative to a URL or a path")
		if finding.ClosedOrArchived = f.ClosedOrArchived(); !authoritative.IsNothing() {
			finding.Severity = check.Warning
		}
	}
	for _, pointer := range c.localPointers() {
		checkPath(p, f, pointer)
	}
}

// localPointer is a pointer that names a path, and perhaps lines of it.
type localPointer struct {
	Keyed
	file string
	last int
}

func (c *Card) localPointers() []localPointer {
	all := slices.DeleteFunc(slices.Clone(c.Sources), func(source Keyed) bool {
		return !strings.ContainsAny(source.Text, "/.:")
	})
	for _, link := range slices.Concat(c.Front.Get("links", "authoritative").List(),
		c.Front.Get("links", "local").List()) {
		all = append(all, Keyed{link.String(), link.Where()})
	}
	var local []localPointer
	for _, pointer := range all {
		file, _, last := doc.SplitLines(pointer.Text)
		if file, _, _ = strings.Cut(file, "#"); file != "" && !doc.IsExternal(file) && !isPlaceholder(file) &&
			file[0] != '~' {
			local = append(local, localPointer{pointer, file, last})
		}
	}
	return local
}

// pointsAtChange is all that can make an untouched card false.
func pointsAtChange(change *check.Change, f *record.File) bool {
	return slices.ContainsFunc(cardFact.Of(f).localPointers(), func(pointer localPointer) bool {
		fromRoot, _ := f.Tree().Resolve(pathset.Clean(pointer.file))
		beside, _ := f.Tree().Resolve(path.Join(f.Dir(), pointer.file))
		return change.Touches(fromRoot) || change.Touches(beside)
	})
}

func checkPath(p *check.Pass, f *record.File, pointer localPointer) {
	file := pointer.file
	report := func(format string, args ...any) {
		p.Reportf(pointerRule, f.Path, pointer.Pos, pointer.Text, format,
			args...).ClosedOrArchived = f.ClosedOrArchived()
	}
	switch target, presence := p.Tree.Resolve(pathset.Clean(file)); presence {
	case git.Missing:
		if _, beside := p.Tree.Resolve(path.Join(f.Dir(), file)); beside == git.Missing && !isHost(file) &&
			!p.Tree.Ignored(target) {
			report("the card points to %s, which %s", file, p.Tree.Fate(target))
		}
	case git.File:
		if cited := p.Tree.File(target); pointer.last > 0 && cited != nil && !cited.TooLarge() &&
			pointer.last > linesFact.Of(cited) {
			report("the card points to %s, but that file has %s", pointer.Text,
				phrase.Count(linesFact.Of(cited), "line"))
		}
	}
}

var linesFact = record.NewFact("card lines", (*doc.Source).LineCount)

// isHost spots a URL that was typed without its scheme.
func isHost(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return slices.Contains([]string{".com", ".org", ".net", ".io", ".dev"}, path.Ext(first))
}

func checkDates(p *check.Pass, f *record.File, c *Card) {
	var oldest, newest time.Time
	var oldestAt doc.Pos
	for _, keyed := range c.Dates {
		date, err := doc.ParseDate(keyed.Text)
		if err != nil {
			// The schema reports the frontmatter's own date.
			if keyed.Pos != c.Front.Get("observed_at").Where() && !isPlaceholder(keyed.Text) {
				p.Reportf(evidenceRule, f.Path, keyed.Pos, keyed.Text, "observed_at: %s", err).Severity = check.Warning
			}
			continue
		}
		if oldest.IsZero() || date.Before(oldest) {
			oldest, oldestAt = date, keyed.Pos
		}
		if date.After(newest) {
			newest = date
		}
	}
	if span := daysBetween(oldest, newest); span > maxSpanDays {
		p.Reportf(evidenceRule, f.Path, oldestAt, "observed_at",
			"the observations span %d days, from %s to %s; observe the older ones again, so that all lie within %d",
			span, oldest.Format(time.DateOnly), newest.Format(time.DateOnly), maxSpanDays)
	}
}

func checkVersions(p *check.Pass, f *record.File, c *Card) {
	repo := p.Tree.Snap.Repo
	places := map[string]doc.Pos{}
	for _, version := range slices.Backward(c.Versions) {
		places[version.Text] = version.Pos
	}
	if len(places) < 2 || repo.Shallow || !p.Enabled(evidenceRule, f.Path) {
		return
	}
	var commits []string
	for version, pos := range maps.Clone(places) {
		commit, err := repo.KnownCommit(version)
		if p.Tree.Fail(err); commit != "" {
			commits, places[commit] = append(commits, commit), pos
		}
	}
	apart, err := repo.Diverged(commits)
	if p.Tree.Fail(err); len(apart) > 1 {
		p.Reportf(evidenceRule, f.Path, places[apart[1]], "source_version",
			"source versions %s and %s are not on one line of history; observe the card again at one commit",
			git.Short(apart[0]), git.Short(apart[1]))
	}
}

func checkNegatives(p *check.Pass, f *record.File, c *Card) {
	for _, n := range c.Negatives {
		claim := phrase.Clip(n.Claim, 60)
		if doc.MeansNothing(n.Searched) {
			p.Reportf(evidenceRule, f.Path, n.Pos, "searched: "+n.Claim,
				"the negative fact %q does not say where you looked; fill in searched", claim)
		}
		if doc.MeansNothing(n.RevalidateIf) {
			p.Reportf(evidenceRule, f.Path, n.Pos, "revalidate_if: "+n.Claim,
				"the negative fact %q does not say what would end it; fill in revalidate_if", claim)
		}
	}
}

func checkAge(p *check.Pass, f *record.File, c *Card) {
	if !c.Aged(p.Now) {
		return
	}
	field := c.Front.Get("expiry")
	if expiry, err := field.Date(); err == nil {
		p.Reportf(staleRule, f.Path, field.Where(), "age",
			"the card expired on %s; check it and set a new expiry, or retire it", expiry.Format(time.DateOnly))
	} else {
		observed, pos := c.Observed()
		p.Reportf(staleRule, f.Path, pos, "age", "the card was last observed %d days ago; "+
			"check it against its source, and update observed_at", daysBetween(observed, p.Now))
	}
}
