package tokens

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/bracket"
	"holdfast/internal/base/digraph"
	"holdfast/internal/base/lazyre"
)

var (
	alias     = lazyre.New(`\{([^{}:;]+)\}`)
	notInName = lazyre.New(`[^\pL\pN_-]+`)
	// enclosed is what may hold any character: a string, or an address without quotes.
	enclosed = lazyre.New(`"[^"\\]*"|'[^'\\]*'|\burl\([^()"'\\\s]*\)`)
	oneWord  = lazyre.New(`^[a-zA-Z-][\w-]*$`)
)

var errSelfReference = errors.New("refers to itself")

// property is one custom property, and the token that it comes from.
type property struct {
	token, name, value string
	uses               []*property
	flaw               error
}

// sheet is the properties of a set, in the order of its files.
type sheet struct {
	properties []*property
	// byToken has each by its dotted name, and values each token's value.
	byToken map[string]*property
	values  map[string]*node
	// within has the values whose parts are being declared, and parts counts all parts.
	within []*node
	parts  int
}

// maxParts ends aliases of values with parts, which multiply at each step.
const maxParts = 50_000

// CSS returns a custom property, --dt-GROUP-NAME, for each token, and says why
// any is left out. An alias stays one, as var().
func (s *Set) CSS() (css []byte, leftOut []error) {
	sh := &sheet{byToken: map[string]*property{}, values: map[string]*node{}}
	var order []string
	s.root.walk("", func(token string, value *node) { sh.values[token], order = value, append(order, token) })
	var pending []func()
	for _, token := range order {
		sh.declare(token, sh.values[token], &pending)
	}
	for _, write := range pending {
		write()
	}
	loops := digraph.Loops(sh.properties, func(p *property) []*property { return p.uses })
	named := map[string]string{}
	for _, p := range sh.properties {
		if other, taken := named[p.name]; taken {
			p.flaw = fmt.Errorf("has the name of %s in CSS", other)
		} else if named[p.name] = p.token; loops[p] != 0 || slices.Contains(p.uses, p) {
			p.flaw = errSelfReference
		}
	}
	css = []byte(":root {\n")
	for _, p := range sh.properties {
		if p.flaw != nil {
			leftOut = append(leftOut, fmt.Errorf("the token %s %w", p.token, p.flaw))
		} else {
			css = fmt.Appendf(css, "  %s: %s;\n", p.name, p.value)
		}
	}
	return append(css, "}\n"...), leftOut
}

// walk visits each token. Keys such as "$type" and "_comment" describe a group.
func (n *node) walk(group string, visit func(token string, value *node)) {
	for _, item := range n.items {
		token := strings.TrimPrefix(group+"."+item.key, ".")
		switch value := item.value(); {
		case item.key != "$root" &&
			(strings.HasPrefix(item.key, "$") || (value == item && strings.HasPrefix(item.key, "_"))):
		case value == nil:
			item.walk(token, visit)
		case value.kind != 'n':
			if visit(token, value); item.get("$value") != nil {
				(&node{items: slices.DeleteFunc(slices.Clone(item.items), lacksTokens)}).walk(token, visit)
			}
		}
	}
}

// lacksTokens tells a token's other keys from the tokens that lie within it.
func lacksTokens(n *node) bool {
	return n.get("$value") == nil && !slices.ContainsFunc(n.items, func(item *node) bool { return !lacksTokens(item) })
}

// declare gives a value its property or, if CSS has no one value for it, one for each of its parts.
func (sh *sheet) declare(token string, value *node, pending *[]func()) {
	var flaw error
	switch whole := sh.behind(value); {
	case isOneValue(whole):
	case slices.Contains(sh.within, whole):
		flaw = errSelfReference
	case whole != value && sh.parts > maxParts:
		flaw = errors.New("is an alias of parts, and there are over 50,000 of those, which is the limit")
	default:
		sh.within, sh.parts = append(sh.within, whole), sh.parts+len(whole.items)
		defer func() { sh.within = sh.within[:len(sh.within)-1] }()
		for i, part := range whole.items {
			name := token + "." + cmp.Or(part.key, strconv.Itoa(i+1))
			if strings.Count(name, ".") < maxDepth && part.kind != 'n' {
				sh.declare(name, part, pending)
			}
		}
		return
	}
	name := strings.Trim(notInName().ReplaceAllString(strings.TrimSuffix(token, ".$root"), "-"), "-")
	p := &property{token: token, name: "--dt-" + name, flaw: flaw}
	sh.properties, sh.byToken[token] = append(sh.properties, p), p
	if flaw == nil {
		*pending = append(*pending, func() { p.value = sh.format(p, value) })
	}
}

// maxDepth ends a chain of aliases that goes round.
const maxDepth = 12

// behind follows a value that is only an alias.
func (sh *sheet) behind(value *node) *node {
	for range maxDepth {
		m := alias().FindStringSubmatch(value.text)
		if m == nil || m[0] != value.text || sh.values[m[1]] == nil {
			break
		}
		value = sh.values[m[1]]
	}
	return value
}

func isOneValue(v *node) bool {
	if v.kind == '[' {
		return !slices.ContainsFunc(v.items, func(item *node) bool { return !isOneValue(item) })
	}
	return v.isScalar() || v.get("$ref") != nil || v.get("colorSpace") != nil || isShadow(v) ||
		(v.get("value") != nil && v.get("unit") != nil)
}

func isShadow(v *node) bool {
	return v.get("color") != nil && cmp.Or(v.get("offsetX"), v.get("x")) != nil
}

func (sh *sheet) format(p *property, v *node) string {
	part := func(fallback string, keys ...string) string {
		for _, key := range keys {
			if found := v.get(key); found != nil {
				return sh.format(p, found)
			}
		}
		return fallback
	}
	switch {
	case v.isScalar():
		return sh.formatText(p, v.text)
	case v.kind == '[':
		return sh.formatList(p, v.items)
	case v.get("$ref") != nil:
		pointer := strings.TrimSuffix(strings.TrimPrefix(v.get("$ref").text, "#/"), "/$value")
		return sh.refer(p, strings.NewReplacer("/$value/", ".", "/", ".", "~1", "/", "~0", "~").Replace(pointer))
	case v.get("colorSpace") != nil:
		return sh.formatColor(p, v)
	case isShadow(v):
		shadow := strings.Join([]string{
			part("0", "offsetX", "x"), part("0", "offsetY", "y"), part("0", "blur"), part("0", "spread"),
			part("", "color"),
		}, " ")
		if part("", "inset") == "true" || part("", "type") == "innerShadow" {
			return "inset " + shadow
		}
		return shadow
	}
	return part("", "value") + part("", "unit")
}

// formatList writes four numbers as a curve, and else a list such as one of fonts.
func (sh *sheet) formatList(p *property, items []*node) string {
	values, numbers := make([]string, len(items)), 0
	for i, item := range items {
		switch values[i] = sh.format(p, item); {
		case item.kind == '0':
			numbers++
		case item.kind == '"' && fontName().MatchString(values[i]) && !oneWord().MatchString(values[i]):
			values[i] = quote(values[i])
		}
	}
	if numbers == 4 && len(items) == 4 {
		return "cubic-bezier(" + strings.Join(values, ", ") + ")"
	}
	return strings.Join(values, ", ")
}

var fontName = lazyre.New(`^\pL[\pL\pN .-]*$`)

func (sh *sheet) formatColor(p *property, v *node) string {
	components, alpha := v.get("components"), v.get("alpha")
	if hex := v.get("hex"); hex != nil && (components == nil ||
		(v.get("colorSpace").text == "srgb" && (alpha == nil || alpha.text == "1"))) {
		return sh.format(p, hex)
	} else if components == nil || len(components.items) != 3 {
		p.flaw = errors.New("is a colour without three components")
		return ""
	}
	var words []string
	for _, component := range components.items {
		words = append(words, sh.format(p, component))
	}
	if alpha != nil {
		words = append(words, "/", sh.format(p, alpha))
	}
	space := sh.format(p, v.get("colorSpace"))
	if slices.Contains([]string{"hsl", "hwb", "lab", "lch", "oklab", "oklch"}, space) {
		return space + "(" + strings.Join(words, " ") + ")"
	}
	return "color(" + space + " " + strings.Join(words, " ") + ")"
}

// formatText makes a string of whatever could end the declaration.
func (sh *sheet) formatText(p *property, text string) string {
	bare := enclosed().ReplaceAllString(alias().ReplaceAllString(text, "a"), "a")
	if !bracket.Balanced(bare, "()") || strings.TrimSpace(text) == "" || strings.ContainsAny(bare, `;{}[]!"'\`) ||
		strings.Contains(bare, "/*") || strings.Contains(text, "</") || strings.ContainsAny(text, "\n\r\f") {
		return quote(text)
	}
	return alias().ReplaceAllStringFunc(text, func(m string) string { return sh.refer(p, m[1:len(m)-1]) })
}

func (sh *sheet) refer(p *property, token string) string {
	to := cmp.Or(sh.byToken[token], sh.byToken[strings.TrimSuffix(token, ".value")])
	if to == nil {
		p.flaw = fmt.Errorf("refers to %s, which is no token with one value", token)
		return ""
	}
	p.uses = append(p.uses, to)
	return "var(" + to.name + ")"
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `, "\r", `\d `, "\f", `\c `, "<", `\3c `).
		Replace(text) + `"`
}
