package roadmap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"

	"github.com/yuin/goldmark/ast"
)

const labelEnd = `(?:\s*[:.)]\s+|\s+[—–·-]\s+|$)`

var (
	labelPattern = lazyre.New(`^(?:(?i:step|task)\s+(` + idSyntax + `|[A-Z])(?:\s*\([^)]*\))?(?:` + labelEnd + `|\s+)` +
		`|(T\d{3,}[a-z]?|TXXX|[A-Z]?\d+(?:\.\d+)+[a-z]?)(?:` + labelEnd + `|\s+)` +
		`|([A-Z]{0,3}-?\d+[a-z]?|[A-Z])` + labelEnd + `)`)
	tagPattern = lazyre.New(`^\[((?:P|US-?\d+[a-z]?)(?:\s*[,/+& ]\s*(?:P|US-?\d+[a-z]?))*)\]\s*`)
	// clausePattern finds where a step's first thought ends.
	clausePattern = lazyre.New(`[.!?;]\s|\s(?:Acceptance|Verify|Depends on):|\sDone when\b|,?\s\(?(?i:depends ` +
		`on|blocked by)\b|\s\((?i:after|tier:)\s|` +
		`(?:\s[(\[|·]?|\s[|·—–] )(?:` + fieldNames + `|` + otherLabels + `):(?:\s|$)|\s[(\[](?i:` + fieldNames + `):`)
)

// glue stands for a space inside code, where no title is cut.
const glue = "\x00"

// headline returns a step's own name, such as 2.1 or T007, its tags and its title.
func (p *Plan) headline(step *Step) (label string, tags []string, title string) {
	var glued strings.Builder
	_ = ast.Walk(step.item.FirstChild(), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch {
		case !entering:
		case node.Kind() == ast.KindCodeSpan:
			glued.WriteString(strings.Join(strings.Fields(p.src.PlainText(node)), glue))
			return ast.WalkSkipChildren, nil
		case node.Kind() == ast.KindImage:
			return ast.WalkSkipChildren, nil
		case !node.HasChildren():
			glued.WriteString(p.src.PlainText(node))
		}
		return ast.WalkContinue, nil
	})
	text := phrase.OneLine(glued.String())
	if box := step.Box(); !box.Bare {
		if text = strings.TrimSpace(text[min(len("[ ]"), len(text)):]); box.Optional {
			text = strings.TrimLeft(text, `\* `)
		}
	}
	whole := text
	if m := labelPattern().FindStringSubmatch(text); m != nil {
		label, text = m[1]+m[2]+m[3], text[len(m[0]):]
	} else if p.bare != nil {
		label = strconv.Itoa(number(step.item))
	}
	for m := tagPattern().FindStringSubmatch(text); m != nil; m = tagPattern().FindStringSubmatch(text) {
		text = text[len(m[0]):]
		tags = append(tags, strings.FieldsFunc(m[1], func(c rune) bool { return strings.ContainsRune("P,/+& ", c) })...)
	}
	return label, tags, strings.ReplaceAll(cmp.Or(shorten(text), whole), glue, " ")
}

const (
	maxTitle = 80
	// minTitle keeps a title from being cut down to a word or two, and minPhrase from
	// being cut to what only leads in, such as "If this change merges first".
	minTitle  = 16
	minPhrase = 44
)

// shorten keeps a step's first thought. A lone word in front, as in "Merge. Combine
// two rules", says too little, so it takes the next thought with it.
func shorten(text string) string {
	for _, m := range clausePattern().FindAllStringIndex(text, -1) {
		before := text[:m[0]]
		isAbbreviation := slices.ContainsFunc([]string{"e.g", "i.e", " vs", " incl", " cf"}, func(end string) bool {
			return strings.HasSuffix(before, end)
		})
		if before == "" || isAbbreviation || !isClosed(before) {
			continue
		}
		if text[m[0]] == '.' && !strings.ContainsAny(before, " /"+glue) && len(before) < minTitle &&
			!criterionPattern().MatchString(text[m[1]:]) {
			text = before + ":" + text[m[0]+1:]
			continue
		}
		text = before
		break
	}
	if utf8.RuneCountInString(text) > maxTitle {
		text = cut(text)
	}
	// What leads into a list, such as "Add tests for:", ends before its last word.
	if i := strings.LastIndexByte(text, ' '); i > 0 && strings.HasSuffix(text, ":") && dangles(text) {
		text = text[:i]
	}
	return strings.TrimRight(text, " .,:;—–-")
}

// isClosed reports whether text leaves no bracket or quotation open.
func isClosed(text string) bool {
	return strings.Count(text, `"`)%2 == 0 &&
		!slices.ContainsFunc([]string{"()", "[]", "{}", "“”", "（）"}, func(pair string) bool {
			return bracket.Unclosed(text, pair) >= 0
		})
}

var asidesPattern = lazyre.New(` \([^()]*\)`)

// The places where a title may end, from the best.
var (
	breaks  = []string{" — ", " – ", ": "}
	pauses  = []string{" (", ", ", " so that ", " with ", " that ", " which ", " and ", " to "}
	phrases = []string{
		" so ", " but ", " or ", " AND ", " when ", " where ", " while ", " if ", " because ", " before ", " after ",
		" until ", " without ", " using ", " via ", " against ", " under ", " into ", " from ", " for ", " in ", " on ",
		" at ", " by ", " as ", " behind ", " across ", " through ", " between ", " including ", " per ", " vs ", " + ",
		" → ", " × ", " - ", " / ", " · ", " [", "，", "。", "、", "；", "：", "（",
	}
)

// cut ends text that runs on with a whole phrase. It gives up an aside in brackets before
// it cuts any closer to the start, and shows an ellipsis only if no phrase ends in time.
func cut(whole string) string {
	text := string([]rune(whole)[:maxTitle+1])
	last := func(least int, places ...[]string) (best int) {
		for _, place := range slices.Concat(places...) {
			for i := strings.LastIndex(text, place); i >= least && i > best; i = strings.LastIndex(text[:i], place) {
				if isClosed(text[:i]) && !dangles(text[:i]) {
					best = i
				}
			}
		}
		return best
	}
	if i := cmp.Or(last(minTitle, breaks), last(minPhrase, pauses)); i > 0 {
		return text[:i]
	}
	if shorter := asidesPattern().ReplaceAllString(whole, ""); utf8.RuneCountInString(shorter) <= maxTitle {
		return shorter
	} else if shorter != whole {
		return cut(shorter)
	}
	if i := cmp.Or(last(minPhrase, phrases), last(minTitle, pauses, phrases), last(1, []string{" (", " ["})); i > 0 {
		return text[:i]
	}
	if i := last(minTitle, []string{" "}); i > 0 {
		return strings.TrimRight(text[:i], ",") + "…"
	}
	return string([]rune(text)[:maxTitle-1]) + "…"
}

// dangles reports whether text ends in a word that needs another after it.
func dangles(text string) bool {
	word := strings.TrimRightFunc(text[strings.LastIndexByte(text, ' ')+1:], unicode.IsPunct)
	if slices.Contains(phrases, " "+word+" ") || slices.Contains(pauses, " "+word+" ") {
		return true
	}
	return slices.Contains([]string{
		"a", "an", "the", "of", "is", "are", "be", "not", "its", "their", "each", "any", "every", "such",
		"rather", "instead",
		"based", "according", "due", "up", "only", "both", "all",
	}, word)
}
