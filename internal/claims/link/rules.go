package link

import (
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/site"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

var (
	missing = &check.Rule{
		ID: "link/missing", Severity: check.Error,
		Summary: "a link to a file or folder that is not there",
		Doc: `Checks inline, reference, image and HTML links in all Markdown and MDX, and the @imports of CLAUDE.md. A link is broken only if it is so for every reader of its file: GitHub, and any site generator, vault or agent. A path into somebody's home folder or drive is broken, and so is a damaged address such as https//example.org. Nothing in code or a comment is a link. In a closed record, or under archive/, it is a warning. So is a link that never worked, where the project shows signs of a reader that holdfast does not know; the message gives them.

Placeholders ({{path}}, {SLUG}.md), what only a site's build can know, and paths that git ignores or that lie outside the repository or in a submodule are never reported. When history shows where the same file went, or that the linking file itself moved, "holdfast check --fix" mends the link.`,
	}
	wrongCase = &check.Rule{
		ID: "link/case", Severity: check.Error,
		Summary: "a link whose letter case differs from its file's",
		Doc: `Such a link works on most macOS and Windows disks, and is broken on GitHub and Linux. ` +
			`It is no finding where a reader ignores case, as Obsidian does. "holdfast check --fix" mends it.`,
	}
	anchor = &check.Rule{
		ID: "link/anchor", Severity: check.Error,
		Summary: "a link to a heading or anchor that is not there",
		Doc: `Anchors are made as GitHub makes them, with -1 and -2 for repeats, and as the file's site does. ` +
			`HTML id and name attributes, {#id}, #top and #L10 count too. A folder's anchors are its README's. ` +
			`Fragments of files other than Markdown, or stored in Git LFS, are not judged. ` +
			`"holdfast check --fix" follows a heading that was reworded in the change being checked.`,
	}
)

// Analyzer checks the links of every Markdown file.
var Analyzer = &check.Analyzer{
	Rules:    []*check.Rule{missing, wrongCase, anchor},
	Affected: affected,
	Gained:   func(before, now *record.File) bool { return check.Gains(before, now, doubtsIn) },
	File: func(p *check.Pass, f *record.File) {
		links := f.Links()
		doubtful := slices.Clone(links.Strays)
		for _, l := range links.List {
			parsed := site.Parse(l)
			if !p.Enabled(anchor, f.Path) {
				parsed.Fragment = ""
			}
			if site.OnGitHub(f, parsed).Verdict == site.Missing {
				doubtful = append(doubtful, l)
				site.ExpectJudge(f, parsed)
			}
		}
		imports := site.AbsentImports(f)
		resting := len(doubtful)+len(imports) > 0 && f.ClosedOrArchived()
		judgeAll := func(links []doc.Link, judge func(*check.Pass, *record.File, doc.Link) *check.Finding) {
			check.InBackground(p, links, func(l doc.Link) {
				if finding := judge(p, f, l); finding != nil {
					finding.ClosedOrArchived = resting
				}
			})
		}
		judgeAll(doubtful, judgeLink)
		judgeAll(imports, judgeImport)
	},
}

func judgeLink(p *check.Pass, f *record.File, l doc.Link) *check.Finding {
	parsed, t := site.Parse(l), Parse(f.Path, l.Dest)
	resolved, presence := p.Tree.Resolve(t.Path)
	// With link/missing off, history is not read only to be told that a path is missing.
	if presence == git.Missing && !p.Enabled(missing, f.Path) && len(p.Tree.Snap.OtherCases(resolved)) == 0 {
		return nil
	}
	answer := site.Judge(f, parsed)
	switch {
	case answer.Verdict != site.Missing:
		return nil
	case len(answer.Targets) > 0:
		return reportAnchor(p, f, l, t, answer.Page(p.Tree))
	}
	return reportMissing(p, broken{file: f, link: l, parsed: parsed, path: t.Path, sought: answer.Sought})
}

func judgeImport(p *check.Pass, f *record.File, l doc.Link) *check.Finding {
	if !site.IsImport(f, l) {
		return nil
	}
	return reportMissing(p,
		broken{file: f, link: l, parsed: site.Parse(l), path: Parse(f.Path, l.Dest).Path, isImport: true})
}

// broken is a link whose path is missing for every reader.
type broken struct {
	file   *record.File
	link   doc.Link
	parsed site.Link
	// path is where GitHub looked, and sought where sites did.
	path     string
	sought   []site.Place
	isImport bool
}

func reportMissing(p *check.Pass, b broken) *check.Finding {
	f, noun := b.file, "link to"
	if b.isImport {
		noun = "import of"
	}
	report := func(rule *check.Rule, subject, what string) *check.Finding {
		return p.Reportf(rule, f.Path, b.link.Span.Start, subject, "%s %s, which %s", noun, subject, what)
	}
	switch b.parsed.Fault(f) {
	case site.OnOwnDisk:
		return report(missing, b.parsed.Written, "lies on one person's disk; link to a path in the repository")
	case site.Damaged:
		return report(missing, b.parsed.Written, `is no web address; start it with "https://"`)
	}
	resolved, _ := p.Tree.Resolve(b.path)
	if others := p.Tree.Snap.OtherCases(resolved); len(others) > 0 {
		finding := report(wrongCase, b.path, "is spelled "+phrase.Or(others))
		if len(others) == 1 && others[0] != f.Path {
			finding.Fix = b.fix(others[0], nil)
		}
		return finding
	}
	story := b.trace(resolved)
	finding := report(missing, b.path, story.what)
	if !b.isImport && excuse(finding, b.doubt(story, p.Before)) {
		return finding
	}
	if to := b.mention().Repair(story.from, story.trail); to != "" {
		finding.Fix = b.fix(to, story.places)
	}
	return finding
}

func (b broken) doubt(s story, before func() *record.Tree) string {
	x := site.Failure{File: b.file, Link: b.parsed, Dest: b.link.Dest}
	if s.neverWorked {
		return x.Doubt(before)
	}
	return x.DoubtDespiteHistory(before)
}

// excuse makes a finding a warning if there is evidence of an unknown reader, and reports whether there is.
func excuse(finding *check.Finding, evidence string) bool {
	if evidence != "" {
		finding.Severity = check.Warning
		finding.Message += "; " + evidence
	}
	return evidence != ""
}

// hint guesses at the cause of a link that never worked. It is no fix.
func (b broken) hint() string {
	f := b.file
	if snap := f.Tree().Snap; snap.Commit == "" && snap.OnDisk(b.path) {
		return ` in the commit; run "git add" on it`
	}
	if p := site.FromAbove(f, b.parsed); p != "" && !b.mention().IsOwn(p) {
		return "; did you mean " + pathset.Rel(f.Dir(), p) + "?"
	}
	return ""
}
