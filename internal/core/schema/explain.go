package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
)

// explainer words the validator's failures for the person who wrote the file.
type explainer struct {
	fields   *doc.Value
	schema   *jsonschema.Schema
	problems []Problem
}

func (e *explainer) sorted() []Problem {
	slices.SortFunc(e.problems, func(a, b Problem) int {
		return cmp.Or(a.Pos.Compare(b.Pos), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(e.problems)
}

// value returns what is written at a path, or the nearest thing above it.
func (e *explainer) value(path []string) *doc.Value {
	v := e.fields
	for _, step := range path {
		if next := v.Get(step); next != nil {
			v = next
		} else if step != "0" { // else a lone value that stands for a list
			break
		}
	}
	return v
}

func (e *explainer) add(path []string, text string) {
	field := strings.Join(slices.DeleteFunc(slices.Clone(path), func(step string) bool {
		return strings.Trim(step, "0123456789") == ""
	}), ".")
	problem := Problem{
		Pos: doc.Pos{Line: 1, Col: 1}, Field: field, Message: cmp.Or(field, "the frontmatter") + " " + text,
	}
	if v := e.value(path); v != e.fields {
		problem.Pos = v.Where()
	}
	e.problems = append(e.problems, problem)
}

func (e *explainer) advice(path []string) string {
	if allowed := expand(e.schema).at(path).enum(); len(allowed) > 0 {
		return "set it to " + phrase.Or(allowed)
	}
	return "add it to the frontmatter"
}

func (e *explainer) describe(f failure) string {
	v, s := e.value(f.path), f.schema
	is := fmt.Sprintf("is %q", phrase.Clip(v.String(), 60))
	if v.Is(doc.List) {
		is = "is a list"
	} else if v.Is(doc.Map) {
		is = "is a map"
	}
	switch f.keyword {
	case "required":
		return "is missing; " + e.advice(f.path)
	case falseSchema:
		if len(f.path) > 0 && e.value(f.path[:len(f.path)-1]).Is(doc.List) {
			return "has more items than the schema allows; remove this one"
		}
		return "is not a field that the schema allows; remove it"
	case "enum":
		return fmt.Sprintf("%s; use %s", is, phrase.Or(texts(s.Enum)))
	case "const":
		return fmt.Sprintf("%s; use %v", is, s.Const.Value)
	case "type":
		return fmt.Sprintf("%s; write %s", is, describeTypes(s.Type, v))
	case "pattern":
		return fmt.Sprintf("%s; it must match %s", is, *s.Pattern)
	case "minItems":
		return "needs at least " + phrase.Count(int(*s.MinItems), "item")
	case "minLength":
		return fmt.Sprintf("%s; write at least %s", is, phrase.Count(int(*s.MinLength), "character"))
	case "maxLength":
		return fmt.Sprintf("has %d characters; shorten it to %d", utf8.RuneCountInString(v.String()), int(*s.MaxLength))
	case "minimum":
		return fmt.Sprintf("%s; the least allowed is %s", is, jsonschema.FormatRat(s.Minimum))
	case "maximum":
		return fmt.Sprintf("%s; the most allowed is %s", is, jsonschema.FormatRat(s.Maximum))
	case "format":
		if _, err := v.Date(); err != nil && strings.HasPrefix(*s.Format, "date") {
			return err.Error()
		}
	}
	return fmt.Sprintf("%s, which the schema does not allow (%s)", is, f.reason)
}

var jsonTypes = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

func describeTypes(types []string, got *doc.Value) string {
	names := map[string]string{
		"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false",
		"array": "a list", "object": "a map of fields",
	}
	var wanted []string
	for _, t := range jsonTypes {
		if !slices.Contains(types, t) {
			continue
		} else if t == "string" && !got.IsScalar() {
			names[t] = "text (in quotes, if it starts with a bracket)"
		}
		if name, ok := names[t]; ok {
			wanted = append(wanted, name)
		}
	}
	return cmp.Or(phrase.Or(wanted), "nothing")
}
