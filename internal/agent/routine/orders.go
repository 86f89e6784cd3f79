package routine

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

// This file tells an order from a description by the grammar of the English
// imperative: a bare verb that opens a clause, and has an object. When in doubt
// it finds nothing.

// order is a clause that tells the reader to change something.
type order struct {
	At   doc.Pos
	Text string
	// What completes "orders …".
	What string
	// Command is set when the order is to run one.
	Command string
}

func ordered(verb string) string {
	switch verb {
	case "commit", "push", "deploy":
		return "a " + verb
	case "edit", "modify", "update", "fix", "amend":
		return "an edit"
	case "write", "rewrite", "draft", "compose", "summarize", "summarise":
		return "free writing"
	}
	return ""
}

var (
	// leadIns may stand between the start of a clause and its verb.
	leadIns = []string{
		"do not forget to", "don't forget to", "remember to", "make sure to", "make sure you", "be sure to", "need to",
		"have to", "the agent", "the model",
		"you", "must", "should", "please", "then", "now", "next", "first", "finally", "lastly", "also", "always",
		"afterwards", "otherwise", "just",
	}
	// openers start a clause after whose comma an order may come.
	openers = []string{"if", "when", "once", "after", "before", "unless", "for", "on"}
	// harmless verbs show that a sentence is in the imperative.
	harmless = []string{
		"run", "read", "review", "check", "look", "open", "inspect", "find", "take", "use", "build", "stage", "add",
		"save", "collect", "generate",
	}
	negations = []string{
		"no", "not", "never", "nor", "neither", "cannot", "without", "avoid", "forbidden", "prohibited",
		"non-goals", "don'ts",
	}
	// objects show that the word before is a verb; bareObjects do so only in a
	// clause that has no verb of its own.
	objects = []string{
		"the", "a", "an", "it", "them", "this", "these", "those", "all", "any", "each", "every", "your", "its", "their",
		"everything", "whatever", "what", "up",
	}
	bareObjects = []string{
		"to", "changes", "results", "files", "output", "fixes", "findings", "staging", "production", "main", "directly",
		"immediately", "release", "broken",
	}
	finiteVerbs = []string{
		"is", "are", "was", "were", "has", "have", "happens", "runs", "comes", "come", "goes", "go",
		"can", "may", "will",
	}
)

func isNegation(word string) bool {
	return slices.Contains(negations, word) || strings.HasSuffix(word, "n't")
}

func negates(text string) bool {
	return strings.EqualFold(text, "out of scope") ||
		slices.ContainsFunc(tokenize(text, 0), func(t token) bool { return isNegation(t.word) })
}

// token is a word in lower case, a mark, or a code span.
type token struct {
	word, written string
	offset        int
	code          bool
}

var tokenPattern = lazyre.New(`[\pL\pN]+(?:['’./_-][\pL\pN]+)*|[.,;:!?—"“”]`)

func tokenize(text string, offset int) []token {
	var tokens []token
	for _, at := range tokenPattern().FindAllStringIndex(text, -1) {
		written := text[at[0]:at[1]]
		tokens = append(tokens, token{
			word: strings.ToLower(strings.ReplaceAll(written, "’", "'")), written: written, offset: offset + at[0],
		})
	}
	return tokens
}

// blockTokens leaves out what is struck through. What is in quotation marks
// stands as one code span, since it is mentioned and not said.
func blockTokens(src *doc.Source, block ast.Node) []token {
	var tokens []token
	quoted := false
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := node.(type) {
		case *ast.CodeSpan:
			if entering && !quoted {
				tokens = append(tokens, token{written: src.PlainText(n), offset: max(n.Pos(), 0), code: true})
			}
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if !entering || n.Parent().Kind().String() == "Strikethrough" {
				break
			}
			for _, t := range tokenize(string(n.Segment.Value(src.Text)), n.Segment.Start) {
				if t.is(`"`, "“", "”") {
					if quoted = !quoted; quoted {
						tokens = append(tokens, token{written: "…", offset: t.offset, code: true})
					}
				} else if !quoted {
					tokens = append(tokens, t)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return tokens
}

func ordersIn(src *doc.Source, block ast.Node) []order {
	var orders []order
	tokens := blockTokens(src, block)
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is(".", ";", ":", "!", "?", "—") })
		if end < 0 {
			end = len(tokens)
		}
		// "Deploy" alone is a noun in a heading, before a colon, or in a list of words.
		nouns := block.Kind() == ast.KindHeading || (end < len(tokens) && tokens[end].is(":")) ||
			(end == 1 && tokens[0].written == tokens[0].word)
		if end == len(tokens) || !tokens[end].is("?") {
			orders = append(orders, sentenceOrders(src, tokens[:end], nouns)...)
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return orders
}

func (t token) is(words ...string) bool { return !t.code && slices.Contains(words, t.word) }

// maxClause is how many words of a clause are looked at.
const maxClause = 30

func sentenceOrders(src *doc.Source, tokens []token, nouns bool) []order {
	var orders []order
	// opens says that a clause starts here, and imperative that the sentence is one.
	opens, imperative, conditional, negated := true, false, false, false
	for i := 0; i < len(tokens); i++ {
		if !opens {
			nouns = nouns || tokens[i].is("commit", "push", "deploy") // as in "each commit, push and deploy"
		} else {
			if i += leadIn(tokens[i:]); i == len(tokens) {
				break
			}
			o, found := orderAt(tokens[i:min(len(tokens), i+maxClause)], nouns)
			if found && !negated {
				o.At = src.Pos(tokens[i].offset)
				orders = append(orders, o)
			}
			imperative = imperative || found || tokens[i].is(harmless...) || tokens[i].is("never", "don't", "do")
			conditional = tokens[i].is(openers...)
		}
		switch t := tokens[i]; {
		case t.is("but", "then", "instead"):
			opens, negated = imperative || conditional, false
		case t.is(","):
			opens = imperative || conditional
		case t.is("and", "or"):
			opens = imperative && !conditional
		default:
			opens, negated = false, negated || (isNegation(t.word) && !conditional)
		}
	}
	return orders
}

// leadIn counts the tokens that come before a clause's verb.
func leadIn(tokens []token) int {
	n := 0
	for n < len(tokens) {
		length := 0
		for _, phrase := range leadIns {
			parts := strings.Fields(phrase)
			if len(tokens)-n >= len(parts) && slices.EqualFunc(tokens[n:n+len(parts)], parts,
				func(t token, part string) bool { return t.is(part) }) {
				length = len(parts)
				break
			}
		}
		if length == 0 && !tokens[n].is(",") {
			break
		}
		n += max(length, 1)
	}
	return n
}

// orderAt judges the clause that the tokens start with. Among nouns, a verb needs
// an object.
func orderAt(tokens []token, nouns bool) (order, bool) {
	endsClause := func(t token) bool { return t.is(",", "if", "when", "that", "which", "so") }
	if end := slices.IndexFunc(tokens[1:], endsClause); end >= 0 {
		tokens = tokens[:end+1]
	}
	var written []string
	for _, t := range tokens {
		written = append(written, t.written)
	}
	o := order{Text: strings.Join(written, " "), What: ordered(tokens[0].word)}
	verb, rest := tokens[0], tokens[1:]
	if verb.is("run") && len(rest) > 0 && rest[0].code {
		verb, rest = rest[0], rest[1:]
	}
	if verb.code {
		fields := strings.Fields(verb.written)
		isOrder := tokens[0].is("run") && len(fields) > 1 && fields[0] == "git" &&
			(fields[1] == "commit" || fields[1] == "push")
		if isOrder {
			o.What, o.Command = ordered(fields[1]), verb.written
		}
		return o, isOrder
	}
	if len(rest) == 0 {
		return o, !nouns && verb.is("commit", "push", "deploy")
	}
	hasOwnVerb := slices.ContainsFunc(rest, func(t token) bool { return t.is(finiteVerbs...) })
	next := rest[0]
	bare := next.code || next.is(bareObjects...) || strings.ContainsAny(next.word, "./") ||
		(!nouns && next.is("and") && len(rest) > 1 && ordered(rest[1].word) != "")
	return o, o.What != "" && (next.is(objects...) || (bare && !hasOwnVerb))
}
