// Package leak is the rule that keeps secrets out of Markdown files and commit messages.
package leak

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/secret"
	"holdfast/internal/core/check"
	"holdfast/internal/core/mask"
	"holdfast/internal/core/record"
)

// Rule is secret/found.
var Rule = &check.Rule{
	ID: "secret/found", Severity: check.Error,
	Summary: "a key, token, private key or password in a Markdown file or a commit message",
	Doc: `Reads the whole of every Markdown file that is checked, code blocks and closed records too, the messages of the commits in a --since range, and the file given to --message. Placeholders, git SHAs and the example keys of providers' documentation are not secrets, nor is a JWT in an address that expired over a day ago. Any other JWT that expired over a year ago is a warning once it is committed. The value is always masked.

Revoke the secret, since it may already have been copied, and then remove it. To turn off one detector, here and for whatever leaves the repository, name it in "disable" under [secrets] in holdfast.toml.`,
}

func findings(cfg *config.Repo, path string, located []mask.Located, cure string, now time.Time) []check.Finding {
	hits, at := make([]secret.Hit, len(located)), map[secret.Hit]doc.Pos{}
	for i, l := range located {
		hits[i], at[l.Hit] = l.Hit, l.Pos
	}
	var found []check.Finding
	for _, hit := range cfg.Secrets.Detectors().Keep(hits, now) {
		found = append(found, check.Finding{
			Rule: Rule.ID, Severity: Rule.Severity, Path: path, Line: at[hit].Line, Column: at[hit].Col, Secret: true,
			Subject: hit.Detector + ":" + hit.Print,
			Message: fmt.Sprintf("secret %s (%s); revoke it, and %s", hit.Masked, hit.Detector, cure),
		})
	}
	return found
}

func report(p *check.Pass, path string, hits []mask.Located, cure string, severity check.Severity) {
	if len(hits) == 0 {
		return
	}
	for _, f := range findings(p.Tree.Config, path, hits, cure, p.Now) {
		finding := p.Reportf(Rule, path, doc.Pos{Line: f.Line, Col: f.Column}, f.Subject, "%s", f.Message)
		finding.Secret, finding.Severity = true, severity
	}
}

// wasCommitted reports whether the earlier version of a file, if there is one, has a secret too.
func wasCommitted(before *record.File, hit secret.Hit) bool {
	return before != nil && slices.ContainsFunc(mask.Secrets(before), func(l mask.Located) bool {
		return l.Hit.Print == hit.Print && l.Hit.Expires == hit.Expires
	})
}

// Analyzer scans the files, and the messages of a range's commits.
var Analyzer = &check.Analyzer{
	Rules:   []*check.Rule{Rule},
	OwnFile: true,
	File: func(p *check.Pass, f *record.File) {
		var live, lapsed []mask.Located
		for _, l := range mask.Secrets(f) {
			if l.Hit.LongExpired(p.Now) && wasCommitted(p.Before().File(f.Path), l.Hit) {
				lapsed = append(lapsed, l)
			} else {
				live = append(live, l)
			}
		}
		report(p, f.Path, live, "remove it", check.Error)
		report(p, f.Path, lapsed, "remove it, though it expired over a year ago", check.Warning)
	},
	Change: func(p *check.Pass, c *check.Change) {
		if c.Staged || !c.SpansCommits() {
			return
		}
		messages, err := p.Tree.Snap.Repo.Messages(c.New.Head.Commit, c.BaseCommits)
		p.Tree.Fail(err)
		for _, m := range messages {
			report(p, "commit "+git.Short(m.Commit), mask.Locate(doc.NewSource([]byte(m.Text))),
				`reword the commit with "git rebase -i"`, check.Error)
		}
	},
}

// scissors is the line, after a comment mark, below which git drops a message.
// "git commit --verbose" puts the diff there, which may well be removing a secret.
const scissors = " ------------------------ >8 ------------------------\n"

// InMessage returns the findings in a commit message that is being written,
// and whether all of the text is message. Comment lines count,
// because "git commit -m" keeps them.
func InMessage(cfg *config.Repo, name string, raw []byte, now time.Time) (found []check.Finding, whole bool) {
	message, _, cut := bytes.Cut(doc.Decode(raw), []byte(scissors))
	src := doc.NewSource(message)
	found = findings(cfg, name, mask.Locate(src), "take it out of the message", now)
	for i, f := range found {
		end := src.EndOfWord(f.Span().Start)
		found[i].EndLine, found[i].EndColumn = end.Line, end.Col
	}
	return found, !cut
}
