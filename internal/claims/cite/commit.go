package cite

import (
	"bytes"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
)

// Commit is a word that may be a commit's SHA.
type Commit struct {
	// SHA is in lower case, and may be abbreviated.
	SHA  string
	Line int
	// Called means that the sentence calls it a commit. Otherwise it is one only
	// if git says so.
	Called bool
	// Elsewhere means that the sentence speaks of another repository.
	Elsewhere bool
	// In is a name such as acme/lib that it is said to be in.
	In string
}

const repository = `repo(s|sitory|sitories)?`

var (
	// A range is two words; a path, a UUID, a colour or owner/name@sha is one.
	commitWord  = lazyre.New(`[\w/@#=+-]+(\.[\w/@#=+-]+)*`)
	hexWord     = lazyre.New(`\b[0-9a-f]{7,}\b`)
	callsCommit = lazyre.New(`(\b(commits?|shas?|revs?|revisions?)\b([^\w-][^\n]{0,23})?|` +
		`\b(since|revert\w*|cherry-pick\w*|(introduced|fixed|added|removed|changed|broken?|regressed|landed|` +
		`merged) (in|by|as))\W{1,3})$`)
	anyRepository   = lazyre.New(`\b(upstream|submodule|fork|` + repository + `)\b|\bhttps?://\S+/(commit|tree)/`)
	ourRepository   = lazyre.New(`\b(this|our|the|same|local|current) ` + repository + `\b`)
	namedRepository = lazyre.New("\\b(?:in|of|from) `?([\\w.-]+(?:/[\\w.-]+)?/[\\w-]+)(?:$|[^\\w./-]|\\.(?:$|\\s))")
	thoughtEnd      = lazyre.New(`[.!?;]\s`)
)

// sentenceReach bounds how far from a SHA its sentence is read.
const sentenceReach = 200

func (p *passage) commits() []Commit {
	if !hasHexRun(p.text) {
		return nil
	}
	var commits []Commit
	for _, at := range commitWord().FindAllIndex(p.text, -1) {
		sha := strings.ToLower(string(p.text[at[0]:at[1]]))
		if len(sha) < 7 || len(sha) > 64 || strings.Trim(sha, "0123456789abcdef") != "" {
			continue
		}
		flat := func(text []byte) string { return strings.ToLower(strings.ReplaceAll(string(text), "\n", " ")) }
		earlier := thoughtEnd().Split(flat(p.text[max(at[0]-sentenceReach, 0):at[0]]), -1)
		before, after := earlier[len(earlier)-1],
			thoughtEnd().Split(flat(p.text[at[1]:min(at[1]+sentenceReach, len(p.text))]), 2)[0]
		called := callsCommit().MatchString(hexWord().ReplaceAllString(before, "")) // past the others of a list
		inCode := slices.Contains(p.code, [2]int(at))
		if !called && isWordOrNumber(sha, inCode) {
			continue
		}
		sentence := before + sha + after
		c := Commit{
			SHA: sha, Line: p.src.LineOf(p.start + at[0]),
			Called:    called && !isWordOrNumber(sha, inCode),
			Elsewhere: anyRepository().MatchString(ourRepository().ReplaceAllString(sentence, "")),
		}
		if in := namedRepository().FindStringSubmatch(sentence); in != nil {
			c.In = in[1]
		}
		commits = append(commits, c)
	}
	return commits
}

// isWordOrNumber spots "defaced" and "20260302".
func isWordOrNumber(sha string, inCode bool) bool {
	const longest = 20
	return len(sha) < longest &&
		(!strings.ContainsAny(sha, "abcdef") || (!strings.ContainsAny(sha, "0123456789") && !inCode))
}

// hasHexRun spares most text the patterns.
func hasHexRun(text []byte) bool {
	run := 0
	for _, c := range text {
		if run++; bytes.IndexByte([]byte("0123456789abcdefABCDEF"), c) < 0 {
			run = 0
		} else if run == 7 {
			return true
		}
	}
	return false
}
