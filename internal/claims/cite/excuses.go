package cite

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

const (
	// others are the mentions that share a verb with this one, and the ticks around it.
	others = "(?:\\s*`[^`]*`(?:,|\\s*/|,? and|,? or)?)*\\s*[(]?`?[.@/$]*$"
	rest   = "^[^\\s`]*(?:\\([^`]*\\))?`?(?:(?:,|\\s*/|,? and|,? or)\\s*`[^`]*`)*"
	// things are the words that may stand between a verb and the mention that is its object.
	things = `(?:[\s:]+(?:an?|the|this|its|our|your|own|all|both|new|old|empty|local|unused|dead|stale|following|` +
		`files?|folders?|director(?:y|ies)|scripts?|targets?|commands?|functions?|methods?|class|flags?|options?|` +
		`modules?|variables?|env|named|called))*:?`
	goneWords = `removed|deleted|dropped|renamed|moved|replaced|retired|superseded|deprecated|obsolete|gone|merged|` +
		`folded|split|consolidated|absorbed|inlined|archived|migrated|eliminated|extracted`
)

var (
	formerly = lazyre.New(
		`\b(?:formerly|previously|originally|historically|no longer|used to (?:be|live|have|run|use|call)|` +
			`(?:was|were) (?:\w+ )?(?:in|at|under)|(?:not|n't) (?:have|contain|ship)|the legacy \w+ in)\b`)
	pastBefore = lazyre.New(
		`\b(?:(?:old|former|legacy|deprecated|removed|deleted|retired|obsolete|previous|prior)(?: [\w-]+){0,2}:?|` +
			`(?:was|were|replac(?:es?|ed|ing)|supersed(?:es|ed)|instead of|rather than|in place of|remov(?:e|ing|` +
			`al of)|` +
			`delet(?:e|ing)|drop(?:ped)?|renam(?:e|ed|ing)|moved?|retire|no|not|never|(?:not|never|n't) (?:use|run|` +
			`call|add)|` +
			`(?:` + goneWords + `|ported|lifted|adapted|copied)(?: [\w-]+){0,3} (?:from|out of))` +
			things + `)` + others)
	pastAfter = lazyre.New(rest + `(?:(?: [\w-]+){0,3}? (?:(?:is|are|was|were|been|got|be)(?: now| since| \w+ly)? ` +
		`(?:` + goneWords +
		`)|no longer|used to|became|moved (?:to|into)|(?:is|are) now|(?:do|does)(?: not|n't) exist)|` +
		`[\s|(:,—–#-]+(?:now |since |both |all )?(?:` + goneWords +
		`|legacy|old name)(?:[).,;:|]|\s*$| (?:in|by|to|on|as)\b))`)
	reportsWork = lazyre.New(`^\W*(?:\d+[.)] )?(?:we )?(?:added|created|implemented|introduced|updated|fixed|changed|` +
		`exported|refactored|rewrote|wrote|` + goneWords + `) `)
	// "Old entries are removed by `prune`" and "Implemented in `a.go`" tell the present.
	doesIt    = lazyre.New(`\b(?:by|in|via|with|using|through|see|run|call|into)` + things + others)
	saysWhere = lazyre.New(`^\W*(?:\d+[.)] )?\w+ (?:in|by|via|with|using|through|on|when|at) `)
	// A sentence that records a removal anywhere is about what is gone, unless that is in a clause about other things.
	recordsLoss = lazyre.New(
		`(?:\b(?:was|were|been|got)(?: \w+ly| since| all| both)? |(?:→|->) ?)(?:` + goneWords + `|never)\b|` +
			`\b(?:migrated|moved) (?:away )?from\b|^\W*(?:remove|delete|drop|wrong|bad):|^\W*(?:replaces|` +
			`supersedes) |` +
			"(?:^\\W*|\\bthe )(?:deleted|removed|retired|dead) `")
	calledWrong = lazyre.New(
		`\b(?:is|are) (?:now |both |all )?(?:stale|outdated|out of date|obsolete|wrong|incorrect)\b`)
	// A bare name that may be anywhere says nothing of its folder.
	placeUnsure = lazyre.New(`\b(?:(?:may|might|can|could) (?:be (?:in|at|under)|live|lie|sit)|wherever|anywhere)\b`)
	aboutOthers = lazyre.New(`\b(?:that|if|when|once|after|whether|unless)\b[^,;]*`)
	// atCommit is as good as a permalink.
	atCommit = lazyre.New("\\b(?:at|as of|commit|head|rev|revision) `?[0-9a-f]*(?:\\d[a-f]|[a-f]\\d)[0-9a-f]{4,}\\b")
	// An arrow between two files of one sort is a rename.
	arrowBefore = lazyre.New("(\\.\\w+)`? *(?:→|->|=>) *`?$")
	arrowAfter  = lazyre.New("^`? *(?:→|->|=>) *`?[\\w./-]+(\\.\\w+)")
	example     = lazyre.New(
		`\b(?:eg|examples?|like|such as|for instance|conventions?|naming|named|create|recommended)\b`)
	sample   = lazyre.New(`\b(?:example|sample|typical|recommended|proposed|suggested)\b`)
	pastLead = lazyre.New(`\b(?:` + goneWords + `|remove|delete|previously|formerly|no longer)\b[^.|]{0,30}:\W*$|` +
		`^\W*(?:before|old|was)\W*$|#\s*(?:before|old)\b|\|\s*(?:old|before|was|previous|removed|legacy)\b`)
	pastHeading = lazyre.New(
		`^\W*(?:before\W*$|previous|change ?log|changes in|(?:version |revision |release )?history|release notes|` +
			`what's new|what changed|recent (?:changes|updates)|breaking changes|migrat(?:ing|ion) (?:from|guide|` +
			`notes)|` +
			`upgrad(?:ing|e) (?:from|to|guide|notes)|removed|deleted|deprecat|retired|v?\d+\.\d+\.\d+\W*$|v\d+\.\d+)|` +
			`\b20\d\d-\d\d-\d\d\b|\((?:done|completed?|removed|deprecated|historical|legacy)\)|files to (?:delete|` +
			`remove)`)

	madeBefore = lazyre.New(
		`\b(?:(?:re)?creat(?:es?|ing)|adds?|adding|generates?|writes?|produces?|emits?|scaffolds?|` +
			`touch|new|(?:create|add|make) an? (?:[\w-]+ ){1,3}(?:at|in|named|called)|` +
			`(?:save|saves|saved|written|writes|outputs?)(?: [\w-]+){0,3} (?:to|as)|(?:save|store|put|place) it ` +
			`(?:in|at))` + things + others +
			"|\\bcopy `[^`]*` (?:to|as) `$")
	madeAfter = lazyre.New(rest + `(?:(?: [\w-]+){0,2}? (?:(?:will be|is|are|gets?) (?:auto-?|automatically )?` +
		`(?:created|generated|written)|exists?\b)|[\s|(:,—–#-]+(?:new(?: file)?\b\W|to be created|optional\)|` +
		`(?:auto-?)?generated\b|(?:git-?)?ignored|planned|(?:if|when) (?:it |they )?(?:present|exists?|any|` +
		`available)))`)
	madeLead = lazyre.New(
		`\b(?:create|creates|generates|copies|installs|new files?|to be created|will (?:create|generate|have))\b` +
			`[^.|]{0,30}:\W*$`)

	// Advice about projects at large, an example, and talk of another repository.
	anyProject = lazyre.New(`\b(?:your|their|any|each|every|another|(?:a|an|the user's|target|consumer|host|` +
		`downstream) (?:[\w-]+ )?(?:project|repo|repository|plugin|app|package)s?|user's|eg|such as|for example|if)\b`)
	elsewhere = lazyre.New(`\b(?:(?:your|their|another|other|separate|sibling|target|consumer|downstream|upstream|` +
		`user's|generated) (?:own )?(?:[\w-]+ )?(?:projects?|repos?|repository|repositories|app|application)\b)`)
	thisProject = lazyre.New(`\b(?:this|our) (?:repo|repository|project|codebase)\b`)
	// standInName tops a drawing of the reader's project.
	standInName = lazyre.New(`(?i)^[<{\[~$]|\b(my|your|example|sample)[-_]|-name$`)
)

func (w wording) sentence() string { return w.before + " " + w.after }

// tellsPast reports whether the document itself says that the thing is gone, or is to go.
func (w wording) tellsPast() bool {
	return formerly().MatchString(w.before) ||
		recordsLoss().MatchString(aboutOthers().ReplaceAllString(w.sentence(), "")) ||
		calledWrong().MatchString(aboutOthers().ReplaceAllString(w.after, "")) ||
		(pastBefore().MatchString(w.before) && !doesIt().MatchString(w.before)) ||
		(reportsWork().MatchString(w.before) && !saysWhere().MatchString(w.before)) ||
		atCommit().MatchString(w.sentence()) || pastAfter().MatchString(w.after) || pastLead().MatchString(w.lead) ||
		slices.ContainsFunc(w.headings[min(1, len(w.headings)):], pastHeading().MatchString)
}

// tellsToMake reports whether the reader or a program is to make the thing, or it may not be there.
func (w wording) tellsToMake() bool {
	return madeBefore().MatchString(w.before) || madeAfter().MatchString(w.after) || madeLead().MatchString(w.lead)
}

func (w wording) isInRename(cited string) bool {
	before, after := arrowBefore().FindStringSubmatch(w.before), arrowAfter().FindStringSubmatch(w.after)
	return (before != nil && before[1] == path.Ext(cited)) || (after != nil && after[1] == path.Ext(cited))
}

// isSample reports whether a bare name, a folder or a drawing only shows how such things look.
func (w wording) isSample(m Mention) bool {
	if m.Form == inDrawing {
		return sample().MatchString(w.lead) ||
			(len(w.headings) > 0 && sample().MatchString(w.headings[len(w.headings)-1]))
	}
	return ((m.isBare() || path.Ext(m.Text) == "") && example().MatchString(w.before)) ||
		(m.isBare() && placeUnsure().MatchString(w.sentence()))
}

func (w wording) isElsewhere() bool { return elsewhere().MatchString(w.sentence() + " " + w.lead) }

// names reports whether some name stands as a word in the sentence, its lead or its headings.
func (w wording) names(name string) bool {
	return hasWord([]byte(w.sentence()+" "+w.lead+" "+strings.Join(w.headings, " ")), strings.ToLower(name))
}

// conventional are the names that tools give a meaning to in every repository.
var conventional = lazyre.New(`(?i)^(?:\.[\w.-]+(?:/[\w.-]+)?|\.github/workflows|` +
	`(?:agents|claude|gemini|readme|skill|changelog|contributing|license|security|todo|plan|spec|tasks|design)\.md|` +
	`(?:package|package-lock|tsconfig|jsconfig|composer|plugin|manifest|settings|config|mcp|hooks)\.json|` +
	`[\w-]+\.config\.\w+|[\w-]+[.-]lock\w*(?:\.yaml)?|(?:docker-)?compose\.ya?ml|config\.(?:ya?ml|toml)|` +
	`(?:pyproject|cargo)\.toml|requirements\.txt|setup\.(?:py|cfg)|go\.(?:mod|sum)|pom\.xml|hooks/hooks\.json|` +
	`(?:src/)?(?:index|main|app|mod|__init__|__main__|conftest)\.\w+|` +
	`[a-z]+)$`) // a folder that is one word, such as src

// speaksInGeneral reports whether a conventional name, such as .mcp.json, stands
// for any project's. It means this repository's own only in a document about the
// repository, and a sentence that does not look beyond it.
func (w wording) speaksInGeneral(f *record.File, cited string) bool {
	if !conventional().MatchString(cited) || thisProject().MatchString(w.sentence()) {
		return false
	}
	kind, stem := f.RecordKind(), strings.ToLower(f.Stem())
	aboutRepository := instructs(f.Path) || (kind != nil && kind.Name != "skill" && kind.Name != "spec") ||
		slices.Contains([]string{"readme", "contributing", "development", "architecture", "hacking"}, stem)
	return !aboutRepository || anyProject().MatchString(w.sentence()+" "+w.lead)
}

// excused reports whether a document's own words keep a lapsed mention from being
// a false statement. successor is what took its place, or "".
func excused(f *record.File, m Mention, successor string) bool {
	if m.Sort == Glob {
		return false
	}
	w := wordingOf(f, m)
	if w.tellsPast() || (m.Sort != Name && w.isElsewhere()) ||
		(m.Sort == Path && m.Form != inDrawing && w.speaksInGeneral(f, m.Text)) {
		return true
	}
	if (m.Sort == Path && w.isInRename(m.Text)) || ((m.Sort == Path || m.Sort == Line) && w.isSample(m)) {
		return true
	}
	if m.Sort != Line && successor != "" && !strings.HasSuffix(m.Text, "/"+successor) &&
		(hasWord([]byte(w.sentence()), strings.ToLower(successor)) ||
			(path.Base(successor) != path.Base(m.Text) &&
				hasWord([]byte(w.sentence()), strings.ToLower(path.Base(successor))))) {
		return true // the sentence records the move
	}
	if m.Sort != Path {
		return m.Sort != Line && m.Form == inSpan && madeBefore().MatchString(w.before) &&
			!strings.HasPrefix(m.Text, "-")
	}
	// What one sentence has the reader make, the others may speak of.
	looks := 0
	return isMadeByCommand(f.Source().Text, m.Text) || slices.ContainsFunc(Mentions(f), func(other Mention) bool {
		if other.Sort != Path || other.Text != m.Text {
			return false
		}
		looks++
		return (looks <= maxLooks || other.At == m.At) && wordingOf(f, other).tellsToMake()
	})
}

// maxLooks bounds the other mentions of one path that are read: a document makes a file before it uses it.
const maxLooks = 20

var makesFile = lazyre.New(`(?:\b(?:touch|mkdir(?: -p)?|tee|(?:cp|mv|ln -s) \S+)| -o| --output|\w["']? >>?) (?:\./)?$`)

// isMadeByCommand reports whether a document has a command that writes a path.
func isMadeByCommand(text []byte, cited string) bool {
	looks := 0
	for at := range occurrences(text, cited) {
		if line, column := lineAt(text, at); makesFile().MatchString(line[:column]) {
			return true
		} else if looks++; looks == maxLooks {
			break
		}
	}
	return false
}
